"""The settings and the ways of printing that commands share."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TextIO

from kro_logic.base.findings import Caution, Finding, has_error
from kro_logic.base.options import Options
from kro_logic.base.terminal import printable
from kro_logic.project.config import FLAGS_ONLY, KEYS, Settings, load_settings


def settings_from(arguments: argparse.Namespace, without: Iterable[str] = ("format",)) -> Settings:
    """The configuration with the flags on top. `without` are flags with a meaning of their own."""
    names = {key.replace("-", "_") for key in KEYS | FLAGS_ONLY} - set(without)
    given = {
        name: value
        for name, value in vars(arguments).items()
        if name in names and value is not None
    }
    if "feature_gates" in given:
        given["feature_gates"] = dict(given["feature_gates"])
    for rule, name, value in given.pop("parameters", ()):
        given.setdefault("parameters", {}).setdefault(rule, {}).setdefault(name, []).append(value)
    config = getattr(arguments, "config", None) or not getattr(arguments, "isolated", False)
    settings = load_settings(getattr(arguments, "paths", ()), config, **given)
    arguments.timings = settings.timings  # `main` prints them, however the command ends
    print_notices(settings.notices)
    return settings


def options_from(arguments: argparse.Namespace) -> Options:
    return settings_from(arguments).options


def wants_colour(settings: Settings, stream: TextIO) -> bool:
    if settings.color != "auto":
        return settings.color == "always"
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def print_findings(
    findings: Iterable[Finding], texts: Mapping[str, str], settings: Settings, stream: TextIO
) -> list[Finding]:
    """For commands whose output is not a report: print the findings that the settings leave."""
    from kro_logic.report.sources import Sources
    from kro_logic.report.summary import unchecked_lines
    from kro_logic.report.text import full_text
    from kro_logic.report.triage import Triage

    report = Triage(settings).report(findings, Sources(texts))
    stream.write(full_text(report.findings, report.sources, wants_colour(settings, stream)))
    stream.writelines(f"{line}\n" for line in unchecked_lines(report))
    return list(report.findings)


def say(*lines: str, stream: TextIO | None = None) -> None:
    for line in lines:
        print(printable(line), file=stream, flush=True)


def remark(*lines: str) -> None:
    """Beside a command's output."""
    say(*lines, stream=sys.stderr)


def print_notices(notices: Iterable[str]) -> None:
    remark(*(f"{'warning' if isinstance(n, Caution) else 'note'}: {n}" for n in notices))


def question_options(arguments: argparse.Namespace) -> Options:
    """A kind with no schema leaves a question answerable, and is only named."""
    return replace(options_from(arguments), ignore_missing_schemas=True)


def print_problems(problems: Sequence[Finding]) -> int:
    """For commands that answer a question: name what they could not see. 1 if that is broken."""
    print_notices(each.located for each in problems)
    return int(has_error(problems))
