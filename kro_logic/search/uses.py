"""What a condition on an object needs to know of each value that an expression fills in.

The condition is followed through the template's own text, and what is constant there is folded.
Whatever is not understood needs `all` of a value.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from kro_logic.cel.logic import operation
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import NONE, EvalError, Map, Optional, UInt, Value, entries_of
from kro_logic.schema.admission.built_in import demands_of
from kro_logic.source.rgd import Site
from kro_logic.values.fields import COMPARISONS
from kro_logic.values.languages import Language
from kro_logic.values.targets import Target
from kro_logic.values.text_conditions import passing

# Steps to a value's size, to any of its items, and to the one item that makes a condition fail,
# which may as well come first; and to any key of a map.
SIZE, EACH, FIRST, KEY = object(), None, object(), object()
_UNSURE = object()  # any value that the uses noted so far decide
_MOST_WAYS = 32  # values that one node may have
_QUANTIFIERS = {"all": False, "exists": True}
_TIES = {"_<_": 1, "_>=_": 1, "_>_": -1, "_<=_": -1}
_JUNCTIONS = {"_&&_": False, "_||_": True}

Ways = list[object]  # each value that a node may have; none if it fails


class Use(NamedTuple):
    steps: tuple[object, ...] = ()
    test: str = "all"  # or `present`, `order` or `within`
    operand: int | float | Language | None = None
    tie: int = 0  # -1 if an integer that equals the operand counts as less, 1 if as greater


class Hole(NamedTuple):
    """A value that the instance decides. With no `site`, it is the instance's namespace."""

    site: Site | None
    target: Target
    steps: tuple[object, ...] = ()


class Made(NamedTuple):
    """A value that the server makes from others."""

    sources: tuple[Hole, ...]
    is_choice: bool = False  # it is the first of them that is not empty


class _Spread(NamedTuple):
    """The items of a list that the instance decides, in a sum of lists."""

    hole: Hole


class _Some(list[object]):
    """A list that holds some of these, as the uses noted so far decide."""


def uses_of(
    condition: Expr, names: Mapping[str, object], sign: int = 1, is_stored: bool = True
) -> dict[Site | None, list[Use]]:
    """`sign` is 1 if only its failing matters, -1 if only its holding, and 0 if both do."""
    reader = _Reader(is_stored)
    reader.take(reader.visit(condition, {name: [value] for name, value in names.items()}, sign))
    if reader.needs_several:
        return uses_of(condition, names, 0, is_stored)
    found: dict[Site | None, list[Use]] = {}
    for site, use in dict.fromkeys(reader.uses):
        found.setdefault(site, []).append(use)
    return found


class _Reader:
    def __init__(self, is_stored: bool) -> None:
        self._is_stored = is_stored  # otherwise the server has changed nothing yet
        self.uses: list[tuple[Site | None, Use]] = []
        self.needs_several = False  # items at once, in order to fail
        self._firsts = 0  # loops so far that were taken to turn on one item

    def visit(self, node: Expr, scope: Mapping[str, Ways], sign: int = 0) -> Ways:
        ways = self._ways(node, scope, sign)
        return ways if len(ways) <= _MOST_WAYS else self.take(ways)

    def take(self, ways: Ways) -> Ways:
        for hole in (hole for way in ways for hole in _holes(way)):
            self._note(hole)
        return [_UNSURE]

    def _note(self, hole: Hole, test: str = "all", operand: object = None, tie: int = 0) -> None:
        assert operand is None or isinstance(operand, int | float | Language)
        self.uses.append((hole.site, Use(hole.steps, test, operand, tie)))

    def _ways(self, node: Expr, scope: Mapping[str, Ways], sign: int) -> Ways:
        kind, name = node.kind, node.name
        if kind == "literal":
            return [UInt(node.value) if name == "uint" else node.value]
        if kind == "ident":
            return scope.get(name, [_UNSURE])
        if kind == "macro":
            return self._macro(node, scope, sign)
        if name in _JUNCTIONS and kind == "call":
            return self._decided(_JUNCTIONS[name], [(each, scope) for each in node.args], sign)
        if name == "_?_:_" and kind == "call":
            holds = self.visit(node.args[0], scope)
            if _is_fixed(holds):
                return self.visit(node.args[1 if holds[0] is True else 2], scope, sign)
            self.take(holds)
            return _uncertain(
                [way for each in node.args[1:] for way in self.visit(each, scope, sign)]
            )
        operands = [self.visit(each, scope, -sign * (name == "!_")) for each in node.args]
        if kind in ("select", "optional_select", "has"):
            return self._steps(operands[0], name, kind)
        if kind == "list" and all(each.kind != "optional_element" for each in node.args):
            is_sure = all(map(_is_fixed, operands))
            return [(list if is_sure else _Some)(way for each in operands for way in each)]
        if kind == "map" and not operands:
            return [Map()]
        if kind in ("call", "method"):
            return self._call(node, operands, sign)
        return self.take([way for each in operands for way in each])

    def _decided(
        self, decisive: bool, parts: list[tuple[Expr, Mapping[str, Ways]]], sign: int
    ) -> Ways:
        """`&&`, `||`, `all` or `exists`: one part that settles it makes the others needless."""
        noted, is_sure, looping = len(self.uses), True, 0
        for part, scope in parts:
            firsts = self._firsts
            ways = self.visit(part, scope, sign)
            looping += self._firsts > firsts
            if _is_fixed(ways) and ways[0] is decisive:
                del self.uses[noted:]
                return ways
            is_sure &= _is_fixed(ways) and type(ways[0]) is bool
            self.take(ways)
        self.needs_several |= looping > 1 and decisive == (sign > 0)
        return [not decisive if is_sure else _UNSURE]

    def _steps(self, ways: Ways, key: object, kind: str) -> Ways:
        found = [each for way in ways for each in self._step(way, key, kind)]
        return _uncertain(found) if ways[1:] else found

    def _step(self, way: object, key: object, kind: str) -> Ways:
        """A hole stands also for the optional that holds it, and for its absence."""
        if isinstance(way, Optional):
            if way is NONE:
                return [False if kind == "has" else NONE]
            return self._step(way.value, key, "has" if kind == "has" else "optional_select")
        if isinstance(way, Hole):
            member: object = self._below(way, key)
        elif isinstance(way, dict) and isinstance(key, str) and key in way:
            member = way[key]
        elif isinstance(way, list) and not _has_sure_members(way):
            return [*self._members(way, True), _UNSURE]
        elif isinstance(way, list) and isinstance(key, int) and 0 <= key < len(way):
            return [way[key] if kind == "select" else Optional(way[key])]
        elif isinstance(way, dict | list):
            return [False if kind == "has" else NONE] * (kind != "select")
        else:
            return self.take([way])
        if isinstance(member, Made) and member.is_choice:
            self._note(member.sources[0], "within", passing("_==_", ""))
            return [_UNSURE] if kind == "has" else [*member.sources]
        if isinstance(member, Made):
            return self.take([member])
        if isinstance(member, Hole):
            self._note_presence(member)
            return [_UNSURE] if kind == "has" else [member]
        return [True if kind == "has" else Optional(member) if kind != "select" else member]

    def _below(self, hole: Hole, key: object) -> Hole | Made:
        demands = self._is_stored and demands_of(hole.target.schema)
        if demands and key in demands.derived | demands.rewritten | demands.cleared:
            return Made((hole,))
        return Hole(hole.site, hole.target.at(key), (*hole.steps, key))

    def _note_presence(self, hole: Hole) -> None:
        """The server drops a zero, and may put a default in its place."""
        demands, kind = self._is_stored and demands_of(hole.target.schema), hole.target.kind
        if not (demands and (demands.drops_zero or demands.is_quantity)):
            self._note(hole, "present")
        elif kind == "string":
            self._note(hole, "within", passing("_==_", ""))
        elif kind == "integer":
            self._note(hole, "order", 0)
        elif kind in ("array", "map"):
            self._note(hole._replace(steps=(*hole.steps, SIZE)), "order", 0)
        else:
            self._note(hole)

    def _call(self, node: Expr, operands: list[Ways], sign: int) -> Ways:
        name, first = node.name, operands[0] if operands else []
        if all(map(_is_fixed, operands)):
            values = {str(at): each[0] for at, each in enumerate(operands)}
            with suppress(EvalError):
                return [operation(node.kind, name, len(operands))(values)]
            return []
        if name in ("_[_]", "_[?_]") and _is_fixed(operands[1]):
            return self._steps(first, operands[1][0], "select" if name == "_[_]" else "optional")
        if name == "dyn" or (name == "string" and all(_is_text(way) for way in first)):
            return first
        if name in ("orValue", "or"):
            known = [way for way in first if isinstance(way, Optional)]
            given = [way.value if name == "orValue" else way for way in known if way is not NONE]
            others = [way for way in first if not isinstance(way, Optional)]
            return given + others + operands[1] * (len(given) < len(first))
        if name in ("size", "hasValue"):
            return [self._measured(way, name) for way in first]
        if name == "_+_" and all(_is_list(way) for each in operands for way in each):
            ways = [way for each in operands for way in each]
            is_sure = len(ways) == 2 and all(operands) and all(type(way) is list for way in ways)
            members = (m for way in ways for m in (way if isinstance(way, list) else _spread(way)))
            return [(list if is_sure else _Some)(members)]
        if name == "@in":
            return self._search(first, operands[1], sign < 0)
        if len(operands) == 2:
            return self._test(name, first, operands[1])
        return self.take([way for each in operands for way in each])

    def _measured(self, way: object, name: str) -> object:
        if isinstance(way, Hole) and name == "size":
            return way._replace(steps=(*way.steps, SIZE))
        if name == "size" and isinstance(way, dict | list):
            self._members(way, True)
            return len(way) if _has_sure_members(way) else _UNSURE
        return way is not NONE if isinstance(way, Optional) else _UNSURE

    def _search(self, sought: Ways, containers: Ways, by_one: bool) -> Ways:
        results: Ways = []
        for way in containers:
            is_map = isinstance(way, dict) or (isinstance(way, Hole) and not _is_list(way))
            if is_map and _is_fixed(sought):
                results += self._step(way, sought[0], "has")
            else:
                results += self._test("_==_", sought, self._members(way, False, by_one))
        return results

    def _test(self, name: str, left: Ways, right: Ways) -> Ways:
        for one in left:
            for other in right:
                is_mirrored = name in COMPARISONS and isinstance(other, Hole)
                hole, constant = (other, one) if is_mirrored else (one, other)
                tie = _TIES.get(name, 0) * (-1 if is_mirrored else 1)
                if not (isinstance(hole, Hole) and self._note_test(hole, name, constant, tie)):
                    self.take([one, other] if constant is not None else [])
        return [_UNSURE]

    def _note_test(self, hole: Hole, name: str, constant: object, tie: int) -> bool:
        if name in COMPARISONS and type(constant) in (int, float):
            self._note(hole, "order", constant, tie * (hole.target.kind == "integer"))
        elif isinstance(constant, str) and (
            language := passing(name.replace("!=", "=="), constant)
        ):
            self._note(hole, "within", language)
        else:
            return False
        return True

    def _members(self, way: object, is_counted: bool, by_one: bool = False) -> Ways:
        """What a loop's one variable takes. Unless `is_counted`, repeats change nothing."""
        if isinstance(way, Hole) and _is_list(way):
            size = way._replace(steps=(*way.steps, SIZE))
            self._note(size, *(() if is_counted else ("order", 0)))
            self._firsts += by_one
            return [Hole(way.site, way.target.at(EACH), (*way.steps, FIRST if by_one else EACH))]
        if isinstance(way, Hole) and way.target.kind == "map" and by_one:
            self._firsts += 1
            return [Hole(way.site, Target({"type": "string"}), (*way.steps, KEY))]
        if not isinstance(way, dict | list):
            return self.take([way])
        for member in way.values() if isinstance(way, dict) else way:
            if isinstance(member, Hole):
                self._note_presence(member)
        spread = (
            self._members(m.hole, is_counted, by_one) if type(m) is _Spread else [m] for m in way
        )
        return [member for members in spread for member in members]

    def _macro(self, node: Expr, scope: Mapping[str, Ways], sign: int) -> Ways:
        name, source, bodies = node.name, self.visit(node.args[0], scope), node.args[1:]
        if name == "cel.bind":
            return self.visit(bodies[0], {**scope, node.value[0]: source}, sign)
        if len(node.value) > 1 or name not in (*_QUANTIFIERS, "map", "filter"):
            inner = {**scope, **dict.fromkeys(node.value, self.take(source))}
            return self.take([way for body in bodies for way in self.visit(body, inner)])
        by_one = bool(sign) and _QUANTIFIERS.get(name) is (sign < 0)
        is_counted = name not in _QUANTIFIERS
        members = [each for way in source for each in self._members(way, is_counted, by_one)]
        scopes = [{**scope, node.value[0]: [member]} for member in members]
        is_sure = len(source) == 1 and _has_sure_members(source[0])
        if name in _QUANTIFIERS and is_sure:
            return self._decided(_QUANTIFIERS[name], [(bodies[0], each) for each in scopes], sign)
        kept: Ways = []
        for member, inner in zip(members, scopes, strict=True):
            holds: Ways = (
                self.visit(bodies[0], inner, sign * by_one)
                if name != "map" or bodies[1:]
                else [True]
            )
            if not (_is_fixed(holds) and holds[0] is False):
                ways = self.visit(bodies[-1], inner) if name == "map" else [member]
                is_sure &= _is_fixed(holds) and len(ways) == 1 and not isinstance(ways[0], Hole)
                kept += ways
            self.take(holds)
        return [_UNSURE] if name in _QUANTIFIERS else [kept if is_sure else _Some(kept)]


def _spread(way: object) -> Ways:
    assert isinstance(way, Hole)
    return [_Spread(way)]


def _holes(value: object) -> Iterator[Hole]:
    if isinstance(value, Hole):
        yield value
    elif isinstance(value, _Spread):
        yield value.hole
    elif isinstance(value, Made):
        yield from value.sources
    elif isinstance(value, Optional):
        yield from _holes(value.value)
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _holes(member)


def _uncertain(ways: Ways) -> Ways:
    """One value is no constant if the other way to get one fails."""
    return ways if ways[1:] else ways * 2 or [_UNSURE]


def _is_fixed(ways: Ways) -> bool:
    return len(ways) == 1 and _is_known(ways[0])


def _is_known(value: Value) -> bool:
    if isinstance(value, Optional):
        return _is_known(value.value)
    if isinstance(value, dict | list):
        members = (v for _, v in entries_of(value)) if isinstance(value, dict) else value
        return not isinstance(value, _Some) and all(map(_is_known, members))
    return value is not _UNSURE and not isinstance(value, Hole | Made)


def _has_sure_members(way: object) -> bool:
    """A hole may be left out."""
    if not isinstance(way, dict | list) or isinstance(way, _Some):
        return False
    members = way.values() if isinstance(way, dict) else way
    return not any(isinstance(each, Hole | Made) or each is _UNSURE for each in members)


def _is_list(way: object) -> bool:
    is_hole = isinstance(way, Hole) and way.target.kind == "array" and SIZE not in way.steps
    return is_hole or isinstance(way, list)


def _is_text(way: object) -> bool:
    is_hole = isinstance(way, Hole) and way.target.kind == "string" and SIZE not in way.steps
    return is_hole or isinstance(way, str)
