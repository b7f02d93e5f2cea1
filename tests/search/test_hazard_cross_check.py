"""On small random RGDs, the search finds just what rendering every instance finds."""

import random
from itertools import product

import pytest
from rgd_files import config_map, instance, rgd, write

from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.schema.admission.objects import admit
from kro_logic.search.stage import HAZARDS

LEFT_OUT = object()
COLOURS = ["red", "Blue"]
# Each field's declaration, and every value that it takes.
FIELDS = {
    "on": ("boolean", [False, True]),
    "colour": ('string | enum="red,Blue"', COLOURS),
    "count": ("integer | minimum=0 maximum=2", [0, 1, 2]),
    "box": ("Box", [{}, {"lit": False}, {"lit": True}]),
    "tags": (
        "[]Colour | maxItems=2",
        [list(c) for n in range(3) for c in product(COLOURS, repeat=n)],
    ),
}
DEFAULTS = {"on": "true", "colour": "red", "count": "1", "box": "{}", "tags": "[]"}
TYPES = {"Box": {"lit": "boolean"}, "Colour": FIELDS["colour"][0]}
# `B`, `T` and `N` stand for a bool, a text and a number, and `@` for `schema.spec.`.
LEAVES = {
    "B": [
        "has(@on)",
        "has(@colour)",
        "has(@count)",
        "has(@box)",
        "has(@tags)",
        "@on",
        "@box.lit",
        "has(@box.lit)",
        "@?box.lit.orValue(true)",
        "@?on.orValue(false)",
        "true",
    ],
    "T": [
        "@colour",
        "@?colour.orValue('red')",
        "@tags[0]",
        "@?tags[1].orValue('x')",
        "'red'",
        "'x'",
    ],
    "N": ["@count", "@?count.orValue(1)", "size(@tags)", "0", "1", "2"],
}
BRANCHES = {
    "B": [
        "(B && B)",
        "(B || B)",
        "!B",
        "(T == T)",
        "(N < N)",
        "(N != N)",
        "(B ? B : B)",
        "@tags.exists(t, t == T)",
        "@tags.all(t, t != 'red' || B)",
        "(T in @tags)",
    ],
    "T": [
        "(B ? T : T)",
        "(T + T)",
        "T.lowerAscii()",
        "@tags[N]",
        "{'red': 'x', 'x': 'y'}[T]",
        "@tags.filter(t, t != T)[0]",
        "cel.bind(v, T, B ? v : 'x')",
        "string(N)",
    ],
    "N": ["(B ? N : N)", "(N / N)", "(N - N)", "size(T)"],
}


def expression(chance, kind, depth, fields):
    table = BRANCHES if depth and chance.random() < 0.75 else LEAVES
    absent = [name for name in FIELDS if name not in fields]
    form = chance.choice([f for f in table[kind] if not any(name in f for name in absent)])
    return "".join(
        expression(chance, part, depth - 1, fields) if part in BRANCHES else part for part in form
    )


def random_rgd(chance, kind):
    fields = chance.sample(sorted(FIELDS), 3)

    def code(kind, depth):
        return "${" + expression(chance, kind, depth, fields).replace("@", "schema.spec.") + "}"

    spec = {}
    for name in fields:
        marker = chance.choice(["", "", "required=true", f"default={DEFAULTS[name]}"])
        declared = FIELDS[name][0]
        spec[name] = (
            f"{declared}{' ' if '|' in declared else ' | '}{marker}" if marker else declared
        )
    resources = []
    for name in ("first", "second", "third")[: chance.randint(1, 3)]:
        data = {key: code("T", 2) for key in "ab"[: chance.randint(1, 2)]}
        if resources and chance.random() < 0.5:
            data["other"] = "${" + chance.choice(resources)["id"] + ".kind}"
        conditions = [code("B", 1) for _ in range(chance.choice([0, 0, 1, 1, 2]))]
        object_name = chance.choice([name, name, "red", code("T", 0)])
        directives = {"includeWhen": conditions} if conditions else {}
        resources.append(config_map(name, data, object_name, **directives))
    return rgd(resources, spec, kind, types=TYPES)


def every_run(compiled):
    runtime, fields = Runtime(compiled), list(compiled.rgd.schema["spec"])
    for values in product(*([LEFT_OUT, *FIELDS[name][1]] for name in fields)):
        spec = {name: v for name, v in zip(fields, values, strict=True) if v is not LEFT_OUT}
        stored, violations = runtime.admit(instance(spec, kind=compiled.rgd.kind))
        if not violations:
            yield Run(runtime, stored, assume_ready=True, assume_rendered=True)


def code_of(cause):
    return cause.site.text[cause.node.start : cause.node.end]


def rendered_faults(compiled):
    """Each fault as its rule, and the field, code or resource that it is about."""
    faults, excluded, skipped, included = set(), set(), set(), set()
    conditional = {resource.id for resource in compiled.rgd.resources if resource.include_when}
    for run in every_run(compiled):
        for name, result in run.resources().items():
            cause = result.cause
            if cause and cause.reason == "condition_false":
                excluded.add(name)
            elif not cause or not (
                cause.because or (cause.site and cause.site.role == "include_when")
            ):
                included.add(name)
            if result.state == "skipped":
                skipped.add(name)
            if result.state == "skipped" and name not in conditional:
                faults.add(("dropped-resource", None))
            if cause and cause.reason == "collision":
                faults.add(("identity-collision", None))
            for data in run.resource(name).objects:
                if admit(data, compiled.schemas[name]).violations:
                    faults.add(("invalid-name", None))
            for cause in result.causes:
                if cause.reason != "evaluation":
                    continue
                if (key := cause.detail.removeprefix("no such key: ")) in (*FIELDS, "lit"):
                    faults.add(("absent-value", key))
                elif cause.error == "no_key":
                    faults.add(("absent-value", code_of(cause)))
                else:
                    rule = "index-out-of-range" if "bounds" in cause.detail else "evaluation-error"
                    faults.add((rule, code_of(cause)))
    # Of those that only ever go with another, the first is at fault.
    torn = {name for name in skipped if included.issuperset(compiled.dependencies.get(name, ()))}
    return faults | {("never-included", name) for name in (excluded | torn) - included}


def searched_faults(compiled):
    faults = set()
    for finding in compiled.findings:
        if finding.undecided or (finding.rule, finding.severity) == ("search-limit", "note"):
            continue
        about = None
        if finding.rule == "never-included":
            about = finding.message.split("`")[1]
        elif "is optional" in finding.message:
            about = finding.field.rpartition(".")[2]
        elif finding.rule in ("absent-value", "index-out-of-range", "evaluation-error"):
            about = compiled.rgd.document.source(finding.span).replace("''", "'")
            about = " ".join(about.split())
        faults.add((finding.rule, about))
    return faults


def spared_by_errors(compiled):
    """The errors that some instance escapes, by rendering the resource that they lie in."""
    spans = {each.id: compiled.rgd.document.span(each.path) for each in compiled.rgd.resources}
    for finding in (each for each in compiled.findings if each.severity == "error"):
        name = max((span.line, id) for id, span in spans.items() if span.line <= finding.span.line)[
            1
        ]
        for run in every_run(compiled):
            result = run.resources()[name]
            is_refused = any(
                admit(each, compiled.schemas[name]).violations for each in result.objects
            )
            is_met = result.state in ("waiting", "failed") or is_refused
            if finding.rule == "never-included":
                is_met = result.state != "rendered"
            elif finding.rule == "identity-collision":
                is_met = any(
                    each.state in ("waiting", "failed") for each in run.resources().values()
                )
            if not is_met:
                yield finding.message, run.instance


def compared(folder, seed, count):
    chance = random.Random(seed)
    documents = [random_rgd(chance, f"Random{number}") for number in range(count)]
    options = Options(
        select=("hazard",), ignore=("absent-spec", "shared-name"), show_notes=True, jobs=1
    )
    for compiled in analyse(
        [write(folder / "random.yaml", *documents)], options, stages=[HAZARDS]
    ).rgds:
        assert compiled.verdict == "accepted", compiled.findings
        yield compiled, searched_faults(compiled), rendered_faults(compiled)


@pytest.mark.parametrize("seed", range(2))
def test_search_equals_rendering_every_instance(seed, tmp_path):
    rules, errors = set(), 0
    for compiled, searched, rendered in compared(tmp_path, seed, 40):
        # A condition that computes with a list is too much for the claim that it is never true.
        unclaimed = {fault for fault in rendered - searched if fault[0] == "never-included"}
        if "tags" in compiled.rgd.schema["spec"]:
            rendered -= unclaimed
        assert searched == rendered, compiled.rgd.document.data
        assert not list(spared_by_errors(compiled)), compiled.rgd.document.data
        errors += sum(each.severity == "error" for each in compiled.findings)
        rules |= {rule for rule, _ in searched}
    assert len(rules) >= 6 and errors >= 5
