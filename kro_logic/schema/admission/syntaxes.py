"""The forms of text that the API server demands in fields of built-in kinds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from kro_logic.base import names
from kro_logic.base.names import NameRule
from kro_logic.cel.library.string_formats import fits_format
from kro_logic.schema.admission.schedules import schedule_problem, zone_problem


class Parsed(NamedTuple):
    """A syntax that no one pattern describes."""

    id: str
    problem: Callable[[str], str | None]


Syntax: TypeAlias = NameRule | Parsed


def _ip_problem(text: str) -> str | None:
    """These fields are older than the server's strict parser: it takes leading zeros there."""
    return None if fits_format("cidr", f"{text}/0") else "must be an IP address"


def _cidr_problem(text: str) -> str | None:
    fits = fits_format("cidr", text)
    return None if fits else "must be a range of addresses such as `10.0.0.0/24`"


_SYNTAXES: tuple[Syntax, ...] = (
    *(names.SUBDOMAIN, names.DNS_LABEL, names.LETTER_LABEL, names.PATH_SEGMENT),
    *(names.LABEL_VALUE, names.KEY_NAME),
    NameRule(
        "data_key",
        r"\.?[-A-Za-z0-9_][-.A-Za-z0-9_]*",
        253,
        "be letters, digits, `-`, `_` and `.`, and neither be `.` nor start with `..`",
    ),
    NameRule(
        "port_name",
        "(?:[0-9]+-)*[0-9]*[a-z][a-z0-9]*(?:-[a-z0-9]+)*",
        15,
        "be lower-case letters and digits, with at least one letter, joined by single `-`",
    ),
    Parsed("qualified_name", names.qualified_name_problem),
    Parsed("any_case_qualified_name", lambda text: names.qualified_name_problem(text.lower())),
    Parsed("ip", _ip_problem),
    Parsed("cidr", _cidr_problem),
    Parsed("padded_cidr", lambda text: _cidr_problem(text.strip())),
    Parsed("schedule", schedule_problem),
    Parsed("time_zone", zone_problem),
)
_NAMED = {each.id: each for each in _SYNTAXES}


def syntax_named(written: str | Mapping[str, str]) -> Syntax:
    """By its id, or written out as a `pattern`, what a text `must`, and perhaps a `length`."""
    if isinstance(written, str):
        return _NAMED[written]
    length = int(written["length"]) if "length" in written else None
    return NameRule("pattern", written["pattern"], length, written["must"])
