"""The few legal values of each field that the search chooses among."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Literal, NamedTuple

from kro_logic.base import limits
from kro_logic.base.json_data import Json
from kro_logic.base.schema import Schema
from kro_logic.cel.golang import MAX_INT, MIN_INT
from kro_logic.schema.admission.objects import validate
from kro_logic.values import texts
from kro_logic.values.examples import example_values
from kro_logic.values.fields import COMPARISONS, Field
from kro_logic.values.targets import Target

# `declared` stands in the RGD, `plain` is what anyone might write, `made_up` was built to reach
# a branch, and `odd` to break something.
Grade = Literal["declared", "plain", "made_up", "odd"]

_UNLIMITING = frozenset({"type", "default", "description"})
_TYPES = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}
_EDITS = {"lists.setAtIndex", "lists.insertAtIndex", "lists.removeAtIndex"}
_MEASURING = frozenset(
    {"size", "substring", "charAt", "indexOf", "lastIndexOf", "_[_]", "slice"} | _EDITS
)
_SEEKING = frozenset({"matches", "find", "findAll"})
_TESTING = frozenset({"startsWith", "endsWith", "contains", "matches"})
_ARITHMETIC = frozenset({"_+_", "_-_", "_*_", "_/_", "_%_"})
_SMALL_RANGE = 12  # integers that are all tried
_CONDITION_RANGE = 128
_NESTED_LISTS = 3  # a list within this many has at most one item, or their number would explode
_SAMPLE_TRIES = 12
_LARGE = 10**6


class Candidate(NamedTuple):
    value: object
    grade: Grade
    # Odd values of one family are tried together, as the longest of each part of a name are.
    family: str = ""


class Candidates:
    def __init__(self, with_odd: bool, most_items: int) -> None:
        self._most_items = most_items  # of a collection
        self.with_odd = with_odd
        self._samples: dict[Field, tuple[list[Json], Iterator[Json]]] = {}
        self._others: dict[Field, list[Candidate]] = {}
        self._taken: set[str] = set()  # equal samples would make equal names

    def sample(self, field: Field, position: int = 0) -> Candidate | None:
        """What a user might write at this position of a list; None if there are too few values."""
        if field not in self._samples:
            self._samples[field] = [], self._sensible(field)
        found, more = self._samples[field]
        found += islice(more, max(position + 1 - len(found), 0))
        if position >= len(found):
            return None
        value = found[position]
        is_declared = listed(field) or value in bounds(field.schema)
        return Candidate(value, "declared" if is_declared else "plain")

    def others(self, field: Field) -> list[Candidate]:
        """The values that something in the RGD tells apart."""
        if field not in self._others:
            found: dict[tuple[bool, str], Candidate] = {}
            for candidate in self._proposed(field):
                value = candidate.value
                key = isinstance(value, str), repr(value)
                if key not in found and is_legal(field, value):
                    found[key] = candidate
            self._others[field] = list(found.values())
        return self._others[field]

    def lengths(self, field: Field) -> list[Candidate]:
        """The same for a list, as the `range` of its positions."""
        least = field.schema.get("minItems", 0)
        most = field.schema.get("maxItems")
        plain = [
            least,
            1,
            *(size + by for size in field.integers(*_MEASURING) for by in (0, 1, -1)),
        ]
        if field.calls - {"size"} or field.peers or _is_repeated(field):
            plain += (2, 3) if field.peers else (2,)
        if field.path.count(None) >= _NESTED_LISTS:
            plain = [least, 1]
        beyond = [size for target in field.targets for size in _sizes_beyond(target)]
        if "join" in field.calls and field.element and _lengths_beyond(field.element):
            beyond.append(limits.SEARCH_LIST_ITEMS // 4)
        if most is not None and (beyond or field.calls & {"size"}):
            plain += [min(most, size) for size in beyond] or [most] * (most <= _SMALL_RANGE)
        graded = {size: Candidate(range(size), "odd", "long") for size in beyond if self.with_odd}
        graded |= {size: Candidate(range(size), "declared") for size in plain}
        longest = min(limits.SEARCH_LIST_ITEMS, limits.SEARCH_LIST_ITEMS if most is None else most)
        return [graded[size] for size in sorted(graded) if least <= size <= longest]

    def _sensible(self, field: Field) -> Iterator[Json]:
        """Distinct legal values; first those that suit where they are written."""
        if members := listed(field):
            legal = [value for value in members if is_legal(field, value)]
            yield from sorted(legal, key=lambda value: not _suits(field, value))
            return
        seen: list[Json] = []
        for is_choosy in (True, False):
            misses = 0
            for value in _plain(field, is_choosy):
                is_apart = (field.is_in_name or bool(field.peers)) and not field.syntax
                is_taken = is_apart and isinstance(value, str) and value in self._taken
                is_fresh = value not in seen and not (is_choosy and is_taken)
                if is_fresh and is_legal(field, value) and (not is_choosy or _suits(field, value)):
                    seen.append(value)
                    if isinstance(value, str) and (field.is_in_name or field.peers):
                        self._taken.add(value)
                    yield value
                elif is_fresh and (misses := misses + 1) > _SAMPLE_TRIES and is_choosy:
                    break

    def _proposed(self, field: Field) -> Iterator[Candidate]:
        """In falling order of grade, since a value keeps the first that it gets."""
        is_watched = bool(field.calls or field.targets or field.clashing or field.is_repeated)
        if not (is_watched or field.is_in_name):
            return
        if members := listed(field):
            yield from (Candidate(value, "declared") for value in members)
            return
        equal = (constant for name, constant in field.met if name in COMPARISONS or name == "_[_]")
        # What one key of a map is compared with says nothing of the text that another holds.
        is_shared = field.parent and field.parent.kind == "map" and len(field.parent.key.met) > 1
        grade: Grade = "plain" if is_shared and field.calls & texts.PARSED.keys() else "declared"
        yield from (Candidate(c, "made_up" if c in field.echoed else grade) for c in equal)
        if field.kind in ("integer", "number", "any"):
            yield from self._numbers(field)
        if field.kind in ("string", "any"):
            yield from self._texts(field)
        if field.calls & (COMPARISONS | {"_[_]"}) or field.is_repeated:
            samples = (self.sample(field, position) for position in range(2))
            yield from filter(None, samples if field.calls else islice(samples, 1))
        if field.kind == "string" and field.calls & COMPARISONS:
            yield from filter(None, [self._unmentioned(field)])
        yield from (Candidate(value, "made_up") for value in self._of_peers(field))
        if self.with_odd:
            yield from (Candidate(value, "odd", "clash") for value in field.clashing)
            if field.kind in ("integer", "number", "any"):
                yield from _odd_numbers(field, self._most_items)
            if field.kind in ("string", "any"):
                yield from self._odd_texts(field)
            if field.kind == "any":
                others: tuple[Json, ...] = (5, "text", True, 0.5, [], {})
                yield from (Candidate(value, "odd", "type") for value in others)

    def _unmentioned(self, field: Field) -> Candidate | None:
        """A legal text that the field is not compared with."""
        constants = {constant for _, constant in field.met}
        for position in range(len(constants) + 1):
            sample = self.sample(field, position)
            if sample is None or sample.value not in constants:
                return sample
        return None

    def _of_peers(self, field: Field) -> Iterator[object]:
        for peer in field.peers:
            if not peer.is_scalar or (peer.kind == "string" and field.kind == "integer"):
                yield from range(3)
                continue
            sample = self.sample(peer)
            values = [*listed(peer)[:_SMALL_RANGE], *bounds(peer.schema)]
            for value in (*values, peer.schema.get("default", sample and sample.value)):
                yield from _around(numbers([value])) if numbers([value]) else (value,)

    def _numbers(self, field: Field) -> Iterator[Candidate]:
        yield from (Candidate(bound, "declared") for bound in bounds(field.schema))
        compared = numbers_met(field, COMPARISONS | {"_[_]"})
        terms = numbers_met(field, _ARITHMETIC)
        values = list(_around(compared))
        for peer in (peer for peer in field.peers if peer.kind == "integer"):
            points = (p for each in (field, peer) for p in _points(each))
            values += _around(_around(points))
        if field.calls - COMPARISONS:
            values += (0, 1, 2, *terms, *(-term for term in terms))
            values += _around(
                solution
                for result in compared[:3]
                for term in terms[:3]
                for solution in (result - term, result + term, result * term, result // (term or 1))
            )
        for step in filter(None, field.integers("_%_")[:3]):
            starts = (*compared[:3], *bounds(field.schema))
            values += (start - start % step + up for start in starts for up in (0, step))
        if field.kind == "number":
            marks = sorted({*compared, *bounds(field.schema)})
            values += ((low + high) / 2 for low, high in pairwise(marks))
            values += (mark * by for mark in compared if mark + 1 == mark for by in (0.5, 2))
        else:
            values += _around(int(number) for number in compared if abs(number) < MAX_INT)
        # A negative number is an odd one, unless it takes one to reach a branch.
        is_signed = "minimum" in field.schema or bool(
            field.calls & COMPARISONS and "_[_]" not in field.calls
        )
        yield from (Candidate(value, "made_up") for value in values if value >= 0 or is_signed)

    def _texts(self, field: Field) -> Iterator[Candidate]:
        text, word = self._usual_text(field)
        least, pattern = field.schema.get("minLength", 0), field.schema.get("pattern")
        lengths = _lengths_beyond(field) if pattern or "maxLength" in field.schema else ()
        if lengths and len(_of_length(field, text, texts.LONGEST)) < texts.LONGEST:
            yield from (Candidate(_of_length(field, text, n), "declared", "long") for n in lengths)
        if least and (field.targets or field.calls & _MEASURING):
            yield Candidate(_of_length(field, text, least), "declared")
        met = [(name, constant) for name, constant in field.met if isinstance(constant, str)]
        found = [each for name, constant in met for each in texts.around(name, constant, word)]
        if field.calls & {"int", "uint", "double"}:
            found += map(str, _around(numbers_met(field, COMPARISONS | {"_[_]"})))
        found += (_of_length(field, text, int(n)) for n in _around(field.integers(*_MEASURING)))
        patterns = [constant for name, constant in met if name in _SEEKING]
        patterns += [""] * bool(pattern and (field.targets or field.calls - COMPARISONS))
        tests = [constant for name, constant in met if name in _TESTING]
        # The sample and `around` give both outcomes of one test, unless the sample passes it.
        is_divided = "within" in field.calls or (
            tests and (tests[1:] or tests[0] in text or "size" in field.calls)
        )
        if patterns or is_divided:
            from kro_logic.values.text_classes import one_of_each_class, texts_of, variety

            found += (each for sought in patterns for each in variety(texts_of(field), sought)[:4])
            known = [each for each in (text, *found) if is_legal(field, each)]
            found += one_of_each_class(field, known) if tests or is_divided else ()
        yield from (Candidate(each, "made_up") for each in found)
        if field.calls - COMPARISONS and not field.calls & texts.PARSED.keys():
            yield Candidate(text, "plain")

    def _odd_texts(self, field: Field) -> Iterator[Candidate]:
        if not (field.targets or field.calls - COMPARISONS):
            return
        text, word = self._usual_text(field)
        least, most = field.schema.get("minLength", 0), field.schema.get("maxLength")
        found = [word]
        for name in sorted(field.calls & texts.PARSED.keys()):
            found += (texts.parsable(name), *texts.PARSED[name][1:])
        if _is_about_syntax(field):
            found += texts.troublesome(word)
            found += (
                each[:1] * (least - len(each)) + each[:most] for each in texts.troublesome("a")
            )
        if "trim" in field.calls:
            found += (" " * max(least, 1), f" {word}", f"{word} ")
        for length in field.integers("substring"):
            found += texts.cut_badly(length) if 0 < length < texts.LONGEST else ()
        guards = [str(constant) for name, constant in field.met if name == "matches"]
        for pattern in [""] * ("pattern" in field.schema) + guards:
            from kro_logic.values.text_classes import texts_of, troublesome, variety

            found += variety(texts_of(field), pattern) + troublesome(texts_of(field), pattern)
        edges = {"": "short", _of_length(field, text, max(least, 1)): "short"}
        edges |= {_of_length(field, text, size): "long" for size in _lengths_beyond(field)}
        yield from (Candidate(each, "odd", edges.get(each, "")) for each in (*found, *edges))

    def _usual_text(self, field: Field) -> tuple[str, str]:
        """Its sample, and a word that may not be legal."""
        sample = self.sample(field)
        text = sample.value if sample and isinstance(sample.value, str) else "text"
        return text, next(texts.words(field.path[-1] or "item"))


def _of_length(field: Field, text: str, length: int) -> str:
    """A text of this length, or else the nearest."""
    length = max(min(length, field.schema.get("maxLength", length), texts.LONGEST), 0)
    if field.syntax:
        length = min(length, field.syntax.max_length or length)
    plain = (text[:1] * (length - len(text)) + text)[:length]
    if "pattern" not in field.schema or is_legal(field, plain):
        return plain
    from kro_logic.values.text_classes import nearest_in_length, texts_of

    return nearest_in_length(texts_of(field), length) or plain


def is_legal(field: Field, value: object) -> bool:
    """By the field's own markers."""
    if field.kind == "any":
        return value is not None and type(value) is not bytes
    if not isinstance(value, str | int | float) or type(value) not in _TYPES.get(field.kind, ()):
        return False
    if type(value) is int and not MIN_INT <= value <= MAX_INT:
        return False
    if type(value) is float and not math.isfinite(value):
        return False
    if syntax := field.syntax:
        return syntax.problem(str(value)) is None
    return _UNLIMITING.issuperset(field.schema) or not validate(value, field.schema)


def is_free(field: Field) -> bool:
    """Whether the RGD says too little about the field for any legal value to be a fair one."""
    return "pattern" not in field.schema and len(bounds(field.schema)) < 2


def listed(field: Field) -> list[Json]:
    schema = field.schema
    if field.kind == "boolean":
        return [False, True]
    if schema.get("enum"):
        return list(schema["enum"])
    if "pattern" in schema and "every" in field.calls:
        from kro_logic.values.text_classes import texts_of

        return [*(texts_of(field).all_texts(_CONDITION_RANGE) or ())]
    if field.kind == "integer" and "minimum" in schema and "maximum" in schema:
        # Only with every value tried can a condition that computes be called impossible.
        is_alone = field.is_in_condition and not field.peers and None not in field.path
        is_alone |= "every" in field.calls
        if schema["maximum"] - schema["minimum"] < (_CONDITION_RANGE if is_alone else _SMALL_RANGE):
            return list(range(int(schema["minimum"]), int(schema["maximum"]) + 1))
    return []


def _plain(field: Field, is_choosy: bool) -> Iterator[Json]:
    if field.path == ("metadata", "name"):
        yield "example"
    if field.path == ("metadata", "namespace"):
        yield "default"
    if field.kind == "any":
        yield from (type(each)(1) for _, each in field.met if isinstance(each, int | float))
    is_text = field.kind in ("string", "any")
    if is_text:
        yield from (texts.parsable(name) for name in sorted(field.calls & texts.PARSED.keys()))
        name = next((step for step in reversed(field.path) if step), "")
        words = texts.words(name)
        yield next(words)
    else:
        yield from (0, 1) if "_[_]" in field.calls else (1,)
    if is_choosy:
        for target in (target for target, as_it_is in field.targets.items() if as_it_is):
            if not _suits(field, next(texts.words("")) if is_text else 1):
                yield from islice(example_values(target.schema), 3)
                yield from ("1", "2")
    if is_text and "pattern" not in field.schema:
        fits = is_legal(field, word := next(words)) and (not is_choosy or _suits(field, word))
        yield from chain([word], words) if fits else ()
    if is_text:
        yield from islice(texts.words(name[:3]), 3)
    if field.kind != "any":
        yield from example_values(field.schema)


def _suits(field: Field, value: Json) -> bool:
    return not any(
        as_it_is and target.keyword_against(value) for target, as_it_is in field.targets.items()
    )


def _is_about_syntax(field: Field) -> bool:
    return bool(field.calls - COMPARISONS) or any(
        any(target.syntaxes) or "pattern" in target.schema for target in field.targets
    )


def _is_repeated(field: Field) -> bool:
    return field.is_repeated or any(map(_is_repeated, field.below()))


def numbers_met(field: Field, functions: frozenset[str]) -> list[float]:
    return numbers(constant for name, constant in field.met if name in functions)


def numbers(values: Iterable[object]) -> list[float]:
    return [each for each in values if isinstance(each, int | float) and type(each) is not bool]


def _points(field: Field) -> list[float]:
    members = numbers(field.schema.get("enum", ()))
    return [*field.integers(*COMPARISONS), *bounds(field.schema), *members]


def _around(points: Iterable[float]) -> Iterator[float]:
    for point in points:
        yield from (point, point + 1, point - 1)


def bounds(schema: Schema) -> list[float]:
    found = numbers((schema.get("minimum"), schema.get("maximum")))
    return [int(bound) if bound % 1 == 0 else bound for bound in found]


def _numbers_beyond(target: Target) -> Iterator[float]:
    yield from _around(bounds(target.schema))
    members = [each for each in target.schema.get("enum", ()) if type(each) is int]
    yield from (max(members) + 1,) if members else ()


def _sizes_beyond(target: Target) -> list[int]:
    return [int(size) for size in chain(target.counts, _numbers_beyond(target)) if size >= 0]


def _lengths_beyond(field: Field) -> list[int]:
    """Lengths that a place where the text is written does not take."""
    most = (
        length
        for target in field.targets
        for length in (
            target.schema.get("maxLength"),
            target.schema.get("maximum") if "size" in field.calls else None,
            *(rule.max_length for rule in target.syntaxes),
        )
    )
    lengths = {int(length) + 1 for length in most if length is not None}
    if field.calls & {"int", "uint", "duration"}:
        lengths.add(len(str(MAX_INT)) + 1)
    return sorted(lengths)


def _odd_numbers(field: Field, most_items: int) -> Iterator[Candidate]:
    is_computed = bool(field.calls - COMPARISONS) or not all(field.targets.values())
    if not (is_computed or field.targets):
        return
    beyond = [number for target in field.targets for number in _numbers_beyond(target)]
    beyond += [most_items + 1] * ("lists.range" in field.calls)
    yield from (Candidate(number, "odd") for number in (0, 3, *beyond))
    if field.kind == "number":
        yield from (Candidate(number, "odd", "extreme") for number in (0.5, 1e308, -1e308))
    yield from (Candidate(number, "odd", "extreme") for number in (-1, 2**31, -_LARGE))
    if is_computed:
        yield from (Candidate(number, "odd", "extreme") for number in (_LARGE, MAX_INT, MIN_INT))
