"""The `apiVersion` and `kind` that a text claims, whether or not it is YAML."""

from __future__ import annotations

import re
from typing import NamedTuple

from kro_logic.source.yaml_reader import regions

_ENTRY = (
    # As a line's first word a key may have lost its colon; after `{` or `,` it is in a flow.
    r"""(?ai)(?:(?<![^\r\n])([ \t\xa0\ufeff+-]*+)|[{,]\s*+)["']?(apiVersion|kind)["']?"""
    r"""[ \t\xa0:=]++["'\u201c\u2018]?([\w./-]+)"""
)
_OF_AN_OBJECT = "metadata|spec|Definition"
_NAME = r"""(?m)^metadata:.*\n(?: .*\n)*?  name: *["']?([\w.-]+)["']?\s*$"""


class Heading(NamedTuple):
    """Either part may be empty. The offsets are those of the kind, if there is one."""

    api_version: str
    kind: str
    start: int = 0
    end: int = 0
    name: str = ""


def headings(text: str, start: int = 0, end: int | None = None) -> list[Heading]:
    """Those of each document: at its margin, or else, as in JSON and lists, at any depth."""
    found = []
    for first, last, _ in regions(text[start:end]):
        source, base = text[start + first : start + last], start + first
        entries = list(re.finditer(_ENTRY, source))
        own = [entry for entry in entries if entry[1] == ""]
        if not own or any(entry[3].endswith("List") for entry in own):
            own = entries if len({entry[2].lower() for entry in entries}) == 2 else []
        elif len(own) == 1:  # its other half may have slipped from the margin
            others = [each for each in entries if each[2].lower() != own[0][2].lower()]
            own += sorted(others, key=lambda each: abs(each.start() - own[0].start()))[:1]
        kinds = [entry for entry in own if entry[2].lower() == "kind"]
        versions = [entry for entry in own if entry[2].lower() != "kind"]
        if not (versions or re.search(_OF_AN_OBJECT, source)):
            continue  # Helm values, say, may have a `kind` too
        name = re.search(_NAME, source) if own else None
        for position in range(max(len(kinds), len(versions))):
            version, kind = versions[position : position + 1], kinds[position : position + 1]
            at = (kind or version)[0]
            parts = version[0][3] if version else "", kind[0][3] if kind else ""
            span = base + at.start(3), base + at.end(3)
            found.append(Heading(*parts, *span, name[1] if name and not position else ""))
    return found
