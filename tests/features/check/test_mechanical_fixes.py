"""Fixes for the slips that have one plain remedy. Each case is a text, and what it becomes."""

from pathlib import Path

import pytest
from workspace import write

import kro_logic
from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")
WEB = Path("web.yaml")
RGD = """\
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: web}
spec:
  schema:
    apiVersion: v1alpha1
    kind: Web
    types: @types
    spec:
      @spec
    status:
      uid: @status
  resources:
    - id: pod
      @entry
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: ${schema.metadata.name}
        spec:
          hostname: @host
          @pod
"""
PARTS = {
    "types": "{}",
    "spec": "flag: boolean | default=true",
    "status": "${pod.metadata.uid}",
    "entry": "# nothing more",
    "host": "fixed",
    "pod": "containers: [{name: a, image: b}]",
}
HOST = {"spec": "host: string", "host": "${schema.spec.host}"}
DB = {"types": "{Db: {host: string}}", "host": "${schema.spec.db.host}"}
MAP = {"spec": 'env: "map[string]string | required=true"'}


def rgd(**parts):
    text = RGD
    for name, part in (PARTS | parts).items():
        indent = " " * (10 if name in ("pod", "host") else 6)
        text = text.replace(f"@{name}", part.replace("\n", "\n" + indent))
    return text


def fixed(text, *options):
    write({WEB: text.encode()})
    main(["check", "--fix", *options])
    return WEB.read_bytes().decode()


def when(condition):
    return f"includeWhen:\n  - {condition}"


def container(key, value):
    return f"containers:\n  - name: a\n    image: b\n    {key}: {value}"


def env(walk):
    return container("env", f"|-\n      ${{schema.spec.env.{walk}}}")


PAIR = '{"name": k, "value": %s}'
SAFE = [
    ("entry", when("schema.spec.flag # c"), when("${schema.spec.flag} # c"), {}),
    ("entry", when("'!schema.spec.flag'"), when("'${!schema.spec.flag}'"), {}),
    ("entry", when("${schema.spec.flag"), when("${schema.spec.flag}"), {}),
    ("entry", when('"{{ schema.spec.flag }}"'), when('"${schema.spec.flag}"'), {}),
    ("entry", when("true"), when('"${true}"'), {}),
    ("entry", "includeWhen: [schema.spec.flag]", 'includeWhen: ["${schema.spec.flag}"]', {}),
    ("entry", "includeWhen: ${schema.spec.flag} # c", when("${schema.spec.flag} # c"), {}),
    ("entry", "includeWhen:\n  ${schema.spec.flag}", when("${schema.spec.flag}"), {}),
    ("entry", "includeWhen:\n  -${schema.spec.flag}", when("${schema.spec.flag}"), {}),
    ("entry", "includeWhen: schema.spec.flag", when("${schema.spec.flag}"), {}),
    ("entry", "includeWhen: >-\n  ${true &&\n  true}", when(">-\n    ${true &&\n    true}"), {}),
    ("host", "no # c", '"no" # c', {}),
    ("pod", container("args", "[1.10, True]"), container("args", '["1.10", "True"]'), {}),
    (
        "pod",
        container("args", "${schema.spec.env.map(k, k)}"),
        container("args", "${schema.spec.env.map(k, k).sort()}"),
        MAP,
    ),
    (
        "pod",
        env(f"map(k, {PAIR % 'k'})"),
        env(f"map(k, k).sort().map(k, {PAIR % 'k'})"),
        MAP,
    ),
    (
        "pod",
        env(f"transformList(k, v, {PAIR % 'v'})"),
        env(f"transformList(k, v, {PAIR % 'v'}).sortBy(e, e.name)"),
        MAP,
    ),
]
FLAG = "schema.spec.flag"
UNSAFE = [
    ("status", "pod.metadata.uid", "${pod.metadata.uid}", {}),
    ("host", "${schema.metadata.name", "${schema.metadata.name}", {}),
    ("pod", container("tty", FLAG), container("tty", f"${{{FLAG}}}"), {}),
    ("pod", container("args", "run"), container("args", "\n      - run").replace(" \n", "\n"), {}),
    (
        "pod",
        "containers:\n  name: a # c\n  # d\n  image: b\n# e",
        "containers:\n  - name: a # c\n    # d\n    image: b\n# e",
        {},
    ),
    ("spec", "a: integer | min=1 max=2", "a: integer | minimum=1 maximum=2", {}),
    ("spec", "a: string | min=1 maxlength=2", "a: string | minLength=1 maxLength=2", {}),
    ("spec", "a: '[]string | min=1 maxLength=2'", "a: '[]string | minItems=1 maxItems=2'", {}),
    ("spec", "a: string | regex=a optional=true", "a: string | pattern=a required=false", {}),
    ("spec", "host: string # c", "host: string | required=true # c", HOST),
    ("spec", "host: 'string | minLength=1'", "host: 'string | minLength=1 required=true'", HOST),
    ("spec", "host: >-\n  string", "host: >-\n  string | required=true", HOST),
    ("spec", "{host: string, a: string}", "{host: string | required=true, a: string}", HOST),
    (
        "spec",
        'host: string | description="not required=true"',
        'host: string | description="not required=true" required=true',
        HOST,
    ),
    (
        "types",
        DB["types"],
        "{Db: {host: string | required=true}}",
        DB | {"spec": "db: Db | required=true"},
    ),
    (
        "entry",
        when(f"${{{FLAG} == true}}"),
        when(f"${{has({FLAG}) && {FLAG} == true}}"),
        {"spec": "flag: boolean"},
    ),
    (
        "entry",
        when("${schema.spec.a != null && schema.spec.a.b}"),
        when("${has(schema.spec.a) && schema.spec.a != null && schema.spec.a.b}"),
        {"spec": "a: {b: boolean | required=true}"},
    ),
    (
        "entry",
        when("${false || schema.spec.a.b}"),
        when("${false || has(schema.spec.a) && has(schema.spec.a.b) && schema.spec.a.b}"),
        {"spec": "a: {b: boolean}"},
    ),
]


@pytest.mark.parametrize(("part", "old", "new", "others"), SAFE)
def test_safe(part, old, new, others):
    assert fixed(rgd(**others | {part: old})) == rgd(**others | {part: new})
    assert kro_logic.check().ok


@pytest.mark.parametrize(("part", "old", "new", "others"), UNSAFE)
def test_unsafe(part, old, new, others):
    before, after = (rgd(**others | {part: each}).replace("\n", "\r\n") for each in (old, new))
    assert fixed(before, "--unsafe-fixes", "--ignore", "immutable-field") == after
    report = kro_logic.check(ignore=["immutable-field"])
    assert report.ok and not any(each.fix for each in report.findings)


@pytest.mark.parametrize(
    "parts",
    [
        {"entry": when("not an expression")},
        {"status": "example.com"},
        {"pod": container("command", "npm start")},
        HOST | {"spec": "host: string | required=false"},
        HOST | {"spec": "host: &text string\nother: *text"},
        HOST | {"status": '${schema.spec.?host.orValue("")}'},
        HOST
        | {"spec": "host: string\nflag: boolean | default=false", "entry": when(f"${{{FLAG}}}")},
        DB | {"spec": "db: Db | default={}"},
        DB | {"spec": "db: Db | required=true\nreplica: Db"},
        DB | {"spec": "db:\n  host: string\n  port: integer | default=1"},
        DB | {"spec": "db:\n  host: string | required=true"},
    ],
)
def test_no_fix_where_the_remedy_is_not_plain(parts):
    write({WEB: rgd(**parts)})
    findings = kro_logic.check(ignore=["immutable-field", "unused-field"]).findings
    assert findings and not any(each.fix for each in findings)


def instance(spec):
    return f"{{apiVersion: kro.run/v1alpha1, kind: Web, metadata: {{name: a}}, spec: {spec}}}\n"


def outer(spec):
    return (
        "apiVersion: kro.run/v1alpha1\nkind: ResourceGraphDefinition\nmetadata: {name: outer}\n"
        "spec:\n  schema: {apiVersion: v1alpha1, kind: Outer, spec: {host: string}}\n"
        f"  resources:\n    - id: web\n      template: {instance(spec)}"
    )


def a_test(spec):
    return f"tests: [{{name: a, instance: {{spec: {spec}}}, expect: {{outcome: waiting}}}}]\n"


@pytest.mark.parametrize(
    ("file", "holding", "spec", "is_kept"),
    [
        *(
            (file, holding, spec, spec != "{host: a}")
            for file, holding in (
                ("a/b.yaml", instance),
                ("a/b.yaml", outer),
                ("a.kro-test.yaml", a_test),
            )
            for spec in ("{}", "{host: null}", "{host: a}")
        ),
        ("a/b.yaml", outer, "{host: '${schema.spec.?host}'}", True),
        ("a/b.yaml", outer, "'${schema.spec}'", True),
        ("templates/b.yaml", instance, "\n{{- toYaml .Values }}", True),
    ],
)
def test_nothing_in_the_project_is_broken(file, holding, spec, is_kept, capsys):
    write({file: holding(spec)})
    assert ("required" not in fixed(rgd(**HOST), "--unsafe-fixes", "web.yaml")) == is_kept
    assert (f"no fix is offered, since {file}" in capsys.readouterr().out) == is_kept


@pytest.mark.parametrize(("file", "holding"), [("a.yaml", instance), ("a.kro-test.yaml", a_test)])
def test_only_a_test_minds_a_guard(file, holding):
    write({file: holding("{}")})
    text = rgd(spec="flag: boolean", entry=when(f"${{{FLAG}}}"))
    assert ("has(" in fixed(text, "--unsafe-fixes")) == (holding is instance)


def test_a_value_of_an_instance_gets_its_quotes():
    write({"a.yaml": instance("{host: off}")})
    fixed(rgd(**HOST))
    assert Path("a.yaml").read_text() == instance('{host: "off"}')


def test_under_flux_the_braces_are_escaped():
    old, new = (rgd(entry=when(each)).replace("${", "$${") for each in (FLAG, f"${{{FLAG}}}"))
    assert fixed(old, "--flux") == new


def test_sarif_carries_the_fix(capsys):
    write({WEB: rgd(**HOST)})
    main(["check", "--format", "sarif", "--select", "absent-value"])
    assert '"text": " | required=true"' in capsys.readouterr().out


def test_a_report_shows_only_the_lines_that_a_fix_changes(capsys):
    text = rgd(spec="flag: boolean", entry=when(f"${{{FLAG}}}"))
    write({WEB: text + text[text.index("    - id") :].replace("id: pod", "id: other")})
    main(["check", "--select", "absent-value"])
    changed = [line for line in capsys.readouterr().out.splitlines() if line[2:5] == " + "]
    assert ["has(" in line for line in changed] == [True, True]
