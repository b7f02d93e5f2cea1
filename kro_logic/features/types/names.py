"""Kubernetes' own types by name, and whole where the bundled schemas cut their recursion."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from kro_logic.base.options import UsageError
from kro_logic.base.schema import Schema
from kro_logic.features.types.paths import follow
from kro_logic.schema.bundled import DATA
from kro_logic.schema.kinds import KindKey, KindSchema, built_in
from kro_logic.schema.sharing import map_children

NAMES_FILE = os.path.join(DATA, "names.jsonl")  # tools/name_types.py writes it


class Named(NamedTuple):
    name: str  # such as `core/v1.Toleration`
    api_version: str
    kind: str
    path: str  # where that kind has it
    again: list[str]  # the paths at which it contains itself


@cache
def _entries() -> list[Named]:
    with open(NAMES_FILE, encoding="utf-8") as file:
        return [Named(*json.loads(line)) for line in file]


@cache
def named_types(kubernetes_version: str) -> dict[str, Schema]:
    """Those that this version has where the table says."""
    found = {}
    for name, api_version, kind, path, _ in _entries():
        if known := built_in(api_version, kind, kubernetes_version):
            with suppress(UsageError):
                found[name] = follow("", whole(known), path)[1]
    return found


def rank(name: str) -> tuple[bool, bool]:
    """People are likelier to copy a core type, and one that they write themselves."""
    (entry,) = (each for each in _entries() if each.name == name)
    return not name.startswith(("core/", "meta/")), entry.path.startswith(".status")


_whole: dict[tuple[KindKey, int], Schema] = {}


def whole(kind: KindSchema) -> Schema:
    """The kind's schema, in which a recursive type contains itself."""
    key = (kind.api_version, kind.kind), id(kind.schema)
    if kind.built_in and key not in _whole:
        _whole[key] = kind.schema
        for each in _entries():
            if each.again and (each.api_version, each.kind) == key[0]:
                _whole[key] = _tied(_whole[key], each)
    return _whole.get(key, kind.schema)


def _tied(root: Schema, recursive: Named) -> Schema:
    def copy(node: Schema) -> Schema:
        return map_children(node, copy)

    root = copy(root)  # no node is shared now, so each can be changed alone
    itself = follow("", root, recursive.path)[1]
    for cut in [follow("", itself, path)[1] for path in recursive.again]:
        cut.update(itself)
    return root
