"""A policy, rewritten to derive all that it might for any one instance, and to say on what terms.

The rewritten rules drop each `not` and each comparison that an instance could sway, and read the
tests of `rules/policy/possible.lp`. A `step` records how a body was met, so that `conditions.py`
can put back what was dropped. Where that cannot be exact, the rules derive a `doubt`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count
from typing import NamedTuple

from kro_logic.engine.syntax import (
    ANYTHING,
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Function,
    Literal,
    NoneOf,
    Pattern,
    Variable,
    atoms_in,
    behind,
    changed,
    name_of,
    names_in,
    names_of,
    spelt,
    variables_in,
)
from kro_logic.features.policies.variables import Variables

# What a policy derives for the report. The first argument of each names a message.
REPORTS = {"finding": 2, "undecided": 2, "forbid": 3}
ATTACHMENTS = {"related": 4, "hint": 3, "candidate": 3}
OF_ABSENCE = (("missing", 1), ("lacking", 2))  # tests of `forbid` that stand for literals

_POSSIBLE = {"may_equal": "can_equal", "equals": "can_equal", "entry": "can_hold"}
_POSSIBLE |= {"matches": "can_match", "starts_with": "can_start"}
_VALUE_TESTS = {("may_equal", 2), ("equals", 2), ("set", 2), ("absent", 2)}
# These hold for some instances and not for others.
_VARYING = _VALUE_TESTS | {("matches", 2), ("starts_with", 2), ("template", 2), ("value", 2)}
_VARYING |= {("value_at", 3), ("entry", 3), ("pod_spec", 2), ("container", 2), ("container_in", 3)}
# These speak of how a value is written, which no instance changes.
_OF_THE_TEXT = {(name, 2) for name in ("flows_to", "influences", "switches", "begins_with")}
_OF_THE_TEXT |= {("expression", 2), ("undetermined", 2), ("open_ended", 1), ("vague", 1)}


class Count(NamedTuple):
    variable: str
    elements: list[tuple[tuple[Pattern, ...], Body]]


@dataclass(eq=False)
class Body:
    """Its instances are the atoms `step(number, variables)`."""

    number: int
    outer: Body | None
    variables: list[str] = field(default_factory=list)  # first those of `outer`
    named: set[str] = field(default_factory=set)  # those that it mentions
    places: set[str] = field(default_factory=set)
    unsettled: set[str] = field(default_factory=set)
    atoms: list[Atom] = field(default_factory=list)  # that vary
    comparisons: list[Comparison] = field(default_factory=list)  # that were dropped
    aliases: list[Comparison] = field(default_factory=list)
    denied: list[Body] = field(default_factory=list)  # none of these may be met
    counts: list[Count] = field(default_factory=list)
    head: Atom | None = None


class Rewritten:
    """`prefix` is that of the policy's own predicates, which its `files` have been given."""

    def __init__(
        self, prefix: str, files: Sequence[Sequence[Clause]], variables: Variables
    ) -> None:
        self.prefix = "c" + prefix[1:]
        self.variables = variables
        self.bodies: list[Body] = []
        self.reports: list[Body] = []
        # Aggregates read the policy as it is written, which is right while these do not vary.
        self.aggregated: list[Body] = []
        self.texts: list[str] = []  # for each file, with each rule on the line that it came from
        self._steps: list[str] = []
        self._numbers = count()
        every = [clause for clauses in files for clause in clauses]
        self._varying, size = {*_VARYING}, 0
        while size < (size := len(self._varying)):
            self._varying.update(head.signature for head, body in every if self._varies(*body))
        findings = (each for each in every if each.head.name == "finding")
        self._stated = {each for each in findings if _is_about_the_text(behind([each], every))}
        sought = [
            c for c in every if c.head.name in ("finding", "forbid") and c not in self._stated
        ]
        attached = [each for each in every if each.head.name in ATTACHMENTS and sought]
        needed = behind(sought + attached, every)
        self._rewritten = {*sought, *(c for c in needed if c.head.signature in self._varying)}
        for clauses in files:
            lines: dict[int, str] = defaultdict(str)
            for clause in clauses:
                lines[clause.head.line] += "".join([*self._rules(clause), *self._steps])
                self._steps.clear()
            self.texts.append("\n".join(lines[n + 1] for n in range(max(lines, default=0))))

    def _varies(self, *literals: Literal) -> bool:
        return any(atom.signature in self._varying for atom in atoms_in(literals))

    def _rules(self, clause: Clause) -> Iterator[str]:
        head, literals = clause
        name = head.name
        is_report = name in ("finding", "forbid")
        if clause in self._stated:
            yield _rule(self._spelt(head, "stated"), map(str, literals))
        if clause not in self._rewritten:
            return
        arguments, literals = self._plain(head.args, literals)
        variants = [(arguments, literals)]
        bound = self.variables.unsettled_in(literals, as_sifted=True)
        for at, argument in enumerate(arguments):
            # Another rule lets this argument range over all that is unsettled, so this one must.
            if (
                self.variables.is_unsettled(head, at, as_sifted=True)
                and name_of(argument) not in bound
            ):
                other = self._fresh()
                more = _atom("can_be", other), Comparison("=", (other, argument))
                variants += [((*a[:at], other, *a[at + 1 :]), (*b, *more)) for a, b in variants]
        for arguments, literals in variants:
            derived = head._replace(args=arguments)
            is_worded = name in REPORTS or name in ATTACHMENTS
            built = [] if is_worded else [each for each in arguments if not name_of(each)]
            handed = set[str]() if is_worded else names_of(derived)
            wanted = [] if is_report else [f"{self.prefix}need({self._spelt(derived)})"]
            body, possible = self._body(literals, None, names_in(*built), handed, wanted)
            body.head = derived
            self.reports += [body] * (is_report and clause not in self._stated)
            yield _rule(self._spelt(derived, name), possible)

    def _body(
        self,
        literals: Sequence[Literal],
        outer: Body | None,
        rigid: Iterable[str] = (),
        handed: Iterable[str] = (),
        wanted: Sequence[str] = (),
    ) -> tuple[Body, list[str]]:
        """`rigid` variables need a constant, and `handed` ones go to other rules."""
        body = Body(len(self.bodies), outer)
        self.bodies.append(body)
        inherited = outer.variables if outer else []
        written, literals = literals, self._apart(literals, outer)
        atoms = [each for each in literals if isinstance(each, Atom)]
        aggregates = [each for each in literals if isinstance(each, Aggregate)]
        comparisons = [each for each in literals if isinstance(each, Comparison)]
        bound = {*inherited, *names_of(*atoms)}
        body.named = names_of(*literals)
        body.places = self.variables.places_in(literals) | (outer.places if outer else set())
        body.unsettled = self.variables.unsettled_in(literals) - {*inherited}
        body.unsettled |= outer.unsettled if outer else set()
        body.atoms = [atom for atom in atoms if atom.signature in self._varying]
        tests, counted, rigid = [], [], {*rigid}
        for aggregate in aggregates:
            if own := self._counter(aggregate, literals, bound, {*rigid, *handed}):
                counted.append((own, aggregate))
                tests.append(f"{own}=its_count({body.number},{len(counted)})")
                sides = (each for each in aggregate.bounds if name_of(each[1]) != own)
                comparisons += (Comparison(how, (Variable(own), side)) for how, side in sides)
            else:
                rigid.update(aggregate.variables)
                tests.append(aggregate.text)
                if self._varies(aggregate):
                    self._watch(aggregate, atoms)
            bound |= {name for _, side in aggregate.bounds for name in names_in(side)}
        counters = {own for own, _ in counted}
        bound |= counters
        for each in comparisons:
            (left, right), names, test = map(spelt, each.args), names_of(each), str(each)
            is_plain = all(name_of(side) or not variables_in(side) for side in each.args)
            if names & counters:
                body.comparisons.append(each)
            elif is_plain and names <= bound and (names & body.unsettled or names <= body.places):
                body.comparisons.append(each)
                ways = (
                    f"left_to_instance({left})",
                    f"left_to_instance({right})",
                    f"several({left}),{left}={right}",
                )
                tests.append(_some(test, *(ways[:2] if names & body.unsettled else ways[2:])))
            else:
                body.aliases += [each] * (each.operator == "=")
                rigid |= set() if is_plain else names
                bound |= names if each.operator == "=" else set()
                tests.append(test)
        body.variables = [*inherited, *sorted(bound - {*inherited})]
        denials = []
        for denial in (each for each in literals if isinstance(each, NoneOf)):
            is_swayed = names_of(denial) & body.unsettled or self._varies(denial)
            if is_swayed or not denial.text:
                denials.append(denial)
            else:
                tests.append(denial.text)

        # Arithmetic on what is unsettled is undefined, whichever literal the grounder takes first.
        for alias in body.aliases * len(body.aliases):
            rigid |= names_of(alias) if rigid & names_of(alias) else set()
        rigid &= body.unsettled & {*inherited, *names_of(*atoms)}
        raw = {name: self._fresh() for name in sorted(rigid)}
        given = [self._spelt(atom.changed(lambda each: raw.get(each.name, each))) for atom in atoms]
        given += [self._step(outer, raw)] if outer else []
        for name, stand_in in raw.items():
            chosen = f"left_to_instance({stand_in.name})"
            self._steps.append(_rule(f"{self.prefix}doubt({stand_in.name})", [*given, chosen]))
            tests.append(f"{name}=#min{{__Any:__Any={stand_in.name},not {chosen};0:{chosen}}}")
            tests.append(f"not {chosen}")
        step = self._step(body, {})
        self._steps.append(_rule(step, [*wanted, *given, *tests]))
        for atom in (each for each in body.atoms if each.prefix):
            self._steps.append(_rule(f"{self.prefix}need({self._spelt(atom)})", [step]))
        body.denied = [self._body(each.literals, body)[0] for each in denials]
        for own, aggregate in counted:
            elements = (self._plain(*each) for each in aggregate.elements)
            body.counts.append(Count(own, [(t, self._body(each, body)[0]) for t, each in elements]))
        return body, [*given, *tests, *self._reminders(written, denials)]

    def _apart(self, literals: Sequence[Literal], outer: Body | None) -> list[Literal]:
        """The same, with a comparison in place of each join that an unsettled value may meet."""
        found = [each for literal in literals for each in self._expanded(literal)]
        atoms = [each for each in found if isinstance(each, Atom)]
        seen = {*(outer.variables if outer else ())}
        seen |= names_of(*atoms) - self.variables.unsettled_in(atoms)
        inherited = outer.unsettled if outer else set()
        for number, atom in enumerate(found):
            if not isinstance(atom, Atom):
                continue
            arguments = list(atom.args)
            for at, argument in enumerate(arguments):
                name, is_unsettled = name_of(argument), self.variables.is_unsettled(atom, at)
                if self.variables.is_unsettled(atom, at, as_sifted=True):
                    continue
                if is_unsettled and (not name or name in seen):
                    arguments[at] = self._fresh()
                    found.append(Comparison("=", (arguments[at], argument)))
                elif is_unsettled:
                    seen.add(name)
                else:
                    others = {each: self._fresh() for each in inherited & {*names_in(argument)}}
                    found += (Comparison("=", (Variable(n), other)) for n, other in others.items())
                    arguments[at] = _renamed(argument, others)
            found[number] = atom._replace(args=tuple(arguments))
        return found

    def _expanded(self, literal: Literal) -> Iterator[Literal]:
        """With no `set`, `absent` or `_`, and arithmetic only where a variable is assigned."""
        if isinstance(literal, Atom):
            arguments, assignments = self._plain(literal.args, ())
            yield from assignments
            if literal.signature == ("set", 2):
                yield _atom("value_at", *arguments, self._fresh())
            elif literal.signature == ("absent", 2):
                yield _atom("value", arguments[0], self._fresh())
                yield _atom("may_hold_parts", arguments[0])
                yield _atom("path_route", arguments[1], self._fresh())
                yield NoneOf((_atom("value_at", *arguments, ANYTHING),))
            else:
                yield literal._replace(args=arguments)
        elif isinstance(literal, Comparison) and literal.operator != "=":
            (left, right), assignments = self._plain(literal.args, ())
            yield from (*assignments, Comparison(literal.operator, (left, right)))
        else:
            yield literal

    def _plain(
        self, patterns: Sequence[Pattern], literals: Sequence[Literal]
    ) -> tuple[tuple[Pattern, ...], tuple[Literal, ...]]:
        assignments = []

        def plain(variable: Variable) -> Pattern:
            if variable.name not in ("", "_"):
                return variable
            own = self._fresh()
            assignments.extend([Comparison("=", (own, variable))] * (not variable.name))
            return own

        return tuple(changed(each, plain) for each in patterns), (*literals, *assignments)

    def _counter(
        self, aggregate: Aggregate, literals: Sequence[Literal], bound: set[str], taken: set[str]
    ) -> str | None:
        """A variable for a count that varies, if all that is done with it is to compare it."""
        sides = [side for _, side in aggregate.bounds]
        if not (aggregate.function == "Count" and self._varies(aggregate)):
            return None
        if any(variables_in(side) and not name_of(side) for side in sides):
            return None
        if not (free := {name_of(side) for side in sides} - bound - {""}):
            return self._fresh().name
        own = min(free)
        for each in (each for each in literals if each is not aggregate):
            is_test = isinstance(each, Comparison) and Variable(own) in each.args
            if own in names_of(each) and not (is_test and names_of(each) - {own} <= bound):
                return None
        is_assigned = ("=", Variable(own)) in aggregate.bounds
        return own if len(free) == 1 and is_assigned and own not in taken else None

    def _watch(self, aggregate: Aggregate, atoms: list[Atom]) -> None:
        body, _ = self._body(atoms, None)
        self.aggregated.append(body)
        for element in aggregate.elements:
            met = [each for each in element.literals if isinstance(each, Atom)]
            for atom in atoms_in(element.literals):
                loose = (each._replace(args=tuple(map(_loose, each.args))) for each in (*met, atom))
                body.denied.append(self._body([*dict.fromkeys(loose)], body)[0])

    def _reminders(self, written: Sequence[Literal], denials: list[NoneOf]) -> Iterator[str]:
        """Literals that always hold, so that `why` can show what was dropped."""
        for atom in (each.atom for each in denials if each.text and each.atom):
            yield f"not n{self.prefix[1:]}{Function(atom.name, atom.args)}"
        for atom in (each for each in written if isinstance(each, Atom)):
            if atom.signature == ("absent", 2) and ANYTHING not in atom.args:
                yield f"not n{self.prefix[1:]}{Function('set', atom.args)}"

    def _spelt(self, atom: Atom, name: str = "") -> str:
        if name or (atom.prefix and atom.signature in self._varying):
            return self.prefix + str(Function(name or atom.name, atom.args))
        return str(
            atom if atom.prefix else Function(_POSSIBLE.get(atom.name, atom.name), atom.args)
        )

    def _step(self, body: Body, raw: dict[str, Variable]) -> str:
        variables = Function("", tuple(raw.get(name, Variable(name)) for name in body.variables))
        return f"{self.prefix}step({body.number},{variables})"

    def _fresh(self) -> Variable:
        return Variable(f"__Own{next(self._numbers)}")


def in_full(clause: Clause) -> Clause:
    """With the literals that a `forbid` stands for. Its head gets what the value is, too."""
    head, body = clause = _by_prefix(clause)
    if head.signature != ("forbid", 3):
        return clause
    (_, value, test), found, item = head.args, Variable("__Found"), Variable("__Item")

    def implied(name: str, *arguments: Pattern) -> Atom:
        return Atom(name, arguments, head.line, head.column)

    if not isinstance(test, Function) or (test.name, len(test.args)) not in OF_ABSENCE:
        head = head._replace(args=(*head.args, found))
        return Clause(head, (*body, implied("may_equal", value, found)))
    sought = [implied("value_at", value, test.args[0], found)]
    if test.name == "lacking":
        sought += implied("entry", found, ANYTHING, item), implied("may_equal", item, test.args[1])
    head = head._replace(args=(*head.args[:2], Function("absence"), 0))
    return Clause(head, (*body, NoneOf(tuple(sought))))


def _is_about_the_text(clauses: list[Clause]) -> bool:
    """Whether they ask where data flows or how much is known, and not what an instance gives."""
    read = {atom.signature for _, body in clauses for atom in atoms_in(body)}
    is_modal = any(_contrasts_instances(body) for _, body in clauses)
    return is_modal or bool(read & _OF_THE_TEXT and not read & _VALUE_TESTS)


def _contrasts_instances(body: tuple[Literal, ...]) -> bool:
    """No one instance could meet it, as in `may_equal(V, true), not equals(V, true)`."""
    possible = [e.args for e in body if isinstance(e, Atom) and e.signature == ("may_equal", 2)]
    denied = {each.atom[:2] for each in body if isinstance(each, NoneOf) and each.atom}
    return (
        any(("equals", (value, c)) in denied for value, own in possible for c in (own, ANYTHING))
        or any(one[0] == other[0] != ANYTHING for one, other in combinations(possible, 2))
        or any(name == "set" and ("absent", arguments) in denied for name, arguments in denied)
    )


def _by_prefix(clause: Clause) -> Clause:
    """If all that a rule asks of a text's first piece is its prefix, it asks that of the text."""
    body = list(clause.body)
    for at, atom in enumerate(body):
        if isinstance(atom, Atom) and atom.signature == ("begins_with", 2):
            name = name_of(atom.args[1])
            others = tuple(each for each in body if each is not atom and name in names_of(each))
            uses = [each for each in atoms_in(others) if name in names_of(each)]
            are_atoms = all(isinstance(each, Atom | NoneOf) for each in others)
            if uses and are_atoms and all(each.name == "starts_with" for each in uses):
                body[at] = atom._replace(name="may_equal")
    return clause._replace(body=tuple(body))


def _atom(name: str, *arguments: Pattern) -> Atom:
    return Atom(name, arguments)


def _rule(head: str, body: Iterable[str]) -> str:
    return f"{head} :- {'; '.join(body) or '#true'}. "


def _some(*conditions: str) -> str:
    return f"1<=#count{{{';'.join(f'1:{each}' for each in conditions)}}}"


def _loose(pattern: Pattern) -> Pattern:
    return ANYTHING if any(not each.name for each in variables_in(pattern)) else pattern


def _renamed(pattern: Pattern, names: Mapping[str, Pattern]) -> Pattern:
    return changed(pattern, lambda each: names.get(each.name, each))
