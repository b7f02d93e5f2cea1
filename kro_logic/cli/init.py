"""`kro-logic init`."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import relative, repository_root
from kro_logic.base.terminal import counted, listed
from kro_logic.base.writing import write_atomically
from kro_logic.catalog.lookup import Catalog
from kro_logic.catalog.pull import wanted_kinds
from kro_logic.cli.common import say
from kro_logic.cli.progress import progress_bar
from kro_logic.features.init.controller import controller_entries
from kro_logic.features.init.entries import Entry, to_toml
from kro_logic.features.init.layout import Layout
from kro_logic.project.config import CONFIG_FILE, Settings, load_settings
from kro_logic.project.files import Files
from kro_logic.project.inputs import read_inputs


def run(arguments: argparse.Namespace) -> int:
    root = relative(repository_root(".") or ".")
    if existing := load_settings().file:
        say(f"Kept {existing}.")
    else:
        _configure(root)
    settings = load_settings(build=arguments.build, kustomize_args=arguments.kustomize_args)
    flags = _build_flags(settings.options, arguments.baseline)
    for name in filter(None, (arguments.ci, arguments.hook and "hook")):
        _automate(name, root, flags)
    is_done = not arguments.baseline or _accept(
        settings, shlex.join(["kro-logic", "check", *flags])
    )

    steps = {}
    if not arguments.baseline:
        if lacking := _lacking(settings.options, bool(flags)):
            steps["schemas pull --from catalog"] = lacking
        if not settings.baseline:
            steps["init --baseline"] = "optional: accept today's errors, and fail on new ones"
    steps["check"] = "the gate" + "; --build runs your helm or kustomize" * bool(flags)
    steps = {shlex.join([*step.split(), *flags]): why for step, why in steps.items()}
    say("", "Next:")
    say(*(f"  kro-logic {step:{max(map(len, steps))}}  # {why}" for step, why in steps.items()))
    if not (arguments.ci or arguments.hook):
        say("`kro-logic init --ci github --hook` adds a workflow and a pre-commit hook.")
    return int(not is_done)


def _build_flags(options: Options, accepts: bool) -> list[str]:
    """Those for the gate: none if it cannot build here, or if its baseline is made without."""
    absent = ["helm"] * bool(options.charts and not shutil.which("helm"))
    absent += ["kustomize"] * bool(
        options.overlays and not (shutil.which("kustomize") or shutil.which("kubectl"))
    )
    if absent and options.build:  # or the failed builds would be accepted
        raise UsageError(f"`--build` needs {listed(absent)} on `PATH`")
    if absent:
        say(
            f"To check what the charts or overlays build, install {listed(absent)} and add --build."
        )
    elif options.charts or options.overlays:
        if options.build or not accepts:
            return ["--build", *(f"--kustomize-arg={each}" for each in options.kustomize_args)]
        say("Without --build, what the charts or overlays build is neither checked nor accepted.")
    return []


def _configure(root: str) -> None:
    layout = Layout()
    if not layout.holders:
        raise UsageError("found no RGD or instance in this folder or below it")
    say(f"Found RGDs or instances in {counted(len(layout.holders), 'file')}.")
    entries = [*controller_entries(root), *layout.entries()]
    say(*(each.said for each in entries if each.said))
    if not _create(CONFIG_FILE, to_toml(entries)):
        raise UsageError(f"cannot write `{CONFIG_FILE}`: something else has that name")


def _lacking(options: Options, builds: bool) -> str:
    documents = read_inputs(["."], options).documents
    catalog = Catalog(documents, options)
    files = [each.file for each in documents if each.is_rgd]
    wanted = wanted_kinds(documents, catalog)[0]
    if lacking := [key for key in wanted if not catalog.lookup(*key, files[0])]:
        return f"for {counted(len(lacking), 'kind')}; without --from, it asks your cluster"
    return "for any kinds that the charts use" if builds and options.charts else ""


def _automate(name: str, root: str, flags: list[str]) -> None:
    from kro_logic.features.init.automation import recipe

    file, text, remark = recipe(name, root, flags)
    file = relative(os.path.join(root, file))
    if not _create(file, text):
        if "kro-logic" in Files().glance(file):
            say(f"Kept {file}, which already runs kro-logic.")
            return
        say(f"Kept {file}. Add this to it:", *(f"    {line}" for line in text.splitlines()))
    say(*filter(None, [remark]))


def _accept(settings: Settings, check: str) -> bool:
    """False if something is left for the user to do."""
    from kro_logic.features.check.api import Checker
    from kro_logic.features.init.baseline import excuses
    from kro_logic.report.outcome import fails

    assert settings.file
    file = settings.baseline_to_write
    checker = Checker(settings._replace(baseline=file), new_baseline=True)
    with progress_bar(sys.stderr) as progress:
        analysis = checker.analyse(["."], progress)
    report = checker.report(analysis, with_baseline=False)
    recordable = [each for each in report.findings if not report.leaves_unchecked(each)]
    if os.path.lexists(file):
        say(f"Kept {file}; `{check} --write-baseline` brings it up to date.")
    elif checker.baseline and recordable:
        checker.baseline.record(report, checker.triage.complete)
        counts = sorted(Counter(each.severity for each in recordable).items())
        found = listed([counted(count, severity) for severity, count in counts])
        say(f"Wrote {file}, which hides {found}; `{check} --no-baseline` shows them.")
    elif not report.findings:
        say("There are no findings to accept.")
    entries = list(excuses(analysis, report, settings.options.cluster_root))
    say(*(each.said for each in entries))
    is_done = not entries or _extend(settings.file, entries)
    gaps = filter(report.leaves_unchecked, report.findings)
    if settings.fail_on in ("warning", "note") and any(fails(f, settings.fail_on) for f in gaps):
        say("With your `fail-on`, the warnings of what was not checked still fail the gate.")
        return False
    return is_done


def _extend(file: str, entries: Sequence[Entry]) -> bool:
    content = Path(file).read_bytes()
    text = to_toml(entries, content.decode(encoding := json.detect_encoding(content)))
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        lines = (line for line in to_toml(entries).splitlines() if not line.startswith("#"))
        say(f"Kept {file}, which has such a key. Merge this in:", *(f"    {x}" for x in lines))
        return False
    write_atomically(file, text.encode(encoding))
    say(f"Added that to {file}.")
    return True


def _create(file: str, text: str) -> bool:
    if os.path.lexists(file):
        return False
    write_atomically(file, text.encode(errors="replace"))
    say(f"Wrote {file}.")
    return True
