"""Nothing that may be an RGD or an instance passes unseen, and other tools' files stay quiet."""

import json
import subprocess
import textwrap

import pytest
import yaml
from workspace import MISSPELT, rgd, write

from kro_logic import check, render
from kro_logic.cli.main import main
from kro_logic.project.config import FORMATS

pytestmark = pytest.mark.usefixtures("in_repository")

WEB = rgd().replace('default="web"', "required=true")
CUSTOM = rgd("shop").replace("    kind: Shop", "    kind: Shop\n    group: acme.example")
API = rgd("api")
CHAINSAW = "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nspec: {steps: [try: [%s]]}"
KUTTL = "apiVersion: kuttl.dev/v1beta1\nkind: TestSuite\ntestDirs: [tests]"


def instance(spec="name: a", kind="Web", api_version="kro.run/v1alpha1"):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: one\nspec:\n  {spec}\n"


SHOP = instance(kind="Shop", api_version="acme.example/v1alpha1")


def item(text, indent=0):
    return " " * indent + "- " + textwrap.indent(text, " " * (indent + 2)).lstrip()


def found(files, *paths):
    """The severity and the file of each finding about reading or refusal."""
    write({"web.yaml": WEB, "shop.yaml": CUSTOM, **files})
    report = check(paths or ".", select=["refusal", "unchecked-instance"], jobs=1)
    return {(each.severity, each.span.file) for each in report.findings}


def mistakes(text):
    lines = text.splitlines(keepends=True)
    as_json = json.dumps(yaml.safe_load(text), indent=1)
    yield from (
        "".join(lines[1:]),
        "".join(lines[2:]),
        "".join([lines[0], *lines[2:]]),
        text.replace("\nkind:", "\nKind:"),
        text.replace("\nkind:", "\n kind:"),
        text.replace("\nkind:", "\n\tkind:"),
        text.replace("\nkind: ", "\nkind:"),
        text.replace("\nkind:", "\nkind"),
        text.replace("\nkind:", "\nknid:"),
        text.replace("apiVersion: ", "apiVersion:\xa0", 1),
        text.replace("apiVersion", "apiversion", 1),
        text.replace("\nspec:", "\n---\nspec:"),
        text.replace("\nspec:", "\n--- spec:"),
        text.replace("\nspec:", "\n...\nspec:"),
        text.replace("\nspec:", "\nsepc:"),
        text.replace("\nmetadata:", "\n---\nmetadata:"),
        text.replace("\n  name:", "\n  name: 'x", 1),
        " " + text,
        "```yaml\n" + text + "```\n",
        "<<<<<<< HEAD\n" + text,
        textwrap.indent(text, "\t"),
        textwrap.indent(text, "+"),
        text + "spec: {}\n",
        text + "---\n- left over\n",
        text + "---\nkey: [\n",
        text + "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: joined}\n",
        text + "\0",
        ("# Gr\xfc\xdfe\n" + text).encode("latin-1"),
        item(text),
        "apiVersion: v1\nkind: List\nitems:\n" + item(text) + "\t",
        as_json[:-1],
        f"[{as_json}]",
        as_json[:-1] + ', "spec": {}}',
    )


@pytest.mark.parametrize("text", [API, instance(), SHOP], ids=["rgd", "instance", "own-group"])
def test_ordinary_mistakes_fail_the_run(text):
    files = {f"{number}/a.yaml": each for number, each in enumerate(mistakes(text))}
    failing = {file for severity, file in found(files) if severity == "error"}
    assert [files[file] for file in files.keys() - failing] == []


def test_other_tools_files_stay_quiet():
    foreign = instance(api_version="argoproj.io/v1alpha1")
    files = {f"{number}.yaml": each for number, each in enumerate(mistakes(foreign))}
    # With no group, an RGD's kind is taken as meant.
    quiet = {name: text for name, text in files.items() if "argoproj" in repr(text)}
    quiet |= {
        "values.yaml": "kind: Web\nreplicas: 1\nreplicas: 2",
        "ops.yaml": "- op: add\n  path: /spec/x\n  value:\n" + textwrap.indent(instance(), "    "),
        "role.yaml": "apiVersion: v1\nkind: Pod\nowner:\n  kind: ResourceGraphDefinition\n[",
        "same.yaml": instance("name: a\n  name: a") + "---\n# the end\n...\n",
        "notes.md": API,
        "web.yaml.orig": WEB,
        "web.yaml~": WEB,
        "old.yaml": instance(kind="Deployment", api_version="batch/v1"),
        "report.json": '[{"kind": "Web", "name": "one", "outcome": "rendered"}]',
        "bin/tool": b"\0" + API.encode(),
    }
    assert found(quiet) == set()


TEMPLATED = API.replace("name: api", "name: {{ .Release.Name }}")
SET = "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nspec:\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.yaml.gotmpl": TEMPLATED},
        {"a.yml.j2": SHOP},
        {"a": API},
        {"a.txt": SHOP},
        {"a.yaml ": SHOP},
        {"a.yaml.new": API},
        {"a.ylm": API},
        {"a.yaml": "metadata: {name: a}\nspec: {other: 1}"},
        {"a.yaml": API + "#@overlay/match by=overlay.all\n---\nmetadata: {labels: {a: b}}"},
        {"a.yaml": API.replace("name: api", "name: ${{ values.name }}")},
        {"chart/files/a.yaml": TEMPLATED, "chart/Chart.yaml": ""},
        {"chart/templates/a.yaml": SHOP + "  port: {{ .Values.port }}", "chart/Chart.yaml": ""},
        {"a.yaml": '#@ load("@ytt:data", "data")\n---\n' + instance("name: #@ data.values.name")},
        {"a.yaml": SET + "  resources:\n" + item(API, 2)},
        {"a.yaml": SET + "  resourcesTemplate: |\n" + textwrap.indent(SHOP, "    ")},
        {"values.yaml": "extraObjects:\n" + item(API)},
    ],
)
def test_what_cannot_be_checked_where_it_lies_gets_a_warning(files):
    assert found(files) == {("warning", next(iter(files)))}


PARTIAL, BAD = instance("port: 1"), instance("{name: a, port: many}")
BASE = {"base/a.yaml": PARTIAL, "base/kustomization.yaml": "resources: [a.yaml]"}
ADD = "patches: [{target: {kind: Web, name: o.*}, patch: '[{op: add, path: /spec/%s, value: a}]'}]"
COMPLETE = {"prod/kustomization.yaml": "resources: [../base]\n" + ADD % "name"}


@pytest.mark.parametrize(
    "files",
    [
        {"a.yaml": "#@overlay/match by=overlay.all\n---\n" + API.partition("spec:")[0]},
        {"a.yaml": PARTIAL, "kustomization.yaml": "patchesStrategicMerge: [a.yaml]"},
        {"a.yaml": PARTIAL, "t.yaml": "apiVersion: builtin\nkind: PatchTransformer\npath: a.yaml"},
        BASE | COMPLETE,
        BASE
        | {
            "prod/kustomization.yaml": "resources: [../base]\ncomponents: [../named]",
            "named/kustomization.yaml": "kind: Component\npatches: [path: p.yaml]",
            "named/p.yaml": instance(),
        },
        BASE
        | {
            "prod/kustomization.yaml": "resources: [../base]\n"
            "replacements: [targets: [{select: {kind: Web}, fieldPaths: [spec.name]}]]"
        },
        BASE
        | {
            "flux.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
            "spec:\n  path: ./base\n  " + ADD % "name"
        },
        {"k.yaml": KUTTL, "tests/t/2-a.yaml": instance(), "tests/t/10-b.yaml": PARTIAL},
        {"k.yaml": KUTTL, "tests/t/01-errors.yaml": BAD},
        {"t/test.yaml": CHAINSAW % "", "t/01-assert.yaml": PARTIAL},
        {"a.yaml": instance(kind="Shop", api_version="acme.services.example/v1alpha1")},
        {"t/00-a.yaml": instance(), "t/00-assert.yaml": PARTIAL},
        {
            "a.yaml": BAD,
            "t.yaml": CHAINSAW % "create: {file: a.yaml, expect: [check: {($error): x}]}",
        },
        {"a.yaml": PARTIAL, "t.yaml": CHAINSAW % "delete: {file: '*a.yaml'}"},
        {
            "a.yaml": instance("port: (to_number('1'))"),
            "t.yaml": CHAINSAW % "apply: {file: a.yaml}",
        },
        {
            "a.yaml": instance(),
            "b.yaml": PARTIAL,
            "t.yaml": CHAINSAW % "apply: {file: a.yaml}, apply: {file: b.yaml}",
        },
    ],
)
def test_fragments_stay_quiet(files):
    assert found(files) == set()


@pytest.mark.parametrize(
    "files",
    [
        {"01-assert.yaml": BAD},
        {"a.yaml": instance(api_version="apps/v1")},
        {"a.yaml": instance(kind="\u201cWeb\u201d")},
        {"a.yaml": "#@author me\n" + BAD},
        {"a.yaml": TEMPLATED},
        {"a.yaml": API.replace("ResourceGraphDefinition", "ResourceDefinition")},
        {"a.yaml": API.replace("ResourceGraphDefinition", "RGD").replace("kro.run", "kor.run")},
        {"a.yaml": PARTIAL + "[", "kustomization.yaml": "patches: [path: a.yaml]"},
        {"a.txt.in": BAD, "kustomization.yaml": "resources: [a.txt.in]"},
        {"a.manifest": BAD, "kustomization.yaml": "resources: [a.manifest]"},
        BASE | {"prod/kustomization.yaml": "resources: [../base]\n" + ADD % "port"},
        BASE | COMPLETE | {"test/kustomization.yaml": "resources: [../base]"},
        BASE | COMPLETE | {"base/a.yaml": instance("port: many")},
        {"tests/t/2-b.yaml": BAD, "tests/t/1-a.yaml": instance(), "k.yaml": KUTTL},
        {"tests/u/2-b.yaml": PARTIAL, "tests/t/1-a.yaml": instance(), "k.yaml": KUTTL},
        {
            "a.yaml": BAD,
            "t.yaml": CHAINSAW % "apply: {file: a.yaml, expect: [check: {($error == null): true}]}",
        },
    ],
)
def test_nothing_less_than_evidence_excuses_a_file(files):
    assert found(files) == {("error", next(iter(files)))}


def test_a_base_that_is_named_finds_its_overlays_and_has_no_verdict():
    assert found(BASE | COMPLETE, "base") == set()
    assert [each.file for each in check("base").unchecked] == ["base/a.yaml"]
    write({"b.yaml": instance()})
    assert render().ok


def test_a_folder_of_patches_finds_its_overlays():
    files = {"patches/a.yaml": PARTIAL, "patches/b.yaml": instance()}
    files["prod/kustomization.yaml"] = "patches: [path: ../patches/a.yaml]"
    assert found(files, "patches") == set()


def test_a_fragment_that_is_named_is_checked():
    files = {"a.yaml": BAD, "kustomization.yaml": "patches: [path: a.yaml]"}
    assert found(files, ".", "a.yaml") == {("error", "a.yaml")}


@pytest.mark.parametrize("command", ["render", "crd", "graph"])
def test_a_broken_instance_fails_every_command(command):
    write({"shop.yaml": CUSTOM, "a.yaml": SHOP, "b.yaml": SHOP + "\tport: 1"})
    assert main([command]) == 1


@pytest.mark.parametrize("value", ["canary: x", "*canary", "!!int canary", "'canary"])
def test_a_secret_that_does_not_parse_is_not_quoted(value, capsys):
    write({"a.yaml": f"{API}---\napiVersion: v1\nkind: Secret\nstringData:\n  key: {value}\n"})
    write({"b.yaml": f"{{apiVersion: v1, kind: Secret, stringData: {{key: {value}\n---\n{WEB}"})
    for name in ("text", "json", "sarif"):
        assert main(["check", "--format", name]) == 1
    assert "canary" not in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    "text",
    [
        '{"apiVersion":"v1","kind":"Secret","data":{"a":"canary" "b":""}}',
        '{"apiVersion":"v1" "kind":"Secret","data":{"a":"canary"}}',
        '{"data":{"a":"canary},"kind":"Secret"}',
        "--- {apiVersion: v1, kind: Secret, data: {a: canary}}",
    ],
)
def test_nor_is_a_named_secret_of_one_line(text, capsys):
    write({"a.json": text})
    for name in FORMATS:
        assert main(["check", "a.json", "--format", name]) == 1
    assert "canary" not in "".join(capsys.readouterr())


def test_a_merge_conflict_is_called_one():
    write({"a.yaml": API.replace("  name: api", "<<<<<<< HEAD\n  name: a\n=======\n>>>>>>> b")})
    (finding,) = check().findings
    assert ("merge conflict" in finding.message, finding.span.line) == (True, 4)


@pytest.mark.parametrize(
    "text",
    [
        WEB + "\t[",
        WEB + "apiVersion: v1\nkind: Pod\nspec: {}",
        WEB.replace("\nspec", "\nspecs"),
        f"{API}---\n{WEB}[",
    ],
)
def test_an_instance_is_told_that_its_rgd_is_broken_and_not_missing(text):
    files = {"web.yaml": text, "a.yaml": instance()}
    assert found(files) == {("error", "web.yaml")}
    assert "cannot be read" in next(e.reason for e in check().unchecked if e.file == "a.yaml")
    assert found(files, "a.yaml") == {("error", "a.yaml")}


def git(*words):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@a", *words], check=True)


def test_what_is_not_checked_out_is_named():
    files = {"far/a.yaml": API, "far/b.yaml": SHOP, "text/a.md": "", ".gitmodules": ""}
    assert found(files) == set()
    git("init", "-q")
    git("add", ".")
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    git("commit", "-qm", "all")
    assert found({}) == {("warning", "vendor")}
    git("sparse-checkout", "set", "--cone", "near")
    assert found({}) == {("warning", "vendor"), ("warning", "far/a.yaml")}
    assert not check(select="input", exclude=["far/", "vendor/"]).findings


def test_findings_in_helm_output_name_their_template():
    parts = {"web": rgd(), "api": rgd("api", MISSPELT)}
    write({"a.yaml": "".join(f"---\n# Source: c/{name}.yaml\n{parts[name]}" for name in parts)})
    (finding,) = check(select="refusal").findings
    assert finding.message.endswith("(from c/api.yaml)")
    assert "c/api.yaml" in render(example=True).findings[0].message


def test_a_base_that_stalls_without_its_overlay_is_named():
    write({"web.yaml": rgd().replace(' | default="web"', ""), **BASE})
    assert not check().ok
    write(COMPLETE)
    assert check().ok and [each.file for each in check().unchecked] == ["base/a.yaml"]
