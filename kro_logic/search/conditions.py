"""Does a CEL condition hold of a resource's objects, as they are stored, for all instances?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial, reduce
from typing import Literal, NamedTuple

from kro_logic.base import limits
from kro_logic.base.json_paths import Path
from kro_logic.cel.logic import program
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import EvalError, LimitError, from_json
from kro_logic.engine.terms import Term
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.objects import NAMESPACE, outline, with_metadata
from kro_logic.runtime.prepared import expressions
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.objects import stored_form, stored_with_sources
from kro_logic.schema.admission.updates import unknown_paths
from kro_logic.schema.admission.violations import UNDECIDED, UNKNOWN, Violation
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.pulling import Puller
from kro_logic.search.questions import Question
from kro_logic.search.solving import Search
from kro_logic.search.uses import Hole, Made, uses_of
from kro_logic.source.rgd import Resource, Site
from kro_logic.values.targets import Target, Targets

OBJECT = "object"
# Conditions share their objects. Each is held, so that its `id` stays its own.
_Seen = dict[tuple[int, bool], tuple[Object, object]]


class Condition(NamedTuple):
    """`tree` reads nothing but `object`. It is evaluated as an admission policy's CEL is."""

    compiled: Model
    resource: Resource
    tree: Expr
    errors_hold: bool = False
    is_stored: bool = True  # otherwise as rendered: with no defaults, and its zeros kept


class Answer(NamedTuple):
    verdict: Literal["holds", "fails", "undecided"]
    witness: Object | None = None  # an instance that was replayed until the condition failed
    data: Object | None = None  # the object that it failed on, as the condition saw it
    sites: Sequence[Site] = ()  # the strings that the condition turns on


def ask(batch: Batch, conditions: Sequence[Condition]) -> list[Answer]:
    """One answer for each. The batch's program is left as it is."""
    answers = [Answer("undecided")] * len(conditions)
    templates, uses = cache(partial(_templates, Targets())), {}
    seen: _Seen = {}
    for number, each in enumerate(conditions):
        template, stored = templates(each.compiled, each.resource, each.is_stored)
        found = uses_of(each.tree, {OBJECT: stored}, is_stored=each.is_stored)
        if found or _judge(seen, each, template):
            uses[number] = found
        else:
            answers[number] = Answer("holds")
    models = dict.fromkeys(conditions[number].compiled for number in uses)
    search = Search(batch.apart(list(models)), ()) if uses else None
    spaces = {space.compiled.rgd: space for space in search.spaces.values()} if search else {}
    asked: dict[int, tuple[int, int]] = {}
    for number, found in uses.items():
        each, sites = conditions[number], [site for site in found if site]
        answers[number] = Answer("undecided", sites=sites)
        if space := spaces.get(each.compiled.rgd):
            judge, most = partial(_judge, seen, each), limits.SEARCH_PROOF_TRIALS
            question = Question("condition", each.resource, sites, judge, most)
            question.is_as_sent = each.is_stored
            space.ask(question)
            Puller(space, question, each.tree).want_all(found)
            asked[question.id] = number, space.compiled.id
    if not (search and asked):
        return answers
    search.ground(rule_files("search/conditions"))
    for witness in search.witnesses():
        number, _ = asked.pop(witness.goal.fault.number(0))
        data = _seen(conditions[number], witness.evidence.data or {})
        shown = Answer("fails", witness.instance, data)
        answers[number] = shown._replace(sites=answers[number].sites)
    claims = [(rgd, Term("holds", (own,)), Term("anywhere")) for own, (_, rgd) in asked.items()]
    for _, claim in search.proved(claims):
        number, _ = asked[claim.number(0)]
        answers[number] = answers[number]._replace(verdict="holds")
    return answers


def _kind(compiled: Model, resource: Resource) -> KindSchema:
    return compiled.schemas.get(resource.id) or Targets.unknown_kind(resource)


def _seen(condition: Condition, data: Object) -> Object:
    return stored_form(data, _kind(*condition[:2])) if condition.is_stored else data


def _judge(seen: _Seen, condition: Condition, data: Object) -> list[Violation]:
    if (key := (id(data), condition.is_stored)) not in seen:
        seen[key] = data, from_json(_seen(condition, data))
    try:
        holds = program(condition.tree)({OBJECT: seen[key][1]}) is True
    except LimitError as error:
        return [Violation((), (), UNDECIDED, error.message)]
    except EvalError:
        holds = condition.errors_hold
    return [] if holds else [Violation((), (), "rule", "does not meet the condition")]


def _templates(
    targets: Targets, compiled: Model, resource: Resource, is_stored: bool
) -> tuple[Object, object]:
    """The template as it is applied, and as it is stored with a hole for each expression."""
    kind = _kind(compiled, resource)
    sites = {site.path[len(resource.body_path) :]: site for site in expressions(resource.fields)}
    data = outline(resource)
    metadata = data.get("metadata")
    if (
        kind.namespaced is not False
        and isinstance(metadata, dict)
        and not metadata.get("namespace")
    ):
        data = with_metadata(data, namespace=UNKNOWN)
    stored = data
    sources: dict[Path, tuple[Path, ...]] = {path: (path,) for path in unknown_paths(data)}
    if is_stored:
        stored, sources = stored_with_sources(data, kind)
    root = targets.root(kind)

    def holes(path: Path) -> Iterator[Hole]:
        yield Hole(sites.get(path), reduce(Target.at, path, root))
        if path in sites and path in (NAMESPACE, NAMESPACE[:1]):  # an empty one is the instance's
            yield Hole(None, reduce(Target.at, NAMESPACE, root))

    def with_holes(value: object, path: Path) -> object:
        if value is UNKNOWN:
            found = [hole for origin in sources.get(path, ()) for hole in holes(origin)]
            is_own = sources.get(path) == (path,)
            is_choice = is_own and path == NAMESPACE
            return found[0] if is_own and len(found) == 1 else Made(tuple(found), is_choice)
        if isinstance(value, dict):
            return {key: with_holes(member, (*path, key)) for key, member in value.items()}
        if isinstance(value, list):
            return [with_holes(member, (*path, at)) for at, member in enumerate(value)]
        return value

    return data, with_holes(stored, ())
