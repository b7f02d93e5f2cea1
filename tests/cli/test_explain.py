"""`kro-logic explain` and `kro-logic completion`."""

import json
import subprocess

import pytest

from kro_logic.cli.main import main
from kro_logic.rulebook.checks import rules


def printed(capsys, *words):
    assert main(words) == 0
    return capsys.readouterr().out


def test_every_rule_is_listed_and_has_a_page(capsys):
    listing = printed(capsys, "explain")
    for name, rule in rules().items():
        assert f"  {name} " in listing
        assert printed(capsys, "explain", name).startswith(f"{name} ({rule.category}, ")


def test_a_category_as_json(capsys):
    described = json.loads(printed(capsys, "explain", "input", "--format", "json"))
    assert {each["category"] for each in described} == {"input"}
    assert "cannot be opened: <reason>" in [text for each in described for text in each["messages"]]


def test_a_misspelt_rule(capsys):
    assert main(["explain", "invalid_yml"]) == 2
    assert "did you mean `invalid-yaml`?" in capsys.readouterr().err


@pytest.mark.parametrize("shell", ["zsh", "fish", "powershell", "tcsh"])
def test_each_shell_gets_a_script(shell, capsys):
    assert "unsafe-fixes" in printed(capsys, "completion", shell)


def test_bash_completes_a_rule(capsys):
    script = printed(capsys, "completion", "bash") + (
        "COMP_WORDS=(kro-logic check --select unused-ig); COMP_CWORD=3\n"
        '_shtab_kro_logic; echo "${COMPREPLY[@]}"'
    )
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True)
    assert done.stdout.split() == ["unused-ignore"]
