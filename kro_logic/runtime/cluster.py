"""The objects that stand for a cluster, found by name or by label selector."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from kro_logic.base.names import group_of
from kro_logic.runtime.objects import Identity, identity, labels_of, merged, with_metadata
from kro_logic.runtime.results import Object
from kro_logic.schema.selectors import Requirement


class _LabelIndex:
    """The objects of one kind, so that each instance's selector need not look at them all."""

    def __init__(self, named: dict[str, dict[str, Object]]) -> None:
        self._all = [entry for spaces in named.values() for entry in spaces.items()]
        self._by_label: dict[tuple[str, str], list[tuple[str, Object]]] = defaultdict(list)
        for entry in self._all:
            for key, value in labels_of(entry[1]).items():
                if isinstance(value, str):
                    self._by_label[key, value].append(entry)

    def candidates(self, requirements: list[Requirement]) -> Iterable[tuple[str, Object]]:
        """Namespaces and objects, with every match among them."""
        choices = [
            [self._by_label.get((key, value), []) for value in dict.fromkeys(values)]
            for key, operator, values, _ in requirements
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

    def select(
        self, wanted: Identity, namespaced: bool, requirements: list[Requirement]
    ) -> list[Object]:
        """The matches, in the server's order. No namespace means all."""
        if (kind := (group_of(wanted.api_version), wanted.kind)) not in self._labelled:
            self._labelled[kind] = _LabelIndex(self._of_kind(wanted))
        found = [
            self._served(data, wanted, namespaced)
            for namespace, data in self._labelled[kind].candidates(requirements)
            if not namespaced or wanted.namespace in ("", namespace)
            if all(_holds(requirement, labels_of(data)) for requirement in requirements)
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


def _holds(requirement: Requirement, labels: Object) -> bool:
    key, operator, values, _ = requirement
    is_there = key in labels and (not values or labels[key] in values)
    return is_there == (operator in ("In", "Exists"))
