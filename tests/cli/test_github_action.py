"""The action's last step, run as a runner would."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from checkout import ROOT
from workspace import MISSPELT, rgd, write

pytestmark = pytest.mark.usefixtures("in_repository")


@pytest.mark.parametrize("count", [1, 11])
def test_a_step_summary_holds_what_github_would_not_show(count):
    write({"web.yaml": rgd() + "".join(f"          k{n}: {MISSPELT}\n" for n in range(count))})
    write({"program": f'#!/bin/sh\nexec "{sys.executable}" -m kro_logic "$@"\n', "summary": ""})
    os.chmod("program", 0o755)
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    given = {"KRO_LOGIC": "./program", "PATHS": ".", "ARGS": "--select refusal", "SARIF": ""}
    environment = os.environ | given | {"GITHUB_STEP_SUMMARY": "summary"}
    step = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], env=environment, capture_output=True, text=True
    )
    assert (step.returncode, step.stdout.count("::error ")) == (1, count)
    assert Path("summary").read_text().count("**error**") == (count if count > 10 else 0)
