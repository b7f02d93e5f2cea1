"""Some RGDs with the whole vocabulary derived, for policies and questions to run on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping

from kro_logic.base.findings import Finding
from kro_logic.engine.program import Atoms
from kro_logic.engine.terms import Term, Value
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.facts import PolicyFacts, Written, extended
from kro_logic.model.batch import Batch
from kro_logic.model.facts.store import Facts, Location
from kro_logic.model.phrases import Phrases
from kro_logic.model.wording import Wording
from kro_logic.rulebook import checks
from kro_logic.rulebook.files import rule_files

STAGE = "policy"
UNSETTLED = ("its_value", "its_key", "its_count")  # terms for what the instance decides
_LAYERS = ("forms", "values", "paths")
# Each is grounded only if a rule names one of these predicates.
ON_DEMAND = {
    "possible": {"finding", "forbid"},
    "spelling": {"chosen_before"},
    "starts": {"begins_with"},
    "pods": {"pod_spec", "container", "container_in"},
    "flow": {"flows_to", "influences", "switches", "chosen_before"},
    "influence": {"influences", "switches"},
    "order": {"comes_after"},
}


class PolicyProgram:
    """Making one states the facts, and `derive` runs the built-in rules on them."""

    def __init__(self, batch: Batch, demands: Demands) -> None:
        self.batch = batch
        self.program = batch.program
        self.demands = demands
        self.places = Places(batch.facts)
        self.resources = {
            own: (compiled, resource)
            for compiled in batch.models
            for resource, own in compiled.resource_ids.items()
        }
        self.phrases = PolicyPhrases(self.places, self.program.atoms)
        self.stated = PolicyFacts(batch.facts, batch.models)
        demands.state(batch.facts, self.stated.texts)
        self.rows = batch.facts.take()
        self._groups: dict[tuple[str, int], Mapping[Value, list[Value]]] = {}
        wanted = [name for name, each in ON_DEMAND.items() if each & demands.predicates]
        if "lent" in self.rows:
            wanted = [*dict.fromkeys((*wanted, "flow", "influence", "causes"))]
        self.files = [
            *rule_files(*(f"policy/{name}.lp" for name in (*_LAYERS, *wanted))),
            *checks.check_files(STAGE, checks.rules()),
        ]

    def derive(self) -> PolicyProgram:
        self.program.ground(self.files, self.rows, STAGE)
        return self

    def grouped(self, name: str, at: int = 0) -> Mapping[Value, list[Value]]:
        """A predicate of two arguments, by the one `at` a position."""
        if (name, at) not in self._groups:
            self._groups[name, at] = found = defaultdict(list)
            for pair in sorted(self.program.atoms(name, 2), key=str):
                found[pair[at]].append(pair[1 - at])
        return self._groups[name, at]

    def unseen(self) -> list[Finding]:
        """A finding for each RGD of which the vocabulary says less than all."""

        def atoms(name: str, arity: int) -> list[tuple[Value, ...]]:
            return self.program.atoms("unseen", 2) if name == "finding" else []

        return [finding for _, finding in Wording(self.places, atoms).findings()]


class Places(Facts):
    """The ids of a batch, and the terms that name places inside an expression's result."""

    def __init__(self, facts: Facts) -> None:
        super().__init__()
        self.things = facts.things

    def locate(self, place: Value) -> list[Location]:
        """Nothing for a term that is no place: a policy may derive any term."""
        if isinstance(place, Term) and place.args:
            first = place.args[0]
            if place.name in ("member", "inner", "read") or (
                place.name == "key" and isinstance(first, Term)
            ):
                return self.locate(first)
        try:
            return [] if isinstance(place, int) and place < 0 else super().locate(place)
        except (LookupError, TypeError, AttributeError):
            return []

    def name(self, place: Value) -> str:
        """What its author calls an id; a value is called by its path."""
        match place:
            case Term("member" | "inner", (value, *step)):
                return extended(self.name(value), step[0] if step else None)
            case Term("read", (resource, key)):
                return extended(self.name(resource), key)
            case int() if 0 <= place < len(self.things):
                return self.things[place].name or self.code(place) or self._key(place)
            case Term("resource" | "instance" | "iterator" | "each" as binding, (int(own),)):
                return f"{binding}({self.name(own)})"
            case Term(_, (int(), *_)):
                return self.code(place) or str(place)
        return str(place)

    def _key(self, place: int) -> str:
        keys = [key for at in self.locate(place)[:1] for key in at.path if isinstance(key, str)]
        return keys[-1] if keys else f"#{place}"

    def code(self, place: Value) -> str:
        return " ".join(word for at in self.locate(place)[:1] for word in at.text.split())

    def is_value(self, place: Value) -> bool:
        if isinstance(place, Term) and place.name in ("member", "inner") and place.args:
            return self.is_value(place.args[0])
        return (
            type(place) is int
            and bool(self.locate(place))
            and isinstance(self.things[place], Written)
        )


class PolicyPhrases(Phrases):
    def __init__(self, places: Places, atoms: Atoms) -> None:
        super().__init__(places, atoms)
        self._places = places
        self.chosen: Mapping[Value, str] = {}  # what a witness has for each unsettled term

    def say(
        self, value: Value, form: str | None, nearest: Callable[[Value], Location | None]
    ) -> str:
        if isinstance(value, Term) and value.name in UNSETTLED:
            code = self._places.code(value.args[0]) if value.name == "its_value" else "…"
            return self.chosen.get(value, code)
        if form == "name":
            return self._places.name(value)
        if form is None and isinstance(value, Term) and value.name in ("number", "json"):
            return str(value.args[0] if value.args else value)
        return super().say(value, form, nearest)
