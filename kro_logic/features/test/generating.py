"""`test --coverage` and `test --generate`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import Json, member
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import display_name, relative
from kro_logic.base.terminal import counted, printable
from kro_logic.base.writing import write_atomically
from kro_logic.features.render.preparation import obstacles, unreadable_inputs, verdicts_only
from kro_logic.features.test import snapshots
from kro_logic.features.test.branches import way_of
from kro_logic.features.test.cases import find_suite
from kro_logic.features.test.covering import Cover, Example, covers
from kro_logic.features.test.runner import Result, Runner, place_of
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model
from kro_logic.model.jobs import Jobs
from kro_logic.report.placing import Placing
from kro_logic.report.sources import Sources
from kro_logic.report.text import place
from kro_logic.source.yaml_writer import comment, to_yaml

_HEADING = "Made by `kro-logic test --generate`. It records what the RGD does: review it."
_MOST_NAMED = 6  # branches above one test


def measure(
    paths: Sequence[str], runner: Runner, options: Options, generate: bool
) -> tuple[str, list[Result], list[Finding]]:
    """After the tests have run: the coverage as text, the new tests' results, and what failed.

    With no `paths`, it is about the RGDs that the tests have run.
    """
    paths = paths or sorted({relative(file) for file, _ in runner.taken})
    analysis = verdicts_only(paths, options, memory=runner.memory)
    problems = [*unreadable_inputs(analysis), *(f for c in analysis.rgds for f in obstacles(c))]
    if not (analysis.rgds or problems):
        raise UsageError("found no RGD")
    fit = {each.rgd.document: each for each in analysis.rgds if each.crd and not _is_stopped(each)}
    items = [(rgd, (each, runner.taken.get(place_of(rgd)))) for rgd, each in fit.items()]
    found = Jobs(partial(covers, analysis), options).run(items)
    gaps = {fit[rgd]: own for rgd in fit if isinstance(own := found[rgd], Cover)}
    problems += (own for rgd in fit if isinstance(own := found[rgd], Finding))
    problems = list(dict.fromkeys(problems))
    placing = Sources(analysis.inputs.texts).placing
    if not generate:
        return _coverage_text([*gaps.values()], placing), [], problems
    files = [_write_tests(analysis, each, own) for each, own in gaps.items() if own.examples]
    suite = find_suite(files, options)
    results = Runner(options, update=True, memory=runner.memory).run(suite.cases)
    left = [each._replace(examples=[]) for each in gaps.values()]
    return _coverage_text(left, placing), results, [*problems, *suite.findings]


def _is_stopped(compiled: Model) -> bool:
    return any(each.severity == "error" for each in obstacles(compiled))


def _coverage_text(gaps: Sequence[Cover], placing: Placing | None) -> str:
    lines, total, reachable = [], 0, 0
    for forks, examples, missed in gaps:
        open_ = [branch for example in examples for branch in example.branches]
        total += 2 * len(forks)
        reachable += len(open_)
        for branch in sorted((*open_, *missed), key=lambda each: forks[each[0]].span):
            span, subject, *_ = forks[branch[0]]
            span = placing.span(span) if placing else span
            remark = ", and no instance was found in which it is" * (branch in missed)
            lines.append(
                f"{place(span)}: {printable(subject)} is {way_of(branch)} in no test{remark}"
            )
    taken = f"{total - len(lines)} of {counted(total, 'branch')}"
    summary = f"The tests take {taken} in {counted(len(gaps), 'RGD')}."
    advice = f" `--generate` writes tests for {reachable} more." * bool(reachable)
    return "".join(f"{line}\n" for line in (*lines, summary + advice))


def _write_tests(analysis: Analysis, compiled: Model, found: Cover) -> str:
    """A new file beside the RGD. Its snapshots are yet to be written."""
    file = _unused_name(compiled)
    rgds = [relative(each, os.path.dirname(file)) for each in _sources(analysis, compiled)]
    tests = "\n".join(_test(found, *each) for each in enumerate(found.examples, 1))
    write_atomically(file, f"{comment(_HEADING)}{to_yaml({'rgds': rgds})}tests:\n{tests}".encode())
    return file


def _unused_name(compiled: Model) -> str:
    folder, stem = os.path.dirname(compiled.rgd.document.file), snapshots.slug(compiled.rgd.name)
    names = (stem + f"-{number}" * (number > 1) + snapshots.TEST_SUFFIX for number in count(1))
    files = (display_name(os.path.join(folder, name)) for name in names)
    return next(
        file
        for file in files
        if not any(map(os.path.lexists, (file, os.path.dirname(snapshots.file_of(file, "")))))
    )


def _sources(analysis: Analysis, compiled: Model) -> list[str]:
    """The RGD's file, and those of the inputs that define the kinds that it uses."""
    family = [compiled]
    for each in family:
        nested = (analysis.models[document] for document in each.providers.values())
        family += [other for other in dict.fromkeys(nested) if other not in family]
    kinds = {kind for each in family for _, kind in each.kinds}
    crds = (each for each in analysis.inputs.documents if each.is_crd)
    files = [each.rgd.document.file for each in family]
    files += (
        each.file for each in crds if str(member(each.data, "spec", "names", "kind")) in kinds
    )
    return list(dict.fromkeys(files))


def _test(found: Cover, number: int, example: Example) -> str:
    expect: dict[str, Json] = {"outcome": example.outcome}
    expect |= {"errors": example.errors} if example.errors else {}
    test: dict[str, Json] = {"name": f"example {number}", "instance": example.instance}
    test |= {"cluster": example.setting.cluster} if example.setting.cluster else {}
    test |= {"assumeReady": True} if example.setting.assume_ready else {}
    text = comment("\n".join(_purposes(found, example))) + to_yaml(
        [test | {"expect": expect | {"snapshot": True}}]
    )
    return "".join(f"  {line}\n" if line else "\n" for line in text.split("\n")[:-1])


def _purposes(found: Cover, example: Example) -> Iterator[str]:
    for branch in example.branches[:_MOST_NAMED]:
        yield f"{found.forks[branch[0]].subject} is {way_of(branch)}"
    if len(example.branches) > _MOST_NAMED:
        yield f"and {counted(len(example.branches) - _MOST_NAMED, 'more branch')}"
