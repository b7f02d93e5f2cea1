"""The predicates that policies may read, from their one declaration."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from kro_logic.rulebook.files import rule_files

_PART = re.compile(r"^%% (.+)|^%! (\w+)\((.*?)\): (.*(?:\n%!  .*)*)", re.MULTILINE)
_NOT_IDS = frozenset(
    {"ApiVersion", "Arity", "By", "Constant", "Feature", "Format", "Function", "Group", "Id"}
    | {"Key", "Kind", "List", "Mode", "Name", "Path", "Pattern", "Position", "Prefix", "Role"}
    | {"Flag", "Size", "Step", "Style", "Text", "Type", "Scope"}
)
_BROAD = {"Field": -1, "Source": -1, "Resource": -2, "Other": -2, "Owner": -3, "Rgd": -4}
_INTRODUCTION = """\
# Vocabulary

The predicates that [policies](policies.md) and `kro-logic query` may read. Any other name is the
policy's own. `python -m kro_logic.rulebook.vocabulary` generates this page from
`rules/policy/vocabulary.lp` and `rules/vocabulary.lp`.

An RGD, resource, value, field, site or expression is an id, and each id is also a place for a
finding. Text is in double quotes, and constants such as `true` or `any` are not. An expression or a
schema node that is written twice has one id, so a finding on it is reported at each place; values
and fields have one place each.
"""


class Predicate(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    meaning: str
    section: str

    def holds_id(self, position: int) -> bool:
        return self.parameters[position] not in _NOT_IDS

    def holds_cel_type(self, position: int) -> bool:
        return self.name in ("has_type", "cel_type") and position == 1

    def precision(self, position: int) -> int:
        """How narrow a place the argument is."""
        return _BROAD.get(self.parameters[position], 0) if self.holds_id(position) else -9


@cache
def predicates() -> dict[tuple[str, int], Predicate]:
    found, section = {}, ""
    for file in rule_files("policy/vocabulary.lp", "vocabulary.lp"):
        with open(file, encoding="utf-8") as stream:
            parts = _PART.findall(stream.read())
        for heading, name, listed, meaning in parts:
            section = heading or section
            if name:
                parameters = tuple(listed.split(", "))
                text = meaning.replace("\n%!   ", " ")
                found[name, len(parameters)] = Predicate(name, parameters, text, section)
    return found


def reference_page() -> str:
    sections: dict[str, list[str]] = {}
    for each in predicates().values():
        meaning = each.meaning.replace("|", "\\|")
        row = f"| `{each.name}({', '.join(each.parameters)})` | {meaning} |\n"
        sections.setdefault(each.section, []).append(row)
    return _INTRODUCTION + "".join(
        f"\n## {title}\n\n| Predicate | Meaning |\n|---|---|\n{''.join(rows)}"
        for title, rows in sections.items()
    )


if __name__ == "__main__":
    print(reference_page(), end="")
