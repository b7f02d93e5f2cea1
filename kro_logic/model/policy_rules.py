"""Single rights, gathered into the rules of a role."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kro_logic.engine.terms import Value

PolicyRule = dict[str, list[str]]
_VERBS = ("get", "list", "watch", "create", "update", "patch", "delete")


def policy_rules(rights: Iterable[Sequence[Value]]) -> list[PolicyRule]:
    """From groups, resources, verbs and names; the words `url` and `any` stand for none."""
    verbs = defaultdict(set)
    for group, resource, verb, name in rights:
        verbs[_texts(group), str(resource), _texts(name)].add(str(verb))
    names: dict[tuple[tuple[str, ...], str, tuple[str, ...], bool], list[str]] = defaultdict(list)
    for (groups, resource, named), own in sorted(verbs.items()):
        ordered = (*(verb for verb in _VERBS if verb in own), *sorted(own.difference(_VERBS)))
        names[groups, resource, ordered, bool(named)] += named
    resources = defaultdict(list)
    for (groups, resource, ordered, _), listed in names.items():
        resources[groups, ordered, tuple(listed)].append(resource)
    rules = (
        {
            "apiGroups": groups,
            "resources" if groups else "nonResourceURLs": listed,
            "resourceNames": named,
            "verbs": ordered,
        }
        for (groups, ordered, named), listed in resources.items()
    )
    return [{field: list(entries) for field, entries in rule.items() if entries} for rule in rules]


def _texts(value: Value) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else ()
