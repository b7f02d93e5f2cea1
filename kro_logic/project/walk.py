"""Finding the manifests below a folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PULLED_FOLDER = ".kro-schemas"
FIXTURE_SUFFIX = ".fixture.yaml"
BASELINE_FILE = "kro-logic-baseline.json"

_EXTENSIONS = (".yaml", ".yml", ".json")
_NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules", PULLED_FOLDER})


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


def ancestors(folder: str) -> Iterator[str]:
    """The absolute folders above this one, nearest first."""
    folder = os.path.abspath(folder)
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def repository_ancestors(folder: str) -> list[str]:
    """The folders above this one, up to the top of its git repository; none outside of one."""
    chain = [os.path.abspath(folder), *ancestors(folder)]
    for count, candidate in enumerate(chain):
        if os.path.exists(os.path.join(candidate, ".git")):
            return chain[1 : count + 1]
    return []


def walk(root: str, exclude: Patterns | None, errors: list[OSError]) -> Iterator[str]:
    """Manifests in name order, those behind links last. Unlistable folders go to `errors`."""

    def unless_root_matches(patterns: Iterable[Patterns]) -> list[Patterns]:
        # Asking for a folder outranks the patterns that would have hidden it.
        return [each for each in patterns if not each.decide(root, is_folder=True)]

    above = [each for folder in repository_ancestors(root)[::-1] for each in _gitignore(folder)]
    excluded = unless_root_matches([exclude] if exclude else [])
    pending = [(root, unless_root_matches(above))]
    linked_folders: list[tuple[str, list[Patterns]]] = []
    linked_files = []
    entered = set()
    while pending or linked_folders:
        folder, ignored = pending.pop() if pending else linked_folders.pop(0)
        if (real := os.path.realpath(folder)) in entered:
            continue
        entered.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            errors.append(error)
            continue
        ignored = ignored + _gitignore(folder)
        below: list[tuple[str, list[Patterns]]] = []
        for entry in entries:
            path = entry.path.removeprefix("." + os.sep)
            is_folder = os.path.isdir(path) if entry.is_symlink() else entry.is_dir()
            if entry.name in _NEVER_ENTERED if is_folder else not _is_manifest(entry):
                continue
            if _matches(excluded, path, is_folder) or _matches(ignored, path, is_folder):
                continue
            if is_folder:
                (linked_folders if entry.is_symlink() else below).append((path, ignored))
            elif entry.is_symlink():
                linked_files.append(path)
            else:
                yield path
        pending += reversed(below)
    yield from linked_files


def rule_of_fixture(file: str) -> str | None:
    """The policy that a file tests: `x.lp`, for `x.fixture.yaml` or `x.more.fixture.yaml`."""
    if not file.endswith(FIXTURE_SUFFIX):
        return None
    folder, name = os.path.split(file)
    rule = os.path.join(folder, name.partition(".")[0] + ".lp")
    return rule if os.path.isfile(rule) else None


def _is_manifest(entry: os.DirEntry[str]) -> bool:
    is_named_so = entry.name.lower().endswith(_EXTENSIONS) or entry.name == "Kustomization"
    return (
        is_named_so
        and entry.name != BASELINE_FILE
        and not rule_of_fixture(entry.path)
        and (os.path.isfile(entry) if entry.is_symlink() else entry.is_file())
    )


def _matches(patterns: list[Patterns], path: str, is_folder: bool) -> bool:
    decisions = (each.decide(path, is_folder) for each in reversed(patterns))
    return next((decision for decision in decisions if decision is not None), False)


def _gitignore(folder: str) -> list[Patterns]:
    found = []
    for name in (os.path.join(".git", "info", "exclude"), ".gitignore"):
        try:
            with open(os.path.join(folder, name), encoding="utf-8-sig", errors="replace") as file:
                lines = [line for line in file.read().splitlines() if line[:1] not in ("", "#")]
        except OSError:
            continue
        if lines:
            found.append(Patterns.parse(folder, lines))
    return found
