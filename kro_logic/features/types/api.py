"""The `types` commands as functions.

`config` and `settings` are those of `check`. Each raises `UsageError` where the command would exit
with 2.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import Json
from kro_logic.base.options import UsageError
from kro_logic.base.paths import Paths, path_list
from kro_logic.features.types.classes import TypeClass, partition
from kro_logic.features.types.meetings import Meetings
from kro_logic.features.types.references import References
from kro_logic.features.types.survey import Row, listed_pairs, tabulate
from kro_logic.features.types.versions import CrdVersions, compare_all
from kro_logic.model.analysis import analyse
from kro_logic.project.config import Config, StrPath, load_settings
from kro_logic.project.inputs import read_inputs
from kro_logic.search.subtyping.answers import Answer, Type
from kro_logic.search.subtyping.relations import BUILT_IN, MOST_DIFFERENCES, relate


class Comparison(NamedTuple):
    """Answers by relation: `forward` for A against B, as in "A is a subtype of B"."""

    a: Type
    b: Type
    forward: dict[str, Answer]
    backward: dict[str, Answer]

    def as_json(self) -> dict[str, Json]:
        relations = {
            name: {"forward": answer.as_json(), "backward": self.backward[name].as_json()}
            for name, answer in self.forward.items()
        }
        return {"a": self.a.name, "b": self.b.name, "relations": relations}


class Partition(NamedTuple):
    classes: tuple[TypeClass, ...]  # largest first
    unread: tuple[Finding, ...]  # what was left out, and why


class Survey(NamedTuple):
    relations: tuple[str, ...]
    rows: tuple[Row, ...]
    unread: tuple[Finding, ...]  # files that cannot be read, and kinds with no schema


class Versions(NamedTuple):
    crds: tuple[CrdVersions, ...]
    unread: tuple[Finding, ...]


def resolve_type(reference: str, *, config: Config = True, **settings: object) -> Type:
    """The type that a reference names."""
    return References(load_settings((), config, **settings).options).resolve(reference)


def compare(
    a: str | Type,
    b: str | Type,
    *,
    relations: Paths = (),
    config: Config = True,
    **settings: object,
) -> Comparison:
    """Two types under each relation, both ways. `relations` are `.lp` files that add their own."""
    references = References(load_settings((), config, **settings).options)
    first, second = (references.resolve(each) if isinstance(each, str) else each for each in (a, b))
    left, right = replace(first, label="A"), replace(second, label="B")
    if not (isinstance(a, str) and isinstance(b, str)):
        from kro_logic.features.types.written import restated

        left, right = restated(left, right)
    forward, backward = _Relations(relations).relate([(left, right), (right, left)])
    return Comparison(first, second, forward, backward)


def compare_versions(
    paths: Paths, *, relations: Paths = (), config: Config = True, **settings: object
) -> Versions:
    """Each version of the CRDs at `paths` against each other one, served or not."""
    options = load_settings(listed := path_list(paths), config, **settings).options
    known, inputs = _Relations(relations), read_inputs(listed, options)
    crds = [document for document in inputs.documents if document.is_crd]
    if not crds and not inputs.findings:
        raise UsageError("found no CRD whose versions to compare")
    return Versions(tuple(compare_all(crds, options, known.relate)), tuple(inputs.findings))


def type_classes(paths: Paths, *, config: Config = True, **settings: object) -> Partition:
    """The types of the RGDs and CRDs at `paths`, and of `schemas`, partitioned by shape."""
    options = load_settings(listed := path_list(paths), config, **settings).options
    inputs = read_inputs(listed, options)
    classes = partition(inputs, options)
    if not classes and not inputs.findings:
        raise UsageError("found no RGD or CRD with types to classify")
    return Partition(tuple(classes), tuple(inputs.findings))


def survey(
    paths: Paths = (),
    *,
    pairs: StrPath | None = None,
    relations: Paths = (),
    config: Config = True,
    **settings: object,
) -> Survey:
    """Each assignment and ternary at `paths`, and each pair of a file, under each relation."""
    options = load_settings(listed := path_list(paths), config, **settings).options
    known = _Relations(relations)
    met = list(listed_pairs(os.fspath(pairs), options)) if pairs else []
    unread: list[Finding] = []
    if listed or not pairs:
        options = replace(options, select=("refusal",), ignore=())
        analysis = analyse(listed or ["."], options, stages=[stage := Meetings()])
        unread = [finding for finding in analysis.findings if finding.category == "input"]
        if not analysis.rgds and not unread:
            raise UsageError("found no RGD to survey")
        met += analysis.results_of(stage)
    rows = tabulate(met, lambda distinct: known.relate(distinct, most=1))
    return Survey(known.names, tuple(rows), tuple(unread))


class _Relations:
    """A user's file runs in a program of its own, so it cannot change another relation's answer."""

    def __init__(self, files: Paths) -> None:
        self._added = []
        self.names: tuple[str, ...] = BUILT_IN
        for file in path_list(files):
            from kro_logic.features.types.relation_files import RelationFile

            self._added.append(added := RelationFile(file, self.names))
            self.names += added.names

    def relate(
        self, pairs: Sequence[tuple[Type, Type]], most: int = MOST_DIFFERENCES
    ) -> list[dict[str, Answer]]:
        answers = relate(pairs, BUILT_IN, most)
        for added in self._added:
            more = relate(pairs, added.names, most, added.solve)
            answers = [known | own for known, own in zip(answers, more, strict=True)]
        return answers
