"""Which files a run reads, which it passes over, and which it reports."""

import io
import os
import sys

import pytest
from workspace import rgd, write

from kro_logic import Options, UsageError
from kro_logic.project import files
from kro_logic.project.inputs import read_inputs

pytestmark = pytest.mark.usefixtures("in_repository")
TEMPLATE = rgd(value="x") + "{{- if .Values.more }}\n{{- end }}\n"


def read(*paths, **options):
    return read_inputs(paths or ["."], Options(**options))


def files_of(inputs):
    return [document.file for document in inputs.documents]


def reasons(inputs):
    return {each.file: each.reason for each in inputs.passed_over}


def test_a_walk_finds_manifests_in_order():
    names = ["A.YAML", "b c/d.yml", "b c/e.json"]
    write(dict.fromkeys([*names, "notes.txt", "node_modules/x.yaml", ".git/x.yaml"], "a: 1"))
    assert files_of(read()) == names


def test_gitignore_applies_from_the_top_and_yields_to_what_is_asked_for():
    write({".gitignore": "out/\n*.gen.yaml\n", "app/.gitignore": "!keep.gen.yaml\n"})
    write(dict.fromkeys(["out/a.yaml", "app/b.gen.yaml", "app/keep.gen.yaml"], "a: 1"))
    assert files_of(read()) == files_of(read("app")) == ["app/keep.gen.yaml"]
    assert files_of(read("out", "app/b.gen.yaml")) == ["out/a.yaml", "app/b.gen.yaml"]


def test_exclude_applies_only_to_walks():
    write({"a.yaml": "a: 1", "old/b.yaml": "a: 1"})
    assert files_of(read(exclude=("old",))) == ["a.yaml"]
    assert files_of(read("old/b.yaml", exclude=("old",))) == ["old/b.yaml"]


def test_links_loops_and_pipes_neither_repeat_nor_hang():
    write({"z/a.yaml": "a: 1"})
    os.symlink("..", "z/up")
    os.symlink("z", "link")
    os.symlink("z/a.yaml", "copy.yaml")
    os.symlink("self.yaml", "self.yaml")
    os.mkfifo("pipe.yaml")
    assert files_of(read(".", "z", "./z/a.yaml")) == ["z/a.yaml"]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(rgd().encode("utf-16"))))
    assert [(each.file, each.name) for each in read("-", "-").documents] == [("<stdin>", "web")]


def test_a_missing_path_stops_the_run():
    with pytest.raises(UsageError, match="`none` does not exist"):
        read("none")


def test_what_cannot_be_opened_is_an_error_and_the_rest_is_read(monkeypatch):
    # Permissions do not bind root, so the system's refusal is staged.
    def refusing(call):
        def refuse(path):
            if "secret" in path:
                raise PermissionError(13, "Permission denied", path)
            return call(path)

        return refuse

    write(dict.fromkeys(["a.yaml", "secret.yaml", "secrets/b.yaml"], "a: 1"))
    monkeypatch.setattr(files, "read_content", refusing(files.read_content))
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    inputs = read()
    assert files_of(inputs) == ["a.yaml"]
    assert {(each.rule, each.span.file, each.message) for each in inputs.findings} == {
        ("unreadable-file", name, "cannot be opened: permission denied")
        for name in ("secret.yaml", "secrets")
    }


def test_a_file_that_does_not_parse_is_an_error_only_if_it_claims_to_matter():
    mention = "rules:\n  kind: ResourceGraphDefinition\n[\n"
    write({"rgd.yaml": rgd() + "[\n", "other.yaml": mention, "binary.yaml": b"\xff\xfe\xfd"})
    inputs = read()
    assert [(each.rule, each.span.file) for each in inputs.findings] == [
        ("invalid-yaml", "rgd.yaml")
    ]
    assert [(each.name, each.verdict) for each in inputs.unread] == [("web", "unknown")]
    assert reasons(inputs) == dict.fromkeys(["other.yaml", "binary.yaml"], "unparsable file")
    assert [each.rule for each in read("other.yaml").findings] == ["invalid-yaml"]


def test_a_chart_gets_one_warning_and_its_plain_files_are_read():
    write({"my chart/Chart.yaml": "name: c", "my chart/templates/plain.yaml": rgd()})
    write(dict.fromkeys(["my chart/templates/a.yaml", "my chart/templates/b/c.yaml"], TEMPLATE))
    inputs = read()
    (warning,) = inputs.findings
    assert (warning.rule, len(warning.related)) == ("templated-chart", 1)
    assert "`helm template './my chart' | kro-logic check -`" in warning.help[0]
    assert "my chart/templates/plain.yaml" in files_of(inputs)
    (error,) = read("my chart/templates/a.yaml").findings
    assert "Helm template" in error.message and error.severity == "error"


def test_braces_alone_make_no_template():
    write({"templates/a.yaml": rgd(value="'{{ .x }}'")})
    assert files_of(read()) == ["templates/a.yaml"]


def test_fragments_are_passed_over_unless_named():
    chainsaw = "apiVersion: chainsaw.kyverno.io/v1alpha1\nspec:\n  steps:\n  - try:\n"
    chainsaw += "    - apply: {file: rgd.yaml}\n    - assert: {file: '*.yaml'}\n"
    fragments = {
        "app/deep/patch.yaml": "kustomize patch",
        "app/old.yaml": "kustomize patch",
        "e2e/ready.yaml": "test assertion",
        "kuttl/01-assert.yaml": "test assertion",
    }
    write(dict.fromkeys([*fragments, "e2e/rgd.yaml"], rgd()))
    write(
        {
            "app/kustomization.yaml": "patches: [{path: deep/patch.yaml}, {patch: x}, 1]\n"
            "patchesStrategicMerge: [old.yaml]",
            "e2e/chainsaw-test.yml": chainsaw,
            "bare.yaml": rgd().partition("spec:")[0],
        }
    )
    inputs = read()
    assert reasons(inputs) == {**fragments, "bare.yaml": "partial definition"}
    assert [each.file for each in inputs.documents if each.is_rgd] == ["e2e/rgd.yaml"]
    assert reasons(read("app/deep")) == {"app/deep/patch.yaml": "kustomize patch"}
    named = read(".", *fragments, "bare.yaml")
    assert not named.passed_over and sum(each.is_rgd for each in named.documents) == 6


def test_only_what_chainsaw_fills_in_is_a_test_template():
    test = "apiVersion: chainsaw.kyverno.io/v1alpha1\nspec: [apply: {file: applied.yaml}]\n"
    both = rgd("plain", "$(HOME) (x)") + "---\n" + rgd("bound", "(join('-', [$name]))")
    write({"chainsaw-test.yaml": test, "applied.yaml": both, "other.yaml": both})
    inputs = read()
    assert inputs.passed_over == [("applied.yaml", "test template", 22)]
    assert [each.name for each in inputs.documents if each.is_rgd] == ["plain", "plain", "bound"]
    assert not read(".", "applied.yaml").passed_over
