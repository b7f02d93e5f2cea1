"""A user's rule file, made safe to load: a repository under review may have supplied it.

What passes is a stratified program of plain rules, so it has exactly one model. Vet it, and
ground it, inside `watchdog.watched`: neither step is sure to end.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import clingo
from clingo.ast import AST, ASTType, Position

from kro_logic.engine.program import EngineError, Program, Rows
from kro_logic.engine.syntax import (
    Atom,
    Clause,
    Comparison,
    Signature,
    atoms_in,
    behind,
    clauses_of,
    descendants,
    heads_of,
    parse,
)
from kro_logic.engine.terms import decode
from kro_logic.rulebook.checks import closest
from kro_logic.rulebook.mistakes import Mistake, rule_error

_DIRECTIVE = re.compile("#(?=include|script)")
_BEYOND_ASCII = re.compile("[^\x01-\x7f]")
_LOGGED = re.compile(r"^<\w+>:(\d+):(\d+)[-:\d]*: (error|info|note): (.*(?:\n  .*)*)", re.MULTILINE)
_OUTSIDE = "since it reaches outside the rule file"
# What other languages would have there.
_HABITS = (
    (r"#(\s|$)|//", "a comment starts with `%`"),
    (r"and\s|&&", "write a comma for `and`"),
    (r"or\s|\|\|", "write one rule for each side of an `or`"),
    (r"![a-z]", "write `not` for `!`"),
    (r"\?-", "write the goal without `?-`"),
    (r'"(?:[^"\\]|\\["\\n])*\\[^"\\n]', "in a text, write `\\\\` for each `\\`"),
)
_IGNORED = (ASTType.Comment, ASTType.ShowSignature, ASTType.ShowTerm, ASTType.Defined)

Problem = tuple[Atom | Comparison | Position, str]


class Vetted(NamedTuple):
    file: str
    source: str
    text: str  # the same lines, with `prefix` before each private predicate
    prefix: str
    clauses: tuple[Clause, ...]
    strings: frozenset[str]

    @property
    def heads(self) -> list[Atom]:
        return [each.head for each in self.clauses]

    @property
    def uses(self) -> list[Atom]:
        return [atom for each in self.clauses for atom in atoms_in(each.body)]

    def refuse(self, problems: Iterable[Problem]) -> None:
        """Raises RuleError if there are any."""
        _refuse(self.file, self.source, problems)


def vet(
    file: str,
    source: str,
    known: Collection[Signature],
    prefix: str,
    shared: Collection[Signature] = (),
    given: Collection[Signature] = (),
    internal: Collection[Signature] = (),
) -> Vetted:
    """The file may read `known` and add to `shared`. All else that it derives gets `prefix`.

    So do the predicates `given`, which the caller states for this file alone. It may read the
    `internal` ones too, or use their names for its own.
    """
    statements = _statements(file, source)
    rules, strings = [each for each in statements if each.ast_type == ASTType.Rule], set[str]()
    _refuse(file, source, (problem for rule in rules for problem in _refused(rule, strings)))
    private = set(given).union(*map(heads_of, rules)) - set(shared)
    prefixes = dict.fromkeys(private, prefix)
    clauses = tuple(each for rule in rules for each in clauses_of(rule, prefixes))
    text = _prefixed(source, statements, clauses)
    vetted = Vetted(file, source, text, prefix, clauses, frozenset(strings))
    taken = (atom for atom in vetted.heads if atom.prefix and atom.signature in (*known, *given))
    problems = [
        (a, f"`{_named(a.signature)}` is built in; give your own another name") for a in taken
    ]
    readable = {*known, *shared, *private, *internal}
    problems += ((a, _unknown(a, readable)) for a in vetted.uses if a.signature not in readable)
    vetted.refuse([*problems, *_negative_cycles(clauses)])
    return vetted


def ground(
    program: Program, vetted: Vetted, rows: Rows, files: Iterable[str] = (), part: str = ""
) -> None:
    """Run a vetted file as a step of its own, or in the `part` of some trusted files."""
    part = part or f"{vetted.prefix}rules"
    program.control.add(part, [], vetted.text)
    try:
        program.ground(files, rows, part)
    except EngineError as error:
        mistakes = [
            Mistake(int(line), 1, " ".join(text.replace(vetted.prefix, "").split()))
            for line, _, _, text in _LOGGED.findall(str(error))
        ]
        if not mistakes:
            raise
        raise rule_error(vetted.file, vetted.source, mistakes) from None


def mistake_at(source: str, place: Atom | Comparison | Position, problem: str) -> Mistake:
    before = source.split("\n")[place.line - 1].encode()[: place.column - 1]
    return Mistake(place.line, len(before.decode(errors="ignore")) + 1, problem)


def _refuse(file: str, source: str, problems: Iterable[Problem]) -> None:
    if mistakes := [mistake_at(source, *each) for each in problems]:
        raise rule_error(file, source, mistakes)


def _statements(file: str, source: str) -> list[AST]:
    """Clingo's own lexer says what is code: a backtick is harmless only in a string or comment."""
    probe = _DIRECTIVE.sub("`", _BEYOND_ASCII.sub("`", source))
    logged: list[str] = []
    try:
        statements = parse(probe, logged.append)
        if "\0" in source:
            line = source.count("\n", 0, source.index("\0")) + 1
            raise rule_error(file, source, [Mistake(line, 1, "a NUL character is refused")])
        if all(each.ast_type in (ASTType.Rule, *_IGNORED) for each in statements):
            control = clingo.Control(["--warn=none"], logger=lambda _, text: logged.append(text))
            control.add("base", [], probe)
            control.ground([])  # finds the unsafe variables
    except RuntimeError as error:
        mistakes = list(_reworded(source, "\n".join(logged))) or [Mistake(1, 1, str(error))]
        raise rule_error(file, source, mistakes) from None
    if probe != source:
        statements = parse(source, logged.append)
    directives = (each for each in statements if each.ast_type not in (ASTType.Rule, *_IGNORED))
    _refuse(file, source, ((each.location.begin, _directive_problem(each)) for each in directives))
    return [each for each in statements if each.ast_type != ASTType.Comment]


def _directive_problem(statement: AST) -> str:
    word = re.split(r"[^#:~a-z]", str(statement))[0]
    advice = "; write a fact, or take a parameter" if word == "#const" else ""
    return f"`{word}` is refused, since it would affect other rule files{advice}"


def _reworded(source: str, log: str) -> Iterator[Mistake]:
    lines = [*source.split("\n"), ""]
    for line, column, level, text in _LOGGED.findall(log):
        at = min(int(line), len(lines)), int(column)
        rest = lines[at[0] - 1][at[1] - 1 :]
        if directive := re.match("#(include|script)", rest):
            yield Mistake(*at, f"`{directive[0]}` is refused, {_OUTSIDE}")
            return
        if unsafe := re.match(r"'(\w*).*' is unsafe", text):
            name = unsafe[1] or "_"
            advice = "it must also stand in an atom of the body that has no `not`"
            yield Mistake(*at, f"the variable `{name}` is unsafe: {advice}")
        elif habit := next((said for start, said in _HABITS if re.match(start, rest)), None):
            yield Mistake(*at, f"syntax error: {habit}")
            return
        elif text.startswith("lexer error"):
            yield Mistake(*at, f"syntax error, unexpected `{rest[:1] or 'end of file'}`")
            return
        elif level == "error" and not text.startswith("unsafe variables"):
            if "unexpected EOF" in text or "unexpected <EOF>" in text:
                code = source.rstrip()
                at = code.count("\n") + 1, len(code) - code.rfind("\n")
            is_early = re.search("unexpected (<?EOF|<IDENTIFIER|:-)", text)
            yield Mistake(*at, text + "; is a `.` or `,` missing before this?" * bool(is_early))
            return


def _refused(rule: AST, strings: set[str]) -> Iterator[Problem]:
    """What may not stand in a rule. Its strings are added to `strings` on the way."""
    if not str(rule.head).startswith("-") and not heads_of(rule):
        if str(rule.head) == "#false":
            problem = "a constraint could leave no model; derive a `finding` instead"
        else:
            problem = "a head must be one plain atom, or there could be several models"
        yield rule.location.begin, problem
    for node in descendants(rule):
        kind, problem = node.ast_type, ""
        if kind == ASTType.SymbolicTerm and (text := str(node)).startswith('"'):
            strings.add(str(decode(text)))
        elif kind == ASTType.Function and node.external:
            problem = f"an `@` call is refused, {_OUTSIDE}"
        elif kind == ASTType.TheoryAtom:
            problem = "a theory atom is refused"
        elif kind == ASTType.SymbolicAtom and str(node).startswith("-"):
            node, problem = node.symbol, "classical negation is refused; write `not`"
        if problem:
            yield node.location.begin, problem


def _negative_cycles(clauses: tuple[Clause, ...]) -> Iterator[tuple[Atom, str]]:
    for head, body in clauses:
        for atom in atoms_in(tuple(each for each in body if not isinstance(each, Atom))):
            deriving = [each for each in clauses if each.head.signature == atom.signature]
            if any(each.head.signature == head.signature for each in behind(deriving, clauses)):
                problem = (
                    f"`{_named(head.signature)}` depends on itself through `not` or an aggregate"
                )
                yield atom, f"{problem}, so there could be no model or several"


def _unknown(atom: Atom, readable: Collection[Signature]) -> str:
    if arities := sorted(arity for name, arity in readable if name == atom.name):
        wanted = " or ".join(map(str, arities))
        return f"`{atom.name}` takes {wanted} argument{'s' * (wanted != '1')}, not {len(atom.args)}"
    like = closest(atom.name, {name for name, _ in readable})
    hint = f"; did you mean `{_named(min(s for s in readable if s[0] == like))}`?" if like else ""
    return f"unknown predicate `{_named(atom.signature)}`{hint}"


def _named(signature: Signature) -> str:
    return "{}/{}".format(*signature)


def _prefixed(source: str, statements: list[AST], clauses: tuple[Clause, ...]) -> str:
    """Everything but the rules is blanked, so that `#show` and `#defined` have no effect."""
    rows = source.encode().split(b"\n")
    starts = [0]
    for row in rows:
        starts.append(starts[-1] + len(row) + 1)
    text = bytearray(b"\n".join(rows))
    for statement in statements:
        if statement.ast_type != ASTType.Rule:
            begin, end = (starts[at.line - 1] + at.column - 1 for at in statement.location)
            text[begin:end] = re.sub(b"[^\n]", b" ", text[begin:end])
    atoms = (atom for head, body in clauses for atom in (head, *atoms_in(body)))
    prefixes = {
        starts[atom.line - 1] + atom.column - 1: atom.prefix for atom in atoms if atom.prefix
    }
    for at in sorted(prefixes, reverse=True):
        text[at:at] = prefixes[at].encode()
    return text.decode()
