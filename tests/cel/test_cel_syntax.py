import pickle
from random import Random

import pytest
from cel_programs import Programs

from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.names import escape, unescape
from kro_logic.cel.parser import parse
from kro_logic.cel.scanner import parse_template, scan
from kro_logic.cel.syntax import CelSyntaxError


def shape(node):
    if node.kind in ("literal", "text"):
        return repr(node.value)
    parts = [node.name or node.kind, *map(shape, node.args)]
    return f"({' '.join(parts)})" if node.args else parts[0]


@pytest.mark.parametrize(
    ("text", "expressions"),
    [
        ("plain", []),
        ("a${x}b${ {'k': 1}.k }", ["${x}", "${ {'k': 1}.k }"]),
        ('${"}"}', ['${"}"}']),
        ('${"${HOME}"}', ['${"${HOME}"}']),
        (r'${"\"}"}', [r'${"\"}"}']),
        ("${'}'}", ["${'}"]),
        ("${'{' + x}", []),
        ("${'\"' + x}", []),
        ("$${x}", ["${x}"]),
        ("${x", []),
    ],
)
def test_the_scanner_knows_only_braces_and_double_quotes(text, expressions):
    assert [text[start:end] for start, end in scan(text)] == expressions


@pytest.mark.parametrize("text", ["${'${HOME}'}", "${a and ${b}"])
def test_an_expression_inside_another_is_refused(text):
    with pytest.raises(CelSyntaxError, match="cannot hold another"):
        scan(text)


@pytest.mark.parametrize(
    ("text", "tree", "is_standalone"),
    [
        ("${a.b}", "(b a)", True),
        ("${a}\n", "(interpolation a '\\n')", False),
        ("${a}${b}", "(_+_ a b)", False),
        ("a${(x}b${y)}", "(_+_ 'a' (_+_ (_+_ x 'b') y))", False),
    ],
)
def test_a_string_is_parsed_as_kro_joins_it(text, tree, is_standalone):
    parsed, standalone = parse_template(text)
    assert (shape(parsed), standalone) == (tree, is_standalone)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a + b * c - d", "(_-_ (_+_ a (_*_ b c)) d)"),
        ("a || b && !c == d", "(_||_ a (_&&_ b (_==_ (!_ c) d)))"),
        ("a && b && c && d", "(_&&_ (_&&_ a b) (_&&_ c d))"),
        ("a ? b : c ? d : e", "(_?_:_ a b (_?_:_ c d e))"),
        ("!!a", "a"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("[0x1F, 007, .5, 1e3,]", "(list 31 7 0.5 1000.0)"),
        (r"[r'\d', '''a'b''', '\xe9', b'\xe9']", r"""(list '\\d' "a'b" 'é' b'\xe9')"""),
        ("a . namespace // why", "(namespace a)"),
        ("json.marshal(a[?0])", "(json.marshal (_[?_] a 0))"),
    ],
)
def test_precedence_and_literals(text, tree):
    assert shape(parse(text)) == tree


@pytest.mark.parametrize(
    "text",
    [
        *("", "0X1F", "5.", "1e999", "9223372036854775808", "-(9223372036854775808)", "+1", "!-x"),
        *("rb''", "f(a,)", "a /* b */", "a?.b", "a.?f()", "'a\nb'", "a ? b ? c : d : e", "a = b"),
        *(r"'\d'", r"'\ud800'", r"b'\u0041'", "namespace", "a.in", "a.`b-c`", "has(a)"),
        *("has(a[0])", "a.map(b.c, 1)", "a.all(k, k, true)", "runtime.newCondition({type: 'a'})"),
    ],
)
def test_what_cel_go_refuses(text):
    with pytest.raises(CelSyntaxError):
        parse(text)


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (lambda count: "(" * count + "1" + ")" * count, 249),
        (lambda count: "[" * count + "1" + "]" * count, 249),
        (lambda count: "dyn(" * count + "1" + ")" * count, 249),
        (lambda count: "+".join("1" * count), 251),
        (lambda count: "[1]" + ".map(a, a)" * count, 250),
        (lambda count: "'" + "a" * (count - 2) + "'", 100_000),
    ],
)
def test_the_largest_expression_travels_and_runs_and_the_next_is_refused(make, most):
    assert compile_expression(pickle.loads(pickle.dumps(parse(make(most)))))({})
    for count in (most + 1, most * 20):
        with pytest.raises(CelSyntaxError, match=r"deeper than 250|100,000 characters"):
            parse(make(count))


def test_logical_chains_have_no_depth_limit():
    assert compile_expression(parse(" && ".join(["true"] * 5000)))({}) is True


def test_each_node_spans_text_that_parses_to_it():
    programs = Programs(Random(1), {"standard", "strings", "optionals"})
    for _ in range(100):
        text = programs.any(2)
        for node in parse(text).walk():
            if "entry" not in node.kind and node.kind != "optional_element":
                assert shape(parse(text[node.start : node.end])) == shape(node), text


@pytest.mark.parametrize(
    ("name", "field"),
    [("a", "a"), ("in", "__in__"), ("a-b.c", "a__dash__b__dot__c"), ("a__b", "a__underscores__b")],
)
def test_property_names_are_escaped(name, field):
    assert (escape(name), unescape(field)) == (field, name)
