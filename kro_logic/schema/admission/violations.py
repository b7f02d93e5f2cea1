"""Why the API server refuses a value, and what it may yet refuse when more is known."""

from __future__ import annotations

import json
from typing import NamedTuple

from kro_logic.base.json_paths import Path, spelt
from kro_logic.cel.values import Failure

UNDECIDED = "undecided"
TRANSITION = "transition"  # the keyword of what only an update breaks
# Stands anywhere in an object for a value that is not known yet. CEL's `&&`, `||`, `all` and
# `exists` absorb the failure to read it where the rest decides.
UNKNOWN = Failure("the value is not known yet")
_LONGEST_SHOWN = 60


class Violation(NamedTuple):
    path: Path  # into the value; for `required`, to the missing field
    schema_path: Path  # to the keyword or declaration; empty if the schema does not show the limit
    keyword: str  # the schema's, or `unknown-field`, `rule`, `name`, `label`, `metadata` or `limit`
    problem: str  # a phrase whose subject is the value
    at_key: bool = False  # the key is at fault, not its value
    choices: tuple[str, ...] = ()  # the names or values that would pass

    @property
    def is_undecided(self) -> bool:
        """A rule passed one of our own limits, so the server's answer is not known."""
        return self.keyword == UNDECIDED

    @property
    def message(self) -> str:
        subject = f"`{spelt(self.path)}`" if self.path else "the value"
        return f"{subject} {self.problem}"


class Condition(NamedTuple):
    """A demand across an object's values, or on its update, that its unknown values decide."""

    path: Path  # where a violation would be
    keyword: str  # of that violation
    reads: tuple[Path, ...]  # the unknown values, where they were written
    rule: str = ""  # its CEL, if it is a rule


def shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return f"`{text}`" if len(text) <= _LONGEST_SHOWN else f"`{text[:_LONGEST_SHOWN]}…`"
