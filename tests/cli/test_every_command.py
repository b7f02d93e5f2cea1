"""What holds for every command: no silent gap, no raw control, no lost file."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import workspace
import yaml
from workspace import MISSPELT, rgd, write

from kro_logic.cli.main import main
from kro_logic.model import batch, jobs

pytestmark = pytest.mark.usefixtures("in_repository")
COMMANDS = [
    ["check"],
    ["check", "--diff"],
    ["crd"],
    ["graph"],
    ["graph", "--format", "order"],
    ["rbac"],
    ["query", "template(R, K)"],
    ["facts", "--bare"],
    ["why", "template(R, K)"],
    ["types", "survey"],
    ["types", "classes"],
]


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_an_rgd_that_cannot_be_read_is_named_and_fails_the_run(words, capsys):
    write({"web.yaml": rgd(), "gap.yaml": rgd("gap") + "  oops: [\n"})
    assert main(words) == 1
    assert "gap.yaml" in "".join(capsys.readouterr())


@pytest.mark.parametrize("words", [["crd"], ["graph"], ["query", "template(R, K)"], ["facts"]])
def test_an_rgd_past_a_limit_fails_the_run(words, capsys):
    types = "".join(f"      T{n}: {{a: T{n + 1}, b: T{n + 1}}}\n" for n in range(30))
    text = rgd("gap").replace(
        "    spec:\n", f"    types:\n{types}      T30: string\n    spec:\n      t: T0\n"
    )
    write({"web.yaml": rgd(), "gap.yaml": text})
    assert main(words) == 1
    assert "gap" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="the patch reaches only a forked worker")
@pytest.mark.parametrize("words", COMMANDS[:-1], ids=" ".join)
def test_a_killed_worker_fails_the_run(words, monkeypatch):
    own = os.getpid()

    def die(*_, **__):
        assert os.getpid() != own
        os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(jobs, "_IN_PROCESS", 1)
    monkeypatch.setattr(batch.Batch, "__init__", die)
    write({"web.yaml": rgd()})
    assert main(words) != 0


def test_a_question_names_a_refused_rgd(capsys):
    write({"web.yaml": rgd(value=MISSPELT)})
    assert main(["query", "template(R, K)"]) == 0
    assert "web.yaml:20: kro refuses" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["crd"], ["render", "--example"], ["facts", "--bare"]])
def test_no_control_or_mark_of_direction_passes(words, capsys):
    write(
        {
            "web.yaml": rgd().replace(
                'string | default="web"', r'"string | default=\"a\u202e\u200f\" description=\"\e\""'
            )
        }
    )
    assert main(words) == 0
    printed = capsys.readouterr().out
    assert printed.replace("\n", "").isprintable()
    assert words[0] == "facts" or r"a\u202e\u200f" in ascii(list(yaml.safe_load_all(printed)))


@pytest.mark.parametrize("words", [[], ["--format", "json"], ["--json-schema"]])
def test_crd_replaces_only_its_own_files(words):
    write({"web.yaml": rgd()})
    command = ["crd", "web.yaml", "--output-dir", "out", *words]
    assert main(command) == main(command) == 0
    (file,) = (each for each in Path("out").rglob("*") if each.is_file())
    for mine in ('{"title": "mine"}', file.read_text().replace("state", "phase")):
        file.write_text(mine)
        assert (main(command), file.read_text()) == (2, mine)


def test_ctrl_c_during_the_imports_prints_nothing():
    program = """
import sys
from kro_logic.__main__ import run

class Interrupter:
    def find_spec(self, *_):
        raise KeyboardInterrupt

assert [name for name in sys.modules if name.startswith("kro_logic.")] == ["kro_logic.__main__"]
sys.meta_path.insert(0, Interrupter())
run()
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "")


def test_facts_of_a_default_that_is_not_json():
    write({"web.yaml": rgd().replace('string | default="web"', "object | default={a}")})
    assert main(["facts", "--bare"]) == 0


def test_one_small_file_imports_nothing_that_it_can_do_without(tmp_path):
    (tmp_path / "web.yaml").write_text(workspace.rgd())
    code = "import sys; from kro_logic.cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", code, "check", "web.yaml"]
    modules = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    costly = {"greenery", "hashlib", "networkx", "pathspec", "pickle", "subprocess", "urllib3"}
    own = "base.workers", "catalog.cache", "catalog.openapi", "model.index", "rulebook.policies"
    assert "kro_logic.search.hazards" in modules
    assert not (costly | {f"kro_logic.{name}" for name in own}).intersection(modules)


def test_clingo_can_start_on_the_rules_before_any_reader_is_imported():
    code = "import sys, kro_logic.cli.check, kro_logic.model.first_step; print(*sys.modules)"
    assert "yaml" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
