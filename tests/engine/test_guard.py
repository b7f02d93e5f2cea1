"""What a user's rule file may and may not do."""

import faulthandler
from functools import partial

import pytest

from kro_logic.base import limits
from kro_logic.base.workers import can_fork
from kro_logic.engine import guard
from kro_logic.engine.program import Program
from kro_logic.engine.watchdog import watched
from kro_logic.rulebook.mistakes import RuleError, read_source

KNOWN = {("number", 1)}


def vet(source, prefix="own_"):
    return guard.vet("rule.lp", source, KNOWN, prefix)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("a :- number(1)\nb :- a.", "2:1: syntax error"),
        ("a :- number(1)\n", "1:15: syntax error, unexpected EOF; is a `.`"),
        ('a("é") :- é.', "1:11: syntax error, unexpected `é`"),
        ("# a comment\na.", "1:1: syntax error: a comment starts with `%`"),
        ("a :- number(1) and number(2).", "1:16: syntax error: write a comma"),
        ("a :- number(1) or number(2).", "one rule for each side"),
        ("a :- !number(1).", "write `not`"),
        (r'a("x\.y").', r"1:3: syntax error: in a text, write `\\`"),
        ("a(X) :- not number(X).", "1:3: the variable `X` is unsafe"),
        ('a("é") :- numbr(1).', "1:11: unknown predicate `numbr/1`; did you mean `number/1`?"),
        ("a :- not number(1, 2).", "1:10: `number` takes 1 argument, not 2"),
        ("a :- #count { X : numbr(X) } > 1.", "1:19: unknown predicate"),
        ("#defined b/0. a :- b.", "1:20: unknown predicate"),
        ("number(4).", "1:1: `number/1` is built in"),
        ('a.\n #include "other.lp".', "2:2: `#include` is refused"),
        ('%* % *%\n *% #include "other.lp".', "2:5: `#include` is refused"),
        ("#script (python)\nprint(1)\n#end.", "1:1: `#script` is refused"),
        ("a(@rows(number)).", "1:3: an `@` call is refused"),
        ("#const string = int.", "`#const` is refused"),
        ("#program base.", "`#program` is refused"),
        ("#external number(9).", "`#external` is refused"),
        (":- number(1).", "could leave no model"),
        ("{ a }.", "several models"),
        ("a ; b.", "several models"),
        ("a. -a.", "classical negation"),
        ("a :- not b. b :- c. c :- a.", "1:10: `a/0` depends on itself"),
        ("a(1) :- #count { X : a(X) } = 0.", "depends on itself"),
        ('a. % \0\n#include "other.lp".', "2:1: `#include` is refused"),
        ('a("\0").', "NUL"),
    ],
)
def test_mistakes_are_placed(source, said):
    with pytest.raises(RuleError, match=r"^rule\.lp:\d+:\d+: ") as raised:
        vet(source)
    assert said in str(raised.value)


def test_directives_are_harmless_in_strings_and_comments():
    program = Program()
    guard.ground(program, vet('% #script\na("é #include @f", 1; "é", 2). b :- a(_, 2). #show.'), {})
    assert sorted(program.atoms("own_a", 2)) == [("é", 2), ("é #include @f", 1)]
    assert program.atoms("own_b", 0) == [()]


def test_two_files_do_not_share_helpers():
    program = Program()
    guard.ground(
        program, vet("odd(1). even(X) :- number(X), not odd(X).", "a_"), {"number": [(1,), (2,)]}
    )
    guard.ground(program, vet("odd(2). even(X) :- number(X), not odd(X).", "b_"), {})
    assert (program.atoms("a_even", 1), program.atoms("b_even", 1)) == ([(2,)], [(1,)])
    assert program.atoms("odd", 1) == []


def test_arithmetic_on_text_is_loud():
    with pytest.raises(RuleError, match=r"rule\.lp:2:1: operation undefined"):
        guard.ground(Program(), vet('a("x").\nb(X + 1) :- a(X).'), {})


def grounded(source, watch):
    faulthandler.disable()  # pytest's, which would print an expected crash
    with watch("rule.lp"):
        guard.ground(Program(), vet(source), {})


def test_a_rule_that_grounds_for_ever_is_named(monkeypatch):
    monkeypatch.setattr(limits, "RULE_SECONDS", 0.3)
    with pytest.raises(RuleError, match=r"rule\.lp: stopped, since it ran for more than"):
        watched(partial(grounded, "n(0). n(X + 1) :- n(X)."))


def test_a_rule_that_fills_the_memory_is_named(monkeypatch):
    if not can_fork():
        pytest.skip("only a forked worker sees the lowered limit")
    monkeypatch.setattr(limits, "WORKER_BYTES", 100 << 20)
    monkeypatch.setattr(limits, "RULE_SECONDS", 120)
    with pytest.raises(RuleError, match=r"rule\.lp: stopped, since it (needed more|crashed)"):
        watched(partial(grounded, f"n(f(X{', X' * 200})) :- X = 1..100000000."))


def test_a_term_too_deep_for_the_parser_costs_only_the_worker():
    with pytest.raises(RuleError, match=r"^rule\.lp: "):
        watched(partial(grounded, f"a({'f(' * 80_000}1{')' * 80_000})."))


@pytest.mark.parametrize(
    ("content", "said"),
    [(b"\xff", "UTF-8"), (b"%" * (limits.RULE_FILE_BYTES + 1), "KiB")],
    ids=["bytes", "size"],
)
def test_unreadable_files(tmp_path, content, said):
    (tmp_path / "rule.lp").write_bytes(content)
    with pytest.raises(RuleError, match=said):
        read_source(str(tmp_path / "rule.lp"))
