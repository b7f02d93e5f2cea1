"""A report as Markdown, for a step summary or a comment on a pull request."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kro_logic.base.findings import GRAVEST_FIRST, Finding
from kro_logic.base.terminal import counted, printable
from kro_logic.report.outcome import Report
from kro_logic.report.summary import summary
from kro_logic.report.text import advice, place, witness_lines

HEADING = "### kro-logic\n"
_MOST_BYTES = 1_000_000  # GitHub drops a step summary above 1 MiB
_CODE_OR_SPECIAL = re.compile(r"(`[^`]+`)|[`\\*_~<>&\[\]|!#$@]|:(?=\S)")


def markdown(report: Report) -> str:
    """The gravest findings come first, so that a cut loses the mildest."""
    parts = [HEADING, *(f"\n{text(line.strip())}\n" for line in summary(report).splitlines())]
    parts += ["\n"] * bool(report.findings)
    ranked = sorted(report.findings, key=lambda each: GRAVEST_FIRST.index(each.severity))
    size = 0
    for position, finding in enumerate(ranked):
        entry = "".join(f"{line}\n" for line in item(finding))
        if (size := size + len(entry.encode())) > _MOST_BYTES:
            parts.append(f"- and {counted(len(ranked) - position, 'more finding')}\n")
            break
        parts.append(entry)
    return "".join(parts)


def text(words: str) -> str:
    """One line in which only `code` keeps a meaning: no link, tag, mention or emphasis."""

    def inert(found: re.Match[str]) -> str:
        # GitHub looks for mentions after it has read the entities.
        return found[1] or f"&#{ord(found[0])};" + "&#8203;" * (found[0] == "@")

    return _CODE_OR_SPECIAL.sub(inert, printable(words))


def item(finding: Finding) -> Iterator[str]:
    title = text(f"`{finding.rule}` at `{place(finding.span)}`: {finding.message}")
    yield f"- **{finding.severity}** {title}"
    yield from (f"  - {text(line)}" for line in advice(finding, with_witness=False))
    if finding.witness is not None:
        # A block that is indented has no fence for its text to close.
        yield from ("  - witness:", "", *(" " * 8 + line for line in witness_lines(finding)), "")
