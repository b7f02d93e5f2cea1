"""When each finding of a policy holds of an instance, by the steps of its rewritten rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial, reduce
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.cel.logic import CHOICE, Formula, call, make, negation, scalar, tree_of
from kro_logic.engine.syntax import (
    Atom,
    Comparison,
    Function,
    Pattern,
    Variable,
    names_in,
    names_of,
)
from kro_logic.engine.terms import Term, Value, encode
from kro_logic.features.policies.addresses import (
    SHIFTED,
    Address,
    Addresses,
    Operand,
    compared,
    is_of,
    operand_of,
    text_test,
)
from kro_logic.features.policies.formulas import Inexact, Summary, all_of, any_of, some
from kro_logic.features.policies.program import UNSETTLED, PolicyProgram
from kro_logic.features.policies.rewriting import Body, Count, Rewritten

_TWINS = "the policy compares two members of a list or map that the instance fills"


class Step(NamedTuple):
    body: Body
    values: dict[str, Value]

    def ground(self, pattern: Pattern) -> Value:
        if isinstance(pattern, Function):
            return Term(pattern.name, tuple(map(self.ground, pattern.args)))
        return self.values[pattern.name] if isinstance(pattern, Variable) else pattern

    def atom(self, atom: Atom) -> Term:
        return Term(atom.prefix + atom.name, tuple(map(self.ground, atom.args)))


class Conditions:
    """Its methods raise Inexact."""

    def __init__(self, model: PolicyProgram, addresses: Addresses, rules: Rewritten) -> None:
        self._addresses = addresses
        self._paths = model.demands.paths
        self._rules = rules
        self._steps: dict[tuple[Body, tuple[Value, ...]], list[Step]] = defaultdict(list)
        self._supports: dict[Term, list[Step]] = defaultdict(list)
        self._helpers: dict[Term, Formula] = {}
        self._open: list[Term] = []
        self._is_cut = False  # whether a helper met itself, so that its formula is not its own
        self._spent = 0
        self._counts: dict[Value, Operand] = {}
        for number, row in sorted(model.program.atoms(f"{rules.prefix}step", 2), key=str):
            body = rules.bodies[number]
            step = Step(body, dict(zip(body.variables, row.args, strict=True)))
            self._steps[body, row.args[: len(body.outer.variables) if body.outer else 0]] += [step]
            if body.head:
                self._supports[step.atom(body.head)].append(step)

    def steps(self, body: Body, outer: Step | None = None) -> list[Step]:
        return self._steps.get((body, tuple(outer.values.values()) if outer else ()), [])

    def of_report(self, step: Step) -> tuple[Formula, set[Summary]]:
        """With the summaries that it leaves open."""
        self._spent, self._open = 0, []
        return self._met(step), self._summaries(step, self._varying(step))

    def swayed(self) -> Iterator[Value]:
        """The places at which an instance could change what an aggregate ranges over."""
        for outer in (step for body in self._rules.aggregated for step in self.steps(body)):
            for step in (each for body in outer.body.denied for each in self.steps(body, outer)):
                self._spent, self._open = 0, []
                with suppress(Inexact):
                    met, is_chosen = self._within(step), any(map(_is_chosen, step.values.values()))
                    if met is False or (met is True and not is_chosen):
                        continue
                places = (
                    step.values[name] for name in step.body.variables if name in step.body.places
                )
                yield max(places, key=lambda place: isinstance(place, Term), default="")

    def operand(self, term: Value) -> Operand | None:
        """None for a term that no value is."""
        if not isinstance(term, Term) or term.name not in UNSETTLED:
            return operand_of(term)
        if term.name == "its_count":
            return self._counts[term]
        address = self.address(term.args[0])
        return address.key if term.name == "its_key" else address.operand

    def address(self, place: Value) -> Address:
        if not (found := self._addresses.of(place)):
            raise Inexact(f"`{encode(place)}` is no value")
        return found

    def _met(self, step: Step) -> Formula:
        self._spent += 1
        if self._spent > limits.RULE_STEPS:
            raise Inexact("the policy's rules can be met in too many ways")
        formula = all_of(self._parts(step))
        if formula is not False:
            self._refuse_twins(step)
        return formula

    def _parts(self, step: Step) -> Iterator[Formula]:
        body = step.body
        yield from (self._holds(step.atom(atom)) for atom in body.atoms)
        for denied in body.denied:
            yield negation(any_of(map(self._within, self.steps(denied, step))))
        counts = {step.values[each.variable]: self._count(each, step) for each in body.counts}
        self._counts |= counts
        yield from (self._compared(each, step) for each in body.comparisons)

    def _within(self, step: Step) -> Formula:
        return some(self._own_summaries(step), self._met(step))

    def _own_summaries(self, step: Step) -> set[Summary]:
        """Those of a nested body that it does not take from the body around it."""
        assert step.body.outer
        taken = self._summaries(step, step.body.named.intersection(step.body.outer.variables))
        return self._summaries(step, self._varying(step)) - taken

    def _holds(self, atom: Term) -> Formula:
        match atom:
            case Term("template" | "value", (place, _)) | Term(
                "pod_spec" | "container", (_, place)
            ):
                return self.address(place).there
            case Term("container_in" | "entry", (_, _, place)):
                return self.address(place).there
            case Term("value_at", (start, path, place)):
                steps = self.address(place).steps[len(self.address(start).steps) :]
                named = [*zip(self._paths[encode(path)], steps, strict=True)]
                is_by_position = any(isinstance(own, int) for own, _ in named)
                if is_by_position and self.address(place).flaw == SHIFTED:
                    raise Inexact(SHIFTED)
                if any(own is not None and own != step for own, step in named):
                    raise Inexact("the policy looks into a map whose keys the instance chooses")
                return self.address(place).there
            case Term("may_equal" | "equals", (place, value)):
                return self._equals(place, value)
            case Term("matches" | "starts_with" as name, (Term() as text, str() as other)):
                function = "matches" if name == "matches" else "startsWith"
                operand = self.operand(text)
                return operand is not None and text_test(operand, function, other)
        return self._helper(atom) if atom in self._supports else True

    def _equals(self, place: Value, value: Value) -> Formula:
        address = self.address(place)
        if value == Term("its_value", (place,)):
            return all_of([address.there, negation(is_of(address.operand, "list", "map"))])
        if address.operand.code.kind == "literal" or self._addresses.holds("equals", place, value):
            return address.there
        other = operand_of(value)
        return other is not None and all_of([address.there, compared(address.operand, "=", other)])

    def _helper(self, atom: Term) -> Formula:
        if atom in self._open:
            self._is_cut = True
            return False
        if atom in self._helpers:
            return self._helpers[atom]
        was_cut, self._is_cut = self._is_cut, False
        self._open.append(atom)
        formula = any_of(map(self._derived, self._supports[atom]))
        self._open.pop()
        if not self._is_cut:
            self._helpers[atom] = formula
        self._is_cut |= was_cut
        return formula

    def _derived(self, step: Step) -> Formula:
        assert step.body.head
        kept = self._summaries(step, names_of(step.body.head))
        return some(self._summaries(step, self._varying(step)) - kept, self._met(step))

    def _compared(self, comparison: Comparison, step: Step) -> Formula:
        sides, operator = [*map(step.ground, comparison.args)], comparison.operator
        if not any(isinstance(each, Term) and each.name in UNSETTLED for each in sides):
            if sides[0] == sides[1] and isinstance(sides[0], Term) and self._several(sides[0]):
                raise Inexact(_TWINS)
            return True  # the rules compared them
        if Term("any") in sides and operator in ("=", "!="):
            is_key = any(isinstance(each, Term) and each.name == "its_key" for each in sides)
            return is_key == (operator == "=")
        left, right = map(self.operand, sides)
        if left and right:
            return compared(left, operator, right)
        if operator not in ("=", "!="):
            raise Inexact("the policy orders a value against a term that is no value")
        return operator == "!="

    def _count(self, count: Count, outer: Step) -> Operand:
        ways: dict[tuple[Value, ...], list[Formula]] = defaultdict(list)
        spans: dict[tuple[Value, ...], set[Summary]] = {}
        for terms, body in count.elements:
            for step in self.steps(body, outer):
                row, own = tuple(map(step.ground, terms)), self._own_summaries(step)
                names = names_in(*terms)
                if any(map(_is_chosen, (step.values[name] for name in names))):
                    raise Inexact("the policy counts texts that the instance chooses")
                spans[row] = own & self._summaries(step, names)
                ways[row].append(some(own - spans[row], self._met(step)))
        certain, summands = 0, list[Formula]()
        for row, formulas in ways.items():
            several = [each for each in spans[row] if each.is_several]
            if several and (len(spans[row]) > 1 or several[0].names[1:]):
                raise Inexact("the policy counts the items of lists within lists")
            formula = some(spans[row] - {*several}, any_of(formulas))
            if several and formula is not False:
                _, variables, among, guard, others, _ = several[0]
                if (kept := all_of([others, formula])) is not True:
                    among = make("macro", "filter", among, kept, value=variables)
                size = call("size", among)
                summands.append(size if guard is True else call(CHOICE, guard, size, scalar(0)))
            elif not isinstance(formula, bool):
                summands.append(call(CHOICE, formula, scalar(1), scalar(0)))
            certain += formula is True and not several
        summands += [scalar(certain)] * bool(certain or not summands)
        return Operand(tree_of(reduce(partial(call, "_+_"), summands)), "int")

    def _refuse_twins(self, step: Step) -> None:
        """One variable of CEL serves a place, so all that lie in it must be about one member."""
        body = step.body
        links = [*map(names_of, body.atoms), *map(names_of, body.aliases)]
        links.append(body.named.intersection(body.outer.variables if body.outer else ()))
        inside: dict[Summary, set[str]] = defaultdict(set)
        for name in {*self._varying(step), *links[-1]}:
            for summary in self._summaries(step, [name]):
                inside[summary].update([name] * summary.is_several)
        for names in filter(None, inside.values()):
            reached = {min(names)}
            for link in links * len(links):
                reached |= link & names if link & reached else set()
            if reached != names:
                raise Inexact(_TWINS)

    def _varying(self, step: Step) -> set[str]:
        return names_of(*step.body.atoms)

    def _several(self, place: Value) -> bool:
        return any(each.is_several for each in self._in(place, True))

    def _summaries(self, step: Step, names: Iterable[str]) -> set[Summary]:
        places = step.body.places
        return {each for name in names for each in self._in(step.values[name], name in places)}

    def _in(self, term: Value, is_place: bool) -> Collection[Summary]:
        if isinstance(term, Term) and term.name in UNSETTLED[:2]:
            return self.address(term.args[0]).summaries
        if isinstance(term, str) or not is_place:
            return ()
        if found := self._addresses.of(term):
            return found.summaries
        parts = term.args if isinstance(term, Term) else ()
        return [each for part in parts for each in self._in(part, True)]


def _is_chosen(term: Value) -> bool:
    return isinstance(term, Term) and term.name == "its_value"
