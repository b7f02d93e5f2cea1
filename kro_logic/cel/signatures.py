"""Python's view of the table of function signatures that the typing rules use."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from kro_logic.rulebook.files import rule_files


class Signature(NamedTuple):
    library: str
    name: str
    member: bool
    parameters: tuple[str, ...]  # as the table spells them; a member's receiver comes first
    result: str


@cache
def _table() -> str:
    with open(rule_files("cel/signatures.lp")[0], encoding="utf-8") as file:
        return file.read()


@cache
def qualified_names() -> frozenset[str]:
    """The functions whose name holds a dot, such as `json.marshal`."""
    return frozenset(re.findall(r', "(\w+\.\w+)", global', _table()))


@cache
def signatures() -> tuple[Signature, ...]:
    facts = re.findall(r'(?m)^signature\((\w+), "(.+?)", (\w+), \((.*?),?\), (\S+)\)\.$', _table())
    return tuple(
        Signature(
            library, name, style == "member", tuple(listed.replace(", ", " ").split()), result
        )
        for library, name, style, listed, result in facts
    )
