"""`--build`, with the real programs."""

import json
import os
import shutil
from pathlib import Path

import pytest
from builders import INSTANCE, chart, needs_builders, overlays, rgd, with_settings
from workspace import MISSPELT, write

from kro_logic import check, render
from kro_logic.base import limits
from kro_logic.base.options import UsageError
from kro_logic.cli.main import main
from kro_logic.project.config import FORMATS

pytestmark = [pytest.mark.usefixtures("in_repository"), needs_builders]

VALUE = "/spec/resources/0/template/data/value"
TEMPLATED = rgd(value=MISSPELT).replace(
    "  name: web\n", "  name: {{ .Release.Name }}\n  {{- if false }}\n  x: y\n  {{- end }}\n"
)
TWO_WAYS = """\
[[charts]]
path = "chart"
values = ["dev.yaml"]
[[charts]]
path = "chart"
values = ["prod.yaml"]
release = "live"
"""


def found(*paths, **settings):
    """Each finding's rule, file, underlined text and builds."""
    report = check(paths or ".", build=True, **settings)
    assert all("kro refuses" in each.reason for each in report.unchecked)

    def text(span):
        lines = report.sources.lines(span.file)
        return lines.text[slice(*lines.offsets(span))]

    return [(f.rule, f.span.file, text(f.span), f.build_names) for f in report.findings]


def tree():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def patch(target, operation, path, value):
    steps = f"    - op: {operation}\n      path: {path}\n      value: {value}\n"
    return f"patches:\n- target: {{kind: {target}}}\n  patch: |\n{steps}"


def test_overlays_of_one_base_do_not_conflict():
    write(overlays())
    before = tree()
    report = check(build=True)
    assert (report.findings, report.unchecked) == ((), ())
    assert [(d.file, d.name, d.verdict) for d in report.documents] == [
        ("base/shop.yaml", "shop", "accepted"),
        ("base/web.yaml", "web", "accepted"),
    ]
    assert tree() == before


def test_rgds_of_one_build_do_conflict():
    files = overlays()
    files["dev/kustomization.yaml"] = "resources: [../base, copy.yaml]\n"
    write(files | {"dev/copy.yaml": rgd().replace("name: web", "name: copy")})
    report = check(build=True)
    errors = [(f.rule, f.build_names) for f in report.findings if f.severity == "error"]
    assert errors == [("duplicate-kind", ["dev"])]


def test_a_finding_in_a_base_is_told_once():
    write(overlays(MISSPELT))
    assert found() == [("unknown-field", "base/web.yaml", "nmae", ["dev", "prod"])]


def test_a_base_is_not_judged_unpatched():
    files = overlays(MISSPELT, patch("ResourceGraphDefinition", "replace", VALUE, "fine"))
    write(files | {"kro-logic.toml": 'overlays = ["prod"]\n'})
    assert found() == []
    assert not check().ok


PATCH_FILE = "patches:\n- path: patch.yaml\n"
OPERATIONS = "patches:\n- path: patch.yaml\n  target: {name: web}\n"
PATCHED = {
    "inline": (patch("ResourceGraphDefinition", "replace", VALUE, MISSPELT), ""),
    "merge": (PATCH_FILE, rgd(value=f"'{MISSPELT}'")),
    "operations": (OPERATIONS, f"- op: add\n  path: {VALUE}2\n  value: >-\n    {MISSPELT}\n"),
    "appended": (
        OPERATIONS,
        "- op: add\n  path: /spec/resources/-\n  value:\n    id: more\n    template:\n"
        f"      {{apiVersion: v1, kind: Secret, metadata: {{name: '{MISSPELT}'}}}}\n",
    ),
}


@pytest.mark.parametrize("how", PATCHED)
def test_a_finding_in_a_patch_is_placed_and_fixed_there(how):
    entry, text = PATCHED[how]
    write(overlays(prod=entry) | {"prod/patch.yaml": text})
    file = "prod/patch.yaml" if text else "prod/kustomization.yaml"
    assert found() == [("unknown-field", file, "nmae", ["prod"])]
    wanted = {path: content.replace(b"nmae", b"name") for path, content in tree().items()}
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 0
    assert tree() == wanted


def test_a_patched_instance_is_checked():
    write(overlays(prod=patch("Web", "replace", "/spec/port", "eighty")))
    assert found() == [("invalid-instance", "prod/kustomization.yaml", "eighty", ["prod"])]


@pytest.mark.parametrize(
    "value",
    [
        "'${\"" + "word " * 40 + "\" + schema.spec.nmae + \"it''s\"}'",
        ">-\n            ${'a' +\n              'b' +\n              schema.spec.nmae}",
    ],
)
def test_a_string_that_kustomize_spells_otherwise(value):
    write(overlays(value))
    assert found() == [("unknown-field", "base/web.yaml", "nmae", ["dev", "prod"])]
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 0
    assert Path("base/web.yaml").read_text() == rgd(value=value.replace("nmae", "name"))


REPLACED = """\
replacements:
- source: {kind: ResourceGraphDefinition, fieldPath: spec.schema.kind}
  targets: [{select: {kind: Web}, fieldPaths: [spec.port], options: {delimiter: "0", index: 1}}]
"""


def test_what_no_source_holds_is_told_at_its_document(capsys):
    files = overlays(prod=REPLACED.replace("spec.port", "spec.name"))
    write(files | {"base/shop.yaml": INSTANCE + "  name: a0b\n"})
    write({"base/web.yaml": rgd().replace('default="web"', "maxLength=3 required=true")})
    assert found() == [("invalid-instance", "base/shop.yaml", "", ["prod"])]
    for name in FORMATS:
        main(["check", "--build", "--verbose", "--format", name])
        printed = capsys.readouterr().out
        assert "<built" not in printed
        assert "name: a0Web" in printed or name in ("concise", "gitlab")
    main(["check", "--build", "--write-baseline"])
    assert check(build=True).ok
    assert check().stale_baseline_entries == 0


def test_a_shared_file_is_not_fixed_for_one_build():
    write(
        overlays(prod=patch("ResourceGraphDefinition", "add", "/spec/schema/spec/names", "string"))
    )
    write({"base/web.yaml": rgd(value="${schema.spec.?names.orValue('')}")})
    before = tree()
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 1
    assert tree() == before


def test_a_template_is_placed_and_fixed():
    write(chart(TEMPLATED))
    assert found() == [("unknown-field", "chart/templates/web.yaml", "nmae", ["chart"])]
    assert check(build=True).findings[0].span[1:3] == (23, 32)
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 0
    assert Path("chart/templates/web.yaml").read_text() == TEMPLATED.replace("nmae", "name")


@pytest.mark.parametrize(
    ("value", "underlined"),
    [
        ("{{ .Release.Name }}-" + MISSPELT, "nmae"),
        (MISSPELT + "-{{ .Release.Name }}", "nmae"),
        ("{{ .Release.Name }}" + MISSPELT + "{{ .Release.Name }}", "nmae"),
        ("{{ `" + MISSPELT + "` }}", "nmae"),
        ("${schema.spec.{{ .Values.field }}}", "{{ .Values.field }}"),
    ],
)
def test_a_line_with_actions(value, underlined):
    write(chart(rgd(value=value), "field: nmae\n"))
    assert found() == [("unknown-field", "chart/templates/web.yaml", underlined, ["chart"])]


def test_an_action_is_never_fixed():
    write(chart(rgd(value="${schema.spec.{{ .Values.field }}}"), "field: nmae\n"))
    before = tree()
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 1
    assert tree() == before


@pytest.mark.parametrize(
    ("template", "file", "text"),
    [
        ('{{ .Files.Get "files/web.yaml" }}', "chart/files/web.yaml", rgd(value=MISSPELT)),
        ('{{ tpl (.Files.Get "files/web.yaml") . }}', "chart/files/web.yaml", TEMPLATED),
        (
            '{{ include "web" . }}',
            "chart/templates/_web.tpl",
            f'{{{{ define "web" }}}}\n{TEMPLATED}{{{{ end }}}}',
        ),
        (
            rgd() + "          {{- toYaml .Values.data | nindent 10 }}",
            "chart/values.yaml",
            f"data:\n  more: {MISSPELT}\n",
        ),
    ],
    ids=["file", "tpl", "include", "values"],
)
def test_what_a_template_brings_in(template, file, text):
    write(chart(template) | {file: text})
    assert found() == [("unknown-field", file, "nmae", ["chart"])]


def test_a_subchart_under_an_alias():
    files = chart("") | {"chart/charts/inner/templates/web.yaml": TEMPLATED}
    files["chart/Chart.yaml"] += "dependencies: [{name: inner, version: 1.0.0, alias: other}]\n"
    write(files | {"chart/charts/inner/Chart.yaml": "apiVersion: v2\nname: inner\nversion: 1.0.0"})
    assert found() == [
        ("unknown-field", "chart/charts/inner/templates/web.yaml", "nmae", ["chart"])
    ]


def test_each_set_of_values_is_a_cluster():
    template = rgd(value="${schema.spec.{{ .Values.field }}}")
    write(chart(template, config=TWO_WAYS) | {"dev.yaml": "field: name", "prod.yaml": "field: x"})
    assert [each[::3] for each in found()] == [("unknown-field", ["chart with prod.yaml"])]
    write({"dev.yaml": "field: x"})
    assert [each[3] for each in found()] == [["chart with dev.yaml", "chart with prod.yaml"]]


def test_what_helm_is_told():
    facts = (
        '{{ .Release.Name }} {{ .Release.Namespace }} {{ .Capabilities.APIVersions.Has "a/v1" }}'
    )
    facts += ' {{ .Capabilities.APIVersions.Has "kro.run/v1alpha1" }} {{ .Values.x }}'
    config = 'kubernetes-version = "1.32"\n[[charts]]\npath = "-chart"\nrelease = "live"\n'
    config += 'namespace = "ns"\napi-versions = ["a/v1"]\nvalues = [\'-a,"b".yaml\']\n'
    files = chart(rgd(value=facts + " {{ .Capabilities.KubeVersion.Minor }}"), config=config)
    write({name.replace("chart/", "-chart/"): text for name, text in files.items()})
    write({'-a,"b".yaml': "x: given", "shop.yaml": INSTANCE})
    (rendering,) = render(build=True).instances
    assert rendering.objects[0]["data"]["value"] == "live ns true true given 32"


def test_a_template_that_no_values_switch_on_is_told():
    write(chart(f"{{{{ if .Values.on }}}}\n{rgd()}{{{{ end }}}}") | {"api.yaml": rgd("api")})
    assert [each[:2] for each in found()] == [("templated-chart", "chart/templates/web.yaml")]


def test_flux_substitutes_in_overlays_and_not_in_charts():
    files = overlays() | chart(rgd("api"), config='charts = "chart"\noverlays = "prod"\n')
    write(files | {"base/web.yaml": rgd(value=MISSPELT).replace("${", "$${")})
    assert found(flux=True) == [("unknown-field", "base/web.yaml", "nmae", ["prod"])]


def test_a_build_outside_the_paths_lends_its_kinds():
    write(chart(TEMPLATED.replace("nmae", "name")) | {"apps/shop.yaml": INSTANCE + "  prot: 1\n"})
    assert found("apps") == [("invalid-instance", "apps/shop.yaml", "prot", [])]
    assert check("apps", build=True).findings[0].related[0].span.file == "chart/templates/web.yaml"


def test_a_path_selects_the_builds_that_use_it():
    write(overlays(MISSPELT))
    assert [each[3] for each in found("prod")] == [["prod"]]
    assert [each[3] for each in found("base/web.yaml")] == [["dev", "prod"]]
    assert [each[1] for each in found(os.path.abspath("base"))] == [
        os.path.abspath("base/web.yaml")
    ]


@pytest.mark.parametrize("files", [overlays(MISSPELT), chart(TEMPLATED)], ids=["base", "template"])
def test_ignores_and_baselines(files):
    write(files)
    assert main(["check", "--build", "--write-baseline"]) == 0
    recorded = Path("kro-logic-baseline.json").read_text()
    assert len(json.loads(recorded)["findings"]) == 1
    main(["check", "--write-baseline"])
    assert Path("kro-logic-baseline.json").read_text() == recorded
    os.remove("kro-logic-baseline.json")
    comment = "  # kro-logic: ignore[unknown-field]"
    write({name: text.replace(MISSPELT, MISSPELT + comment) for name, text in files.items()})
    report = check(build=True)
    assert (report.findings, len(report.ignored)) == ((), 1)


def test_a_comment_for_one_overlay_is_not_unused_without_it():
    write(overlays("fine  # kro-logic: ignore[unknown-field]"))
    assert check().findings == ()


def test_the_cache_follows_values_and_places():
    many = "---\n".join(rgd(f"web{n}", "${schema.spec.{{ .Values.field }}}") for n in range(8))
    write(chart(many, "field: name"))
    assert found() == []
    write({"chart/values.yaml": "field: x"})
    assert [each.span.line for each in check(build=True).findings] == list(range(20, 180, 22))
    write({"chart/templates/web.yaml": "{{- /* a */ -}}\n" + many})
    assert [each.span.line for each in check(build=True).findings] == list(range(21, 180, 22))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_names_the_source_and_what_was_not_built(name, capsys):
    write(overlays(prod=PATCHED["inline"][0]))
    assert main(["check", "--build", "--format", name]) == 1
    printed = capsys.readouterr().out
    assert "prod/kustomization.yaml" in printed
    assert ("<built" in printed, "hidden" in printed) == (False, False)
    assert ('"builds"' if name == "json" else "in the build of prod") in printed
    assert main(["check", "--format", name]) == 0
    assert "prod was not built" in capsys.readouterr().out


def test_only_the_command_line_builds(monkeypatch):
    write(overlays(config="build = true\n"))
    with pytest.raises(UsageError, match="`build` is not a known key"):
        check()
    write(overlays())
    monkeypatch.setenv("PATH", "")
    assert check().ok
    assert [each.message for each in check(build=True).findings] == [
        f"cannot build {name}: `kustomize` is not installed, or not on `PATH`"
        for name in ("dev", "prod")
    ]


@pytest.mark.parametrize(
    ("files", "place", "words"),
    [
        (chart(rgd(value='{{ fail "no domain" }}')), "chart/Chart.yaml", "no domain"),
        (chart("", config=TWO_WAYS) | {"dev.yaml": ""}, "chart/Chart.yaml", "`prod.yaml` does not"),
        (chart("", config='charts = "gone"'), "gone/Chart.yaml", "does not exist"),
        (overlays(prod="patches: [{path: gone.yaml}]"), "prod/kustomization.yaml", "gone.yaml"),
        (overlays(prod="patches: 7\ncomponents: [.]"), "prod/kustomization.yaml", "says: Error"),
    ],
)
def test_a_failed_build_leaves_the_rest_checked(files, place, words):
    write(files | {"api.yaml": rgd("api", MISSPELT)})
    other, failure = check(build=True).findings
    assert (other.span.file, failure.rule, failure.span.file) == ("api.yaml", "build-failed", place)
    assert words in failure.message


def test_a_build_has_a_time_limit(monkeypatch):
    write(overlays() | {"bin/kustomize": f"#!/bin/sh\nexec {shutil.which('sleep')} 60\n"})
    os.chmod("bin/kustomize", 0o755)
    monkeypatch.setenv("PATH", "bin")
    monkeypatch.setattr(limits, "BUILD_SECONDS", 0.1)
    assert "was stopped after" in check(build=True).findings[0].message


def test_kubectl_stands_in_for_kustomize(monkeypatch):
    script = f'#!/bin/sh\n[ "$1" = kustomize ] && shift && {shutil.which("kustomize")} build "$@"\n'
    write(overlays(MISSPELT) | {"bin/kubectl": script})
    os.chmod("bin/kubectl", 0o755)
    monkeypatch.setenv("PATH", "bin")
    assert [each[0] for each in found()] == ["unknown-field"]


def test_kustomize_takes_further_options():
    write(overlays() | {"dev/kustomization.yaml": "resources: [../base/web.yaml]\n"})
    assert main(["check", "--build"]) == 1
    assert main(["check", "--build", "--kustomize-arg=--load-restrictor=LoadRestrictionsNone"]) == 0


def test_a_found_configuration_builds_nothing_outside_its_repository():
    write(chart("", config='[[charts]]\npath = "chart"\nvalues = "../values.yaml"'))
    with pytest.raises(UsageError, match="leads outside the repository"):
        check(build=True)


def test_enforced_rules_see_the_builds():
    write(chart(TEMPLATED, config='charts = "chart"\nignore = "unknown-field"'))
    assert [each.rule for each in check(build=True, enforce="refusal").findings] == [
        "unknown-field"
    ]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["render"], "kind: ConfigMap"),
        (["crd"], "webs.kro.run"),
        (["graph"], "settings"),
        (["test"], "1 passed"),
        (["rbac"], "webs/status"),
    ],
)
def test_other_commands(command, words, capsys):
    test = (
        "rgds: [../chart]\ntests:\n- {name: a, instance: ../shop.yaml, expect: {outcome: rendered}}"
    )
    write(chart(TEMPLATED.replace("nmae", "name")))
    write({"shop.yaml": INSTANCE, "tests/web.kro-test.yaml": test})
    assert main([*command, "--build"]) == 0
    assert words in capsys.readouterr().out


def test_an_instance_is_rendered_among_the_objects_of_its_build():
    write(with_settings(dev="a", prod="b"))
    values = {each.file: each.objects[0]["data"]["value"] for each in render(build=True).instances}
    assert values == {"dev/<built>": "a", "prod/<built>": "b"}


def test_what_flux_patches_afterwards_is_left_open():
    flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n"
    patched = patch("Web", "replace", "/spec/port", 80).replace("\n", "\n  ")
    write(overlays(prod=patch("Web", "replace", "/spec/port", "unset")))
    write({"flux.yaml": f"{flux}spec:\n  path: ./prod\n  {patched}"})
    report = check(build=True)
    assert (report.ok, report.documents[0].verdict) == (True, "unknown")


def test_tests_are_generated_for_each_build_and_fail_in_the_sources(capsys):
    template = rgd(value="${schema.spec.{{ .Values.field }}}")
    template += "      includeWhen:\n        - ${schema.spec.port > 80}\n"
    write(chart(template, config=TWO_WAYS))
    write({"dev.yaml": "field: name", "prod.yaml": "field: name + 'x'"})
    assert main(["test", "--build", "--coverage"]) == 0
    assert "chart/templates/web.yaml:23:" in capsys.readouterr().out
    assert main(["test", "--build", "--generate"]) == 0
    assert main(["test", "--build", "--coverage", "chart/web.kro-test.yaml"]) == 0
    assert main(["test"]) == 1
    write({"prod.yaml": "field: nmae"})
    capsys.readouterr()
    assert main(["test", "--build"]) == 1
    printed = capsys.readouterr().out
    assert "--> chart/templates/web.yaml:20:" in printed
    assert "2 passed, 2 failed" in printed


def test_clusters_say_which_build_has_the_rgd_of_an_instance():
    files = overlays(prod=patch("ResourceGraphDefinition", "add", "/spec/schema/spec/a", "string"))
    files["base/kustomization.yaml"] = "resources: [web.yaml]"
    del files["base/shop.yaml"]
    for name in ("dev", "prod"):
        files[f"apps/{name}/kustomization.yaml"] = "resources: [shop.yaml]"
        files[f"apps/{name}/shop.yaml"] = INSTANCE + "  a: b\n"
    listed = 'overlays = ["dev", "prod", "apps/dev", "apps/prod"]\nignore = "lint"\n'
    write(files | {"kro-logic.toml": listed})
    assert {each[0] for each in found()} == {"unchecked-instance"}
    write({"kro-logic.toml": listed + 'clusters = {dev = "dev/", prod = "prod/"}'})
    assert found() == [("invalid-instance", "apps/dev/shop.yaml", "a", ["apps/dev"])]


def test_a_loop_of_instances_in_a_list():
    template = "apiVersion: v1\nkind: List\nitems:\n{{- range $name, $port := .Values.ports }}\n"
    item = INSTANCE.replace("shop", "{{ $name }}").replace("80", "{{ $port }}")
    template += "- " + item.replace("\n", "\n  ") + "\n{{- end }}"
    write(chart(template, "ports: {a: 1, b: x, c: 3}") | {"web.yaml": rgd()})
    assert found() == [("invalid-instance", "chart/templates/web.yaml", "{{ $port }}", ["chart"])]
    verdicts = {each.name: each.verdict for each in check(build=True).documents}
    assert verdicts == {"a": "accepted", "b": "refused", "c": "accepted", "web": "accepted"}


def test_a_comment_covers_a_block_with_actions_in_it():
    template = (
        TEMPLATED.replace("        data:\n", "{{- if true }}\n        data:\n") + "{{- end }}"
    )
    write(chart(template.replace("id: settings", "id: settings  # kro-logic: ignore[refusal]")))
    assert check(build=True).findings == ()


@pytest.mark.parametrize("files", [overlays(MISSPELT), chart(TEMPLATED)], ids=["base", "template"])
def test_files_as_windows_saves_them(files):
    saved = {n: t.replace("\n", "\r\n").encode("utf-8-sig") for n, t in files.items() if t}
    write(saved)
    assert [each[::2] for each in found()] == [("unknown-field", "nmae")]
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 0
    assert tree() == {Path(name): text.replace(b"nmae", b"name") for name, text in saved.items()}


def test_a_plain_file_that_a_chart_takes_in_is_one_of_its_sources():
    files = chart('{{ .Files.Get "web.yaml" }}') | {"chart/web.yaml": rgd(value=MISSPELT)}
    write(files)
    assert found("chart/web.yaml") == [("unknown-field", "chart/web.yaml", "nmae", ["chart"])]
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 0
    assert Path("chart/web.yaml").read_text() == rgd()


def test_a_folder_that_is_a_chart_and_an_overlay():
    write(chart(TEMPLATED, config='charts = "chart"\noverlays = "chart"'))
    write({"chart/kustomization.yaml": "resources: [a.yaml]", "chart/a.yaml": rgd("a", MISSPELT)})
    assert [each[1] for each in found()] == ["chart/a.yaml", "chart/templates/web.yaml"]


def test_a_fix_beside_a_build_that_it_does_not_change():
    write(chart(INSTANCE) | {"web.yaml": rgd(value=MISSPELT)})
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 0
    assert Path("web.yaml").read_text() == rgd()


ANY_KIND = """\
{{- define "instance" }}
---
apiVersion: kro.run/v1alpha1
kind: {{ .kind }}
metadata:
  name: {{ .id }}
spec:
  name: {{ .title | quote }}
  {{- toYaml .spec | nindent 2 }}
{{- end }}
"""
TWO = "".join(f'{n}:\n  {{kind: Web, id: {n}, title: t{n}, spec: {{"port": 80}}}}\n' for n in "ab")
HELPER, VALUES = "chart/templates/_any.tpl", "chart/values.yaml"


@pytest.mark.parametrize(
    ("file", "text", "underlined"),
    [
        (VALUES, TWO.replace("port", "prot", 1), '"prot"'),
        (VALUES, TWO.replace("80", '"eighty"', 1), '"eighty"'),
        (VALUES, TWO.replace("tb", "toolong"), "toolong"),
        ("dev.yaml", 'b: {spec: {port: "eighty"}}', '"eighty"'),
        (HELPER, ANY_KIND.replace("name: {{ .title", "nmae: {{ .title"), "nmae"),
    ],
    ids=["key", "value", "action", "override", "helper"],
)
def test_an_instance_that_a_helper_makes_from_values(file, text, underlined):
    template = '{{ include "instance" .Values.a }}\n{{ include "instance" .Values.b }}'
    write(chart(template, TWO, config='[[charts]]\npath = "chart"\nvalues = "dev.yaml"'))
    write({"web.yaml": rgd().replace('default="web"', 'default="web" maxLength=3')})
    write({HELPER: ANY_KIND, "dev.yaml": ""} | {file: text})
    assert [each[:3] for each in found()] == [("invalid-instance", file, underlined)]


def test_a_key_of_the_values_is_fixed_there():
    template = INSTANCE + "  {{- toYaml .Values.more | nindent 2 }}"
    write(chart(template, 'more: {nmae: "a"}') | {"web.yaml": rgd()})
    assert main(["check", "--build", "--fix", "--unsafe-fixes"]) == 0
    assert Path(VALUES).read_text() == 'more: {name: "a"}'


@pytest.mark.parametrize(
    ("target", "wrong"),
    [
        ("Wbe", ["Wbe"]),
        ("Web, name: shpo", ["shpo"]),
        ("Web, group: kro.rnu", ["kro.rnu"]),
        ("Web, name: sh.*", []),
        ("Deployment", []),
    ],
)
def test_a_misspelt_target(target, wrong):
    write(overlays(prod=patch(target, "replace", "/spec/port", 81)))
    assert found() == [("unmatched-patch", "prod/kustomization.yaml", each, []) for each in wrong]


def test_a_helper_that_was_not_built_is_told_as_part_of_its_chart():
    write(chart("") | {HELPER: ANY_KIND, "web.yaml": rgd()})
    assert [(f.rule, f.span.file) for f in check().findings] == [("templated-chart", HELPER)]


def test_equal_values_are_told_apart_by_the_name_of_the_object():
    template = INSTANCE + "  {{- toYaml .Values.shop | nindent 2 }}"
    write(chart(template, 'blog: {nmae: "a"}\nshop: {nmae: "a"}') | {"web.yaml": rgd()})
    (instance,) = render(build=True).instances
    assert [each.span[:2] for each in instance.findings] == [(VALUES, 2)]
