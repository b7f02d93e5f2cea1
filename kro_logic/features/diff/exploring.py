"""All the instances that an old schema allows: those worth trying, or a proof that none differs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.json_paths import spelt
from kro_logic.base.options import Options
from kro_logic.base.schema import Schema, map_values
from kro_logic.engine.search import on_terms
from kro_logic.engine.terms import Term, quote
from kro_logic.features.diff.facts import root_schema
from kro_logic.features.diff.forms import Forms, Storage
from kro_logic.model.compiled import Model
from kro_logic.model.jobs import Jobs
from kro_logic.model.stages import AT_ONCE, restated
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.results import Object
from kro_logic.search.solving import Search

_NEEDS = ("identities", "odd_values", "writes")
_SAME = Term("same_objects")


class Question(NamedTuple):
    before: Model
    after: Model
    storage: Storage
    nesting: frozenset[str]  # the ids of the new resources whose kinds change


class Exploration(NamedTuple):
    instances: Sequence[Object] = ()  # hints, which the old schema may yet refuse
    is_same: bool = False  # proved: the same objects for every instance
    is_cut_short: bool = False


def explore(questions: Sequence[Question], options: Options) -> list[Exploration | Finding]:
    """A finding stands for a search that failed."""
    items = [(each.after.rgd.document, each) for each in questions]
    outcomes = Jobs(_explored, options).run(items)
    return [outcomes[document] for document, _ in items]


def _explored(questions: list[Question], options: Options) -> list[Exploration]:
    groups = (questions[at : at + AT_ONCE] for at in range(0, len(questions), AT_ONCE))
    return [each for group in groups for each in _Explorer(group, options).explorations()]


class _Explorer:
    def __init__(self, questions: list[Question], options: Options) -> None:
        self._batch = restated([side for each in questions for side in each[:2]], options)
        models = self._batch.models
        self._questions = [
            each._replace(before=before, after=after)
            for each, before, after in zip(questions, models[::2], models[1::2], strict=True)
        ]
        self._forms = Forms(self._batch.facts)

    def explorations(self) -> Iterator[Exploration]:
        unequal = self._compare_forms()
        asked = [each for each in self._questions if each.before.id in unequal or each.nesting]
        for each in asked:
            each.before.crd = deepcopy(each.before.crd)
            _add_newcomers(*(root_schema(side) or {} for side in each[:2]))
        search = Search(self._batch, _NEEDS, [each.before for each in asked])
        found: dict[int, list[Object]] = {}
        proved = set()
        if search.spaces:
            for each in asked:
                if each.before.id in search.spaces:
                    self._ask(search, each)
            search.ground(rule_files("search/branches/branches.lp", "upgrades/instances/goals.lp"))
            found = search.instances()
            claims = [(rgd, _SAME, Term("anywhere")) for rgd in search.spaces if rgd in unequal]
            proved = search.proved(claims)
        for rgd in (each.before.id for each in self._questions):
            is_same = rgd not in unequal or (rgd, _SAME) in proved
            is_cut = rgd in search.spaces and (
                rgd in search.abandoned | search.unsearched or search.spaces[rgd].effort.skipped
            )
            yield Exploration(found.get(rgd, ()), is_same, bool(is_cut) and not is_same)

    def _compare_forms(self) -> set[object]:
        """The old RGDs of the pairs that their forms do not show to be the same."""
        facts, program = self._batch.facts, self._batch.program
        for before, after, storage, _ in self._questions:
            facts.add("upgrade_pair", before.id, after.id)
            self._forms.state(before)
            self._forms.state(after)
            self._forms.state_storage(after.id, storage)
        functions = {name: on_terms(each) for name, each in self._forms.functions().items()}
        program.ground(rule_files("upgrades/instances/forms.lp"), facts.take(), "forms", functions)
        return {rgd for rgd, _ in program.atoms("without_equal", 2)}

    def _ask(self, search: Search, question: Question) -> None:
        before, after, storage, nesting = question
        add, values = self._batch.facts.add, search.spaces[before.id].values
        search.follow(before.id, after)
        for _, (path, _) in storage["newcomer"]:
            add("unset_path", before.id, path)
        keys = {
            spelt(site.path[len(resource.body_path) :])
            for resource in (*before.rgd.resources, *after.rgd.resources)
            for site in resource.fields
        }
        for resource, own in (*before.resource_ids.items(), *after.resource_ids.items()):
            if resource in after.resource_ids and resource.id in nesting:
                add("nests_change", own)
            for key, value in self._forms.constants[own].items():
                if key in keys and not isinstance(value, dict | list):
                    add("part_constant", own, quote(key), values.term(value))


def _add_newcomers(old: Schema, new: Schema) -> None:
    """The new RGD must find its own fields in the one instance. The rules keep them unset."""
    own = old.setdefault("properties", {}) if "properties" in old or new.get("properties") else {}
    for name, schema in new.get("properties", {}).items():
        own[name] = deepcopy(own[name]) if name in own else schema
        if own[name] is not schema:
            _add_newcomers(own[name], schema)
    for inner, other in ((old.get("items"), new.get("items")), (map_values(old), map_values(new))):
        if inner and other:
            _add_newcomers(inner, other)
