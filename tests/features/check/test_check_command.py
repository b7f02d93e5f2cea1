"""`kro-logic check` and `kro_logic.check`, from files to exit status."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from workspace import MISSPELT, rgd, write

import kro_logic
from kro_logic.cli.main import main
from kro_logic.cli.progress import progress_bar
from kro_logic.features.check import api

pytestmark = pytest.mark.usefixtures("in_repository")
PROGRAM = [sys.executable, "-m", "kro_logic", "check"]
IDLE_COMMENT = "x  # kro-logic: ignore[refusal]"


@pytest.mark.parametrize(
    ("value", "flags", "status"),
    [
        ("x", "", 0),
        (MISSPELT, "", 1),
        (MISSPELT, "--fail-on never", 0),
        (IDLE_COMMENT, "", 0),
        (IDLE_COMMENT, "--fail-on warning", 1),
    ],
)
def test_exit_status(value, flags, status):
    write({"web.yaml": rgd(value=value)})
    assert main(["check", *flags.split()]) == status


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("none.yaml", "`none.yaml` does not exist"),
        ("other.yaml", "nothing to check"),
        ("--select refusel", "did you mean `refusal`?"),
        ("--fixx", "unexpected argument `--fixx`"),
        ("--fix -", "cannot be fixed in place"),
        ("--fix /dev/null", "cannot be fixed in place"),
        ("-o json", "choose a format with `--format`"),
        ("-o ./web.yaml", "would overwrite"),
        ("--output other.yaml/report", "cannot write"),
    ],
)
def test_a_run_that_cannot_start_exits_with_2(words, said, capsys):
    write({"web.yaml": rgd(), "other.yaml": "kind: Other"})
    assert main(["check", *words.split()]) == 2
    assert said in capsys.readouterr().err


def test_paths_and_options_mix(capsys):
    write({"a.yaml": rgd("one"), "b.yaml": rgd("two"), "-c.yaml": rgd("three")})
    assert main(["check", "a.yaml", "--format", "json", "b.yaml", "--", "-c.yaml"]) == 0
    assert len(json.loads(capsys.readouterr().out)["documents"]) == 3


def test_output_goes_to_a_file_and_the_summary_to_the_terminal(capsys):
    write({"web.yaml": rgd(value=MISSPELT), "other.yaml": "kind: Other"})
    assert main(["check", "--format", "sarif", "-o", "out/report.sarif", "--verbose"]) == 1
    assert len(json.loads(Path("out/report.sarif").read_text())["runs"][0]["results"]) == 1
    out, err = capsys.readouterr()
    assert not out and "Found 1 error." in err and "other.yaml:1: other document" in err


def test_timings_stay_out_of_the_report(capsys):
    write({"web.yaml": rgd()})
    assert main(["check", "--timings", "--format", "json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["summary"]["ok"] and " s  ground rules\n" in err


def test_the_api_gives_typed_results():
    write({"a.yaml": rgd("one", MISSPELT), "b.yaml": rgd("two"), "c.yaml": rgd("three", "[")})
    steps = []
    report = kro_logic.check(Path(), progress=lambda *step: steps.append(step), jobs=None)
    verdicts = [(each.name, each.verdict) for each in report.documents]
    assert verdicts == [("one", "refused"), ("two", "accepted"), ("three", "unknown")]
    assert [each.category for each in report.findings] == ["refusal", "lint", "input"]
    assert report.findings[0].span == kro_logic.Span("a.yaml", 20, 32, 20, 36)
    assert not report.ok and steps[-1][0] == steps[-1][1]
    with pytest.raises(kro_logic.UsageError, match="did you mean `select`"):
        kro_logic.check(selct="lint")


def test_hiding_a_refusal_keeps_the_verdict():
    write({"web.yaml": rgd(value=MISSPELT)})
    report = kro_logic.check(select="lint")
    assert report.ok and report.documents[0].verdict == "refused"


def test_select_does_not_hide_an_unreadable_file():
    write({"web.yaml": rgd(value="[")})
    assert [each.rule for each in kro_logic.check(select="lint").findings] == ["invalid-yaml"]


def test_a_bug_is_no_traceback_and_no_success(monkeypatch, capsys):
    monkeypatch.delenv("KRO_LOGIC_TRACEBACK", raising=False)
    monkeypatch.setattr(api, "analyse_inputs", lambda *_, **__: 1 / 0)
    assert main(["check"]) == 2
    assert "internal error: ZeroDivisionError" in capsys.readouterr().err


def test_a_closed_pipe_ends_quietly():
    write({"web.yaml": rgd(value=MISSPELT)})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(PROGRAM, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_ends_quietly():
    os.mkfifo("pipe.yaml")
    # A test run in the background would pass on its indifference to the signal.
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    process = subprocess.Popen([*PROGRAM, "pipe.yaml"], stderr=subprocess.PIPE, preexec_fn=restore)
    with open("pipe.yaml", "w"):  # returns once the program is reading
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_a_small_check_imports_little():
    write({"web.yaml": rgd()})
    timed = [sys.executable, "-X", "importtime", *PROGRAM[1:], "web.yaml"]
    log = subprocess.run(timed, capture_output=True, text=True, check=True).stderr
    imported = {line.split()[-1] for line in log.splitlines()}
    assert "clingo" in imported
    assert not imported & {"networkx", "pathspec", "shtab", "multiprocessing", "tomllib", "xml"}


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "quiet_seconds", "is_drawn"),
    [(Terminal, 0, True), (Terminal, 3600, False), (io.StringIO, 0, False)],
)
def test_progress_shows_on_a_terminal_in_long_runs(stream, quiet_seconds, is_drawn, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar(output := stream(), quiet_seconds) as progress:
        progress(1, 2)
    frames = output.getvalue().split("\r")
    assert any(frame.endswith("] 1/2") for frame in frames) == is_drawn
    assert not "".join(frames[-2:]).strip()


@pytest.mark.parametrize(
    ("redirection", "status", "said"),
    [
        (">&-", 1, ""),
        ("2>&-", 1, ""),
        ("<&- >&- 2>&-", 1, ""),
        ("- <&-", 2, "error: `-` means standard input, which is closed\n"),
    ],
)
def test_closed_streams(redirection, status, said):
    write({"web.yaml": rgd(value=MISSPELT)})
    command = ["sh", "-c", f'"$0" -m kro_logic check {redirection}', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, said)


@pytest.mark.parametrize(("word", "meant"), [("chek", "check"), ("web.yaml", "check web.yaml")])
def test_an_unknown_command(word, meant, capsys):
    write({"web.yaml": rgd()})
    assert main([word]) == 2
    assert f"did you mean `kro-logic {meant}`?" in capsys.readouterr().err


def test_an_rgd_under_its_former_kind_counts_as_one(capsys):
    write({"web.yaml": rgd().replace("ResourceGraphDefinition", "ResourceGroup")})
    assert main(["check"]) == 1
    assert "Checked 1 RGD: 1 refused." in capsys.readouterr().out


def test_the_api_speaks_of_its_own_arguments():
    write({"web.yaml": rgd(value="${omit()}")})
    assert not kro_logic.check().ok
    assert kro_logic.check(feature_gates="CELOmitFunction=true").ok
    with pytest.raises(kro_logic.UsageError, match=r"`kro_versoin` .* `kro_version`"):
        kro_logic.check(kro_versoin="0.9.2")
    with pytest.raises(kro_logic.UsageError, match="list of paths is empty"):
        kro_logic.check([])
