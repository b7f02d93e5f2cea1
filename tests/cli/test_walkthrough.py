"""Follows docs/walkthrough.md from its own text, and the links between the pages."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest
from checkout import ROOT
from doc_pages import BLOCK, assert_shows, commands
from workspace import write

PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]


def shell(command, given=None):
    own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    own["PATH"] = sysconfig.get_path("scripts") + os.pathsep + own["PATH"]
    own |= {"GIT_CONFIG_GLOBAL": os.devnull, "PYTHONUNBUFFERED": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        own |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, shell=True, input=given, env=own, text=True, **streams)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_walkthrough(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, language, text in BLOCK.findall((ROOT / "docs/walkthrough.md").read_text("utf-8")):
        if file:
            write({file: text})
        elif language == "diff":
            shell("git apply", f"--- a/webapp.yaml\n+++ b/webapp.yaml\n{text}")
        elif language == "console":
            for command, shown in commands(text):
                assert_shows(shown, shell(command))
        else:
            assert text.startswith("pipx install")  # the one command that needs the network
    assert shell("git rev-list --count HEAD") == "3\n"


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    named = re.findall(r'<a id="(.*?)">', prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings + named}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", prose(page)):
        target = Path(page.parent, file) if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
