# ruff: noqa: E501  (a case reads best on one line)
import pytest

from kro_logic.base import limits
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.golang import encode_json
from kro_logic.cel.parser import parse
from kro_logic.cel.scanner import parse_template
from kro_logic.cel.values import OMIT, EvalError, LimitError, from_json, to_json


def of(kind, **keywords):
    return {"type": kind, **keywords}


def listing(list_type, items):
    keys = {"x-kubernetes-list-type": list_type, "x-kubernetes-list-map-keys": ["key"]}
    return of("array", items=items, **keys)


NATIVE = frozenset(["native_results"])
ROW = of("object", properties={"key": of("string"), "ratio": of("number")})
FIELDS = {
    "ratio": (of("number"), 3),
    "at": (of("string", format="date-time"), "2024-01-01T01:00:00.5+01:00"),
    "span": (of("string", format="duration"), "2d 3 hours"),
    "secret": (of("object", additionalProperties=of("string", format="byte")), {"a": "aGk="}),
    "tags": (listing("set", of("string")), ["a", "b"]),
    "rows": (listing("map", ROW), [{"key": "a", "ratio": 1}, {"key": "b"}]),
    "plain": (listing("atomic", ROW), [{"key": "a", "ratio": 1}]),
    "none": (listing("atomic", of("string")), []),
    "free": (of("object"), {"n": 1, "null": None}),
    "empty": (of("string"), None),
    "wrong": (of("integer"), "text"),
    "a-b": (of("integer"), 7),
}
SCHEMA = of("object", properties={name: schema for name, (schema, _) in FIELDS.items()})
DATA = {name: value for name, (_, value) in FIELDS.items()}

# Each is what kro 0.9.3's own environment gives, as JSON.
VALUES = [
    ("[-7 / 2, -7 % 2, 7 % -2, 7u / 2u]", "[-3,-1,1,3]"),
    ("[string(1.0 / 0.0), string(1e6), string(-0.0), string(1e-5)]", '["+Inf","1e+06","-0","1e-05"]'),
    ("[dyn(1) == 1.0, dyn(1u) < 2, dyn(true) == 1, dyn([1]) == [1u]]", "[true,true,false,true]"),
    ("[size({1: 0, true: 0}), {1u: 5}[dyn(1.0)], {'a': 1, 'a': 2}.a]", "[2,5,2]"),
    ("[1 / 0 == 1 || true, false && x.gone, dyn(1) || true]", "[true,false,true]"),
    ("[[0, 1].exists(n, 1 / n == 1), [0, 2].all(n, 1 / n == 1)]", "[true,false]"),
    ("[cel.bind(n, 1 / 0, 2), optional.of(1).orValue(1 / 0), true ? 1 : 1 / 0]", "[2,1,1]"),
    ("[1, 2].map(n, cel.bind(m, n * 10, [3].map(n, m + n)))", "[[13],[23]]"),
    ("[[1].map(x, x), [1].map(x, .x.a__dash__b)]", "[[1],[7]]"),
    ("[x.?gone.a[0], x.?free.n, has(x.?gone.a), x.tags[?2]]", "[null,1,false,null]"),
    ("[[?x.?gone, ?x.?free.n], {'a': 1, ?'a': x.?gone}]", "[[1],{}]"),
    ("[x.?free.optMap(f, f.n + 1), x.?free.optFlatMap(f, f.?gone)]", "[2,null]"),
    ("['a', 'b'].transformMapEntry(i, v, {v: i})", '{"a":0,"b":1}'),
    ("{'a': 1, 'b': 2}.transformMap(k, v, v > 1, k + '!')", '{"b":"b!"}'),
    ("['bb', 'a', 'ccc'].sortBy(s, -size(s))", '["ccc","bb","a"]'),
    ("[x.ratio / 2.0, x.at, x.span, string(x.secret.a)]", '[1.5,"2024-01-01T00:00:00Z","51h0m0s","hi"]'),
    ("[has(x.empty), has(x.free.n), 'null' in x.free, size(x)]", "[false,true,true,12]"),
    ("['a__dash__b' in x.map(k, k), x.secret]", '[true,{"a":"aGk="}]'),
    ("[x.tags == ['b', 'a'], ['b', 'a'] == x.tags, x.tags + ['c', 'a']]", '[true,false,["a","b","c"]]'),
    ("[x.rows + x.plain == x.rows, size([{'key': 'z'}] + x.plain)]", "[true,2]"),
    ("[x.none, []].map(l, optional.ofNonZeroValue(l).hasValue())", "[true,false]"),
    ("[type(x.?plain[0].ratio.value()), type(optional.of(x).ratio.value())] == [type(1.0), type(1)]", "true"),
    ("['héllo'.substring(1, 3), 'abc'.charAt(3), 'Éa'.upperAscii(), '\\u00a0a '.trim()]", '["él","","ÉA","a"]'),
    ("['a,b,c'.split(',', 2), 'abc'.split('', 2), ''.split(','), 'a'.split(',', 0)]", '[["a","b,c"],["a","bc"],[""],[]]'),
    ("['aba'.indexOf('a', 1), 'aba'.lastIndexOf('a', 1), 'a'.indexOf('', 9), 'a'.lastIndexOf('a', 1)]", "[2,0,9,-1]"),
    ("['aaa'.replace('a', 'b', 2), 'ab'.replace('', '-'), ['a', 'b'].join('+')]", '["bba","-a-b-","a+b"]'),
    ("'%s %d %.1f %e %x %b'.format([{'b': [1.5], 'a': null}, 2.5, 2, 1.0, 'A', true])", '"{a: null, b: [1.5]} 2.5 2.0 1.000000e+00 41 1"'),
    ("['a\\n'.matches('a$'), 'baab'.findAll('a*'), 'a1'.find('\\\\d')]", '[false,["","aa",""],"1"]'),
    ("[[3, 1].sort(), [1, 1.0, 2].distinct(), [[1], [[2]]].flatten(), lists.range(-1)]", "[[1,3],[1,2],[1,[2]],[]]"),
    ("[[1, 2].sum(), [2, 1].min(), [1, 2].isSorted(), [1, 2, 1].lastIndexOf(1), [1].last()]", "[3,1,true,2,1]"),
    ("lists.removeAtIndex(lists.insertAtIndex(lists.setAtIndex([1, 2], 0, 5), 2, 6), 1)", "[5,6]"),
    ("{'a': 1, 'b': 1}.merge({'b': 2})", '{"a":1,"b":2}'),
    ("json.marshal({'b': [1.0, 1e21, b'hi'], 'a': '<'})", r'"{\"a\":\"\\u003c\",\"b\":[1,1e+21,\"aGk=\"]}"'),
    ("[json.unmarshal('[1]')[0] / 2.0, string(base64.decode('aGk'))]", '[0.5,"hi"]'),
    ("'%x %x'.format([hash.fnv64a('a'), hash.md5('')])", '"af63dc4c8601ec8c d41d8cd98f00b204e9800998ecf8427e"'),
    ("[random.seededString(10, 'a'), random.seededInt(-5, 100, 'a')]", '["2q3xwip32q",20]'),
    ("[duration('1.5ms'), string(duration('90m')), duration('-90m').getHours()]", '["1.5ms","5400s",-1]'),
    ("string(timestamp('2024-02-28T23:00:00.10-02:00') + duration('1h'))", '"2024-02-29T00:00:00.1-02:00"'),
    ("['Europe/Paris', '-00:30'].map(z, timestamp('2024-07-01T00:00:00Z').getHours(z))", "[2,23]"),
    ("timestamp('0001-01-01T00:00:00Z').getFullYear('-01:00')", "0"),
    ("['1.5k', '2000m', '1.5Gi', '1Pi'].map(q, quantity(q).isInteger())", "[true,false,false,false]"),
    ("[quantity('1Ki').add(1).asInteger(), quantity('1k') == quantity('1e3'), isQuantity('1K')]", "[1025,true,false]"),
    ("['/a', 'host:80', 'a/b', 'http://h:x', 'http://a/?x#%zz'].map(u, isURL(u))", "[true,true,false,false,true]"),
    ("cel.bind(u, url('HTTP://[::1]:8/a b?x=1&x=2'), [u.getScheme(), u.getHostname(), u.getEscapedPath(), u.getQuery()])", '["http","::1","/a%20b",{"x":["1","2"]}]'),
    ("['1.2.3.04', '::ffff:1.2.3.4', 'fe80::1%a', '::1'].map(a, isIP(a))", "[false,false,false,true]"),
    ("[string(cidr('10.1.2.3/8').masked()), cidr('10.0.0.0/8').containsIP('10.9.0.1'), ip('10.0.0.1').isGlobalUnicast()]", '["10.0.0.0/8",true,true]'),
    ("['1.0.0-rc.2', '1.0.0-rc.10+b', '1.0.0'].map(v, semver(v).compareTo(semver('1.0.0-rc.10')))", "[-1,0,1]"),
    ("runtime.condition({'status': {'conditions': [runtime.newCondition({type: 'A', status: 'True'})]}}, 'A').status", '"True"'),
    ("[google.protobuf.Int32Value{}, google.protobuf.Duration{seconds: 60}]", '[0,"1m0s"]'),
]  # fmt: skip

# The failing part is marked with «».
FAILURES = [
    ("1 + «x.gone».a", "no such key: gone"),
    ("«x.free.n.a»", "no such key: a"),
    ("«x.gone».?a", "no such key: gone"),
    ("«x.tags[-1]»", "index out of bounds: -1"),
    ("«x.tags.a»", "unsupported index type"),
    ("«skipped».?a", "no such attribute(s): skipped"),
    ("«x.wrong» + 1", "invalid data"),
    ("«x.gone» || 1 / 0 == 1", "no such key"),
    ("«1 / 0» == 1 || x.gone", "division by zero"),
    ("[0, 1].filter(n, n == 0 ? x.gone : «1 % 0» == 1)", "modulus by zero"),
    ("cel.bind(n, «9223372036854775807 + 1», n)", "integer overflow"),
    ("«-9223372036854775808 % -1»", "integer overflow"),
    ("«uint(-1)»", "unsigned integer overflow"),
    ("«dyn(1) + 1.0»", "no such overload"),
    ("«int('1.0')»", "type conversion error from 'string' to 'int'"),
    ("«duration('1d')»", "type conversion error"),
    ("«'ab'.substring(3)»", "index out of range: 3"),
    ("«[1].slice(0, 2)»", "cannot slice(0, 2), list is length 1"),
    ("«lists.setAtIndex([1], 1, 1)»", "index 1 out of bounds"),
    ("«x.?gone.value()»", "optional.none() dereference"),
    ("«'a'.matches('(?=a)')»", "error parsing regexp"),
    ("«[1, 2].transformMapEntry(i, v, {'k': v})»", "insert failed"),
    ("«(x.plain + [{'key': 'z'}])[1]»", "invalid data"),
    ("«runtime.newCondition({type: 'A', status: x.tags[0]})»", "status must be one of"),
]


def evaluate(text, environment="kro"):
    return compile_expression(parse(text), environment)({"x": from_json(DATA, SCHEMA)})


@pytest.mark.parametrize(("text", "expected"), VALUES)
def test_values(text, expected):
    assert encode_json(to_json(evaluate(text), NATIVE)) == expected


@pytest.mark.parametrize(("marked", "message"), FAILURES)
def test_an_error_has_kros_words_and_the_failing_node(marked, message):
    with pytest.raises(EvalError) as caught:
        evaluate(marked.replace("«", "").replace("»", ""))
    assert message in caught.value.message
    node = caught.value.node
    assert (node.start, node.end + 1) == (marked.index("«"), marked.index("»"))


@pytest.mark.parametrize(
    "text",
    [
        "type(x.ratio) == double && type(x.at) == google.protobuf.Timestamp",
        "1 < 1.5 && sets.contains([1, 2], [2]) && !sets.equivalent(['a'], ['a', 'b'])",
        "semver('v01.2', true) == semver('1.2.0')",
        "format.dns1123Label().validate('a-').hasValue() && !format.named('x').hasValue()",
        "!format.dns1123LabelPrefix().validate('ab-').hasValue()",
        """'%.1f %s'.format([1234.5, {'a': [1.0]}]) == '1,234.5 {"a":[1.000000]}'""",
    ],
)
def test_kubernetes_own_environment(text):
    assert evaluate(text, "kubernetes") is True


def test_the_functions_of_kros_main_branch():
    merged = "{'a': {'b': 1, 'c': [1]}}.deepMerge({'a': {'c': [2]}})"
    assert evaluate(f"json.encode({merged})") == '{"a":{"b":1,"c":[2]}}'


@pytest.mark.parametrize("text", ["[quantity('1')]", "{1: 2}", "type(1)", "optional.of(ip('::1'))"])
def test_some_values_have_no_json_form(text):
    value = evaluate(text)
    with pytest.raises(EvalError, match=r"unsupported type|must be string"):
        to_json(value, NATIVE)


def test_omit_survives_conversion():
    assert to_json(evaluate("{'a': [omit()]}"), NATIVE) == {"a": [OMIT]}


def test_interpolation_converts_nothing():
    program = compile_expression(parse_template("a-${v}")[0])
    assert program({"v": "b"}) == "a-b"
    with pytest.raises(EvalError, match="no such overload"):
        program({"v": 1})


def test_a_checked_type_fixes_the_overload():
    conversion, total = parse("string(v)"), parse("v.sum()")
    as_text = compile_expression(conversion, fixed={conversion: "double"})
    assert as_text({"v": 2.0}) == "2"
    with pytest.raises(EvalError, match="no such overload"):
        as_text({"v": 2})
    assert repr(compile_expression(total, fixed={total: "double"})({"v": []})) == "0.0"


def repeated(first, step, times, last="v"):
    return f"cel.bind(v, {first}, " + f"cel.bind(v, {step}, " * times + last + ")" * (times + 1)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("lists.range(999).all(a, lists.range(999).all(b, true)) || true", "steps"),
        *(
            (repeated("[1]", "[v, v]", 60, use), "steps")
            for use in ("v", "v == v", "json.marshal(v)", "'%s'.format([v])")
        ),
        (repeated("{'a': 1}", "{'a': v, 'b': v}", 60, "v.deepMerge(v)"), "steps"),
        ("isQuantity('1e-2000000000')", "steps"),
        (repeated("'aa'", "v.replace('a', v)", 9), "characters"),
        ("random.seededString(9223372036854775807, '')", "characters"),
        ("'%.99999999999f'.format([1.0])", "characters"),
        ("lists.range(9223372036854775807)", "items"),
        ("'a'.matches(r'" + r"\pL{1000}" * 8 + "')", "too large"),
        (repeated("1", "[" * 100 + "v" + "]" * 100, 3), "nesting"),
        (repeated("1", "[" * 100 + "v" + "]" * 100, 100, "v == v"), "nesting"),
        (f"json.unmarshal({repeated(repr('['), 'v + v', 15)})", "nesting"),
    ],
    ids=lambda text: text[-30:],
)
def test_past_a_limit_the_error_names_it(text, limit, monkeypatch):
    monkeypatch.setattr(limits, "CEL_STEPS", 50_000)
    with pytest.raises(LimitError, match=limit):
        to_json(evaluate(text), NATIVE)


def test_each_run_has_its_own_budget(monkeypatch):
    monkeypatch.setattr(limits, "CEL_STEPS", 1000)
    program = compile_expression(parse("size(lists.range(900))"))
    assert [program({}), program({})] == [900, 900]
