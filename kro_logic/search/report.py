"""Where a hazard stands, and what its message can say of the witness."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Literal

from kro_logic.base.findings import Demand, Finding, Fix, Related, Span
from kro_logic.base.json_paths import Path, spelt
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Term, Value
from kro_logic.model.batch import Batch
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.facts.store import Location
from kro_logic.model.phrases import Phrases
from kro_logic.model.wording import Circumstances, Wording
from kro_logic.rulebook.checks import messages, word
from kro_logic.runtime.prepared import INSTANCE
from kro_logic.schema.simple.origins import is_inline, with_marker
from kro_logic.search.edits import Change
from kro_logic.search.flaws import Flaw
from kro_logic.search.inputs import Input
from kro_logic.search.replay import Evidence
from kro_logic.search.solving import Goal, Witness
from kro_logic.search.space import Space
from kro_logic.source.rgd import Resource, Site
from kro_logic.values.fields import Field

Reach = Literal["every", "included", "least", "some"]

_WHO: dict[Reach, str] = {
    "every": "every instance is certain to",
    "included": "every instance that includes `{resource}` is certain to",
    "least": "an instance with only its required fields will",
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
    "without_annotations": (
        "lose the annotations of `{resource}`",
        "kro silently drops all of a template's annotations if one is not a string",
    ),
    "without_labels": (
        "lose the labels of `{resource}`",
        "kro silently drops all of a template's labels if one is not a string",
    ),
    "conflicting": (
        "stall",
        "the instance stays `IN_PROGRESS`, and none of its resources is applied",
    ),
    "unset": ("lack a status field", "kro leaves the field out, and says nothing"),
    "unready": (
        "never have `{resource}` ready",
        "the instance stays `IN_PROGRESS` with no error, and what depends on `{resource}` waits",
    ),
    "restless": (
        "keep kro applying `{resource}` without end",
        "each apply counts as a change and wakes kro again, and the instance never becomes ready",
    ),
    "refused_again": (
        "have `{resource}` refused on its second apply",
        "the object is created, and the instance then goes to `ERROR`",
    ),
    "renamed": (
        "with different names",
        "the second fails; put `${{schema.metadata.name}}` in the object's name",
    ),
    "moved": (
        "with one name in two namespaces",
        "the second fails; put `${{schema.metadata.namespace}}` in the object's name, or give the"
        " RGD `scope: Cluster`",
    ),
    "skipped": ("lose `{resource}`", "the instance still becomes `ACTIVE`, and kro says nothing"),
    "renames": (
        "lose the data of `{resource}`",
        "kro prunes the old object with all that it holds, and the instance stays `ACTIVE`",
    ),
    "rendered": ("create `{resource}`", "kro applies it as it is"),
}
_LONGEST_CODE = 60
_ANY = Term("any")

Remedies = dict[tuple[Value, ...], list[tuple[Value, Term]]]


def remedies_of(batch: Batch) -> Remedies:
    found: Remedies = {}
    for where, read, edited, change in batch.program.atoms("remedy", 4):
        found.setdefault((where, read), []).append((edited, change))
    return found


class Report:
    def __init__(self, space: Space, batch: Batch, remedies: Remedies) -> None:
        self._remedies = remedies
        self.compiled = space.compiled
        self._space = space
        self._batch = batch
        self._facts = batch.facts
        self._rgd = space.compiled.rgd

    @cached_property
    def _wording(self) -> Wording:
        phrases = Phrases(self._facts, self._batch.program.atoms)
        return Wording(self._facts, lambda *_: (), phrases=phrases)

    def finding(self, witness: Witness, reach: Reach) -> Finding:
        evidence, place = witness.evidence, witness.place
        if place.name == "identity":
            resources = self._space.resources.items()
            other = next(own for own, each in resources if each.id == evidence.other)
            place = Term("pair", (other, place.args[0]))
        elif place.name == "flaw" and reach != "every":
            reach = "included"
        picked = {self._facts.thing(each.args[0], Input).field for each in witness.choices}
        name, field = self._field(witness.goal.fault, place, picked)
        at, *rest = self._locations(place)
        others = (each for each in witness.goal.places[witness.grade] if each != witness.place)
        rest += (each for other in others for each in self._locations(other))
        related = [("also", span) for span in {each.span() for each in rest} - {at.span()}]
        if cause := self._cause(place, field):
            related.append(("cause", cause))
        texts = (_WHO[reach], *EFFECTS[evidence.effect])
        who, effect, outcome = (each.format(resource=evidence.resource) for each in texts)
        code, guarded = self._code(place)
        slots = {"Who": who, "Effect": effect, "Outcome": outcome, "Detail": evidence.detail}
        slots |= {"Resource": evidence.resource, "Other": evidence.other, "Field": name or ""}
        slots |= {"Code": code, "Guarded": guarded}
        slots["Most"] = f"{self.compiled.options.rgd_max_collection_size:,}"
        traits = [*witness.advice, evidence.effect, *self._traits(place, field, picked)]
        circumstances = Circumstances(slots, traits, related)
        finding = self._wording.finding(witness.goal.fault, place, at, circumstances=circumstances)
        finding = replace(finding, field=name, witness=witness.instance, edited=evidence.edited)
        if evidence.edited:
            return replace(finding, fix=self._immutable(witness.goal.fault, field))
        return self._remedied(finding, witness.goal, field) if field else finding

    def flaw(self, goal: Goal) -> Finding | None:
        """What is wrong with a template's own text is so whichever instance includes it."""
        grade, place, _ = goal.best
        if place.name != "flaw" or grade != "warning":
            return None
        flaw = self._facts.thing(place.args[0], Flaw)
        evidence = Evidence("refused", flaw.resource.id, flaw.violation.message)
        finding = self.finding(Witness(goal, grade, place, {}, evidence, [], []), "included")
        return replace(finding, witness=None)

    def _remedied(self, finding: Finding, goal: Goal, field: Field) -> Finding:
        """Edits of the strings, if each place of the fault has one; else one of the declaration."""
        places = [each for graded in goal.places.values() for each in graded]
        for is_general in (False, True):
            keys = ((_ANY if is_general else each.args[0], *each.args[1:2]) for each in places)
            found = [self._remedies.get(key, ()) for key in keys]
            changes = (
                (location, change)
                for edited, change in dict.fromkeys(chain(*found) if all(found) else ())
                for location in self._facts.locate(edited)
            )
            if fix := self._wording.fix(messages()[goal.fault.name], changes):
                return replace(finding, fix=fix, demand=Demand(field.path, is_general))
        return finding

    def _immutable(self, fault: Term, field: Field | None) -> Fix | None:
        """An item of a list has no old value to compare with."""
        if not field or None in field.path:
            return None
        edit = with_marker(self._rgd, _schema_path(field), "immutable=true")
        return edit and Fix(messages()[fault.name].entry("guess"), (edit,), safe=False)

    def undecided(self, message: str, goal: Goal) -> Finding:
        """A note in place of a fault that has no witness, or no proof where it needs one."""
        span, rule = self._locations(goal.best.place)[0].span(), messages()[goal.fault.name].rule
        note = word(message, span, self._rgd.name, rule=rule)
        return replace(note, severity="note", undecided=True)

    def rests_on_stand_in(self, place: Term) -> bool:
        """Whether its expression, or a field that it reads, holds text that is filled in later."""
        document = self._rgd.document
        sites = [] if place.name == "identity" else self._sites(place)
        fields = (field for site in sites for field in self._space.traces[site].reached)
        spans = [document.span(site.path) for site in sites]
        spans += filter(None, (self._declaration(field) for field in fields if field.is_scalar))
        return any(map(document.is_unknown, spans))

    def unanalysed(self, skipped: Collection[object]) -> Finding:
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

    def untried(self, resource: Resource) -> Finding:
        span = self._rgd.document.span((*resource.path, "id"))
        return word("untried_objects", span, self._rgd.name, id=resource.id)

    def unsearched(self) -> Finding:
        fields = (each for each in self._space.effort.skipped if isinstance(each, Field))
        span = next(filter(None, map(self._declaration, fields)), self._name_span())
        return word("unsearched_rgd", span, self._rgd.name)

    def _name_span(self) -> Span:
        return self._rgd.document.span(("metadata", "name"))

    def _traits(self, place: Term, field: Field | None, picked: set[Field]) -> Iterator[str]:
        """What may make other advice fit better."""
        if place.name == "written" and self._mixed_literal(place):
            yield "mixed"
        if field is None:
            return
        if field.path[0] == "metadata":
            yield "unmarkable"
        elif field.kind == "object" and is_inline(self._rgd, _schema_path(field)):
            yield "inline"
        if field.schema.get("minItems"):
            yield "sized"
        if field.schema.get("default") == "" and field not in picked:
            yield "blank"

    def _mixed_literal(self, place: Term) -> str:
        """The list or map literal that hides a type, if nothing else in the string could."""
        site = self._sites(place)[0]
        assert site.expr
        nodes = list(site.expr.walk())
        is_untyped = any(f.kind in ("any", "free") for f in self._space.traces[site].reached)
        if is_untyped or any(node.name in ("dyn", "json.unmarshal") for node in nodes):
            return ""
        literals = (node for node in nodes if node.kind in ("list", "map") and node.args[1:])
        return next((site.text[node.start : node.end] for node in literals), "")

    def _field(
        self, fault: Term, place: Term, picked: set[Field]
    ) -> tuple[str | None, Field | None]:
        """The instance's field behind a fault, which may name it as `member(Parent, Name)`."""
        match fault.args:
            case (Term("member", (own, str(name))), *_):
                parent = self._space.ids.held(own, Field)
                name = parent.spellings.get(name, name)
                return spelt([name], parent.name), parent.named.get(name)
        if place.name == "edited":
            edited = self._facts.thing(place.args[1], Change).field
            return edited.name, edited
        changed = {holder for field in picked for holder in field.lineage()}
        for suspects in self._suspects(place):
            fields = [field for field in suspects if len(field.path) > 1]
            if field := min(fields, key=lambda each: each not in changed, default=None):
                return field.name, field
        return None, None

    def _suspects(self, place: Term) -> Iterator[list[Field]]:
        """The fields that may be behind a fault, the likeliest group first."""
        sites = self._sites(place)
        traces = [self._space.traces[site] for site in sites]
        if place.name == "read":
            code = self._facts.thing(place.args[1], ExprNode).code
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

    def _sites(self, place: Term) -> list[Site]:
        """The strings whose values make the fault."""
        if place.name in ("mention", "condition"):
            return self._space.resources[place.number(-1)].include_when
        if place.name in ("pair", "namespace"):
            return [
                site
                for position in range(len(place.args))
                for site in self._space.resources[place.number(position)].fields
                if site.expr and site.path[4:] in (("metadata", "name"), ("metadata", "namespace"))
            ]
        return list(filter(None, [self._space.sites.get(place.number(0))]))

    def _code(self, place: Term) -> tuple[str, str]:
        """The failing expression, and the read around it with that step made optional."""
        if place.name != "read":
            return _short(self._mixed_literal(place)) if place.name == "written" else "", ""
        code, site = self._facts.thing(place.args[1], ExprNode).code, self._sites(place)[0]
        assert site.expr
        parents = {each.args[0]: each for each in site.expr.walk() if each.args}
        failing = read = next(e for e in site.expr.walk() if site.text[e.start : e.end] == code)
        while read.kind != "has" and read in parents and _is_step(parents[read]):
            read = parents[read]
        first = self._first_optional(failing)
        at = first.at + (first.name == "_[_]")
        guarded = f"{site.text[read.start : at]}?{site.text[at : read.end]}"
        fallback = "" if read.kind == "has" else ".orValue(…)"
        return _short(code), re.sub(r"\s*\n\s*", " ", guarded) + fallback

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

    def _locations(self, place: Term) -> list[Location]:
        document, resources = self._rgd.document, self._space.resources
        match place.name, place.args:
            case "read", (site, expr, _):
                return self._facts.locate(Term("within", (site, expr)))
            case "flaw", (flaw_id,):
                flaw = self._facts.thing(flaw_id, Flaw)
                violation = flaw.violation
                is_missing = violation.keyword == "required"
                path = (*flaw.resource.body_path, *violation.path[: -1 if is_missing else None])
                return [Location(document, path, key=is_missing)]
            case "pitfall", (at, *_) if at not in self._space.sites:
                return self._facts.locate(at)
            case "namespace", (int(resource),):
                path = resources[resource].body_path
                return [Location(document, (*path, "metadata", "namespace"))]
            case "pair" | "identity", pair:
                paths = (resources[each].body_path for each in reversed(pair) if each in resources)
                return [Location(document, (*path, "metadata", "name")) for path in paths]
            case "mention", (int(resource), int(dependency), _):
                return [self._first_mention(resources[resource], resources[dependency].id)]
        return [Location(document, site.path, site.text) for site in self._sites(place)]

    def _first_mention(self, resource: Resource, name: str) -> Location:
        return next(
            Location(self._rgd.document, site.path, name, offsets=(node.start, node.end))
            for site in (*resource.for_each, *resource.fields, *resource.include_when)
            if site.expr and name in self.compiled.references.get(site.index, ())
            for node in site.expr.walk()
            if node.kind == "ident" and node.name.removeprefix(".") == name
        )

    def _cause(self, place: Term, field: Field | None) -> Span | None:
        if place.name == "mention":
            return self._rgd.document.span(self._sites(place)[0].path)
        return self._declaration(field) if field else None

    def _declaration(self, field: Field) -> Span | None:
        return self.compiled.locate(_schema_path(field)) if field.path[:1] == ("spec",) else None


def _schema_path(field: Field) -> Path:
    """Into the instance's schema."""
    path: Path = ()
    for each in list(field.lineage())[-2::-1]:
        assert each.parent
        if each.parent.kind == "object":
            path += ("properties", str(each.path[-1]))
        elif each is each.parent.element and each.parent.kind != "any":
            path += ("items" if each.parent.kind == "array" else "additionalProperties",)
    return path


def _is_step(expr: Expr) -> bool:
    return expr.kind in ("select", "optional_select", "has") or expr.name in ("_[_]", "_[?_]")


def _short(code: str) -> str:
    code = " ".join(code.split())
    return code if len(code) <= _LONGEST_CODE else f"…{code[-_LONGEST_CODE:]}"
