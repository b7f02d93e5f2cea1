"""Showing a fault for real: a witness is admitted, and run until it meets the very fault."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.schema import LIST_TYPE
from kro_logic.cel.values import from_json
from kro_logic.engine.terms import Term
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.runtime.objects import untextual_label
from kro_logic.runtime.places import Address
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause, Object
from kro_logic.schema.admission.objects import Violation, admit
from kro_logic.search.edits import Change, harm
from kro_logic.search.flaws import Flaw
from kro_logic.search.pitfalls import Pitfalls
from kro_logic.search.questions import Verdict
from kro_logic.search.space import Space
from kro_logic.source.rgd import Resource, Site
from kro_logic.values.targets import Target


class Evidence(NamedTuple):
    effect: str  # a key of `report.EFFECTS`
    resource: str = ""  # empty for status
    detail: str = ""
    other: str = ""
    data: Object | None = None  # the object that a judge refused
    edited: Object | None = None  # the instance after an edit


class Replay:
    """One method for each kind of place that `rules/search/search.lp` lists."""

    def __init__(self, space: Space, pitfalls: Pitfalls) -> None:
        self._space = space
        self._facts = space.facts
        self._pitfalls = pitfalls
        self._owners = {resource.path: resource for resource in space.resources.values()}
        self._witnesses: dict[Run, Object] = {}
        self._runs: dict[str, Run | None] = {}

    def run(self, witness: Object, sampled: bool = True) -> Run | None:
        """None if the API server refuses the instance."""
        key = f"{sampled}{witness!r}"
        if key not in self._runs:
            stored, violations = self._space.runtime.admit(witness)
            self._runs[key] = (
                None
                if violations
                else Run(self._space.runtime, stored, assume_ready=sampled, assume_rendered=sampled)
            )
        return self._runs[key]

    def likely_places(self, faults: Iterable[Term]) -> Iterable[Address]:
        """What the samples for replays of faults at these places may ask about."""
        return () if all(map(self._stands_alone, faults)) else self._space.runtime.likely_places()

    def admits_nothing(self) -> bool:
        """Whether the API server refused every witness so far, and refuses the least instance."""
        return not (
            any(self._runs.values()) or self.run(self._space.instance_with(()), sampled=False)
        )

    def evidence(self, witness: Object, place: Term) -> Evidence | None:
        show: Callable[..., Evidence | None] = getattr(self, f"_{place.name}")
        # Samples cost more than the run itself, and a resource that stands alone seldom needs any.
        for sampled in (False, True) if self._stands_alone(place) else (True,):
            if not (run := self.run(witness, sampled)):
                return None
            self._witnesses[run] = witness
            if found := show(run, *place.args):
                return found
        return None

    def _stands_alone(self, place: Term) -> bool:
        resource = self._owner(self._space.sites[place.number(0)]) if place.name == "read" else None
        return resource is not None and not self._space.runtime.dependencies(resource)

    def _read(self, run: Run, site_id: int, expr: int, error: Term) -> Evidence | None:
        code = self._facts.thing(expr, ExprNode).code
        for cause in self._causes(run, site_id):
            if cause.reason == "evaluation" and cause.error == error.name:
                assert cause.site
                at = cause.node
                # A wrong type shows at an operand, which is not the node that needs another.
                if error.name == "mistyped" or (at and cause.site.text[at.start : at.end] == code):
                    return _evidence(self._in_a_condition(run, cause, code) or cause)
        return None

    def _in_a_condition(self, run: Run, cause: Cause, code: str) -> Cause | None:
        """The same read in an `includeWhen` fails the instance, where a template would wait."""
        for resource in self._space.resources.values() if cause.effect == "waiting" else ():
            if any(code in site.text for site in resource.include_when):
                other = run.resource(resource.id).cause
                if other and other.effect == "failed" and other.detail == cause.detail:
                    return other
        return None

    def _gives(self, run: Run, site_id: int, value: Term) -> Evidence | None:
        site = self._space.sites[site_id]
        resource, wanted = self._owner(site), self._space.values.value(str(value))
        for data in run.resource(resource.id).objects if resource else ():
            assert resource
            if wanted in values_at([data], site.path[len(resource.body_path) :]):
                return Evidence("rendered", resource.id, json.dumps(wanted, ensure_ascii=False))
        return None

    def _result(self, run: Run, site_id: int) -> Evidence | None:
        causes = self._causes(run, site_id)
        return next((_evidence(each) for each in causes if each.reason == "unwritable"), None)

    def _items(self, run: Run, site_id: int) -> Evidence | None:
        resource = self._owner(self._space.sites[site_id])
        assert resource
        return self._halted(run, resource, "too_many_items")

    def _written(self, run: Run, site_id: int, target_id: int, keyword: str) -> Evidence | None:
        site = self._space.sites[site_id]
        target = self._space.ids.held(target_id, Target)
        resource = self._owner(site)
        assert resource
        if resource.has_selector:
            return self._halted(run, resource, "bad_selector")
        for field in run.runtime.stamped if keyword == "type" else ():
            if target.path[:-1] == ("metadata", field):
                keys = (untextual_label(data, field) for data in run.resource(resource.id).objects)
                details = (f"`{key}` is not a string" for key in keys if key)
                return next((Evidence(f"without_{field}", resource.id, d) for d in details), None)
        own = site.path[len(resource.body_path) :]
        keywords = ("required", "name") if keyword == "required" else (keyword,)
        for violation in self._violations(run, resource):
            is_of_member = keyword == LIST_TYPE or (violation.at_key and keyword != "unknown-field")
            path = violation.path[: -1 if is_of_member else None]
            if violation.keyword in keywords and path[: len(own)] == own and target.covers(path):
                return Evidence("refused", resource.id, violation.message)
        return None

    def _flaw(self, run: Run, flaw_id: int) -> Evidence | None:
        flaw = self._facts.thing(flaw_id, Flaw)
        for violation in self._violations(run, flaw.resource):
            if _is_alike(violation, flaw.violation):
                return Evidence("refused", flaw.resource.id, violation.message)
        return None

    def _judged(self, run: Run, _: int, verdict_id: int) -> Evidence | None:
        verdict = self._facts.thing(verdict_id, Verdict)
        resource = verdict.question.resource
        for data in run.resource(resource.id).objects:
            sent = self._space.runtime.as_sent(data) if verdict.question.is_as_sent else data
            for violation in verdict.question.judge(sent):
                if _is_alike(violation, verdict.violation):
                    return Evidence("refused", resource.id, violation.message, data=data)
        return None

    def _edited(self, run: Run, _: int, change_id: int) -> Evidence | None:
        change, runtime = self._facts.thing(change_id, Change), self._space.runtime
        witness, name = self._witnesses[run], change.resource.id
        edited = change.made(witness, run.instance)
        later = self.run(edited)
        if not later or admit(edited, runtime.kind, witness).violations:
            return None
        old, new = ([*map(runtime.as_sent, each.resource(name).objects)] for each in (run, later))
        if not (found := harm(old, new, self._space.kinds[change.resource])):
            return None
        return Evidence(found[0], name, found[1], edited=edited)

    def _pitfall(self, run: Run, at: int, own: int, name: Term) -> Evidence | None:
        resource = self._space.resources[own]
        shown = self._pitfalls.shown(name.name, run, at, resource, self.run)
        return shown and Evidence(shown[0], resource.id, shown[1])

    def _namespace(self, run: Run, resource: int) -> Evidence | None:
        return self._halted(run, self._space.resources[resource], "no_namespace")

    def _identity(self, run: Run, resource: int, rival: Term) -> Evidence | None:
        name, is_within = self._space.resources[resource].id, rival.name == "items"
        for cause in (cause for result in run.resources().values() for cause in result.causes):
            names = {cause.resource, cause.other}
            if cause.reason == "collision" and name in names and is_within == (len(names) == 1):
                effect = "failed" if is_within else "conflicting"
                return Evidence(effect, name, cause.detail, min(names - {name}, default=name))
        return None

    def _mention(self, run: Run, resource: int, _: int, skipped: int) -> Evidence | None:
        name, other = self._space.resources[resource].id, self._space.resources[skipped].id
        is_shown = run.resource(other).state == run.resource(name).state == "skipped"
        return Evidence("skipped", name, other=other) if is_shown else None

    def _condition(self, run: Run, resource: int) -> Evidence | None:
        return self._halted(run, self._space.resources[resource], "condition_false")

    def _halted(self, run: Run, resource: Resource, reason: str) -> Evidence | None:
        cause = run.resource(resource.id).cause
        return _evidence(cause) if cause and cause.reason == reason else None

    def _causes(self, run: Run, site_id: int) -> Iterable[Cause]:
        site = self._space.sites[site_id]
        if (resource := self._owner(site)) and site.role == "ready_when":
            observed = run.resource(resource.id).observed or ()
            name = "each" if resource.for_each else resource.id
            scopes = enumerate({name: from_json(data)} for data in observed)
            results = (run.evaluation.fields(resource.id, [site], s, at) for at, s in scopes)
            return (cause for _, causes in results for cause in causes)
        if resource:
            causes = run.resource(resource.id).causes
            return (cause for cause in causes if cause.site is site and not cause.because)
        run.resources()
        return run.evaluation.fields("", [site], run.scope)[1]

    def _violations(self, run: Run, resource: Resource) -> Iterable[Violation]:
        for data in run.resource(resource.id).objects:
            yield from admit(run.runtime.as_sent(data), self._space.kinds[resource]).violations

    def _owner(self, site: Site) -> Resource | None:
        is_status = site.role == "status"
        return None if is_status else self._owners[site.path[:3]]


def values_at(values: list[Json], steps: Iterable[object]) -> list[Json]:
    """What a path leads to in each value. A step that is no key or index stands for any."""
    for step in steps:
        entries = (
            entry
            for value in values
            if isinstance(value, dict | list)
            for entry in (value.items() if isinstance(value, dict) else enumerate(value))
        )
        values = [v for key, v in entries if key == step or not isinstance(step, str | int)]
    return values


def _is_alike(one: Violation, other: Violation) -> bool:
    return (one.path, one.keyword) == (other.path, other.keyword)


def _evidence(cause: Cause) -> Evidence:
    in_status = "unset" if cause.effect == "waiting" else "statusless"
    return Evidence(cause.effect if cause.resource else in_status, cause.resource, cause.detail)
