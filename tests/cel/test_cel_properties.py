"""Generated CEL: against the table of signatures, against cel-python, and broken on purpose."""

import re
from contextlib import suppress
from random import Random

import celpy
import pytest
from cel_programs import Programs, parameters_of

from kro_logic.base import limits
from kro_logic.cel.dispatch import accepts, implementation, outer_type
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.parser import parse
from kro_logic.cel.scanner import parse_template
from kro_logic.cel.signatures import signatures
from kro_logic.cel.syntax import CelSyntaxError
from kro_logic.cel.values import EvalError, LimitError, to_json, type_name
from kro_logic.rulebook.files import rule_files

LIBRARIES = {signature.library for signature in signatures()}
# The evaluator runs these itself, since they skip an operand or continue a chain of selections.
SPECIAL_FORMS = {"_&&_", "_||_", "_?_:_", "_[_]", "_[?_]", "or", "orValue"}


def test_python_reads_every_signature_of_the_rules():
    with open(rule_files("cel/signatures.lp")[0]) as file:
        assert len(signatures()) == sum(line.startswith("signature(") for line in file)


@pytest.mark.parametrize("environment", ["kro", "kubernetes"])
def test_each_signature_has_an_implementation(environment):
    for signature in signatures():
        assert signature.name in SPECIAL_FORMS or callable(implementation(signature, {environment}))


def has_type(value, wanted):
    if not accepts(outer_type(wanted), type_name(value)):
        return False
    items = value if wanted.startswith("list") else []
    return all(has_type(item, parameters_of(wanted)[0]) for item in items)


def test_each_signature_can_be_called_and_gives_its_result_type():
    programs = Programs(Random(1), LIBRARIES, mistakes=0)
    never_works = []
    for signature in signatures():
        for _ in range(300):
            with suppress(EvalError, CelSyntaxError):
                value = compile_expression(parse(programs.call(signature, 1)))({})
                if has_type(value, signature.result):
                    break
        else:
            never_works.append(signature)
    # cel-go declares this one, and always fails it.
    assert [(each.name, each.parameters) for each in never_works] == [("duration", ("int",))]


def assert_ends_cleanly(text):
    """Any text gives a syntax error within it, an error at one of its nodes, or a value."""
    try:
        tree, _ = parse_template(text)
    except CelSyntaxError as error:
        assert 0 <= error.start <= error.end <= len(text)
        return "refused"
    try:
        value = compile_expression(tree)({}) if tree else text
    except EvalError as error:
        assert 0 <= error.node.start <= error.node.end <= len(text)
        return "limit" if isinstance(error, LimitError) else "failed"
    with suppress(EvalError):
        to_json(value, frozenset())
    return "value"


def test_no_expression_crashes(monkeypatch):
    monkeypatch.setattr(limits, "CEL_STEPS", 20_000)
    random = Random(2)
    programs = Programs(random, LIBRARIES, mistakes=0.15)
    marks = [*"()[]{}.?:,'\"\\-!0u\n\x00é\ud800", "${", "//", "}${", ""]
    outcomes = set()
    for _ in range(1500):
        text = "${" + programs.any(2) + "}"
        outcomes.add(assert_ends_cleanly(text))
        at = random.randrange(len(text))
        broken = text[:at] + random.choice(marks) + text[at + random.randrange(3) :]
        outcomes.add(assert_ends_cleanly(broken))
    assert outcomes >= {"refused", "failed", "value"}


# Standard CEL by type, with no parentheses but those written, so that precedence is tested.
GRAMMAR = {
    "I": ["0", "1", "2", "7", "-3", "0x1F", "9223372036854775807", "n"],
    "I+": [
        *("I + I", "I - I", "I * I", "I / I", "I % I", "(I)", "-(I)", "(B ? I : I)", "size(S)"),
        *("(L).size()", "(L)[0]", "(L)[1]", "M.a", "M['b']", "int(D)", "int('12')"),
    ],
    "D": ["0.5", "2.0", "1e3", ".25"],
    "D+": ["D + D", "D - D", "D * D", "D / 4.0", "double(size(S))", "(D)"],
    "S": ["''", "'a'", '"é😀"', r"'\x41\n'", r"r'\d'", "'''ab'''"],
    "S+": ["S + S", "string(I)", "(B ? S : S)"],
    "B": ["true", "false"],
    "B+": [
        *("B && B", "B || B", "!(B)", "I < I", "I == I", "D >= D", "S != S", "S <= S", "I in L"),
        *("L == L", "S in M", "'bab'.contains(S)", "(S).startsWith(S)", "(S).matches('^a+')"),
        *("has({'a': 1}.a)", "has({'a': 1}.c)", "[1, 2].all(n, B)", "[0, 3].exists(n, B)"),
    ],
    "L": ["[1]", "[2, 0, 2]"],
    "L+": ["[I, I]", "L + L", "[1, 2].map(n, I)", "[0, 1].filter(n, n < 1)"],
    "M": ["{'a': 1}", "{'a': 2, 'b': 3}"],
    "M+": ["{'a': 0, 'b': 7}"],
}


def standard_cel(random, symbol, depth):
    form = random.choice(GRAMMAR[symbol + "+" * (depth > 0 and random.random() < 0.8)])
    return "".join(
        standard_cel(random, each, depth - 1) if each in GRAMMAR else each for each in form
    )


def test_standard_cel_agrees_with_cel_python():
    random, reference = Random(3), celpy.Environment()
    failures = 0
    for _ in range(500):
        text = standard_cel(random, random.choice("IDSBL"), 3)
        try:
            theirs = reference.program(reference.compile(text)).evaluate(
                {"n": celpy.celtypes.IntType(5)}
            )
            expected = celpy.CELJSONEncoder.to_python(theirs)
        except celpy.CELEvalError:
            failures += 1
            with pytest.raises(EvalError):
                compile_expression(parse(text))({"n": 5})
        else:
            assert compile_expression(parse(text))({"n": 5}) == expected, text
    assert 0 < failures < 250


def test_the_parser_refuses_what_cel_python_refuses():
    random, reference = Random(4), celpy.Environment()
    verdicts = set()
    for _ in range(1000):
        words = standard_cel(random, random.choice("IBL"), 2).split(" ")
        words.insert(random.randrange(len(words) + 1), random.choice([*"()[]?:,+<1", "", "&&"]))
        del words[random.randrange(len(words))]
        text, ours, theirs = " ".join(words), False, False
        with suppress(CelSyntaxError):
            ours = bool(parse(text))
        with suppress(celpy.CELParseError):
            theirs = bool(reference.compile(text))
        # cel-python's grammar lacks trailing commas and optional elements.
        assert ours == theirs or re.search(r", *[]}]|[,[{] *[?]", text), text
        verdicts.add(ours)
    assert verdicts == {True, False}
