"""Finding the manifests below a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from kro_logic.base.options import Options
from kro_logic.base.paths import BUILT, is_built, repository_root
from kro_logic.project.git import STAGED, SUBMODULE, absent, ls_files

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PULLED_FOLDER = ".kro-schemas"
FIXTURE_SUFFIX = ".fixture.yaml"
BASELINE_FILE = "kro-logic-baseline.json"
EXTENSIONS = (".yaml", ".yml", ".json")

_NEVER_ENTERED = frozenset({".git", ".hg", ".svn", PULLED_FOLDER})
_ENTERED_IF_TRACKED = frozenset({".venv", "node_modules"})


class Patterns(NamedTuple):
    """Lines in gitignore's syntax, and the absolute folder that they are relative to."""

    folder: str
    spec: GitIgnoreSpec

    @classmethod
    def parse(cls, folder: str, lines: Iterable[str]) -> Patterns:
        from pathspec import GitIgnoreSpec

        def is_valid(line: str) -> bool:  # git lets a malformed pattern match nothing
            try:
                GitIgnoreSpec.from_lines([line])
            except ValueError:
                return False
            return True

        return cls(os.path.abspath(folder), GitIgnoreSpec.from_lines(filter(is_valid, lines)))

    def decide(self, path: str, is_folder: bool = False) -> bool | None:
        """True if a pattern matches, False if a `!` pattern does, and None if none does."""
        whole = os.path.abspath(path) + os.sep * is_folder
        relative = whole.removeprefix(os.path.join(self.folder, ""))
        return self.spec.check_file(relative).include if relative else None


class Clusters:
    """Those that the configuration names."""

    def __init__(self, options: Options) -> None:
        root = options.cluster_root
        self._patterns = {name: Patterns.parse(root, lines) for name, lines in options.clusters}

    def of(self, file: str) -> list[str]:
        # The builds of one chart are alternatives, which no pattern for its folder tells apart.
        if is_built(file) and not file.endswith(f"{BUILT}>"):
            return []
        return [name for name, patterns in self._patterns.items() if patterns.decide(file)]


def excluded(options: Options) -> Patterns | None:
    return Patterns.parse(options.cluster_root, options.exclude) if options.exclude else None


def is_manifest(file: str) -> bool:
    name = file.rpartition("/")[2].rpartition(os.sep)[2]  # asked several times of every file
    is_named_so = name.lower().endswith(EXTENSIONS) or name == "Kustomization"
    # Emacs marks a file that is being edited with a dangling link, `.#NAME`.
    is_own = name == BASELINE_FILE or name.startswith(".#") or rule_of_fixture(file)
    return is_named_so and not is_own


def walk(
    root: str,
    exclude: Patterns | None,
    errors: list[OSError],
    wanted: Callable[[str], bool] = is_manifest,
) -> Iterator[str]:
    """Files in name order, those behind links last. Unlistable folders go to `errors`."""
    if exclude and exclude.decide(root, is_folder=True):
        exclude = None  # asking for a folder outranks the patterns that would have hidden it
    pending: list[str] = []
    linked_folders, linked_files = [root], []
    entered, ignored = set(), set()
    while pending or linked_folders:
        is_start = not pending
        folder = pending.pop() if pending else linked_folders.pop(0)
        if (real := os.path.realpath(folder)) in entered:
            continue
        entered.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            errors.append(error)
            continue
        if is_start or any(entry.name == ".git" for entry in entries):
            names = ls_files(real, "--others", "--ignored", "--exclude-standard", "--directory")
            ignored |= {os.path.normpath(os.path.join(real, name)) for name in names}
        below: list[str] = []
        for entry in entries:
            path = entry.path.removeprefix("." + os.sep)
            is_link = entry.is_symlink()
            is_folder = os.path.isdir(path) if is_link else entry.is_dir()
            if ignored and os.path.join(real, entry.name) in ignored:
                continue
            if not (_is_entered(path) if is_folder else wanted(path)):
                continue
            if exclude and exclude.decide(path, is_folder):
                continue
            if is_folder:
                (linked_folders if is_link else below).append(path)
            elif is_link and (os.path.isfile(path) or not os.path.exists(path)):
                linked_files.append(path)
            elif not is_link and entry.is_file():
                yield path
        pending += reversed(below)
    yield from linked_files


def absent_below(folder: str, exclude: Patterns | None) -> tuple[list[str], list[str]]:
    """The submodules and the manifests that git tracks, and the work tree does not have."""
    root = repository_root(folder)
    # Listing a large index is slow. In a linked work tree `.git` is a file, and tells nothing.
    signs = (".gitmodules", os.path.join(".git", "info", "sparse-checkout"), ".git")
    if not root or not any(os.path.isfile(os.path.join(root, sign)) for sign in signs):
        return [], []
    if exclude and exclude.decide(folder, is_folder=True):
        exclude = None  # as for a walk
    submodules, others = list[str](), list[str]()
    for mode, _, name in absent(folder, ls_files(folder, *STAGED)):
        path = os.path.normpath(os.path.join(folder, name))
        if not (exclude and exclude.decide(path, mode == SUBMODULE)):
            (submodules if mode == SUBMODULE else others).append(path)
    return submodules, list(filter(is_manifest, others))


def rule_of_fixture(file: str) -> str | None:
    """The policy that a file tests: `x.lp`, for `x.fixture.yaml` or `x.more.fixture.yaml`."""
    if not file.endswith(FIXTURE_SUFFIX):
        return None
    folder, name = os.path.split(file)
    rule = os.path.join(folder, name.partition(".")[0] + ".lp")
    return rule if os.path.isfile(rule) else None


def _is_entered(folder: str) -> bool:
    name = os.path.basename(folder)
    return bool(ls_files(folder)) if name in _ENTERED_IF_TRACKED else name not in _NEVER_ENTERED
