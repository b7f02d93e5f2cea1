"""The predicates that Python and the rule files share, from their one declaration."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kro_logic.rulebook.files import ROOT, VOCABULARY

_LINE = re.compile(r"^%% (.+)|^%! (\w+)\((.*?)\): (.+)", re.MULTILINE)
_SORT = re.compile(r"^%! (\w+) \((\w+)\): (.+)", re.MULTILINE)
_BREADTH = {"Field": 1, "Source": 1, "Resource": 2, "Owner": 3, "Rgd": 4}
_INTRODUCTION = """\
# Vocabulary

The predicates that [policies](policies.md) and `kro-logic query` may read. Any other name is the
policy's own. `python -m kro_logic.rulebook.vocabulary` generates this page from
`rules/vocabulary.lp`.

Each argument has a [sort](#sorts), which is its name or stands after a colon. An RGD, resource,
value, field, site or expression is an id, and each id is also a place for a finding. Text is in
double quotes, and words such as `true` or `any` are not. An expression or a schema node that is
written twice has one id, so a finding on it is reported at each place; values and fields have one
place each. The meanings here are over all instances at once; a policy's rules
[are asked of each](policies.md#how-a-rule-is-read).
"""


class Sort(NamedTuple):
    name: str
    kind: str  # `rules/sorts.lp` lists them
    meaning: str

    @property
    def holds_id(self) -> bool:
        return self.kind in ("id", "place", "mixed")

    @property
    def is_cel_type(self) -> bool:
        return self.name == "Type"

    @property
    def precision(self) -> int:
        """How narrow a place it is."""
        return -_BREADTH.get(self.name, 0) if self.holds_id else -9


class Predicate(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    sorts: tuple[str, ...]
    meaning: str
    section: str
    file: str  # from `rules/`

    def kind(self, position: int) -> str:
        return sorts()[self.sorts[position]].kind

    def __str__(self) -> str:
        pairs = zip(self.parameters, self.sorts, strict=True)
        return f"{self.name}({', '.join(': '.join(dict.fromkeys(pair)) for pair in pairs)})"


@cache
def sorts() -> dict[str, Sort]:
    found = _SORT.findall(Path(ROOT, "sorts.lp").read_text("utf-8"))
    return {name: Sort(name, kind, meaning) for name, kind, meaning in found}


def read_declarations(file: str) -> Iterator[Predicate]:
    section = ""
    for heading, name, listed, meaning in _LINE.findall(Path(ROOT, file).read_text("utf-8")):
        section = heading or section
        if name:
            parts = [each.split(": ") for each in listed.split(", ") if each]
            parameters, own_sorts = (tuple(part[end] for part in parts) for end in (0, -1))
            yield Predicate(name, parameters, own_sorts, meaning, section, file)


def vocabulary_files() -> list[str]:
    files = (os.path.join(folder, VOCABULARY) for folder in ("", *sorted(os.listdir(ROOT))))
    return [file for file in files if Path(ROOT, file).is_file()]


@cache
def predicates() -> dict[tuple[str, int], Predicate]:
    """Those that policies may read."""
    return {(each.name, len(each.sorts)): each for each in read_declarations(VOCABULARY)}


@cache
def declarations() -> dict[tuple[str, int], Predicate]:
    """Those too that are internal."""
    found = (each for file in vocabulary_files() for each in read_declarations(file))
    return {(each.name, len(each.sorts)): each for each in found}


def declared_in(rules: str) -> set[tuple[str, int]]:
    """The declared predicates that a text names."""
    names = set(re.findall(r"(\w+)\(", rules))
    return {signature for signature in declarations() if signature[0] in names}


def reference_page() -> str:
    tables: dict[str, list[str]] = {}
    for each in predicates().values():
        rows = tables.setdefault(each.section, ["| Predicate | Meaning |", "|---|---|"])
        rows.append(f"| `{each}` | {each.meaning} |")
    used = {sort for each in predicates().values() for sort in each.sorts}
    tables["Sorts"] = ["| Sort | Kind | Meaning |", "|---|---|---|"]
    tables["Sorts"] += (
        f"| `{name}` | {' | '.join(sort[1:])} |" for name, sort in sorts().items() if name in used
    )
    return _INTRODUCTION + "".join(
        "\n".join((f"\n## {title}\n", *rows, "")) for title, rows in tables.items()
    )


if __name__ == "__main__":
    print(reference_page(), end="")
