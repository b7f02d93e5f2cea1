"""A policy, rewritten to derive all that it might for any one instance, and to say on what terms.

The rewritten rules drop each `not` and each comparison that an instance could sway, and read the
tests of `rules/policy/possible.lp`. A `step` records how a body was met, so that `conditions.py`
can put back what was dropped. Where that cannot be exact, the rules derive a `doubt`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from kro_logic.engine.clauses import Aggregate, Clause, Comparison, Literal, NoneOf, atoms_in
from kro_logic.engine.syntax import Atom, Function, Pattern, Variable, spelt, variables_in
from kro_logic.features.policies.roles import Roles, bound_only_at, name_of, names_in, names_of

# What a policy derives for the report. The first argument of each names a message.
REPORTS = {"finding": 2, "undecided": 2, "forbid": 3}
ATTACHMENTS = {"related": 4, "hint": 3, "candidate": 3}
OF_ABSENCE = (("missing", 1), ("lacking", 2))  # tests of `forbid` that stand for literals

_POSSIBLE = {"may_equal": "can_equal", "equals": "can_equal", "entry": "can_hold"}
_POSSIBLE |= {"matches": "can_match", "starts_with": "can_start"}
_ANYTHING = Variable("_")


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

    def __init__(self, prefix: str, files: Sequence[Sequence[Clause]]) -> None:
        self.prefix = "c" + prefix[1:]
        self._given = prefix
        self.bodies: list[Body] = []
        self.reports: list[Body] = []
        # Aggregates read the policy as it is written, which is right while these do not vary.
        self.aggregated: list[Body] = []
        self.texts: list[str] = []  # for each file, with each rule on the line that it came from
        self._steps: list[str] = []
        self._numbers = count()
        files = [[self._with_absence(_by_prefix(each)) for each in clauses] for clauses in files]
        every = [clause for clauses in files for clause in clauses]
        self.roles = roles = Roles(every)
        named = [(self.own_name(each.head), each) for each in every]
        self._stated = {c for name, c in named if name == "finding" and roles.is_about_the_text(c)}
        sought = [c for name, c in named if name in ("finding", "forbid") and c not in self._stated]
        attached = [c for name, c in named if name in ATTACHMENTS and sought]
        varying = (c for c in roles.behind(sought + attached) if c.head.signature in roles.varying)
        self._rewritten = {*sought, *varying}
        for clauses in files:
            lines: dict[int, str] = defaultdict(str)
            for clause in clauses:
                lines[clause.head.line] += "".join([*self._rules(clause), *self._steps])
                self._steps.clear()
            self.texts.append("\n".join(lines[n + 1] for n in range(max(lines, default=0))))

    def own_name(self, atom: Atom) -> str:
        return atom.name.removeprefix(self._given)

    def _with_absence(self, clause: Clause) -> Clause:
        head, body = clause
        if (self.own_name(head), len(head.args)) != ("forbid", 3):
            return clause
        _, value, test = head.args
        found, item = self._fresh(), self._fresh()
        if not isinstance(test, Function) or (test.name, len(test.args)) not in OF_ABSENCE:
            head = head._replace(args=(*head.args, found))
            return Clause(head, (*body, _atom("may_equal", value, found)))
        sought = [_atom("value_at", value, test.args[0], found)]
        if test.name == "lacking":
            sought += _atom("entry", found, _ANYTHING, item), _atom("may_equal", item, test.args[1])
        head = head._replace(args=(*head.args[:2], Function("absence"), 0))
        return Clause(head, (*body, NoneOf(tuple(sought), "")))

    def _rules(self, clause: Clause) -> Iterator[str]:
        head, literals = clause
        name = self.own_name(head)
        is_report = name in ("finding", "forbid")
        if clause in self._stated:
            yield _rule(self._spelt(head, "stated"), map(as_written, literals))
        if clause not in self._rewritten:
            return
        arguments, literals = self._plain(head.args, literals)
        variants = [(arguments, literals)]
        bound = bound_only_at(self.roles.sifting, literals)
        for at, argument in enumerate(arguments):
            # Another rule lets this argument range over all that is unsettled, so this one must.
            if (head.signature, at) in self.roles.sifting and name_of(argument) not in bound:
                other = self._fresh()
                more = _atom("can_be", other), Comparison(other, "=", argument)
                variants += [((*a[:at], other, *a[at + 1 :]), (*b, *more)) for a, b in variants]
        for arguments, literals in variants:
            derived = head._replace(args=arguments)
            is_worded = name in REPORTS or name in ATTACHMENTS
            built = [] if is_worded else [each for each in arguments if not name_of(each)]
            kept = {each for argument in built for each in names_in(argument)}
            handed = set[str]() if is_worded else names_of([derived])
            wanted = [] if is_report else [f"{self.prefix}need({self._spelt(derived)})"]
            body, possible = self._body(literals, None, kept, handed, wanted)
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
        bound = {*inherited, *names_of(atoms)}
        body.named = names_of(literals)
        body.places = self.roles.places_in(literals) | (outer.places if outer else set())
        body.unsettled = bound_only_at(self.roles.unsettled, literals) - {*inherited}
        body.unsettled |= outer.unsettled if outer else set()
        body.atoms = [atom for atom in atoms if atom.signature in self.roles.varying]
        tests, counted, rigid = [], [], {*rigid}
        for aggregate in aggregates:
            if own := self._counter(aggregate, literals, bound, {*rigid, *handed}):
                counted.append((own, aggregate))
                tests.append(f"{own}=its_count({body.number},{len(counted)})")
                sides = (each for each in aggregate.bounds if name_of(each[1]) != own)
                comparisons += (Comparison(Variable(own), *each) for each in sides)
            else:
                rigid.update(aggregate.variables)
                tests.append(aggregate.text)
                if self.roles.varies((aggregate,)):
                    self._watch(aggregate, atoms)
            bound |= {name for _, side in aggregate.bounds for name in names_in(side)}
        counters = {own for own, _ in counted}
        bound |= counters
        for each in comparisons:
            left, right, names = spelt(each.left), spelt(each.right), names_of([each])
            test = f"{left}{each.operator}{right}"
            is_plain = all(name_of(side) or not variables_in(side) for side in each[::2])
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
            is_swayed = names_of([denial]) & body.unsettled or self.roles.varies((denial,))
            if is_swayed or not denial.text:
                denials.append(denial)
            else:
                tests.append(denial.text)

        # Arithmetic on what is unsettled is undefined, whichever literal the grounder takes first.
        for alias in body.aliases * len(body.aliases):
            rigid |= names_of([alias]) if rigid & names_of([alias]) else set()
        rigid &= body.unsettled & {*inherited, *names_of(atoms)}
        raw = {name: self._fresh() for name in sorted(rigid)}
        given = [self._spelt(_renamed(atom, raw)) for atom in atoms]
        given += [self._step(outer, raw)] if outer else []
        for name, stand_in in raw.items():
            chosen = f"left_to_instance({stand_in.name})"
            self._steps.append(_rule(f"{self.prefix}doubt({stand_in.name})", [*given, chosen]))
            tests.append(f"{name}=#min{{__Any:__Any={stand_in.name},not {chosen};0:{chosen}}}")
            tests.append(f"not {chosen}")
        step = self._step(body, {})
        self._steps.append(_rule(step, [*wanted, *given, *tests]))
        for atom in (each for each in body.atoms if each.name.startswith(self._given)):
            self._steps.append(_rule(f"{self.prefix}need({self._spelt(atom)})", [step]))
        body.denied = [self._body(each.literals, body)[0] for each in denials]
        for own, aggregate in counted:
            elements = (self._plain(*each) for each in aggregate.elements)
            body.counts.append(Count(own, [(t, self._body(each, body)[0]) for t, each in elements]))
        return body, [*given, *tests, *self._reminders(written, denials)]

    def _apart(self, literals: Sequence[Literal], outer: Body | None) -> list[Literal]:
        """The same, with a comparison in place of each join that an unsettled value may meet."""
        roles, found = self.roles, list[Literal]()
        for each in literals:
            found += self._expanded(each)
        atoms = [each for each in found if isinstance(each, Atom)]
        seen = {*(outer.variables if outer else ())}
        seen |= names_of(atoms) - bound_only_at(roles.unsettled, atoms)
        inherited = outer.unsettled if outer else set()
        for number, atom in enumerate(found):
            if not isinstance(atom, Atom):
                continue
            arguments = list(atom.args)
            for at, argument in enumerate(arguments):
                name, position = name_of(argument), (atom.signature, at)
                if position in roles.sifting:
                    continue
                if position in roles.unsettled and (not name or name in seen):
                    arguments[at] = self._fresh()
                    found.append(Comparison(arguments[at], "=", argument))
                elif position in roles.unsettled:
                    seen.add(name)
                else:
                    others = {each: self._fresh() for each in inherited & {*names_in(argument)}}
                    found += (Comparison(Variable(n), "=", other) for n, other in others.items())
                    arguments[at] = substituted(argument, others)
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
                yield from (_atom("value", arguments[0], self._fresh()),)
                yield _atom("may_hold_parts", arguments[0])
                yield _atom("path_route", arguments[1], self._fresh())
                yield NoneOf((_atom("value_at", *arguments, _ANYTHING),), "")
            else:
                yield literal._replace(args=arguments)
        elif isinstance(literal, Comparison) and literal.operator != "=":
            (left, right), assignments = self._plain(literal[::2], ())
            yield from (*assignments, Comparison(left, literal.operator, right))
        else:
            yield literal

    def _plain(
        self, patterns: Sequence[Pattern], literals: Sequence[Literal]
    ) -> tuple[tuple[Pattern, ...], tuple[Literal, ...]]:
        assignments = []

        def plain(pattern: Pattern) -> Pattern:
            if isinstance(pattern, Function):
                return pattern._replace(args=tuple(map(plain, pattern.args)))
            if not isinstance(pattern, Variable) or pattern.name not in ("", "_"):
                return pattern
            own = self._fresh()
            assignments.extend([Comparison(own, "=", pattern)] * (not pattern.name))
            return own

        return tuple(map(plain, patterns)), (*literals, *assignments)

    def _counter(
        self, aggregate: Aggregate, literals: Sequence[Literal], bound: set[str], taken: set[str]
    ) -> str | None:
        """A variable for a count that varies, if all that is done with it is to compare it."""
        sides = [side for _, side in aggregate.bounds]
        if not (aggregate.is_count and self.roles.varies((aggregate,))):
            return None
        if any(variables_in(side) and not name_of(side) for side in sides):
            return None
        if not (free := {name_of(side) for side in sides} - bound - {""}):
            return self._fresh().name
        own = min(free)
        for each in (each for each in literals if each is not aggregate):
            is_test = isinstance(each, Comparison) and names_of([each]) - {own} <= bound
            if own in names_of([each]) and not (is_test and Variable(own) in each[::2]):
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
        for each in (each for each in denials if each.text and len(each.literals) == 1):
            if isinstance(atom := each.literals[0], Atom):
                yield f"not n{self.prefix[1:]}{Function(self.own_name(atom), atom.args)}"
        for atom in (each for each in written if isinstance(each, Atom)):
            if atom.signature == ("absent", 2) and _ANYTHING not in atom.args:
                yield f"not n{self.prefix[1:]}{Function('set', atom.args)}"

    def _spelt(self, atom: Atom, name: str = "") -> str:
        is_own = atom.name.startswith(self._given) and atom.signature in self.roles.varying
        if name or is_own:
            return self.prefix + str(Function(name or self.own_name(atom), atom.args))
        return str(Function(_POSSIBLE.get(atom.name, atom.name), atom.args))

    def _step(self, body: Body, raw: dict[str, Variable]) -> str:
        variables = Function("", tuple(raw.get(name, Variable(name)) for name in body.variables))
        return f"{self.prefix}step({body.number},{variables})"

    def _fresh(self) -> Variable:
        return Variable(f"__Own{next(self._numbers)}")


def _by_prefix(clause: Clause) -> Clause:
    """If all that a rule asks of a text's first piece is its prefix, it asks that of the text."""
    body = list(clause.body)
    for at, atom in enumerate(body):
        if isinstance(atom, Atom) and atom.signature == ("begins_with", 2):
            name = name_of(atom.args[1])
            others = tuple(each for each in body if each is not atom and name in names_of([each]))
            uses = [each for each in atoms_in(others) if name in names_of([each])]
            are_atoms = all(isinstance(each, Atom | NoneOf) for each in others)
            if uses and are_atoms and all(each.name == "starts_with" for each in uses):
                body[at] = atom._replace(name="may_equal")
    return clause._replace(body=tuple(body))


def _atom(name: str, *arguments: Pattern) -> Atom:
    return Atom(name, arguments, 0, 0)


def _rule(head: str, body: Iterable[str]) -> str:
    return f"{head} :- {'; '.join(body) or '#true'}. "


def _some(*conditions: str) -> str:
    return f"1<=#count{{{';'.join(f'1:{each}' for each in conditions)}}}"


def as_written(literal: Literal) -> str:
    if isinstance(literal, Atom):
        return str(Function(literal.name, literal.args))
    if isinstance(literal, Comparison):
        return f"{spelt(literal.left)}{literal.operator}{spelt(literal.right)}"
    return literal.text


def _loose(pattern: Pattern) -> Pattern:
    return _ANYTHING if any(not each.name for each in variables_in(pattern)) else pattern


def _renamed(atom: Atom, names: dict[str, Variable]) -> Atom:
    return atom._replace(args=tuple(substituted(each, names) for each in atom.args))


def substituted(pattern: Pattern, names: Mapping[str, Pattern]) -> Pattern:
    if isinstance(pattern, Function):
        return pattern._replace(args=tuple(substituted(each, names) for each in pattern.args))
    return names.get(name_of(pattern), pattern)
