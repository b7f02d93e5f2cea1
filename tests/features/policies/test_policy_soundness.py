"""Verdicts on small random RGDs, against the same policies run on all that they can render."""

import itertools
import random
from collections import Counter

import pytest
import yaml
from schema_samples import crd
from workspace import write

import kro_logic

pytestmark = pytest.mark.usefixtures("in_repository")

HEADING = {"apiVersion": "kro.run/v1alpha1", "kind": "ResourceGraphDefinition"}
TYPES = {"Word": 'string | enum="a,b"'}
SPEC = {
    "flag": "boolean | required=true",
    "word": 'string | required=true pattern="^[ab]$"',
    "count": "integer | required=true minimum=1 maximum=2",
    "maybe": 'string | enum="b"',
    "words": "[]Word | required=true maxItems=2",
}
LISTS = [[*each] for size in range(3) for each in itertools.product("ab", repeat=size)]
INSTANCES = [
    {"flag": flag, "word": word, "count": count, "words": words, **maybe}
    for flag, word, count, words, maybe in itertools.product(
        (True, False), "ab", (1, 2), LISTS, ({}, {"maybe": "b"})
    )
]
DATA = 'template(R, "Gadget"), value_at(R, "spec.data", D)'
ITEM = 'template(R, "Gadget"), value_at(R, "spec.items[*]", V)'
# Each is the rest of a rule for `finding(bad, R)`, with what it says of one object's `spec`.
POLICIES = {
    f'{DATA}, value_at(D, "x", V), may_equal(V, "ab")': lambda s: s["data"].get("x") == "ab",
    f'{DATA}, absent(D, "x")': lambda s: "x" not in s["data"],
    f'{DATA}, not ok(D). ok(D) :- value_at(D, "x", V), equals(V, "a")': (
        lambda s: s["data"].get("x") != "a"
    ),
    f'{DATA}, entry(D, K, V), K != "x", may_equal(V, T), not starts_with(T, "a")': (
        lambda s: any(k != "x" and not v.startswith("a") for k, v in s["data"].items())
    ),
    f'{DATA}, value_at(D, "x", A), value_at(D, "y", B), may_equal(A, T), may_equal(B, T)': (
        lambda s: "x" in s["data"] and s["data"]["x"] == s["data"].get("y")
    ),
    f'{ITEM}, may_equal(V, T), not fine(T). fine("b"). fine(T) :- matches(T, "^a")': (
        lambda s: any(each != "b" and each[0] != "a" for each in s["items"])
    ),
    'template(R, _), not has(R). has(R) :- value_at(R, "spec.items[*]", V), may_equal(V, "a")': (
        lambda s: "a" not in s["items"]
    ),
    'template(R, _), may_equal(V, "a") : value_at(R, "spec.items[*]", V)': (
        lambda s: all(each == "a" for each in s["items"])
    ),
    'template(R, _), #count { V : value_at(R, "spec.items[*]", V) } > 2': (
        lambda s: len(s["items"]) > 2
    ),
    'template(R, _), #sum { 1, V : value_at(R, "spec.items[*]", V) } = 2': (
        lambda s: len(s["items"]) == 2
    ),
    f'{ITEM}, value_at(R, "spec.items[*]", W), V != W, may_equal(V, T), may_equal(W, T)': (
        lambda s: len({*s["items"]}) < len(s["items"])
    ),
    'template(R, _), value_at(R, "spec.size", V), may_equal(V, N), N > 2': lambda s: s["size"] > 2,
    'template(R, _), value_at(R, "spec.size", V), may_equal(V, N), N * 2 = 6': (
        lambda s: s["size"] == 3
    ),
}


def condition(rng):
    plain = ["S.flag", 'S.word == "a"', "S.count > 1", "has(S.maybe)", '"a" in S.words']
    one, other = rng.choices([*plain, "S.count > 2", 'S.word == "c"'], k=2)
    return rng.choice([one, f"!({one})", f"({one} && {other})", f"({one} || !({other}))"])


def text(rng, depth=1):
    if not depth:
        return rng.choice(['"a"', '"b"', "S.word", 'S.?maybe.orValue("a")'])
    one, other = text(rng, depth - 1), text(rng, depth - 1)
    return rng.choice([one, f"({condition(rng)} ? {one} : {other})", f"({one} + {other})"])


def mapping(rng, depth=1):
    if not depth:
        pairs = [f'"x": {text(rng)}', f'"y": {text(rng)}', '?"x": S.?maybe', f"S.word: {text(rng)}"]
        return f"{{{rng.choice([*pairs, ', '.join(pairs[:2])])}}}"
    one, other = mapping(rng, 0), mapping(rng, 0)
    return rng.choice([one, f"({condition(rng)} ? {one} : {other})", f"{one}.merge({other})"])


def items(rng, depth=1):
    if not depth:
        lists = ["S.words", 'S.words.filter(w, w != "a")', 'S.words.map(w, w + "a")']
        return rng.choice([*lists, f"[{text(rng)}]", f"[?S.?maybe, {text(rng, 0)}]"])
    one, other = items(rng, 0), items(rng, 0)
    return rng.choice([one, f"({condition(rng)} ? {one} : {other})", f"({one} + {other})"])


def resource(rng, name):
    def code(expression):
        return "${" + expression.replace("S.", "schema.spec.") + "}"

    sizes = ["S.count", "S.count + 1", "size(S.words) + S.count", f"{condition(rng)} ? 3 : 1"]
    spec = {
        "data": rng.choice([code(mapping(rng))] * 2 + [{"x": code(text(rng)), "y": "a"}]),
        "items": rng.choice([code(items(rng))] * 2 + [[code(text(rng)), "b"]]),
        "size": code(rng.choice(sizes)),
    }
    more = rng.choice([{}, {}, {"includeWhen": [code(condition(rng))]}])
    template = {"apiVersion": "a.io/v1", "kind": "Gadget", "metadata": {"name": name}, "spec": spec}
    return {"id": name, "template": template, **more}


def gadget_crd():
    texts = {"type": "string"}
    fields = {
        "data": {"type": "object", "additionalProperties": texts},
        "items": {"type": "array", "items": texts},
        "size": {"type": "integer"},
    }
    return crd(kind="Gadget", group="a.io", **fields)


def rendered_specs(instances, names):
    """By resource, those of all these instances."""
    heading = {"apiVersion": "kro.run/v1", "kind": "Sample"}
    documents = [
        {**heading, "metadata": {"name": f"i{number}"}, "spec": spec}
        for number, spec in enumerate(instances)
    ]
    write({"instances.yaml": yaml.safe_dump_all(documents)})
    found = kro_logic.render(".", assume_ready=True).instances
    assert len(found) == len(instances)
    return {n: [o["spec"] for each in found for o in each.resources[n].objects] for n in names}


@pytest.mark.parametrize("seed", range(2))
def test_no_instance_contradicts_a_verdict(seed):
    rng = random.Random(seed)
    names = [f"r{number}" for number in range(10)]
    schema = {"apiVersion": "v1", "kind": "Sample", "types": TYPES, "spec": SPEC}
    resources = {name: resource(rng, name) for name in names}
    spec = {"schema": schema, "resources": [*resources.values()]}
    rgd = yaml.safe_dump({**HEADING, "metadata": {"name": "sample"}, "spec": spec})
    write({"rgd.yaml": rgd, "crd.yaml": yaml.safe_dump(gadget_crd())})
    for number, body in enumerate(POLICIES):
        header = f"%! p{number} (error): bad.\n%! message bad(R): {{R:name}}\n"
        write({f"policies/p{number}.lp": f"{header}finding(bad(R), R) :- {body}."})
    report = kro_logic.check("rgd.yaml", rules="policies", select="policy")
    assert [each.verdict for each in report.documents] == ["accepted"]
    said = {(each.rule, each.message) for each in report.findings}
    specs, tally = rendered_specs(INSTANCES, names), Counter()
    for (number, (body, violates)), name in itertools.product(enumerate(POLICIES.items()), names):
        rule = f"p{number}"
        doubts = {(rule, f"could not decide whether {each}") for each in (name, "bad")}
        verdict = True if (rule, name) in said else None if doubts & said else False
        tally[verdict] += 1
        assert verdict in (None, any(map(violates, specs[name]))), (body, resources[name])
    assert min(tally[True], tally[False]) > 20, tally
