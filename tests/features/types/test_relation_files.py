"""Users' own relations."""

from pathlib import Path

import pytest

import kro_logic
from kro_logic.base.options import UsageError

pytestmark = pytest.mark.usefixtures("in_repository")


def compare(rules, a="{a: string, b: string | default=x}", b="{a: integer, b: string}"):
    Path("own.lp").write_text(rules)
    return kro_logic.compare(a, b, relations="own.lp")


def test_a_relation_on_schemas_with_a_doubt_and_a_helper():
    comparison = compare(
        """
        relation(keeps_defaults, schemas).
        descends(keeps_defaults, L, R, Name, A, B) :-
            asks(keeps_defaults, L, R), property(L, Name, A), property(R, Name, B).
        lost(L, R) :- asks(keeps_defaults, L, R), node_default(L, _), not node_default(R, _).
        mismatch(keeps_defaults, L, R, "a default is lost") :- lost(L, R), node_type(L, string).
        doubt(keeps_defaults, L, R, retyped(T)) :-
            asks(keeps_defaults, L, R), node_type(L, T), not node_type(R, T).
        """
    )
    forward, backward = (each["keeps_defaults"] for each in comparison[2:])
    assert (forward.holds, str(forward.first)) == ("no", "at `b`, a default is lost")
    assert (backward.holds, str(backward.first)) == ("undecided", "at `a`, `retyped(integer)`")


def test_a_kind_is_worded_for_schemas_too():
    rules = "relation(own, schemas). mismatch(own, L, R, kind) :- asks(own, L, R)."
    answer = compare(rules, "integer", "[]string").forward["own"]
    assert answer.first.reason == "`integer` against `array`"


def test_a_relation_built_from_another():
    rules = """
        relation(same_values, schemas).
        asks(subtype, L, R; subtype, R, L) :- asks(same_values, L, R).
        mismatch(same_values, L, R, wider) :- asks(same_values, L, R), fails(subtype, L, R).
        mismatch(same_values, L, R, narrower) :- asks(same_values, L, R), fails(subtype, R, L).
    """
    few = "integer | minimum=1 maximum=2"
    assert compare(rules, few, 'integer | enum="1,2"').forward["same_values"].holds == "yes"
    assert compare(rules, few, "integer").forward["same_values"].holds == "no"


WIDER = """
    relation(within, schemas).
    asks(subtype, L, R) :- asks(within, L, R).
    mismatch(within, L, R, wider) :- asks(within, L, R), fails(subtype, L, R).
"""


@pytest.mark.parametrize(
    ("a", "b", "holds"),
    [
        ('string | pattern="^a{3}$"', "string | maxLength=5", "yes"),
        ("string", 'string | pattern="^a"', "no"),
        ("integer", 'integer | validation="self * self < 50"', "no"),
        ('integer | validation="self / 2 < 4"', "integer | maximum=9", "undecided"),
    ],
)
def test_a_relation_sees_the_subtype_that_is_printed(a, b, holds):
    answers = compare(WIDER, a, b).forward
    assert answers["within"].holds == answers["subtype"].holds == holds


def test_an_internal_name_is_free_for_a_helper():
    rules = """
        relation(own, schemas).
        suspected(L, R, a, b) :- asks(own, L, R).
        mismatch(own, L, R, x) :- suspected(L, R, _, _).
    """
    answers = compare(rules, "string", "string").forward
    assert (answers["own"].holds, answers["subtype"].holds) == ("no", "yes")


OWN = "relation(own, types).\n"
NODES = "relation(own, schemas).\n"
MISTAKES = {
    "mismatch(own, L, R, x) :- asks(own, L, R).": "declare the relation",
    "relation(own, nodes).": "own.lp:1:1: a relation is declared as",
    "relation(subtype, types).": "there is a relation `subtype` already",
    OWN + "mismatch(subtype, L, R, x) :- asks(own, L, R).": "2:1: .* a relation of this file",
    OWN + "mismatch(own, L, R, x) :- asks(onw, L, R).": "unknown relation `onw`",
    OWN + "mismatch(own, L, R, x) :- ask(own, L, R).": "did you mean `asks/3`",
    OWN + "mismatch(own, L, R, X) :- asks(own, L, R).": "`X` is unsafe",
    OWN: "every answer would be yes",
    OWN + "mismatch(own, L, R) :- asks(own, L, R).": "`mismatch` takes 4 arguments, not 3",
    OWN + "doubt(own, L, R, x) :- asks(own, L, R), items(R, _).": r"relation\(own, schemas\)",
    NODES + "doubt(own, L, R, x) :- kinds(own, L, R, _, _).": r"relation\(own, types\)",
    NODES + 'doubt(own, L, R, x) :- asks(own, L, R), node_type(L, "object").': "has no quotes",
    OWN + "fails(own, 1, 2).": "`fails/3` is built in",
    OWN + "mismatch(own, L, R, x) :- asks(own, L, R), not fails(own, L, R).": "no single answer",
    OWN + '#include "other.lp".': "`#include` is refused",
    OWN + "mismatch(own, L, R, @rows(x)) :- asks(own, L, R).": "`@` call is refused",
}


@pytest.mark.parametrize("rules", MISTAKES)
def test_mistakes_are_loud(rules):
    with pytest.raises(UsageError, match=MISTAKES[rules]):
        compare(rules, *[kro_logic.Type("text", {"type": "string"})] * 2)


def test_a_relation_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr("kro_logic.base.limits.RULE_SECONDS", 1)
    with pytest.raises(UsageError, match=r"own\.lp: stopped"):
        compare(OWN + "n(0). n(N + 1) :- n(N). doubt(own, 0, 0, N) :- n(N).")
