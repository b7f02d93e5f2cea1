"""The examples of rendering.md, testing.md and recipes.md, run in a copy of fixtures/testing."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from checkout import ROOT
from doc_pages import assert_shows, commands

import kro_logic
from kro_logic.cli.main import main

TEST_FILE = Path("webapp.kro-test.yaml")


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run(command):
    return main(shlex.split(command.partition(" > ")[0], comments=True)[1:])


@pytest.fixture(autouse=True)
def example_files(in_repository):
    shutil.copytree(ROOT / "fixtures" / "testing", ".", dirs_exist_ok=True)


@pytest.mark.parametrize("page", ["rendering.md", "testing.md", "recipes.md"])
def test_the_commands_succeed(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    assert {run(line) for line in lines if line.startswith("kro-logic")} == {0}


def test_the_rendered_output(capsys):
    (block,) = blocks("rendering.md", "console")
    ((command, shown),) = commands(block)
    assert run(command) == 0
    assert_shows(shown, capsys.readouterr().out)


def test_the_stand_in_makes_the_deployment_ready():
    Path("ready.yaml").write_text(blocks("rendering.md", "yaml")[0])
    assert [each.state for each in kro_logic.render().instances] == ["ACTIVE"]


def test_the_editors_comment_names_a_file_that_is_written():
    run(next(line for line in "".join(blocks("recipes.md", "sh")).splitlines() if "-dir" in line))
    assert Path(blocks("recipes.md", "yaml")[0].partition("=")[2].strip()).is_file()


def test_the_python_example(capsys):
    exec(*blocks("rendering.md", "python"), {})
    assert capsys.readouterr().out == "waiting ['Deployment']\n"


def test_the_test_file_and_its_diff(capsys):
    assert blocks("testing.md", "yaml")[0] == TEST_FILE.read_text()
    TEST_FILE.write_text(TEST_FILE.read_text().replace("{replicas: 2}", "{replicas: 3}"))
    assert run("kro-logic test") == 1
    assert capsys.readouterr().out.startswith(*blocks("testing.md", "text"))
