"""Accepting what a repository has wrong today, so that its gate fails only on what is new.

No baseline may hide that something went unchecked. Such errors become warnings, and stay on show.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from kro_logic.base.findings import Span
from kro_logic.base.terminal import counted
from kro_logic.features.init.entries import Entry, pattern_of, some
from kro_logic.model.analysis import Analysis
from kro_logic.report.outcome import Report


def excuses(analysis: Analysis, report: Report, root: str) -> Iterator[Entry]:
    """`root` is the folder of the configuration."""
    missing: dict[Span, set[str]] = defaultdict(set)  # a template may make several kinds
    placing = report.sources.placing
    for model in analysis.rgds:
        for resource in map(model.rgd.resources.__getitem__, model.missing):
            span = model.rgd.document.span((*resource.body_path, "kind"))
            kind = f"{resource.api_version}/{resource.kind}"
            missing[placing.span(span) if placing else span].add(kind)
    kinds: set[str] = set()
    files: dict[str, set[str]] = defaultdict(set)
    for each in report.findings:
        if each.severity == "error" and report.leaves_unchecked(each):
            if each.span in missing:
                kinds |= missing[each.span]
            else:
                files[each.rule].add(each.span.file)
    if kinds:
        yield Entry(
            f"No schema for {counted(len(kinds), 'kind')}: {some(sorted(kinds))}. Each run warns "
            "of what it cannot check, until the schema is pulled or committed.",
            {"ignore-missing-schemas": sorted(kinds)},
        )
    for rule in sorted(files):
        paths = sorted(files[rule])
        yield Entry(
            f"Not checked in full, because of `{rule}`: {some(paths)}. That is only a warning "
            "there, and a new fault can pass behind it. Mend it, and remove the override.",
            {"paths": [pattern_of(path, root) for path in paths], "severity": {rule: "warning"}},
            "overrides",
        )
