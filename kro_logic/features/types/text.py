"""Comparisons, classes and surveys as lines of text, and a survey as CSV."""

from __future__ import annotations

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from kro_logic.base.terminal import counted, first_few, printable, shortened, width
from kro_logic.features.types.api import Comparison, Survey
from kro_logic.features.types.classes import TypeClass
from kro_logic.features.types.survey import Row
from kro_logic.features.types.versions import CrdVersions
from kro_logic.search.subtyping.answers import Answer, Holds

_MOST_SHOWN = 3  # differences of one answer, and members of one origin in a class
_MOST_FIELDS = 8
_LONGEST_VALUE = 300
_ORIGINS = {
    "custom": "custom type",
    "rgd": "in an RGD",
    "kubernetes": "Kubernetes",
    "crd": "in a CRD",
}
_ANSWERS: tuple[Holds, ...] = ("yes", "no", "undecided")


def table(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (most - width(cell)) for cell, most in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    yield from (f"A = {comparison.a.name}", f"B = {comparison.b.name}", "")
    forward, backward = comparison.forward, comparison.backward
    rows = [(name, forward[name].holds, backward[name].holds) for name in forward]
    yield from table([("relation", "A to B", "B to A"), *rows])
    for name in forward:
        there, back = list(_reasons(forward[name])), list(_reasons(backward[name]))
        # A symmetric relation gives each reason twice, at most with its two halves swapped.
        is_symmetric = name in ("nominal", "same_shape")
        for direction, lines in (("A to B", there), ("B to A", [] if is_symmetric else back)):
            if lines:
                yield from ("", f"{name}, {'either way' if is_symmetric else direction}:", *lines)


def _reasons(answer: Answer) -> Iterator[str]:
    for differences, lead in ((answer.differences, ""), (answer.open, "undecided: ")):
        for difference in differences[:_MOST_SHOWN]:
            yield f"  {lead}{difference}"
            if example := difference.counterexample:
                value = shortened(json.dumps(example.value, ensure_ascii=False), _LONGEST_VALUE)
                yield f"    {value} is refused: {example.refusal}"
        if len(differences) > _MOST_SHOWN:
            yield "  and more; `--format json` lists them"


def version_lines(crds: Sequence[CrdVersions]) -> Iterator[str]:
    for crd in (each for each in crds if each.answers):
        marked = (
            each.name + " (storage)" * each.storage + " (not served)" * (not each.served)
            for each in crd.versions
        )
        yield from (f"{crd.name}: {', '.join(marked)}; conversion {crd.conversion}", "")
        shown = [name for name in next(iter(crd.answers.values())) if name != "nominal"]
        rows = [(*pair, *(found[n].holds for n in shown)) for pair, found in crd.answers.items()]
        yield from (*table([("from", "to", *shown), *rows]), "")
        for (one, other), found in crd.answers.items():
            for name in shown[shown.index("subtype") :]:
                if lines := list(_reasons(found[name])):
                    yield from (f"{name}, {one} to {other}:", *lines, "")
    several = sum(bool(each.answers) for each in crds)
    yield f"{counted(len(crds), 'CRD')}, of which {several} with more than one version."


def class_lines(classes: Sequence[TypeClass], everything: bool) -> Iterator[str]:
    """Unless `everything`, only the classes in which a custom object type has company."""
    for each in classes:
        origins = Counter(member.origin for member in each.members)
        has_company = origins["custom"] > 1 or each.restates or each.copies
        if everything or (each.fields and has_company):
            fields = first_few(each.fields, _MOST_FIELDS)
            yield f"{{{fields}}}: {counted(len(each.members), 'type')}{_kin(each)}"
            for origin, count in origins.items():
                found = [member.reference for member in each.members if member.origin == origin]
                shown = found if everything or origin == "custom" else found[:_MOST_SHOWN]
                yield from (f"  {_ORIGINS[origin]:<11}  {reference}" for reference in shown)
                if count > len(shown):
                    yield f"  {'':<11}  and {count - len(shown)} more"
            yield ""
    members = [(member, each) for each in classes for member in each.members]
    custom = [each for member, each in members if member.origin == "custom"]
    restating = sum(
        bool(each.fields) and any(member.origin == "kubernetes" for member in each.members)
        for each in custom
    )
    yield (
        f"{counted(len(members), 'type')} in {counted(len(classes), 'shape')}. "
        f"Custom types: {len(custom)}, of which {restating} with the shape of a Kubernetes type, "
        f"and {sum(bool(each.copies) for each in custom)} that copy a part of one."
    )


def _kin(found: TypeClass) -> str:
    if found.restates:
        return f"; restates {first_few(found.names, _MOST_SHOWN) or found.restates}"
    if found.copies:
        (name, lacks), *others = found.copies
        closest = f"{name} without {first_few(lacks, _MOST_SHOWN)}" if lacks else f"narrows {name}"
        return f"; {closest}" + f"; or {first_few([each.name for each in others], 2)}" * bool(
            others
        )
    return f"; the shape of {first_few(found.names, _MOST_SHOWN)}" * bool(found.names)


def survey_lines(survey: Survey, everything: bool) -> Iterator[str]:
    """Unless `everything`, the rows are those where kro and soundness part."""
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row in (row for row in survey.rows if everything or row.gap):
        groups[f"{row.gap}, {row.cause}" if row.gap else "no gap"].append(row)
    for title in sorted(groups, key=lambda title: (title == "no gap", -len(groups[title]), title)):
        rows = [
            (
                f"{row.span.file}:{row.span.line}",
                *("~" * row.approximate + row.left, row.right, row.kro),
                *(answer.holds for answer in row.answers.values()),
                row.soundness.first or "",
            )
            for row in sorted(groups[title], key=lambda row: row.approximate)
        ]
        yield f"{title}: {counted(len(rows), 'pair')}{_approximate(groups[title])}"
        heading = ("place", "left", "right", "kro", *survey.relations, "why")
        yield from (*(f"  {line}" for line in table([heading, *rows])), "")
    totals = Counter((row.form, row.kro) for row in survey.rows)
    counts = Counter(
        (row.form, row.kro, name, answer.holds)
        for row in survey.rows
        for name, answer in row.answers.items()
    )
    summary = [
        (
            form,
            kro,
            total,
            *(
                "/".join(str(counts[form, kro, name, a]) for a in _ANSWERS)
                for name in survey.relations
            ),
        )
        for (form, kro), total in sorted(totals.items())
    ]
    yield from table([("yes/no/undecided", "kro", "all", *survey.relations), *summary])
    gaps = Counter(row.gap for row in survey.rows)
    unsound = [row for row in survey.rows if row.gap == "accepted-but-unsound"]
    yield ""
    yield (
        f"Of {counted(len(survey.rows), 'pair')}, kro refuses {gaps['refused-but-sound']} that are "
        f"sound and accepts {len(unsound)} that are not{_approximate(unsound)}."
    )
    if any(row.approximate for rows in groups.values() for row in rows):
        yield "`~`: the left stands for every value of its type, and some may never occur."


def _approximate(rows: Sequence[Row]) -> str:
    count = sum(row.approximate for row in rows)
    return f", {count} of them approximate" * bool(count)


def write_csv(survey: Survey, stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    heading = ("file", "line", "column", "rgd", "form", "expression", "left", "right", "kro")
    about = ("gap", "path", "reason", "counterexample", "cause", "approximate")
    writer.writerow((*heading, *survey.relations, *about))
    for row in survey.rows:
        first = row.soundness.first
        example = first and first.counterexample
        cells: Iterable[object] = (
            *(*row.span[:3], row.rgd, row.form, row.expression, row.left, row.right, row.kro),
            *(answer.holds for answer in row.answers.values()),
            *(row.gap or "", *(first[:2] if first else ("", ""))),
        )
        value = json.dumps(example.value, ensure_ascii=False) if example else ""
        writer.writerow((*map(_inert, cells), value, row.cause, str(row.approximate).lower()))


def _inert(cell: object) -> object:
    """A spreadsheet takes text that starts with one of these for a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
