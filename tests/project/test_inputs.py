"""Which files a run reads, which it passes over, and which it reports."""

import io
import ntpath
import os
import subprocess
import sys

import pytest
from workspace import rgd, write

from kro_logic import Options, UsageError
from kro_logic.base.paths import relative
from kro_logic.project import files
from kro_logic.project.inputs import read_inputs

pytestmark = pytest.mark.usefixtures("in_repository")
TEMPLATE = rgd(value="x") + "{{- if .Values.more }}\n{{- end }}\n"


def read(*paths, **options):
    return read_inputs(paths or ["."], Options(**options))


def files_of(inputs):
    return [document.file for document in inputs.documents]


def reasons(inputs):
    return {each.file: each.reason for each in inputs.passed_over + inputs.unparsable}


def test_a_walk_finds_manifests_in_order():
    names = ["A.YAML", "b c/d.yml", "b c/e.json"]
    write(dict.fromkeys([*names, "notes.txt", "node_modules/x.yaml", ".git/x.yaml"], "a: 1"))
    assert files_of(read()) == names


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
        def refuse(path, *more):
            if "secret" in path:
                raise PermissionError(13, "Permission denied", path)
            return call(path, *more)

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


def test_given_texts_stand_in_for_the_disk():
    write({"a.yaml": rgd("saved")})
    texts = {os.path.abspath("a.yaml"): rgd("edited"), "new.yaml": rgd("unsaved")}
    inputs = read_inputs([".", "new.yaml"], Options(), texts)
    assert [each.name for each in inputs.documents] == ["edited", "unsaved"]


@pytest.mark.parametrize("piped", [b"", b"# nothing\n", b"Error: chart not found"])
def test_a_pipe_with_no_manifest_stops_the_run(piped, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    with pytest.raises(UsageError, match="holds no manifest"):
        read("-", ".")


def git(*words):
    subprocess.run(["git", *words], check=True, capture_output=True)


def test_git_says_what_is_ignored(monkeypatch):
    git("init", "-q")
    tracked = ["build/kept.yaml", "node_modules/kept.yaml"]
    write(dict.fromkeys(tracked, "a: 1"))
    git("add", ".")
    write(
        {".gitignore": "build/\nout/\n*.gen.yaml\n*.[[:digit:]]\n", "a/.gitignore": "!k.gen.yaml"}
    )
    others = ["a/k.gen.yaml", "a/b.gen.yaml", "build/x.yaml", "out/deep/x.yaml", "new/c.gen.yaml"]
    write(dict.fromkeys([*others, "new/d.yaml", ".venv/x.yaml", ".hidden/x.yaml"], "a: 1"))
    git("init", "-q", "nested")
    write({"nested/.gitignore": "x.yaml", "nested/x.yaml": "a: 1", "nested/e.gen.yaml": "a: 1"})
    monkeypatch.setenv("GIT_DIR", os.path.abspath(".git"))  # as in a hook
    seen = [".hidden/x.yaml", "a/k.gen.yaml", *tracked, "nested/e.gen.yaml", "new/d.yaml"]
    assert sorted(files_of(read())) == sorted(seen)
    assert files_of(read("a")) == ["a/k.gen.yaml"]
    assert files_of(read("out", "a/b.gen.yaml")) == ["out/deep/x.yaml", "a/b.gen.yaml"]
    assert files_of(read("out/deep")) == ["out/deep/x.yaml"]
    monkeypatch.setenv("PATH", "")
    assert "out/deep/x.yaml" in files_of(read())


def test_a_dangling_link_is_an_error_unless_an_editor_made_it():
    os.symlink("gone", "a.yaml")
    os.symlink("someone@host", ".#b.yaml")
    assert [(each.rule, each.span.file) for each in read().findings] == [
        ("unreadable-file", "a.yaml")
    ]


def test_a_path_on_another_drive_stays_absolute(monkeypatch):
    monkeypatch.setattr(os, "path", ntpath)
    assert relative(r"D:\rgds", r"C:\work").startswith("D:")


def test_pyyaml_without_libyaml_is_named():
    code = "import sys; sys.modules['yaml._yaml'] = None\n"
    code += "from kro_logic.cli.main import main; sys.exit(main())"
    run = subprocess.run([sys.executable, "-c", code, "check"], capture_output=True, text=True)
    assert (run.returncode, "without libyaml" in run.stderr) == (2, True)
