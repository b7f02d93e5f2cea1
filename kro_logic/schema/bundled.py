"""The schemas of built-in kinds, as `tools/bundle_schemas.py` stored them in `data/`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from functools import cache

from kro_logic.base.findings import Caution
from kro_logic.base.options import Options, UsageError
from kro_logic.base.schema import Schema
from kro_logic.schema.sharing import read_rows

DATA = os.path.join(os.path.dirname(__file__), "data")
KRO_DATA = os.path.join(DATA, "kro")
ROWS_FILE = "schemas.jsonl"

KindEntry = tuple[str, bool, int]  # the plural, whether it is namespaced, the schema's row


def kubernetes_versions() -> list[str]:
    minors = [name.removesuffix(".json") for name in os.listdir(DATA) if name.endswith(".json")]
    return sorted(minors, key=_order)


def _asked_minor(kubernetes_version: str) -> str:
    """`v1.34.2` means `1.34`."""
    return ".".join(kubernetes_version.removeprefix("v").split(".")[:2])


def _minor(kubernetes_version: str) -> str:
    """A minor that is not bundled takes the next one that is, or else the newest."""
    asked, known = _asked_minor(kubernetes_version), kubernetes_versions()
    if not re.fullmatch(r"1\.\d{1,4}", asked) or _order(asked) < _order(known[0]):
        raise UsageError(
            f"unknown Kubernetes version `{kubernetes_version}`; "
            f"the known ones are {', '.join(known)}"
        )
    return next((minor for minor in known if _order(minor) >= _order(asked)), known[-1])


def kubernetes_notices(kubernetes_version: str) -> list[str]:
    asked, used = _asked_minor(kubernetes_version), _minor(kubernetes_version)
    notice = Caution(f"Kubernetes {asked} is not bundled; using the built-in kinds of {used}")
    return [notice] if asked != used else []


def is_outdated_by(kubernetes_version: str, cluster_minor: str) -> bool:
    """Whether a cluster's built-in kinds replace the bundled ones.

    They never do for someone who asks for a minor before the default one.
    """
    in_use = _order(_minor(kubernetes_version))
    return _order(Options().kubernetes_version) <= in_use < _order(cluster_minor)


@cache
def kind_entries(kubernetes_version: str) -> dict[tuple[str, str], KindEntry]:
    """The kinds that a default server serves, by apiVersion and kind."""
    return _entries(f"{_minor(kubernetes_version)}.json")


@cache
def kro_entries(kro_version: str) -> dict[tuple[str, str], KindEntry]:
    """The kinds that kro installs, from the newest bundled release that is no later."""
    releases = sorted((name.removesuffix(".json") for name in os.listdir(KRO_DATA)), key=_order)
    earlier = [release for release in releases if _order(release) <= _order(kro_version)]
    return _entries(os.path.join(KRO_DATA, f"{(earlier or releases[:1])[-1]}.json"))


def _order(version: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,8}", version)]


def _entries(name: str) -> dict[tuple[str, str], KindEntry]:
    with open(os.path.join(DATA, name), "rb") as file:
        return {
            (api_version, kind): (plural, namespaced, row)
            for api_version, kind, plural, namespaced, row in json.load(file)
        }


def schema_at(row: int) -> Schema:
    return _reader()(row)


@cache
def object_meta(kubernetes_version: str = "1.34") -> Schema:
    _, _, row = kind_entries(kubernetes_version)["v1", "ConfigMap"]
    return schema_at(row)["properties"]["metadata"]


@cache
def _reader() -> Callable[[int], Schema]:
    with open(os.path.join(DATA, ROWS_FILE), encoding="utf-8") as file:
        lines = file.readlines()
    parse = json.JSONDecoder().raw_decode
    return read_rows(lambda row: parse(lines[row])[0])
