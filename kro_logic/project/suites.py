"""What Chainsaw and KUTTL tests do with the files that they own."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kro_logic.base.json_data import list_at, mapping_at, text_at
from kro_logic.base.json_paths import Path
from kro_logic.base.paths import is_within, lineage, repository_root
from kro_logic.source.document import Document, set_paths

CHAINSAW, KUTTL = "chainsaw.kyverno.io/", "kuttl.dev/"
TEST_SUFFIXES = (".kro-test.yaml", ".kro-test.yml")  # of kro-logic's own
TEST_FILES = ("kuttl-test.yaml", "chainsaw-test.yaml", "chainsaw-test.yml")

_ASSERTION, _REFUSAL, _APPLIED = "test assertion", "expected refusal", ""
_OPERATIONS = {
    **dict.fromkeys(("assert", "error"), _ASSERTION),
    **dict.fromkeys(("apply", "create", "update"), _APPLIED),
    "patch": "test patch",
    "delete": "test deletion",
}
# In a test's folder, a file's name gives its step, and says whether it is an assertion (group 2).
_STEP = re.compile(r"(\d+)-(?:(assert|errors?)(?:[-_][^.]*)?|.*)\.ya?ml")


class Suites:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._roles: dict[str, str] = {}
        self._of_chainsaw: set[str] = set()
        self._suites: set[str] = set()  # folders of KUTTL tests, at any depth
        self._tests: set[str] = set()  # and those of Chainsaw
        self._by_file: defaultdict[str, list[Document]] = defaultdict(list)
        self._earlier: dict[Document, list[Path] | None] = {}
        for document in documents:
            self._by_file[os.path.abspath(document.file)].append(document)
        for document in documents:
            if document.api_version.startswith(CHAINSAW):
                uses = list(_expanded(document, _chainsaw_uses(document.data)))
                self._of_chainsaw.update(file for _, file in uses)
                self._use(uses)
                self._tests.add(os.path.dirname(os.path.abspath(document.file)))
            elif document.api_version.startswith(KUTTL):
                self._use(list(_expanded(document, _kuttl_uses(document))))
                self._suites.update(_kuttl_folders(document))
        self._add_numbered_steps()

    def role(self, file: str) -> str | None:
        """Why the file is never applied as it stands, if it is not."""
        if not self._roles:
            return None
        path = os.path.abspath(file)
        return self._roles.get(path, self._roles.get(os.path.dirname(path))) or None

    def applies(self, document: Document) -> bool:
        return document in self._earlier

    def fills_in(self, document: Document) -> bool:
        """Chainsaw evaluates what stands in parentheses, such as `($name)`, before it applies."""
        is_owned = self._of_chainsaw and os.path.abspath(document.file) in self._of_chainsaw
        return bool(is_owned) and _has_expression(document.data)

    def inherited(self, document: Document) -> list[Path]:
        """A later step is merged into the object: the paths that only earlier steps have set."""
        return self._earlier.get(document) or []

    def _use(self, uses: list[tuple[str, str]]) -> None:
        """The files of one test, each with its role, in the order of use."""
        applied: dict[tuple[str, str, str], list[Path]] = {}
        for role, file in uses:
            if self._roles.get(file) != _APPLIED:
                self._roles[file] = role
            for document in self._by_file.get(file, ()) if role == _APPLIED else ():
                earlier = applied.setdefault(_identity(document), [])
                own = set_paths(document.data)
                if self._earlier.get(document, ()) is not None:  # None: it is first in some test
                    self._earlier[document] = list(set(earlier) - set(own)) if earlier else None
                earlier += own

    def _add_numbered_steps(self) -> None:
        folders = defaultdict(list)
        for file in self._by_file.keys() - self._roles.keys():
            if step := _STEP.fullmatch(os.path.basename(file)):
                role = _ASSERTION if step[2] else _APPLIED
                folders[os.path.dirname(file)].append((int(step[1]), role, file))
        for folder, steps in folders.items():
            uses = [(role, file) for _, role, file in sorted(steps)]
            asserted, applied = (
                {_identity(each) for used, f in uses if used == role for each in self._by_file[f]}
                for role in (_ASSERTION, _APPLIED)
            )
            # Both tools run without a suite. An assertion about what a step applies shows a test.
            in_suite = folder in self._tests or any(is_within(folder, at) for at in self._suites)
            if in_suite or asserted & applied:
                self._use(uses)


def expects_refusal(operation: object) -> bool:
    checks = (mapping_at(each, "check") for each in list_at(operation, "expect"))
    for assertion, value in (item for check in checks for item in check.items()):
        if "$error" in assertion and value is not None:
            is_no_error = re.search(r"==\s*`?null", assertion) is not None
            if (value is not False) != is_no_error:
                return True
    return False


def _identity(document: Document) -> tuple[str, str, str]:
    return document.kind, document.name, text_at(document.data.get("metadata"), "namespace")


def _has_expression(node: object) -> bool:
    if isinstance(node, dict | list):
        return any(map(_has_expression, [*node, *node.values()] if type(node) is dict else node))
    return isinstance(node, str) and node.startswith("(") and node.endswith(")")


def _expanded(test: Document, uses: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    import glob

    folder = os.path.dirname(os.path.abspath(test.file))
    for role, name in uses:
        if name and "\0" not in name:
            for match in sorted(glob.glob(name, root_dir=folder)) if "*" in name else [name]:
                yield role, os.path.normpath(os.path.join(folder, match))


def _chainsaw_uses(node: object) -> Iterator[tuple[str, str]]:
    if isinstance(node, list):
        for item in node:
            yield from _chainsaw_uses(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key in _OPERATIONS and isinstance(value, dict):
                role = _OPERATIONS[key] or (_REFUSAL if expects_refusal(value) else _APPLIED)
                yield role, text_at(value, "file")
            else:
                yield from _chainsaw_uses(value)


def _kuttl_uses(step: Document) -> Iterator[tuple[str, str]]:
    for key in ("assert", "error", "apply"):
        for entry in list_at(step.data, key):
            role = _REFUSAL if isinstance(entry, dict) and entry.get("shouldFail") else None
            name = entry if isinstance(entry, str) else text_at(entry, "file")
            yield role or _OPERATIONS[key], name


def _kuttl_folders(document: Document) -> list[str]:
    """`testDirs` start from where KUTTL is run: the suite's folder or one above it."""
    folder = os.path.dirname(os.path.abspath(document.file))
    top = repository_root(folder) or folder
    starts = [start for start in lineage(folder) if is_within(start, top)]
    names = [str(name) for name in list_at(document.data, "testDirs")]
    return [os.path.normpath(os.path.join(at, name)) for at in starts for name in names] or [folder]
