"""The CI workflow and the pre-commit hook, which run the kro-logic that wrote them."""

from __future__ import annotations

import json
import os
import re
import shlex
from importlib import metadata
from typing import NamedTuple

from kro_logic.base.json_data import member, text_at
from kro_logic.base.paths import relative
from kro_logic.source.yaml_writer import to_yaml


class Recipe(NamedTuple):
    file: str  # from the top of the repository
    text: str
    remark: str = ""


def _origin() -> tuple[str, str] | None:
    """The git URL and the commit that this program was installed from, as installers record."""
    try:
        record = json.loads(metadata.distribution("kro-logic").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    commit = text_at(member(record, "vcs_info"), "commit_id")
    # A user name in an https URL may be a token.
    url = re.sub(r"^(https?://)[^/]*@", r"\1", text_at(record, "url"))
    return (url, commit) if commit and not url.startswith("file:") else None


def recipe(name: str, root: str, flags: list[str]) -> Recipe:
    """`name` is `github`, `gitlab` or `hook`, and the gate is for the working folder."""
    folder = relative(os.getcwd(), root)
    words = ["kro-logic", "check", *flags, *[folder] * (folder != ".")]
    if name == "hook":
        hook = {
            "id": "kro-logic",
            "name": "kro-logic",
            "entry": shlex.join(words),
            "language": "system",
            "pass_filenames": False,
            "always_run": True,
        }
        text = to_yaml({"repos": [{"repo": "local", "hooks": [hook]}]})
        return Recipe(".pre-commit-config.yaml", text, "Turn it on with `pre-commit install`.")
    url, commit = (origin := _origin()) or ("https://github.com/OWNER/kro-logic", "REF")
    remark = "" if origin else "Put kro-logic's owner and a tag in place of OWNER and REF."
    package = shlex.quote(f"git+{url}@{commit}")
    if name == "gitlab":
        report = ["--format", "gitlab", "--output", "kro-logic.json"]
        job = {
            "image": "python:3.12",
            "script": [f"pip install {package}", shlex.join(words + report)],
            "artifacts": {"when": "always", "reports": {"codequality": "kro-logic.json"}},
        }
        remark += " The job's image also needs `helm` or `kustomize`." * bool(flags)
        return Recipe(".gitlab-ci.yml", to_yaml({"kro-logic": job}), remark.strip())
    if action := re.search(r"[/@]github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?$", url):
        inputs = {"paths": folder} | ({"args": " ".join(flags)} if flags else {})
        step: object = {"uses": f"{action[1]}@{commit}", "with": inputs}
    else:
        step = {"run": f"pipx run --spec {package} {shlex.join(words)} --format github"}
    steps = [{"uses": "actions/checkout@v4"}, step]
    workflow = {
        "name": "kro-logic",
        "on": "pull_request",
        "permissions": {"contents": "read"},
        "jobs": {"kro-logic": {"runs-on": "ubuntu-latest", "steps": steps}},
    }
    return Recipe(".github/workflows/kro-logic.yaml", to_yaml(workflow), remark)
