"""`facts`: the facts and rules of a run, as one program for plain `clingo`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.engine.program import Rows
from kro_logic.engine.terms import quote
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.facts import Field
from kro_logic.features.policies.loading import PARAMETER, Loaded, load_policies
from kro_logic.features.policies.program import ON_DEMAND, PolicyProgram
from kro_logic.features.policies.queries import asked
from kro_logic.features.policies.rewriting import REPORTS
from kro_logic.model.batch import Batch
from kro_logic.model.facts.store import Spot
from kro_logic.rulebook.vocabulary import declarations

_STEP = re.compile(r"^#program \w+\.$", re.MULTILINE)


def program_text(paths: list[str], options: Options, with_rules: bool) -> tuple[str, list[Finding]]:
    """With the findings that tell what could not be read."""
    return asked(partial(_text, *load_policies(options), with_rules), paths, options)


def _text(policies: list[Loaded], demands: Demands, with_rules: bool, batch: Batch) -> str:
    batch.facts.add("examined_at", "anywhere")
    batch.facts.add("sources_asked", "reads")
    demands.predicates.update(*ON_DEMAND.values())
    return "\n".join(_lines(PolicyProgram(batch, demands), policies, with_rules))


def _lines(model: PolicyProgram, policies: list[Loaded], with_rules: bool) -> Iterator[str]:
    yield "% source(Id, File, Line, Column): where a resource, value, field or site is written."
    for own, thing in enumerate(model.places.things):
        for at in thing.locate("", ()) if isinstance(thing, Spot | Field) else ():
            span = at.span()
            yield f"source({own},{quote(span.file)},{span.line},{span.column})."
    tables: list[Rows] = [model.batch.rows, model.rows, *(policy.rows for policy in policies)]
    for rows in tables:
        yield from _facts(rows)
    if not with_rules:
        return
    yield " ".join(f"#defined {name}/{arity}." for name, arity in declarations())
    for file in (*model.batch.files, *model.files):
        yield f"\n% {Path(file).parent.name}/{Path(file).name}"
        yield _STEP.sub("", Path(file).read_text("utf-8"))
    yield "#show finding/2."
    for policy in policies:
        prefix = policy.prefix
        yield from (each.text for each in policy.files)
        yield "#defined {}{}/{}.".format(prefix, *PARAMETER)
        reported = {atom.name for atom in policy.files[0].heads} & REPORTS.keys()
        yield from (f"#show {prefix}{name}/{REPORTS[name]}." for name in sorted(reported))


def _facts(rows: Rows) -> Iterator[str]:
    for name in sorted(rows):
        yield from (f"{name}({','.join(map(str, row))})." for row in rows[name])
