"""An instance that a policy denies is never stored, so no search needs to consider it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kro_logic.base.options import Options
from kro_logic.base.schema import ValidationRule
from kro_logic.cel.logic import ident, negation, step, tree_of, whatever_else
from kro_logic.cel.partial import Part, Residual, unknowable
from kro_logic.cel.syntax import Expr
from kro_logic.cel.unparsing import source_of
from kro_logic.cel.values import Value
from kro_logic.features.admission_policies.judging import Judge
from kro_logic.features.admission_policies.requests import Request
from kro_logic.model.batch import Batch
from kro_logic.model.stages import Stage
from kro_logic.schema.kinds import KindSchema, published

_SELF = ident("self")
_UNSEEN = ("namespace", "labels", "annotations", "generateName", "finalizers", "ownerReferences")


class Narrowing(Stage[None]):
    is_per_release = True

    def __init__(self, options: Options) -> None:
        """A cluster has the policies whether or not their own findings are selected."""
        self.judge = Judge(replace(options, select=(), ignore=()))

    def run(self, batch: Batch) -> Iterable[None]:
        for compiled in batch.models:
            if compiled.verdict != "refused" and compiled.crd:
                compiled.instance_rules = list(self._rules(published(compiled.crd)[0]))
        return ()

    def _rules(self, kind: KindSchema) -> Iterator[ValidationRule]:
        """A rule refuses what it fails on, so it cannot stand for a policy that ignores errors."""
        for each in self.judge.objections(Request(kind, _any_instance(kind))):
            if each.severity == "error" and not each.bound.ignores_errors:
                denied = whatever_else(each.passes, False) if each.passes else True
                # If it denies every instance, the RGD is still worth checking for another cluster.
                if isinstance(denied, Expr):
                    yield {"rule": source_of(tree_of(negation(denied))), "message": each.message}


def _any_instance(kind: KindSchema) -> Part:
    """As a validation rule sees it, which is with nothing of its metadata but the name."""
    unseen = unknowable("the instance's metadata").expr
    metadata: dict[str, Value] = {name: Residual(unseen) for name in _UNSEEN}
    metadata["name"] = Residual(step(step(_SELF, "metadata"), "name"), True)
    members: dict[str, Value] = {"apiVersion": kind.api_version, "kind": kind.kind}
    members["metadata"] = Part(metadata, unseen)
    members["spec"] = Residual(step(_SELF, "spec"), True)
    return Part(members, unseen)
