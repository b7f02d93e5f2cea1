"""`rule new`: a rule that works, and its fixture, to be changed into another."""

from __future__ import annotations

import os
import re
from pathlib import Path

from kro_logic.base.options import UsageError
from kro_logic.project.walk import FIXTURE_SUFFIX
from kro_logic.rulebook import checks


def new_rule(name: str, folder: str) -> list[str]:
    """The files that were written."""
    if not re.fullmatch("[a-z][a-z0-9-]{0,62}", name):
        raise UsageError(
            "a rule's name is lower-case letters, digits and `-`, such as `team-label`"
        )
    if name in checks.rules() or name in checks.CATEGORIES:
        raise UsageError(f"`{name}` is built in; choose another name")
    files = {
        os.path.join(folder, name + suffix): Path(__file__).with_name("example" + suffix)
        for suffix in (".lp", FIXTURE_SUFFIX)
    }
    for file in filter(os.path.lexists, files):
        raise UsageError(f"`{file}` exists already")
    os.makedirs(folder, exist_ok=True)
    for file, example in files.items():
        with open(file, "x", encoding="utf-8") as stream:
            stream.write(example.read_text("utf-8").replace("NAME", name))
    return list(files)
