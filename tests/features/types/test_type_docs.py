"""The examples of docs/types.md and docs/upgrades.md, run in the fixtures that they name."""

import doctest
import re
import shlex

import pytest
from checkout import ROOT
from doc_pages import assert_shows, commands

from kro_logic.cli.main import main


def blocks(*languages):
    found = [
        pytest.param(page, text, id=f"{page}-{text.splitlines()[0][:60]}")
        for page in ("types", "upgrades")
        for language, text in re.findall(
            r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        )
        if language in languages
    ]
    assert found
    return pytest.mark.parametrize(("page", "text"), found)


@blocks("console")
def test_commands(page, text, monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "fixtures" / page)
    ((command, shown),) = commands(text)
    main([*shlex.split(command)[1:], "--isolated"])
    assert_shows(shown, capsys.readouterr().out)


@blocks("pycon")
def test_python(page, text, monkeypatch):
    monkeypatch.chdir(ROOT / "fixtures" / page)
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    )
    assert results.attempted and not results.failed


@blocks("prolog", "yaml")
def test_excerpts_are_the_real_thing(page, text):
    folders = ("rules/types", "rules/relations", f"fixtures/{page}")
    files = [file for folder in folders for file in (ROOT / folder).glob("*.*")]
    sources = " ".join(word for file in files for word in file.read_text("utf-8").split())
    for statement in text.split(".\n"):
        assert " ".join(statement.split()) in sources
