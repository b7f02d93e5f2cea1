"""The action's steps, run as a runner would."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from builders import chart, needs_builders
from checkout import ROOT
from commits import commit, git
from workspace import MISSPELT, rgd, write

pytestmark = pytest.mark.usefixtures("in_repository")


OWN = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}


def shell(script, **given):
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=OWN | given, capture_output=True, text=True)


def run(name, **given):
    write({"program": f'#!/bin/sh\nexec "{sys.executable}" -m kro_logic "$@"\n', "summary": ""})
    os.chmod("program", 0o755)
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    (script,) = (step["run"] for step in steps if step.get("name") == name)
    files = {"GITHUB_STEP_SUMMARY": "summary", "GITHUB_OUTPUT": "outputs", "RUNNER_TEMP": "."}
    cache = os.environ["XDG_CACHE_HOME"]
    return shell(script, KRO_LOGIC="./program", PATHS=".", XDG_CACHE_HOME=cache, **files, **given)


@pytest.mark.parametrize("count", [1, 11])
def test_a_step_summary_holds_what_github_would_not_show(count):
    write({"web.yaml": rgd() + "".join(f"          k{n}: {MISSPELT}\n" for n in range(count))})
    step = run("Check", ARGS="--select refusal", SARIF="")
    assert (step.returncode, step.stdout.count("::error ")) == (1, count)
    assert Path("summary").read_text().count("**error**") == (count if count > 10 else 0)


@pytest.mark.parametrize("checked_out", ["merged", "topic"])
def test_a_pull_request_is_compared_with_its_base_in_a_shallow_clone(checked_out, monkeypatch):
    write({"origin/web.yaml": rgd(), "edited": rgd(value="${schema.metadata.labels.team}")})
    made = shell(
        f"""cd origin; git init -qb main
        git config user.name a; git config user.email a@example.com
        git add .; git commit -qm first; git checkout -qb topic; cp ../edited web.yaml
        git commit -qam second; git checkout -qb merged main; git merge -q --no-ff -m merge topic
        git clone -q --depth 1 -b {checked_out} "file://$PWD" ../clone; git rev-parse main merged"""
    )
    base, merged = made.stdout.split()
    monkeypatch.chdir("clone")
    event = {"GITHUB_EVENT_NAME": "pull_request", "GITHUB_SHA": merged, "BASE": base}
    options = "--baseline none.json --kro-version 0.9.3 --exclude=x"
    step = run("Diff", DIFF="auto", ARGS=options, DIFF_ARGS="--fail-on warning", **event)
    assert (step.returncode, step.stdout.count("(harmful-change)")) == (1, 1), step.stderr
    plan = Path(Path("outputs").read_text().strip().removeprefix("plan=")).read_text()
    assert "**stalls**" in plan and Path("summary").read_text() == plan


@needs_builders
def test_both_steps_build():
    git("init", "-q")
    write(chart(rgd(value="{{ .Values.x }}"), "x: fine"))
    commit()
    write({"chart/values.yaml": f"x: {MISSPELT}"})
    for name in ("Check", "Diff"):
        step = run(name, ARGS="--kustomize-arg=--stack-trace --build", DIFF="HEAD")
        assert (step.returncode, "file=chart/values.yaml" in step.stdout) == (1, True)
