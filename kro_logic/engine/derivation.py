"""Why an atom holds: the rules that derived it, asked again with its arguments filled in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count, repeat
from typing import NamedTuple

from clingo import ast
from clingo.ast import AST, ASTType

from kro_logic.engine.program import Program
from kro_logic.engine.syntax import Atom, Signature, atom_of, heads_of, parse
from kro_logic.engine.terms import Term

ANYTHING = Term("_anything")  # stands for `_` in a negated atom


class Step(NamedTuple):
    file: str
    line: int
    premises: tuple[Term, ...]
    absences: tuple[Term, ...]
    written: Mapping[Term, Atom]  # the head, premises and absences, as the rule has them


class _Anonymous(ast.Transformer):
    """Gives each `_` a name, so that what it matched can be read."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = iter(names)

    def visit_Variable(self, node: AST) -> AST:
        return node.update(name=next(self._names)) if node.name == "_" else node


class Derivations:
    """`texts` are the rule files that `program` has grounded, each with its name."""

    def __init__(
        self,
        program: Program,
        texts: Iterable[tuple[str, str]],
        functions: Mapping[str, Callable[..., object]] | None = None,
    ) -> None:
        self._functions = functions
        self._program = program
        self._rules: dict[Signature, list[tuple[str, AST]]] = defaultdict(list)
        for file, text in texts:
            for statement in parse(text, print):
                for signature in heads_of(statement):
                    self._rules[signature].append((file, statement))
        self._places: list[tuple[str, int, list[Atom]]] = []
        self._questions: dict[Signature, list[tuple[str, str, str]]] = {}
        self._supports: dict[Term, list[Step]] = {}
        self._rounds = count()

    def steps(self, goals: Iterable[Term]) -> dict[Term, Step]:
        """The step of a shallowest derivation, for all that `goals` rest on. A fact has none."""
        pending = set(goals)
        while pending := pending - self._supports.keys():
            self._ask(pending)
            pending = {p for atom in pending for s in self._supports[atom] for p in s.premises}
        known = {atom for atom, steps in self._supports.items() if not steps}
        chosen: dict[Term, Step] = {}
        while ready := {
            atom: step
            for atom in self._supports.keys() - known
            for step in reversed(self._supports[atom])
            if known.issuperset(step.premises)
        }:
            chosen |= ready
            known |= ready.keys()
        return chosen

    def _ask(self, atoms: set[Term]) -> None:
        name = f"why{next(self._rounds)}"
        text = [f"{name}({atom})." for atom in atoms]
        for signature in {(atom.name, len(atom.args)) for atom in atoms}:
            for head, parts, body in self._question(signature):
                text.append(f"{name}({head},{parts}) :- {name}({head}){body}.")
        self._program.control.add(name, [], "\n".join(text))
        self._program.ground((), {}, name, self._functions)
        self._supports.update((atom, []) for atom in atoms)
        for atom, rule, premises, absences in sorted(self._program.atoms(name, 4), key=str):
            file, line, patterns = self._places[int(rule)]
            written = dict(zip((atom, *premises.args, *absences.args), patterns, strict=True))
            self._supports[atom].append(Step(file, line, premises.args, absences.args, written))

    def _question(self, signature: Signature) -> list[tuple[str, str, str]]:
        if signature not in self._questions:
            self._questions[signature] = [
                self._restated(file, plain)
                for file, rule in self._rules.get(signature, ())
                for plain in rule.unpool()
                if signature in heads_of(plain)
            ]
        return self._questions[signature]

    def _restated(self, file: str, rule: AST) -> tuple[str, str, str]:
        naming = _Anonymous(f"_Any{number}" for number in count())
        premises, absences, body = [], [], ""
        patterns: dict[ast.Sign, list[Atom]] = defaultdict(list)
        for literal in rule.body:
            if (
                literal.ast_type == ASTType.Literal
                and literal.atom.ast_type == ASTType.SymbolicAtom
            ):
                patterns[ast.Sign(literal.sign)].append(atom_of(literal.atom.symbol))
                if literal.sign == ast.Sign.NoSign:
                    literal = naming(literal)
                    premises.append(f"{literal},")
                elif literal.sign == ast.Sign.Negation:
                    absences.append(f"{_Anonymous(repeat(ANYTHING.name))(literal.atom)},")
            body += f"; {literal}"
        written = patterns[ast.Sign.NoSign] + patterns[ast.Sign.Negation]
        head = atom_of(rule.head.atom.symbol)
        self._places.append((file, rule.location.begin.line, [head, *written]))
        parts = f"{len(self._places) - 1},({''.join(premises)}),({''.join(absences)})"
        return str(rule.head), parts, body
