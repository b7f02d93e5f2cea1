"""On small random RGDs and policies, each answer agrees with rendering every instance."""

import random
from itertools import product
from pathlib import Path

import pytest
from policy_files import policy
from rgd_files import config_map, instance, rgd, write

import kro_logic
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.parser import parse
from kro_logic.cel.values import EvalError
from kro_logic.model.analysis import analyse_inputs
from kro_logic.project.config import load_settings
from kro_logic.project.inputs import read_inputs
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run

pytestmark = pytest.mark.usefixtures("in_repository")

FIELDS = {
    "word": 'string | enum="a,ab,7" default=a',
    "size": "integer | default=1 minimum=0 maximum=3",
    "on": "boolean | default=false",
}
SPECS = [
    dict(zip(FIELDS, v, strict=True)) for v in product(["a", "ab", "7"], range(4), [False, True])
]
TEXTS = [
    *("a", "", "${schema.spec.word}", "${schema.spec.word}b", "${string(schema.spec.size * 2)}"),
    "${schema.spec.on ? 'b' : schema.spec.word}",
    "${schema.spec.word}${string(schema.spec.size)}",
]
GUARDS = ["true", "schema.spec.on", "schema.spec.word != 'ab'", "schema.spec.size > 1"]
ATOMS = [
    *("X == 'ab'", "X == Y", "X.endsWith('b')", "size(X) < 2", "int(X) < 5", "X in ['a', '7', '']"),
    *("has(X)", "X.matches('^a')", "object.data.all(k, object.data[k] != 'b')"),
    "[X, Y].exists(v, v == 'a')",
]


def condition(chance, depth):
    if not depth:
        one, other = chance.choices(
            ["object.data.a", "object.data.b", "object.data.c"], [4, 4, 1], k=2
        )
        return chance.choice(ATOMS).replace("X", one).replace("Y", other)
    form = chance.choice(["!({})", "({} && {})", "({} || {})", "({} || {})", "({} ? {} : {})"])
    return form.format(*(condition(chance, chance.randrange(depth)) for _ in range(3)))


def is_denied(data, match, validation, ignores_errors):
    def holds(text):
        return compile_expression(parse(text), "kubernetes")({"object": data})

    try:
        return holds(match) and not holds(validation)
    except EvalError:
        return not ignores_errors


@pytest.mark.parametrize("seed", range(2))
def test_no_instance_belies_an_answer(seed):
    chance = random.Random(seed)
    cases = {
        f"p{n}": (chance.choice(["true", condition(chance, 1)]), condition(chance, 2), n % 2)
        for n in range(12)
    }
    policies = [
        document
        for name, (match, validation, ignores_errors) in cases.items()
        for document in policy(
            validation,
            name,
            matchConditions=[{"name": "m", "expression": match}],
            failurePolicy="Ignore" if ignores_errors else "Fail",
        )
    ]
    resources = [
        config_map("main", data, includeWhen=[f"${{{chance.choice(GUARDS)}}}"])
        for data in ({"a": chance.choice(TEXTS), "b": chance.choice(TEXTS)} for _ in range(6))
    ]
    file = write(Path("a.yaml"), *(rgd([r], FIELDS, f"K{n}") for n, r in enumerate(resources)))
    rules = [write(Path("policies.yaml"), *policies)]
    found = kro_logic.check(file, rules=rules, select=["policy"]).findings
    options = load_settings([file], False).options
    expected = set()
    for compiled in analyse_inputs(read_inputs([file], options), options).rgds:
        runtime = Runtime(compiled)
        for spec in SPECS:
            run = Run(runtime, runtime.admit(instance(spec, kind=compiled.rgd.kind)).object)
            for data, (name, case) in product(run.resource("main").objects, cases.items()):
                expected |= {(compiled.rgd.name, name)} if is_denied(data, *case) else set()
    assert 0 < len(expected) < len(cases) * len(resources)
    assert {(each.document, each.rule) for each in found if not each.undecided} == expected
    assert sum(each.undecided for each in found) == 0
