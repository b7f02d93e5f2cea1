"""Files that look like manifests but are never applied as they stand."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from kro_logic.project.walk import ancestors
from kro_logic.source.document import Document

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")

PATCH = "kustomize patch"
ASSERTION = "test assertion"
TEMPLATE = "test template"
_APPLIED = "applied"

# KUTTL, and Chainsaw without a test file, know a step's assertions by their names.
_ASSERTION_NAME = re.compile(r"\d+-(?:assert|errors?)(?:[-_][^.]*)?\.ya?ml")
# Chainsaw evaluates what stands in parentheses, such as `($name)`, before it applies a file.
_BINDING = re.compile(r"\((?=.*\$\w).*\)", re.DOTALL)
_CHAINSAW_OPERATIONS = {
    "assert": ASSERTION,
    "error": ASSERTION,
    "patch": ASSERTION,
    "apply": _APPLIED,
    "create": _APPLIED,
    "update": _APPLIED,
}


def chart_of(file: str) -> str | None:
    """The folder of the Helm chart among whose templates the file is."""
    for folder in ancestors(file):
        chart, name = os.path.split(folder)
        if name == "templates" and os.path.isfile(os.path.join(chart, "Chart.yaml")):
            return chart
    return None


def is_partial(document: Document) -> bool:
    """An RGD with no `spec`, or a CRD that says nothing of a kind, can only be meant as a patch."""
    spec = document.data.get("spec")
    if document.is_crd and isinstance(spec, dict):
        return not spec.keys() & {"group", "names", "versions", "version"}
    return (document.is_rgd or document.is_crd) and "spec" not in document.data


def has_binding(node: Any) -> bool:
    if isinstance(node, dict | list):
        return any(map(has_binding, [*node, *node.values()] if isinstance(node, dict) else node))
    return isinstance(node, str) and bool(_BINDING.fullmatch(node))


class Fragments:
    """What the kustomizations and tests among some documents use other files for."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._roles: dict[str, str] = {}
        self._of_chainsaw: set[str] = set()
        for document in documents:
            for role, name in _references(document):
                if isinstance(name, str):
                    for path in _expand(os.path.dirname(document.file), name):
                        if _is_chainsaw(document):
                            self._of_chainsaw.add(path)
                        if self._roles.get(path) != _APPLIED:
                            self._roles[path] = role

    def takes_bindings(self, file: str) -> bool:
        return os.path.abspath(file) in self._of_chainsaw

    def role(self, file: str) -> str | None:
        path = os.path.abspath(file)
        role = self._roles.get(path) or self._roles.get(os.path.dirname(path))
        if role == _APPLIED and path in self._roles:
            return None
        if _ASSERTION_NAME.fullmatch(os.path.basename(file)):
            return ASSERTION
        return None if role == _APPLIED else role


def _is_chainsaw(document: Document) -> bool:
    return document.api_version.startswith("chainsaw.kyverno.io/")


def _expand(folder: str, name: str) -> list[str]:
    if "*" not in name or "\0" in name:
        return [os.path.abspath(os.path.join(folder, name))]
    import glob

    matches = glob.glob(name, root_dir=folder or None)
    return [os.path.abspath(os.path.join(folder, match)) for match in matches]


def _references(document: Document) -> Iterator[tuple[str, Any]]:
    data = document.data
    if os.path.basename(document.file) in KUSTOMIZATIONS:
        for key in ("patches", "patchesStrategicMerge", "patchesJson6902"):
            for patch in _list(data, key):
                yield PATCH, patch.get("path") if isinstance(patch, dict) else patch
        yield from ((_APPLIED, name) for name in _list(data, "resources"))
    elif _is_chainsaw(document):
        yield from _chainsaw_files(data)
    elif document.api_version.startswith("kuttl.dev/"):
        yield from ((ASSERTION, name) for name in _list(data, "assert") + _list(data, "error"))
        yield from ((_APPLIED, name) for name in _list(data, "apply"))


def _chainsaw_files(node: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(node, list):
        for item in node:
            yield from _chainsaw_files(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key in _CHAINSAW_OPERATIONS and isinstance(value, dict):
                yield _CHAINSAW_OPERATIONS[key], value.get("file")
            else:
                yield from _chainsaw_files(value)


def _list(data: dict[str, Any], key: str) -> list[Any]:
    value = data.get(key)
    return value if isinstance(value, list) else []
