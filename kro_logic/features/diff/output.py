"""A diff in the format that was asked for."""

from __future__ import annotations

from dataclasses import replace

from kro_logic.base.findings import DocumentVerdict
from kro_logic.base.json_data import json_text
from kro_logic.base.terminal import Paint, printable
from kro_logic.features.diff.results import Diff
from kro_logic.features.diff.text import asides, diff_text, effect_of, headline, summary
from kro_logic.report import formats
from kro_logic.source.document import RGD_KIND


def formatted(diff: Diff, name: str, colour: bool = False) -> str:
    """The formats that have no room for a plan give the findings, as for `check`."""
    if name == "text":
        return diff_text(diff, Paint(colour))
    if name == "json":
        return json_text([upgrade.as_json() for upgrade in diff.upgrades])
    if name == "markdown":
        from kro_logic.features.diff.markdown import diff_markdown

        return diff_markdown(diff)
    # A pull request is not the place to annotate what it does not touch.
    idle = [each for upgrade in diff.upgrades if upgrade.is_unchanged for each in upgrade.findings]
    if name in ("concise", "github"):
        report = replace(
            diff.report, findings=tuple(f for f in diff.report.findings if f not in idle)
        )
        effects = [
            f"{effect_of(u)}: {printable(headline(u))}" for u in diff.upgrades if not u.is_unchanged
        ]
        ending = "".join(f"{line}\n" for line in (*effects, *asides(diff), summary(diff)))
        return formats.findings_as(report, name, colour) + ending
    documents = (DocumentVerdict(*u.span[:2], RGD_KIND, u.name, "accepted") for u in diff.upgrades)
    return formats.formatted(replace(diff.report, documents=tuple(documents)), name)
