"""A rollout in words and lines, with Secrets hidden."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kro_logic.base.findings import Span
from kro_logic.base.json_data import Json, mapping_at
from kro_logic.features.diff.object_diff import difference, whole
from kro_logic.features.diff.results import ObjectChange, Plan, PlannedInstance
from kro_logic.features.diff.samples import Samples
from kro_logic.features.render.reasons import Reasons
from kro_logic.report.secrets import Numbering, concealed, parts_of_secrets, secrets_in
from kro_logic.runtime.objects import Identity, identity
from kro_logic.runtime.rollout import Applied, Change, Effect, Halt, Step, Succession

_QUOTED = re.compile("`[^`]*`")
_TELLING = 20  # characters of a secret, since a message may cut a long value short


class Wording:
    """For one instance."""

    def __init__(self, succession: Succession, samples: Samples) -> None:
        runs = [*succession.before, *succession.after]
        seen: list[Json] = [
            data
            for run in runs
            for result in run.resources().values()
            for data in (*result.objects, *(result.observed or ()))
        ]
        self._secrets = frozenset(secrets_in(seen))
        names = {text for data in seen if isinstance(data, dict) for text in identity(data)}
        specs: list[Json] = [run.instance.get("spec") for run in runs]
        self._secrets |= parts_of_secrets(specs, self._secrets) - names
        self._numbering = Numbering()
        self._samples = samples

    def change(self, change: Change) -> ObjectChange:
        action, before, after = change.action, change.before, change.new.after
        own = after or before
        assert own
        lines: list[str] = []
        if before and after:
            lines = difference(self._shown(before), self._shown(after))
        elif after:
            lines = whole("+", _without_heading(self._shown(after)))
        named = _named(own)
        return ObjectChange(
            action,
            own.resource.id,
            named.api_version,
            named.kind,
            self._samples.explained(named.namespace),
            self._samples.explained(named.name),
            str(identity(own.run.instance)) if own.run.parent else None,
            tuple(map(self._samples.explained, lines)),
            bool(change.new.refusals),
        )

    def harm(self, effect: Effect, at: Step | Halt) -> tuple[str, Span | None]:
        """What happens, and its place in the new side. A deletion has none."""
        if isinstance(at, Halt):
            finding = Reasons(at.run, sampled=True).finding(at.cause)
            return self.text(finding.message), finding.span
        if effect == "deletes":
            assert at.before
            return self.text(f"kro deletes `{_named(at.before)}`"), None
        assert at.after
        first = at.refusals[0]
        span = Reasons(at.after.run, sampled=True).span_within(at.after.resource, first.path)
        return self.text(f"the API server refuses `{_named(at.after)}`: {first.message}"), span

    def text(self, message: str) -> str:
        def hidden(quoted: re.Match[str]) -> str:
            is_secret = any(each[:_TELLING] in quoted[0] for each in self._secrets)
            return "(hidden)" if is_secret else quoted[0]

        message = _QUOTED.sub(hidden, message)
        for secret in self._secrets:
            message = message.replace(secret, "(hidden)")
        return self._samples.explained(message)

    def _shown(self, applied: Applied) -> Json:
        return concealed(applied.data, self._secrets, self._numbering.mask)


def grouped(plans: Iterable[Plan]) -> list[Plan]:
    """Instances whose plans differ only by their own names share the first one's."""
    groups: dict[str, tuple[Plan, list[PlannedInstance]]] = {}
    for plan in plans:
        (instance,) = plan.instances
        harms = [(each.effect, each.message, each.reach) for each in plan.harms]
        key = repr([instance.change, plan.effect, [*map(tuple, plan.objects)], harms])
        for mark, text in enumerate(filter(None, (instance.name, instance.namespace))):
            key = re.sub(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])", f"\0{mark}", key)
        groups.setdefault(key, (plan, []))[1].append(instance)
    return [plan._replace(instances=tuple(instances)) for plan, instances in groups.values()]


def topics(change: ObjectChange) -> Iterator[tuple[str, ...]]:
    """What a change is about, whatever the instance's values: its resource, and the keys."""
    about = change.kind, change.resource, change.action
    yield about
    keys = (line[2:].partition(":")[0] for line in change.diff if line[0] != " " and ":" in line)
    yield from ((*about, key) for key in keys if change.action == "update")


def _named(applied: Applied) -> Identity:
    return applied.run.identities(applied.resource, [applied.data])[0]


def _without_heading(data: Json) -> Json:
    """The line above a new object has its kind and its name already."""
    assert isinstance(data, dict)
    metadata = {
        k: v for k, v in mapping_at(data, "metadata").items() if k not in ("name", "namespace")
    }
    rest = {k: v for k, v in data.items() if k not in ("apiVersion", "kind", "metadata")}
    return ({"metadata": metadata} if metadata else {}) | rest
