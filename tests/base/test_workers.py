"""Worker processes, forked and spawned: what they return, and every way that they end."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from workspace import MISSPELT, rgd

from kro_logic.base import limits, timings, workers
from kro_logic.base.bounds import Lost
from kro_logic.base.workers import run_apart
from kro_logic.project.files import Files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has both kinds")
both_kinds = pytest.mark.parametrize("forks", [True, False], ids=["forked", "spawned"])

# A user's script, with no main guard. An RGD's name tells its worker how to misbehave.
SCRIPT = """
import sys, kro_logic, kro_logic.model.scheduling, misbehaving
from kro_logic.cli.main import run_as_program
kro_logic.base.workers.can_fork = lambda: {forks}
kro_logic.model.scheduling._compile = misbehaving.compile_batch
print("started", file=sys.stderr)
"""
MISBEHAVING = """
import os, signal, time, kro_logic.base.workers
from kro_logic.model.scheduling import _compile

def compile_batch(stages, families, options):
    names = {compiled.rgd.name for compiled, *_ in families}
    if "killed" in names:
        os.kill(os.getpid(), signal.SIGKILL)
    if "waits" in names:
        os.close(os.open("waiting", os.O_CREAT))
        time.sleep(600)
    return _compile(stages, families, options)
"""


class Unreadable(Exception):
    def __init__(self, first, second):
        super().__init__(first)


def fail_unreadably():
    raise Unreadable(1, 2)


def timed_phase():
    with timings.phase("in a worker"):
        print("this is no part of the answer")


@pytest.fixture
def apart(forks, monkeypatch):
    monkeypatch.setattr(workers, "can_fork", lambda: forks)

    def outcomes(*calls, seconds=300):
        found = dict(run_apart([(call, seconds) for call in calls], 2))
        return [found[position] for position in range(len(calls))]

    return outcomes


@both_kinds
def test_results_errors_and_timings_come_back(apart):
    timings.take()
    pid, error, nothing = apart(os.getpid, partial(int, "x"), timed_phase)
    assert pid != os.getpid() and isinstance(error, ValueError) and nothing is None
    assert list(timings.take()) == ["in a worker"]


@both_kinds
def test_each_way_to_be_lost_costs_one_call(apart):
    *lost, result = apart(
        partial(signal.raise_signal, signal.SIGKILL),
        partial(os._exit, 0),
        partial(bytearray, limits.WORKER_BYTES * 2),
        fail_unreadably,
        partial(abs, -1),
    )
    assert [each.cause for each in lost] == ["death", "death", "memory", "death"]
    assert "signal 9" in lost[0].detail and result == 1


@both_kinds
def test_a_call_past_its_time_is_stopped(apart):
    assert apart(partial(time.sleep, 600), seconds=0.05) == [Lost("time")]


@both_kinds
def test_a_parent_that_ignores_its_children_still_gets_answers(apart):
    previous = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        result, lost = apart(partial(abs, -1), partial(os._exit, 3))
    finally:
        signal.signal(signal.SIGCHLD, previous)
    assert result == 1 and lost.cause == "death"


@pytest.fixture
def start(tmp_path, forks):
    """Starts a script on RGDs that are large enough for workers, in a process group of its own."""
    started = []

    def process(last_line, *names):
        for name in names:
            text = rgd(name, MISSPELT) + f"          padding: {'a' * 120_000}\n"
            (tmp_path / f"{name}.yaml").write_text(text)
        (tmp_path / "misbehaving.py").write_text(MISBEHAVING)
        (tmp_path / "script.py").write_text(SCRIPT.format(forks=forks) + last_line)
        words = [sys.executable, "script.py", "check", "--isolated", "-j2", "--format", "json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        # A test run in the background of a shell would otherwise pass on an ignored SIGINT.
        hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        started.append(
            subprocess.Popen(
                words, cwd=tmp_path, text=True, process_group=0, preexec_fn=hear, **pipes
            )
        )
        return started[-1]

    yield process
    for each in started:
        if each.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(each.pid, signal.SIGKILL)
        each.wait()


def assert_ends_quietly(process, status):
    assert process.stderr.read() == "started\n"
    assert process.wait() == status
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@both_kinds
def test_a_worker_that_dies_costs_one_finding(start):
    process = start("run_as_program()", "first", "killed", "last")
    report = json.loads(process.stdout.read())
    assert [each["verdict"] for each in report["documents"]] == ["refused", "unknown", "refused"]
    rules = [each["rule"] for each in report["findings"]]
    assert rules == ["unknown-field", "analysis-limit", "unknown-field"]
    assert "signal 9" in report["findings"][1]["message"]
    assert_ends_quietly(process, 1)


@both_kinds
def test_a_script_needs_no_main_guard(start):
    process = start("print(len(kro_logic.check(config=False, jobs=2).findings))", "one", "two")
    assert process.stdout.read() == "2\n"
    assert_ends_quietly(process, 0)


@both_kinds
@pytest.mark.parametrize("send", ["killpg", "kill"], ids=["from a terminal", "to the parent"])
def test_an_interrupt_leaves_no_process(start, send, tmp_path):
    process = start("run_as_program()", "first", "waits")
    while not (tmp_path / "waiting").exists():
        assert process.poll() is None
        time.sleep(0.02)
    getattr(os, send)(process.pid, signal.SIGINT)
    assert_ends_quietly(process, 130)


@pytest.mark.parametrize("forks", [True])
def test_a_closed_pipe_leaves_no_process(start):
    process = start("run_as_program()", "one", "two")
    process.stdout.close()
    assert_ends_quietly(process, 141)


def test_shared_calls_keep_their_order_and_outlive_a_worker():
    parent = os.getpid()
    pids = workers.each_of([os.getpid] * 4, [1] * 4, 2)
    assert pids[0] == pids[2] == parent != pids[1] == pids[3]

    def only_here(number):
        return number if os.getpid() == parent else os._exit(1)

    assert workers.each_of([partial(only_here, n) for n in range(4)], [1] * 4, 2) == [0, 1, 2, 3]


def test_files_read_by_several_processes_hold_the_same(tmp_path):
    padding = f"# {'a' * 150_000}\n"
    texts = [rgd("one", MISSPELT), "a: [b\n", "a: 1\na: 2\n---\n- stray\n", "a: ${b ? c: d}\n"] * 2
    names = [str(tmp_path / f"{position}.yaml") for position in range(len(texts) + 1)]
    for name, text in zip(names, texts, strict=False):
        Path(name).write_text(padding + text)

    def read(jobs):
        files = Files()
        files.read_all(names, jobs)
        return [
            (
                text,
                failure,
                [(each.data, each.line) for each in documents],
                [*map(vars, errors)],
                rest,
            )
            for text, (documents, errors, *rest), failure in map(files.read, names)
        ]

    assert read(3) == read(1)
