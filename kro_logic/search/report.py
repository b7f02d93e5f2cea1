"""Wording a confirmed hazard."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from kro_logic.base.findings import Finding, Related, Severity, Span
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Term
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.rulebook.checks import messages, word
from kro_logic.runtime.prepared import INSTANCE
from kro_logic.schema.admission.violations import step_text
from kro_logic.search.certainty import is_certain
from kro_logic.search.fields import Field
from kro_logic.search.flaws import Flaw
from kro_logic.search.inputs import Input
from kro_logic.search.replay import Evidence
from kro_logic.search.space import Space
from kro_logic.source.document import Path
from kro_logic.source.rgd import Resource, Site

Reach = Literal["every", "included", "required_only", "some"]

_WHO: dict[Reach, str] = {
    "every": "every instance is certain to",
    "included": "every instance that includes `{resource}` is certain to",
    "required_only": "an instance with only its required fields will",
    "some": "an instance can",
}
# What the instance does, and what its user sees of that.
EFFECTS = {
    "waiting": (
        "wait for ever",
        "kro takes this for pending data: the instance stays `IN_PROGRESS` with no error, and"
        " `{resource}` and what depends on it are not created",
    ),
    "failed": ("fail", "the instance goes to `ERROR`, and none of its resources is applied"),
    "statusless": ("lose its status", "kro drops the whole status update"),
    "refused": (
        "have `{resource}` refused by the API server",
        "the instance goes to `ERROR`, and what depends on `{resource}` waits",
    ),
    "unlabelled": (
        "lose the labels of `{resource}`",
        "kro silently drops all of a template's labels if one is not a string",
    ),
    "conflicting": (
        "stall",
        "the instance stays `IN_PROGRESS`, and none of its resources is applied",
    ),
    "skipped": ("lose `{resource}`", "the instance still becomes `ACTIVE`, and kro says nothing"),
}
_LONGEST_CODE = 60


class Confirmed(NamedTuple):
    fault: Term
    severity: Severity
    place: Term  # where the witness meets it
    others: list[Term]  # where some instance does
    witness: dict[str, Any]
    picks: list[Input]
    evidence: Evidence


class Report:
    def __init__(self, space: Space, facts: Facts) -> None:
        self._space = space
        self._facts = facts
        self._things: list[Any] = facts.things
        self._rgd = space.compiled.rgd

    def finding(self, hazard: Confirmed, reach: Reach) -> Finding:
        evidence = hazard.evidence
        if hazard.place.name == "identity":
            other = next(
                n for n, each in self._space.resources.items() if each.id == evidence.other
            )
            hazard = hazard._replace(place=Term("pair", (other, hazard.place.args[0])))
        field, declared = self._field(hazard)
        name = self._message(hazard, declared)
        effect, outcome = (
            each.format(resource=evidence.resource) for each in EFFECTS[evidence.effect]
        )
        span, *spans = self._spans(hazard.place)
        spans += (each for place in hazard.others for each in self._spans(place))
        finding = word(
            name,
            span,
            self._rgd.name,
            who=_WHO[self._fair(reach, hazard.place)].format(resource=evidence.resource),
            effect=effect,
            outcome=outcome,
            resource=evidence.resource,
            other=evidence.other,
            detail=evidence.detail,
            field=field or "",
            **self._code(hazard.place),
        )
        message = messages()[name]
        also = message.entry("related also")
        related = [Related(each, also) for each in sorted(set(spans) - {span})]
        if (note := message.entry("related cause")) and (at := self._cause(hazard, declared)):
            related.append(Related(at, note))
        return replace(
            finding,
            severity="note" if hazard.severity == "note" else finding.severity,
            related=tuple(related),
            field=field,
            witness=hazard.witness,
        )

    def _fair(self, reach: Reach, place: Term) -> Reach:
        """What every candidate meets is certain only if the candidates stand for every value."""
        if reach == "every" and is_certain(self._space, place, self.sites(place)):
            return reach
        if place.name == "flaw":
            return "included"
        return "required_only" if reach == "every" else reach

    def rests_on_stand_in(self, hazard: Confirmed) -> bool:
        """Whether its expression, or a field that it reads, holds text that is filled in later."""
        document = self._rgd.document
        sites = [] if hazard.place.name == "identity" else self.sites(hazard.place)
        fields = (field for site in sites for field in self._space.traces[site].reached)
        spans = [document.span(site.path) for site in sites]
        spans += filter(None, (self._declaration(field) for field in fields if field.is_scalar))
        return any(map(document.is_unknown, spans))

    def unanalysed(self, skipped: Collection[Thing]) -> Finding:
        """One finding for all that the limits cut short."""
        nodes = [each for each in skipped if isinstance(each, ExprNode)]
        spans = [at.span() for node in nodes for at in self._facts.locate(node.id)]
        fields = [each for each in skipped if isinstance(each, Field)]
        if spans:
            finding = word("unanalysed_expression", min(spans), self._rgd.name)
            also = messages()["unanalysed_expression"].entry("related also")
            rest = sorted(set(spans))[1:]
            return replace(finding, related=tuple(Related(span, also) for span in rest))
        if fields:
            more = f" and {len(fields) - 1} more" if fields[1:] else ""
            span = self._declaration(fields[0]) or self._name_span()
            return word("unanalysed_field", span, self._rgd.name, field=fields[0].name, more=more)
        return word("unanalysed_rgd", self._name_span(), self._rgd.name)

    def unsearched(self) -> Finding:
        fields = (each for each in self._space.effort.skipped if isinstance(each, Field))
        span = next(filter(None, map(self._declaration, fields)), self._name_span())
        return word("unsearched_rgd", span, self._rgd.name)

    def _name_span(self) -> Span:
        return self._rgd.document.span(("metadata", "name"))

    def _message(self, hazard: Confirmed, field: Field | None) -> str:
        """A fault names its message, which may have variants whose advice fits better."""
        names = (f"{hazard.fault.name}_{each}" for each in self._variants(hazard, field))
        return next((name for name in names if name in messages()), hazard.fault.name)

    def _variants(self, hazard: Confirmed, field: Field | None) -> Iterator[str]:
        yield hazard.evidence.effect
        place = hazard.place
        if place.name == "written" and self._mixed_literal(place):
            yield "mixed"
        if place.name == "read" and place.args[2].name == "no_index":
            indexed = self._things[place.args[1]].expr.args[0]
            if indexed.kind == "macro" and indexed.name == "filter":
                yield "unmarkable"
        if field is None:
            return
        if field.path[0] == "metadata":
            yield "unmarkable"
        if field.schema.get("minItems"):
            yield "sized"
        if field.schema.get("default") == "" and all(field is not p.field for p in hazard.picks):
            yield "blank"

    def _mixed_literal(self, place: Term) -> str:
        """The list or map literal that hides a type, if nothing else in the string could."""
        site = self.sites(place)[0]
        assert site.expr
        nodes = list(site.expr.walk())
        is_untyped = any(f.kind in ("any", "free") for f in self._space.traces[site].reached)
        if is_untyped or any(node.name in ("dyn", "json.unmarshal") for node in nodes):
            return ""
        literals = (node for node in nodes if node.kind in ("list", "map") and node.args[1:])
        return next((site.text[node.start : node.end] for node in literals), "")

    def _field(self, hazard: Confirmed) -> tuple[str | None, Field | None]:
        """The path of the instance's field that is behind the fault."""
        if hazard.fault.name in ("absent_field", "absent_entry", "absent_spec"):
            parent, name = self._things[hazard.fault.args[0]], hazard.fault.args[1]
            name = parent.spellings.get(name, name)
            return (parent.name + step_text(name)).removeprefix("."), parent.named.get(name)
        picked = {field for each in hazard.picks for field in each.field.lineage()}
        for suspects in self._suspects(hazard.place):
            fields = [field for field in suspects if len(field.path) > 1]
            if field := min(fields, key=lambda each: each not in picked, default=None):
                return field.name, field
        return None, None

    def _suspects(self, place: Term) -> Iterator[list[Field]]:
        """The fields that may be behind a fault, the likeliest group first."""
        sites = self.sites(place)
        traces = [self._space.traces[site] for site in sites]
        if place.name == "read":
            node: ExprNode = self._things[place.args[1]]
            code = node.text[node.expr.start : node.expr.end]
            for call, operands in traces[0].given.items():
                if sites[0].text[call.start : call.end] == code:
                    yield [f for flow in reversed(operands) for f in flow.inputs + flow.measured]
        made_of = [
            f for found in traces for f in (*found.flow.whole().inputs, *found.flow.measured)
        ]
        if place.name == "pair":
            yield [field for field in made_of if field.is_repeated]
        yield sorted(made_of, key=lambda field: not field.is_scalar)
        yield [field for found in traces for field in reversed(found.reached)]

    def sites(self, place: Term) -> list[Site]:
        """The strings whose values make the fault."""
        if place.name in ("mention", "condition"):
            return self._space.resources[place.args[-1]].include_when
        if place.name in ("pair", "namespace"):
            return [
                site
                for resource in map(self._space.resources.__getitem__, place.args)
                for site in resource.fields
                if site.expr and site.path[4:] in (("metadata", "name"), ("metadata", "namespace"))
            ]
        return [] if place.name == "flaw" else [self._space.sites[place.args[0]]]

    def _code(self, place: Term) -> dict[str, str]:
        """The failing expression, and the read around it with that step made optional."""
        if place.name == "written":
            return {"code": _short(self._mixed_literal(place))}
        if place.name != "read":
            return {}
        node: ExprNode = self._things[place.args[1]]
        code, site = node.text[node.expr.start : node.expr.end], self.sites(place)[0]
        assert site.expr
        parents = {each.args[0]: each for each in site.expr.walk() if each.args}
        failing = read = next(e for e in site.expr.walk() if site.text[e.start : e.end] == code)
        while read.kind != "has" and read in parents and _is_step(parents[read]):
            read = parents[read]
        first = self._first_optional(failing)
        at = first.at + (first.name == "_[_]")
        guarded = f"{site.text[read.start : at]}?{site.text[at : read.end]}"
        fallback = "" if read.kind == "has" else ".orValue(…)"
        return {"code": _short(code), "guarded": re.sub(r"\s*\n\s*", " ", guarded) + fallback}

    def _first_optional(self, failing: Expr) -> Expr:
        """The first step on the way to a failing one that may fail too. A `?` covers the rest."""
        steps = [failing]
        while steps[-1].args and _is_step(steps[-1]):
            steps.append(steps[-1].args[0])
        field = self._space.instance
        for step in reversed(steps[1:-1]) if steps[-1].name == INSTANCE else ():
            if step.kind != "select" or step.name not in field.named:
                break
            required, field = field.schema.get("required", ()), field.named[step.name]
            if step.name not in required and "default" not in field.schema:
                return step
        return failing

    def _spans(self, place: Term) -> list[Span]:
        span = self._rgd.document.span
        match place.name, place.args:
            case "read", (site, expr, _):
                return [at.span() for at in self._facts.locate(Term("within", (site, expr)))]
            case "flaw", (flaw_id,):
                flaw: Flaw = self._things[flaw_id]
                is_missing = flaw.keyword == "required"
                path = (*flaw.resource.body_path, *flaw.path[: -1 if is_missing else None])
                return [span(path, key=is_missing)]
            case "namespace", (resource,):
                return [span((*self._space.resources[resource].body_path, "metadata", "namespace"))]
            case "pair", pair:
                paths = (self._space.resources[resource].body_path for resource in reversed(pair))
                return [span((*path, "metadata", "name")) for path in paths]
            case "mention", (resource, dependency, _):
                return [
                    self._first_mention(
                        self._space.resources[resource], self._space.resources[dependency].id
                    )
                ]
            case "condition", (resource,):
                return [span(site.path) for site in self._space.resources[resource].include_when]
        return [span(self._space.sites[place.args[0]].path)]

    def _first_mention(self, resource: Resource, name: str) -> Span:
        references = self._space.compiled.references
        return next(
            self._rgd.document.span(site.path, offsets=(node.start, node.end))
            for site in (*resource.for_each, *resource.fields, *resource.include_when)
            if site.expr and name in references.get(site.index, ())
            for node in site.expr.walk()
            if node.kind == "ident" and node.name.removeprefix(".") == name
        )

    def _cause(self, hazard: Confirmed, declared: Field | None) -> Span | None:
        if hazard.place.name == "mention":
            return self._rgd.document.span(self.sites(hazard.place)[0].path)
        return self._declaration(declared) if declared else None

    def _declaration(self, field: Field) -> Span | None:
        if field.path[:1] != ("spec",):
            return None
        path: Path = ("spec", "versions", 0, "schema", "openAPIV3Schema")
        for each in list(field.lineage())[-2::-1]:
            assert each.parent
            if each.parent.kind == "object":
                path += ("properties", str(each.path[-1]))
            elif each is each.parent.element and each.parent.kind != "any":
                path += ("items" if each.parent.kind == "array" else "additionalProperties",)
        return self._space.compiled.locate(path)


def _is_step(expr: Expr) -> bool:
    return expr.kind in ("select", "optional_select", "has") or expr.name in ("_[_]", "_[?_]")


def _short(code: str) -> str:
    code = " ".join(code.split())
    return code if len(code) <= _LONGEST_CODE else f"…{code[-_LONGEST_CODE:]}"
