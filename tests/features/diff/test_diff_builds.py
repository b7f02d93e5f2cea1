"""`diff --build`, with the real programs."""

import shutil
import subprocess
from pathlib import Path

import pytest
from builders import INSTANCE, chart, needs_builders, overlays, rgd, with_settings
from commits import commit, git
from workspace import write

from kro_logic import diff
from kro_logic.cli.main import main

pytestmark = [pytest.mark.usefixtures("in_repository"), needs_builders]

TEMPLATE = rgd(value='{{ include "value" . }}')
HELPERS = {"chart/templates/_value.tpl": '{{ define "value" }}{{ .Values.x }}{{ end }}'}
RENAMING = """\
patches:
- target: {kind: ResourceGraphDefinition}
  patch: |
    - op: replace
      path: /spec/resources/0/template/metadata/name
      value: other-${schema.metadata.name}
"""


def committed(files):
    git("init", "-q")
    write(files)
    commit()


def changes(*sides):
    found = diff(*sides or ["HEAD"], build=True)
    assert not found.unread
    return [(u.effect, u.span.file, u.builds) for u in found.upgrades if not u.is_unchanged]


def outcomes(*sides):
    return {each.name: each.outcome for each in diff(*sides, build=True).upgrades}


def test_a_patch_changes_its_own_overlay(capsys):
    committed(overlays())
    assert changes() == []
    write(overlays(prod=RENAMING))
    assert changes() == [("updates", "base/web.yaml", ("prod",))]
    commit()
    assert changes("HEAD~..HEAD") == [("updates", "HEAD:base/web.yaml", ("prod",))]
    assert changes("HEAD~", "dev") == []
    main(["diff", "HEAD~", "--build"])
    printed = capsys.readouterr().out
    assert ("(in the build of prod)" in printed, "<built" in printed) == (True, False)
    unbuilt = [each for each in diff("HEAD~").unread if each.rule == "not-built"]
    assert [(each.span.file, each.severity) for each in unbuilt] == [
        ("dev/kustomization.yaml", "note"),
        ("prod/kustomization.yaml", "warning"),
    ]


def test_an_instance_reads_the_objects_of_its_own_build():
    committed(with_settings(dev="a", prod="a"))
    write(with_settings(dev="a", prod="b"))
    assert changes() == [("updates", "base/web.yaml", ("prod",))]


def test_a_change_to_a_base_is_told_once():
    same = {"prod/kustomization.yaml": "resources: [../base]\n"}
    committed(overlays() | same)
    write(overlays("new") | same)
    assert changes() == [("updates", "base/web.yaml", ("dev", "prod"))]


def test_a_comment_in_a_source_accepts_a_harm():
    committed(overlays())
    broken = rgd(value="${string(1 / (schema.spec.port - 80))}")
    write({"base/web.yaml": broken})
    assert not diff("HEAD", build=True).ok
    write({"base/web.yaml": "# kro-logic: accept[fails] planned\n" + broken})
    assert diff("HEAD", build=True).ok


def test_each_revision_has_its_own_values_and_list():
    config = '[[charts]]\npath = "chart"\nvalues = ["{}.yaml"]\n'
    committed(chart(TEMPLATE, config=config.format("a")) | HELPERS | {"a.yaml": "x: one"})
    Path("a.yaml").unlink()
    write({"kro-logic.toml": config.format("b"), "b.yaml": "x: one"})
    assert changes() == []
    write({"b.yaml": "x: two"})
    assert changes() == [("updates", "chart/templates/web.yaml", ("chart",))]


def test_listing_a_build_or_not_changes_nothing():
    committed(overlays() | {"kro-logic.toml": 'overlays = "dev"'})
    write(overlays())
    assert changes() == []
    commit()
    write({"kro-logic.toml": 'overlays = "dev"'})
    assert changes() == []
    git("rm", "-qf", "kro-logic.toml")
    commit()
    write(overlays())
    assert changes() == []


def test_an_overlay_that_comes_or_goes():
    committed(overlays())
    shutil.rmtree("prod")
    write({"kro-logic.toml": 'overlays = "dev"'})
    assert outcomes("HEAD") == {"prod-web": "removed", "web": "unchanged"}
    commit()
    assert outcomes("HEAD", "HEAD~") == {"prod-web": "added", "web": "unchanged"}


def test_a_failed_build_removes_nothing():
    committed(overlays())
    write(overlays(prod="components: [gone]"))
    found = diff("HEAD", build=True)
    assert [(each.rule, each.severity) for each in found.unread] == [("build-failed", "error")]
    assert [(u.name, u.outcome) for u in found.upgrades] == [
        ("prod-web", "unknown"),
        ("web", "unchanged"),
    ]


def test_two_folders():
    write({f"old/{name}": text for name, text in overlays().items() if name != "kro-logic.toml"})
    write({f"new/{name}": text for name, text in overlays(prod=RENAMING).items()})
    assert changes("old", "new") == [("updates", "new/base/web.yaml", ("prod",))]


def test_fetched_dependencies_serve_a_revision():
    files = chart(TEMPLATE, "x: one") | {".gitignore": "*.tgz\nlibrary/", "shop.yaml": INSTANCE}
    files["chart/Chart.yaml"] += "dependencies: [{name: library, version: 1.0.0}]\n"
    files["library/Chart.yaml"] = "apiVersion: v2\nname: library\nversion: 1.0.0\ntype: library"
    committed(files | {"library/templates/_value.tpl": next(iter(HELPERS.values()))})
    subprocess.run(["helm", "package", "./library", "-d", "chart/charts"], check=True)
    write({"chart/values.yaml": "x: two"})
    assert changes() == [("updates", "chart/templates/web.yaml", ("chart",))]


def test_a_listed_overlay_is_not_to_be_listed():
    committed(overlays())
    write(overlays(prod=RENAMING))
    assert {each.rule for each in diff("HEAD").unread} == {"not-built"}


@pytest.mark.parametrize("options", [[], ["--build"]])
def test_a_refused_change_is_labelled_as_it_is_counted(options, capsys):
    files = overlays() | {"kro-logic.toml": 'overlays = "dev"'}
    committed(files | {"old/api.yaml": rgd("api", "${nothing}")})
    write({"base/web.yaml": rgd(value="fixed").replace("  name: string", "  title: string")})
    main(["diff", "HEAD", *options])
    printed = capsys.readouterr().out
    assert printed.startswith("refused: `web`") and "(1 refused, 1 unchanged)" in printed
    assert "`api` in old/api.yaml: kro refuses" in printed
