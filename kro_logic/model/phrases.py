"""How a term reads in a message: the formats of `{Slot:format}`."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from kro_logic.base.json_paths import Every, spelt
from kro_logic.base.terminal import listed
from kro_logic.cel.names import unescape
from kro_logic.engine.program import Atoms
from kro_logic.engine.terms import Term, Value, expect
from kro_logic.model.facts.store import Facts, Location
from kro_logic.model.trails import Trails

if TYPE_CHECKING:
    import networkx

FORMATS = (
    *("type", "types", "code", "name", "json", "function", "cycle", "difference", "choices"),
    *("field", "within", "place", "value", "rules"),
)
_LONGEST_CODE = 60
_JSON = {
    "object": "a mapping",
    "array": "a list",
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "text": "an expression",
    "members": "values separated by commas, none of them empty",
    "integers": "integers separated by commas",
    "list_type": "`atomic`, `set` or `map`",
}
_PLACES = {
    "include_when": "an `includeWhen` entry",
    "ready_when": "a `readyWhen` entry",
    "for_each": "a `forEach` source",
    "condition": "an entry of `status.conditions`",
}
_MOST_CHOICES = 6
_CONTAINERS = {"item": "[]", "value": "map[string]"}
_EVERY: dict[str, Every | str] = {"item": Every.ITEM, "value": Every.VALUE}
_SUFFIXES = {"key": " (its keys)", "content": ""}


def unwound(nested: Term) -> list[Value]:
    """The entries of `((…, A), B)` or `at(at(top, A), B)`, first to last."""
    entries = []
    while nested.args:
        entries.append(nested.args[1])
        nested = nested.term(0)
    return entries[::-1]


def is_struct(cel_type: Term) -> bool:
    """Whether it is `object(Root, Path, Node)`, whose fields a schema declares."""
    return cel_type.name == "object" and len(cel_type.args) == 3


def path_text(steps: Iterable[Value], start: str = "") -> str:
    """Of field names and terms such as `item`; a user's relation may name any step."""
    for step in steps:
        if isinstance(step, str) or str(step) not in _SUFFIXES:
            start = spelt(
                [step if isinstance(step, str) else _EVERY.get(str(step), str(step))], start
            )
        else:
            start += _SUFFIXES[str(step)]
    return start


class Phrases:
    def __init__(self, facts: Facts, atoms: Atoms) -> None:
        self._things = facts.things
        self._atoms = atoms

    def say(
        self, value: Value, form: str | None, nearest: Callable[[Value], Location | None]
    ) -> str:
        match form:
            case "type":
                return self.type_name(value)
            case "types":
                return listed(
                    [f"`{self.type_name(each)}`" for each in unwound(expect(Term, value))], "and"
                )
            case "value":
                is_object = is_struct(expect(Term, value))
                return "an object" if is_object else f"of type `{self.type_name(value)}`"
            case "field":
                return self._name(value).removeprefix(".")
            case "within":
                field = self._name(value).removeprefix(".")
                return f"`{field}`" if field else "the object"
            case "place":
                return _PLACES.get(str(value), "a status field")
            case "code":
                location = nearest(value)
                code = " ".join(location.text.split()) if location else ""
                return code if len(code) <= _LONGEST_CODE else code[: _LONGEST_CODE - 1] + "…"
            case "name":
                return self._name(value)
            case "json":
                return _JSON.get(str(value), str(value))
            case "function":
                return str(value).strip("_@").replace("_", "").replace("?:", "? :")
            case "cycle":
                return self._cycle(value)
            case "difference":
                return self.difference(*map(expect(Term, value).term, range(3)))
            case "choices":
                return self._choices(value)
            case "rules":
                return self._rules(value)
        return str(value)

    def _name(self, thing: Value) -> str:
        return self._things[expect(int, thing)].name

    def type_name(self, value: Value) -> str:
        """A CEL type by the names that its author knows."""
        if is_struct(cel_type := expect(Term, value)):
            node = cel_type.args[2]
            custom = self._things[node].name if isinstance(node, int) else ""
            return custom or self._path_name(cel_type.term(0), cel_type.term(1))
        if cel_type.name in ("object", "opaque"):
            return str(cel_type.args[0]).rpartition(".")[2]
        if cel_type.args:
            return f"{cel_type.name}({', '.join(map(self.type_name, cel_type.args))})"
        return "dyn" if cel_type.name in ("free", "var") else cel_type.name

    def _path_name(self, root: Term, path: Term) -> str:
        if root.name == "anonymous" or root.name == "unresolved":
            return "object"
        start = self._name(root.args[0]) if root.name == "resource" else root.name
        return path_text(unwound(path), "schema" if root.name == "instance" else start)

    def _cycle(self, opening: Value) -> str:
        """The shortest way round from a node, or from an edge, along the `cycle_step` atoms."""
        import networkx

        graph = self._cycles
        nodes = opening.args if isinstance(opening, Term) else (opening,)
        *before, source = (expect(int, each) for each in nodes)
        start = before[0] if before else source
        paths = networkx.single_source_shortest_path(graph, source)
        ends = (node for node in graph.predecessors(start) if node in paths)
        way = [*before, *paths[min(ends, key=lambda node: len(paths[node]))], start]
        steps = [self._step(graph.edges[edge]["way"], edge[1]) for edge in pairwise(way)]
        return " -> ".join([self._name(start), *steps])

    @cached_property
    def _cycles(self) -> networkx.DiGraph[int]:
        import networkx

        graph: networkx.DiGraph[int] = networkx.DiGraph()
        for origin, target, way in sorted(self._atoms("cycle_step", 3), key=str, reverse=True):
            graph.add_edge(origin, target, way=way)
        return graph

    def _step(self, way: str | Term, target: int) -> str:
        """A step is its text, or the trail through a custom type to a use of another."""
        if isinstance(way, str):
            return way
        steps = (_CONTAINERS[s.name] if isinstance(s, Term) else f"{s} -> " for s in unwound(way))
        return "".join(steps) + self._things[target].name

    def _choices(self, topic: Value) -> str:
        """The `choice(Topic, X)` atoms, as alternatives."""
        found = sorted({self._choice(each) for each in self._choices_by_topic[topic]})
        return listed(found if len(found) <= _MOST_CHOICES else [*found[:_MOST_CHOICES], "…"], "or")

    def _rules(self, topic: Value) -> str:
        """The rights that are `choice(Topic, Right)`, as the rules of a role."""
        from kro_logic.model.policy_rules import policy_rules

        rules = policy_rules(expect(Term, each).args for each in self._choices_by_topic[topic])
        fields = ((f"{key}: {json.dumps(each[key])}" for key in each) for each in rules)
        return listed([f"`- {{{', '.join(each)}}}`" for each in fields])

    @cached_property
    def _choices_by_topic(self) -> defaultdict[Value, list[Value]]:
        choices = defaultdict(list)
        for topic, choice in self._atoms("choice", 2):
            choices[topic].append(choice)
        return choices

    def _choice(self, choice: Value) -> str:
        if not isinstance(choice, Term):
            return f"`{choice}`"
        if choice.name != "form":
            return _JSON.get(choice.name, choice.name)
        return f"`{self._form(choice.text(0), choice.term(1), choice.term(2).args)}`"

    def signature(
        self, function: str, style: Term, parameters: Sequence[Value], result: Term
    ) -> str:
        return f"{self._form(function, style, parameters)} -> {self._parameter(result)}"

    def _form(self, function: str, style: Term, parameters: Sequence[Value]) -> str:
        first, *others = [*map(self._parameter, parameters)] or [""]
        if style.name == "macro":
            return f".{function}({', '.join(['k', 'v'][-style.number(0) :] + others)})"
        if style.name == "member":
            return f"{first}.{function}({', '.join(others)})"
        return f"{function}({', '.join([first, *others])})"

    def _parameter(self, value: Value) -> str:
        parameter = expect(Term, value)
        if parameter.name == "var":
            return str(parameter.args[0]).upper()
        if parameter.name in ("list", "map", "optional"):
            return f"{parameter.name}({', '.join(map(self._parameter, parameter.args))})"
        return self.type_name(parameter)

    def difference(self, relation: Term, left: Term, right: Term) -> str:
        """The shortest path at which a relation between two types fails, and why."""
        flaw = next(self._trails.flaws(relation, left, right), None)
        if flaw is None:
            return ""
        why, path = expect(Term, flaw.why), path_text(flaw.steps)
        if why.name in ("only_left", "only_right"):
            side = "first" if why.name == "only_left" else "second"
            return f"only the {side} has `{path_text(why.args[:1], path)}`"
        if why.name == "extra":
            name = unescape(why.text(0)) or why.args[0]
            return f"the target has no `{path_text([name], path)}`"
        types = " against ".join(f"`{self.type_name(expect(Term, t))}`" for t in flaw.pairs[-1])
        return f"at `{path}`, {types}" if path else types

    @cached_property
    def _trails(self) -> Trails:
        return Trails(self._atoms("fails_below", 6), self._atoms("mismatch", 4))
