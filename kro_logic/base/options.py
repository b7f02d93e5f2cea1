"""The settings that change what an analysis finds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

BUILT_IN = "builtin:"  # before a name in `rules`, for a policy of the pack


class UsageError(Exception):
    """The run cannot start as asked; the command line exits with 2."""


class Chart(NamedTuple):
    """One way to render a Helm chart. What is left empty is Helm's to choose."""

    path: str
    values: tuple[str, ...] = ()
    release: str = ""
    namespace: str = ""
    api_versions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Options:
    """`kro-logic.toml` has a key for most, with hyphens."""

    schemas: tuple[str, ...] = ()
    kro_versions: tuple[str, ...] = ("0.9.4",)
    feature_gates: tuple[str, ...] = ()  # the gates that are on
    rgd_max_collection_size: int = 1000
    rgd_max_collection_dimension_size: int = 10
    kubernetes_version: str = "1.34"
    flux: bool = False
    ignore_missing_schemas: bool | tuple[str, ...] = False  # or only for `group/version/Kind`
    select: tuple[str, ...] = ()  # rules or categories; none means every default rule
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()  # gitignore patterns for folder walks
    # Each cluster's name, with gitignore patterns below `cluster_root` for the files that it gets.
    clusters: tuple[tuple[str, tuple[str, ...]], ...] = ()
    charts: tuple[Chart, ...] = ()
    overlays: tuple[str, ...] = ()  # folders with a kustomization
    build: bool = False  # whether to build those; no file can set this, or the next
    kustomize_args: tuple[str, ...] = ()
    # What each build gave, since one command may read its project many times.
    built: dict[str, bytes | Exception] = field(default_factory=dict, compare=False, repr=False)
    lent: frozenset[str] = frozenset()  # an analysis sets this to `Inputs.lent`
    cluster_root: str = "."
    in_project: bool = False  # whether to look for what the paths lack in their project
    rules: tuple[str, ...] = ()  # files and folders of policies
    parameters: tuple[tuple[str, str, tuple[str | int, ...]], ...] = ()  # a rule, a name, values
    show_notes: bool = False
    jobs: int | None = None  # None: the CPUs that the process may use

    def may_lack_schema(self, api_version: str, kind: str) -> bool:
        ignored = self.ignore_missing_schemas
        return ignored if isinstance(ignored, bool) else f"{api_version}/{kind}" in ignored
