"""Inputs past each limit, through the command, in a process that may use 2 GB."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from checkout import ROOT
from rgd_files import config_map, instance, rgd, write

from kro_logic.base import limits
from kro_logic.catalog.cluster import KUBECTL_SECONDS
from kro_logic.catalog.web import TIMEOUT_SECONDS
from kro_logic.cel import parser, scanner
from kro_logic.schema.simple.syntax import MOST_CONTAINERS
from kro_logic.search.subtyping.relations import MOST_DIFFERENCES
from kro_logic.values import examples

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap memory")

PAGE = ROOT / "docs" / "limits.md"
PROGRAM = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from kro_logic.base import limits
from kro_logic.cli.main import run_as_program
{setup}
run_as_program()
"""
HEADING = "apiVersion: kro.run/v1alpha1\nkind: ResourceGraphDefinition\nmetadata: {name: a}\n"
FIELDS = {"text": 'string | default="a"', "count": "integer | default=1"}


def run(folder, *words, setup=""):
    command = [sys.executable, "-c", PROGRAM.format(setup=setup), *words, "--isolated"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr
    return done


def reading(expression, spec=None, **schema):
    resource = config_map("map", {"key": f"${{{expression}}}"})
    return rgd([resource], FIELDS | (spec or {}), **schema)


def grid(*lists):
    """Three collections with a dimension for each list."""
    names = [f"v{at}" for at in range(len(lists))]
    name = "".join(f"-${{string({each})}}" for each in names)
    for_each = [{each: f"${{{code}}}"} for each, code in zip(names, lists, strict=True)]
    spec = {
        "side": "integer | default=2 minimum=1 maximum=10",
        "pair": '[]string | default=["a","b"]',
    }
    return rgd([config_map(id, name=id + name, forEach=for_each) for id in "abc"], spec)


def doubling_types(count):
    return {"T0": {"a": "string"}} | {
        f"T{n + 1}": dict.fromkeys("ab", f"T{n}") for n in range(count)
    }


def repeated(first, step, count, last):
    """`step` is applied `count` times to `first`, and `last` to the result; `v` is the value."""
    return f"cel.bind(v, {first}, " + f"cel.bind(v, {step}, " * count + last + ")" * (count + 1)


def aliases(first, count):
    doubled = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(count))
    return f"{HEADING}a0: &a0 {first}\n{doubled}"


DEEP_TYPES = {"T0": "string"} | {f"T{n + 1}": {"a": f"T{n}"} for n in range(limits.SCHEMA_DEPTH)}
LONG_LISTS = {"L0": "string"} | {f"L{n + 1}": f"[]L{n} | minItems=100" for n in range(3)}
COMPARISONS = " || ".join(f"schema.spec.count == {n}" for n in range(1000))
LOOPS = "[1, 2, 3, 4, 5, 6, 7, 8, 9].all(n, " * 12 + "schema.spec.count > 0" + ")" * 12

# The document, its verdict, and a rule with some of its message.
CHECKED = {
    "size": (HEADING + "#" * limits.FILE_BYTES, "unknown", "yaml-limit", "32 MiB"),
    "nesting": (HEADING + "spec: " + "[" * 50_000 + "]" * 50_000, "unknown", "yaml-limit", "128"),
    "alias-values": (aliases("[]", 40), "unknown", "yaml-limit", "100,000 values"),
    "alias-text": (aliases("a" * 10_000, 10), "unknown", "yaml-limit", "4,000,000 characters"),
    "length": (reading(repr("a" * parser.MAX_LENGTH)), "refused", "cel-syntax", "100,000"),
    "depth": (reading("(" * 5000 + "''" + ")" * 5000), "refused", "cel-syntax", "250 levels"),
    "used-types": (
        reading("''", {"field": "T40"}, types=doubling_types(40)),
        *("refused", "analysis-limit", "100,000 fields"),
    ),
    "unused-types": (
        reading("''", types=doubling_types(40)),
        *("unknown", "analysis-limit", "100,000 fields"),
    ),
    "type-depth": (reading("''", types=DEEP_TYPES), "unknown", "analysis-limit", "128 levels"),
    "search-values": (
        reading("schema.spec.list[0][0][0]", {"list": "L3 | required=true"}, types=LONG_LISTS),
        *("accepted", "search-limit", "spec.list"),
    ),
    "search-steps": (reading(f"string({COMPARISONS})"), "accepted", "search-limit", ""),
    "search-turns": (reading(f"string({LOOPS})"), "accepted", "search-limit", ""),
    "search-grid": (grid(*["lists.range(schema.spec.side)"] * 3), "accepted", "search-limit", ""),
    "search-dimensions": (grid(*["schema.spec.pair"] * 10), "accepted", "search-limit", ""),
    "search-long-list": (
        reading(repeated("[schema.spec.text]", "v + v", 40, "string(size(v))")),
        *("accepted", "search-limit", ""),
    ),
    "search-shared-list": (
        reading(repeated("[schema.spec.text]", "[v, v]", 40, "json.marshal(v)")),
        *("accepted", "search-limit", ""),
    ),
}
RENDERED = {
    "steps": (f"string({LOOPS})", "5,000,000 steps"),
    "string": (repeated("schema.spec.text", "v + v", 40, "v"), "4,000,000 characters"),
    "list": (repeated("[1]", "v + v", 40, "string(size(v))"), "1,000,000 items"),
    "nesting": (repeated("1", "[" * 50 + "v" + "]" * 50, 6, "dyn(v)"), "256 levels"),
}


def outcomes(done):
    report = json.loads(done.stdout)
    assert done.returncode == 1
    return {
        Path(each["file"]).stem: (
            each["verdict"],
            [found for found in report["findings"] if found["file"] == each["file"]],
        )
        for each in report["documents"]
    }


def named(document, number):
    document["metadata"]["name"] = f"app{number}"
    document["spec"]["schema"]["kind"] = f"App{number}"
    return document


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for number, (name, (document, *_)) in enumerate(CHECKED.items()):
        if isinstance(document, str):
            (folder / f"{name}.yaml").write_text(document)
        else:
            write(folder / f"{name}.yaml", named(document, number))
    write(folder / "ordinary.yaml", reading("schema.spec.text"))
    return outcomes(run(folder, "check", "--format", "json"))


@pytest.mark.parametrize("name", CHECKED)
def test_check_names_the_limit(checked, name):
    _, verdict, rule, words = CHECKED[name]
    messages = [each["message"] for each in checked[name][1] if each["rule"] == rule]
    assert checked[name][0] == verdict
    assert len(messages) == 1 and words in messages[0] and len(messages[0]) < 200


def test_the_rest_is_still_checked(checked):
    assert checked["ordinary"][0] == "accepted"


@pytest.mark.parametrize(
    ("work", "padding", "words"),
    [
        ("__import__('time').sleep(600)", 60_000, "2 seconds"),
        ("any(False for _ in iter(int, 1))", 1, "2 seconds"),
        ("bytearray(1800 << 20)", 60_000, "1536 MB"),
        ("bytearray(1800 << 20)", 1, "1536 MB"),
    ],
    ids=["time", "time-of-a-small-run", "memory", "memory-of-a-small-run"],
)
def test_a_run_is_held_to_its_limits(tmp_path, work, padding, words):
    setup = f"""
from kro_logic.model import scheduling
run_batch, limits.WORKER_SECONDS = scheduling.run_batch, 2
scheduling.run_batch = lambda models, *rest: (
    {work} if models[0].rgd.name == "app1" else run_batch(models, *rest)
)"""
    for number in (1, 2):
        resource = config_map("map", {"padding": "a" * padding})
        write(tmp_path / f"app{number}.yaml", named(rgd([resource]), number))
    found = outcomes(run(tmp_path, "check", "-j2", "--format", "json", setup=setup))
    verdict, [finding] = found["app1"]
    assert (verdict, finding["rule"]) == ("unknown", "analysis-limit")
    assert words in finding["message"] and found["app2"][0] == "accepted"


def test_render_names_the_limit_and_renders_the_rest(tmp_path):
    long_text = repeated("'a'", "v + v", 21, "v")
    large = rgd([config_map("map", {f"key{n}": f"${{{long_text}}}" for n in range(16)})])
    rgds = [large, reading("'ordinary'"), *(reading(text) for text, _ in RENDERED.values())]
    for number, document in enumerate(rgds):
        write(tmp_path / f"{number}.yaml", named(document, number), instance(kind=f"App{number}"))
    done = run(tmp_path, "render")
    messages = re.findall(r"^error\[render-incomplete\]: (.*)", done.stderr, re.MULTILINE)
    expected = ["32,000,000 characters", *(words for _, words in RENDERED.values())]
    assert all(words in message for words, message in zip(expected, messages, strict=True))
    assert done.returncode == 1 and "key: ordinary" in done.stdout


@pytest.mark.parametrize(("count", "words"), [(40, "500,000"), (200, "128")])
def test_a_schema_whose_references_explode(tmp_path, count, words):
    definitions = {"d0": {"type": "string"}} | {
        f"d{n + 1}": {"properties": {name: {"$ref": f"#/definitions/d{n}"} for name in "ab"}}
        for n in range(count)
    }
    kind = {"group": "example.com", "version": "v1", "kind": "Widget"}
    schema = {
        "x-kubernetes-group-version-kind": [kind],
        "type": "object",
        "properties": {"spec": {"$ref": f"#/definitions/d{count}"}},
        "definitions": definitions,
    }
    (tmp_path / "widget.json").write_text(json.dumps(schema))
    widget = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    write(tmp_path / "app.yaml", rgd([{"id": "w", "template": widget}], status={"a": "${w.spec}"}))
    command = ["check", "app.yaml", "--schemas", "widget.json", "--format", "json"]
    done = run(tmp_path, *command)
    assert outcomes(done)["app"][0] == "unknown"
    assert re.search(f"its references .* more than {words}", done.stdout)


def test_show_refuses_a_type_too_large_to_print(tmp_path):
    write(tmp_path / "app.yaml", reading("''", types=doubling_types(40)))
    done = run(tmp_path, "types", "show", "app.yaml#T40", "--depth", "50")
    assert done.returncode == 2 and "200,000 fields" in done.stderr


def test_the_docs_give_each_limit_once():
    elsewhere = {
        "MAX_LENGTH": parser.MAX_LENGTH,
        "MAX_DEPTH": parser.MAX_DEPTH,
        "MOST_CONTAINERS": MOST_CONTAINERS,
        "MAX_RESCANNED": scanner.MAX_RESCANNED,
        "MOST_VALUES": examples.MOST_VALUES,
        "LONGEST_TEXT": examples.LONGEST_TEXT,
        "MOST_DIFFERENCES": MOST_DIFFERENCES,
        "TIMEOUT_SECONDS": TIMEOUT_SECONDS,
        "KUBECTL_SECONDS": KUBECTL_SECONDS,
    }
    stated = {name: value for name, value in vars(limits).items() if name.isupper()} | elsewhere
    rows = re.findall(r"\| ([\d,]+) ?([KM]iB)?[^|]*\| `([A-Z_]+)` \|$", PAGE.read_text(), re.M)
    units = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20}
    documented = [(name, int(number.replace(",", "")) * units[unit]) for number, unit, name in rows]
    assert sorted(documented) == sorted(stated.items())
