"""Helpers that the policies of a folder share: those in its files named `_*.lp`."""

from __future__ import annotations

import os

from kro_logic.engine import guard
from kro_logic.engine.guard import Vetted
from kro_logic.engine.syntax import Signature
from kro_logic.features.policies.rewriting import ATTACHMENTS, REPORTS
from kro_logic.rulebook.mistakes import read_source, rule_error
from kro_logic.rulebook.policies import is_helper_file
from kro_logic.rulebook.vocabulary import predicates


def vet_with_helpers(file: str, source: str, prefix: str, parameter: Signature) -> list[Vetted]:
    """The policy, and then each file of helpers. Each may use those whose names come before."""
    folder = os.path.dirname(file)
    beside = (os.path.join(folder, name) for name in sorted(os.listdir(folder or ".")))
    shared: list[Vetted] = []
    given = {parameter}
    for each in filter(is_helper_file, beside):
        vetted = guard.vet(each, read_source(each), predicates(), prefix, given=given)
        if reports := [head for head in vetted.heads if head.name in REPORTS | ATTACHMENTS]:
            problem = f"a file of helpers has no messages, so it cannot derive `{reports[0].name}`"
            raise rule_error(each, vetted.source, [guard.mistake_at(vetted, reports[0], problem)])
        given |= {head.signature for head in vetted.heads}
        shared.append(vetted)
    files = [guard.vet(file, source, predicates(), prefix, given=given)]
    for vetted in reversed(shared):
        used = {atom.signature for each in files for atom in each.uses}
        files += [vetted] * any(head.signature in used for head in vetted.heads)
    return files
