"""The objects that stand for a cluster, found by name or by label selector."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from kro_logic.base.names import LABEL_VALUE, group_of, qualified_name_problem
from kro_logic.runtime.objects import Identity, identity, labels_of, merged, with_metadata
from kro_logic.runtime.results import Object


class BadSelector(Exception):
    """A label selector that Kubernetes refuses."""


class _Requirement(NamedTuple):
    key: str
    operator: str
    values: list[str]

    def holds(self, labels: Object) -> bool:
        is_there = self.key in labels and (not self.values or labels[self.key] in self.values)
        return is_there == (self.operator in ("In", "Exists"))


class _LabelIndex:
    """The objects of one kind, so that each instance's selector need not look at them all."""

    def __init__(self, named: dict[str, dict[str, Object]]) -> None:
        self._all = [entry for spaces in named.values() for entry in spaces.items()]
        self._by_label: dict[tuple[str, str], list[tuple[str, Object]]] = defaultdict(list)
        for entry in self._all:
            for key, value in labels_of(entry[1]).items():
                if isinstance(value, str):
                    self._by_label[key, value].append(entry)

    def candidates(self, requirements: list[_Requirement]) -> Iterable[tuple[str, Object]]:
        """Namespaces and objects, with every match among them."""
        choices = [
            [self._by_label.get((key, value), []) for value in dict.fromkeys(values)]
            for key, operator, values in requirements
            if operator == "In"
        ]
        return chain(*min([[self._all], *choices], key=lambda lists: sum(map(len, lists))))


class Cluster:
    """`namespace` is that of the namespaced objects that name none."""

    def __init__(self, objects: Iterable[Object] = (), namespace: str = "default") -> None:
        self._namespace = namespace
        self._served_ids: set[int] = set()
        # Every version of a group serves the same objects.
        self._named: dict[tuple[str, str], dict[str, dict[str, Object]]] = defaultdict(dict)
        self._labelled: dict[tuple[str, str], _LabelIndex] = {}
        for data in objects:
            found = identity(data)
            names = self._named[group_of(found.api_version), found.kind]
            names.setdefault(found.name, {})[found.namespace or namespace] = data

    def get(self, wanted: Identity, namespaced: bool) -> Object | None:
        spaces = self._of_kind(wanted).get(wanted.name, {})
        data = spaces.get(wanted.namespace) if namespaced else next(iter(spaces.values()), None)
        return data and self._served(data, wanted, namespaced)

    def applied(self, data: Object, namespaced: bool) -> Object:
        """What kro reads back after applying an object."""
        return merged(data, self.get(identity(data), namespaced) or {})

    def select(self, wanted: Identity, namespaced: bool, selector: object) -> list[Object]:
        """The matches, in the server's order. No namespace means all. Raises BadSelector."""
        requirements = list(_requirements(selector))
        if (kind := (group_of(wanted.api_version), wanted.kind)) not in self._labelled:
            self._labelled[kind] = _LabelIndex(self._of_kind(wanted))
        found = [
            self._served(data, wanted, namespaced)
            for namespace, data in self._labelled[kind].candidates(requirements)
            if not namespaced or wanted.namespace in ("", namespace)
            if all(requirement.holds(labels_of(data)) for requirement in requirements)
        ]
        return sorted(found, key=lambda data: str(identity(data)))

    def has_served(self, data: Object) -> bool:
        """Whether anything has read this one of the given objects."""
        return id(data) in self._served_ids

    def _of_kind(self, wanted: Identity) -> dict[str, dict[str, Object]]:
        return self._named.get((group_of(wanted.api_version), wanted.kind), {})

    def _served(self, data: Object, wanted: Identity, namespaced: bool) -> Object:
        self._served_ids.add(id(data))
        data = {**data, "apiVersion": wanted.api_version}
        if namespaced and not identity(data).namespace:
            return with_metadata(data, namespace=self._namespace)
        return data


def _requirements(selector: object) -> Iterator[_Requirement]:
    if not isinstance(selector, dict):
        return
    labels, expressions = selector.get("matchLabels") or {}, selector.get("matchExpressions") or []
    if not isinstance(labels, dict) or not isinstance(expressions, list):
        raise BadSelector("`matchLabels` is a mapping, and `matchExpressions` a list")
    for key, value in labels.items():
        yield _checked(key, "In", [value])
    for entry in expressions:
        if not isinstance(entry, dict):
            raise BadSelector("each entry of `matchExpressions` is a mapping")
        yield _checked(entry.get("key"), entry.get("operator"), entry.get("values") or [])


def _checked(key: object, operator: object, values: object) -> _Requirement:
    if not isinstance(key, str):
        raise BadSelector(f"the key `{key}` must be a string")
    if problem := qualified_name_problem(key):
        raise BadSelector(f"the key `{key}` {problem}")
    if operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
        raise BadSelector(f"`{operator}` is not `In`, `NotIn`, `Exists` or `DoesNotExist`")
    takes_values = operator in ("In", "NotIn")
    if not isinstance(values, list) or bool(values) != takes_values:
        raise BadSelector(f"`{operator}` takes {'a list of' if takes_values else 'no'} values")
    texts = ["" if value is None else value for value in values]
    for text in texts:
        if problem := LABEL_VALUE.problem(text) if isinstance(text, str) else "must be a string":
            raise BadSelector(f"the value `{text}` {problem}")
    return _Requirement(key, operator, texts)
