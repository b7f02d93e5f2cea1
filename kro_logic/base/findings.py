"""What a check returns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Steps

Category = Literal["refusal", "hazard", "lint", "repository", "policy", "upgrade", "input"]
Severity = Literal["error", "warning", "note"]
Verdict = Literal["accepted", "refused", "unknown"]
GRAVEST_FIRST: tuple[Severity, ...] = ("error", "warning", "note")


class Span(NamedTuple):
    """Lines and columns start at 1 and count code points; the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def unquoted(cls, file: str, line: int = 1) -> Span:
        """A line that reports name, and do not show."""
        return cls(file, line, 1, line, 1)


class Related(NamedTuple):
    span: Span
    message: str


class Edit(NamedTuple):
    span: Span
    text: str


class Fix(NamedTuple):
    """Edits to a file's text. A safe fix keeps the meaning; any other is a guess."""

    message: str
    edits: tuple[Edit, ...]
    safe: bool


class Demand(NamedTuple):
    """A fix changes what happens to the instances that leave out this field."""

    path: Steps
    refuses: bool  # otherwise they start to work, which only a test can mind


class Listed(NamedTuple):
    """How the text report tells a finding as one line of a list, under a shared heading."""

    heading: str  # with `{count}` to fill in
    item: str
    help: tuple[str, ...]  # if there is any, it stands for that of all the findings
    spans_run: bool  # one list for the run, and not one for each document


class Occurrence(NamedTuple):
    """A build that has a finding, and the file and name of the document that has it there."""

    build: str
    file: str
    name: str


@dataclass(frozen=True, slots=True)
class Finding:
    """What one rule says of one place."""

    rule: str
    category: Category
    severity: Severity
    message: str
    span: Span
    document: str | None = None
    label: str = ""
    help: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    field: str | None = None
    witness: dict[str, Any] | None = None
    undecided: bool = False  # its rule found neither a fault nor a proof
    edited: dict[str, Json] | None = None  # the witness after an edit, if that is the fault
    listed: Listed | None = None
    builds: tuple[Occurrence, ...] = ()
    demand: Demand | None = None  # of its fix
    against: tuple[str, str] | None = None  # the `apiVersion` and `kind` whose schema it rests on

    @property
    def located(self) -> str:
        """On one line, for a notice or an error."""
        return f"{self.span.file}:{self.span.line}: {self.message}"

    @property
    def build_names(self) -> list[str]:
        return sorted({each.build for each in self.builds})

    @property
    def owners(self) -> set[tuple[str, str]]:
        """The file and name of each document that has it. A patch lies apart from its document."""
        return {(self.span.file, self.document or ""), *((b.file, b.name) for b in self.builds)}

    def doubted(self, reason: str) -> Finding:
        """As one that a policy could neither show nor rule out."""
        return replace(
            self,
            severity="note" if self.severity == "note" else "warning",
            message=f"could not decide whether {self.message}",
            label=reason,
            witness=None,
            undecided=True,
        )


def has_error(findings: Iterable[Finding]) -> bool:
    return any(each.severity == "error" for each in findings)


class Caution(str):
    """A notice about the run that is shown as a warning."""


class DocumentVerdict(NamedTuple):
    file: str
    line: int
    kind: str
    name: str
    verdict: Verdict


class Contrast(NamedTuple):
    """A document under each of several kro releases."""

    verdicts: dict[str, Verdict]
    changes: bool  # whether its verdict or its hazards differ among them
