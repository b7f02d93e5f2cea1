"""`kro-logic test`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from rgd_files import config_map, instance, rgd, write

from kro_logic.cli.main import main

APP = rgd(
    [
        config_map("out", {"part": "${string(12 / schema.spec.count)}", "kept": "yes"}),
        config_map("extra", includeWhen=["${schema.spec.count > 10}"]),
        config_map("shards", name="${shard}", forEach=[{"shard": "${['a', 'b']}"}]),
    ],
    {"count": "integer | default=4 minimum=0"},
    status={"part": "${out.data.part}"},
)
SNAPSHOT = Path("__snapshots__/app/a-test.yaml")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "app.yaml", APP)

    def run(tests, *words):
        write(tmp_path / "app.kro-test.yaml", {"tests": tests})
        return main(["test", "--isolated", *words]), "".join(capsys.readouterr())

    return run


def case(expect, spec=None, name="a test"):
    return {"name": name, "instance": instance(spec), "expect": expect}


def named(*names):
    return [{"metadata": {"name": name}} for name in names]


def test_expectations_that_hold(run):
    expectations = [
        ({"outcome": "rendered", "resources": {"out": "rendered", "extra": "skipped"}}, {}),
        ({"resources": {"out": {"object": {"data": {"part": "3", "gone": None}}}}}, {}),
        ({"resources": {"shards": {"count": 2, "ready": True, "objects": named("a", "b")}}}, {}),
        ({"status": {"part": "3", "state": "ACTIVE"}}, {}),
        ({"conditions": {"Ready": {"status": "True"}}}, {}),
        ({"outcome": "refused", "errors": ["spec.count"]}, {"count": -1}),
        ({"outcome": "failed"}, {"count": 0}),
        ({"errors": ["render-failed"]}, {"count": 0}),
    ]
    status, out = run([case(*each, name=f"test {n}") for n, each in enumerate(expectations)])
    assert (status, out.splitlines()[-1]) == (0, "8 passed."), out


def test_expectations_that_do_not_hold(run):
    expectations = [
        ({"outcome": "refused"}, {}, "the instance is rendered, not refused"),
        ({"resources": {"extra": "rendered"}}, {}, "`extra` is skipped, not rendered"),
        ({"resources": {"extra": {"object": {}}}}, {}, "`extra` is skipped, not rendered"),
        ({"resources": {"extr": "skipped"}}, {}, "did you mean `extra`?"),
        ({"resources": {"out": {"object": {"data": {"part": "4"}}}}}, {}, '-  part: "4"'),
        ({"resources": {"out": {"object": {"data": {"part": 3}}}}}, {}, '+  part: "3"'),
        ({"resources": {"out": {"object": {"data": {"kept": None}}}}}, {}, "-  kept: null"),
        ({"resources": {"out": {"ready": False}}}, {}, "`out` is ready"),
        ({"resources": {"shards": {"count": 0}}}, {}, "is 2, not 0"),
        ({"resources": {"shards": {"objects": named("a")}}}, {}, "`shards` differs"),
        ({"resources": {"shards": {"objects": []}}}, {}, "`shards` differs"),
        ({"resources": {"shards": {"object": named("a")[0]}}}, {}, "has 2 objects, not one"),
        ({"status": {"other": 1}}, {}, "-other: 1"),
        ({"conditions": {"Ready": {"status": "False"}}}, {}, "a condition differs"),
        ({"errors": ["overflow"]}, {}, "no error mentions `overflow`"),
        ({"resources": {"extra": "skipped"}}, {"count": 0}, "division by zero"),
        ({"status": {"part": "3"}}, {"count": -1}, "a refused instance has no status"),
    ]
    tests = [case(expect, spec, f"test {n}") for n, (expect, spec, _) in enumerate(expectations)]
    status, out = run(tests, "--format", "junit")
    failures = ElementTree.fromstring(out).findall("testsuite/testcase/failure")
    assert status == 1
    for failure, (*_, said) in zip(failures, expectations, strict=True):
        assert said in failure.text


def test_a_failure_shows_its_place_and_a_diff(run):
    status, out = run([case({"status": {"part": "4"}})])
    assert status == 1
    assert out == (
        "FAIL app.kro-test.yaml: a test\n"
        "  app.kro-test.yaml:10:5: the status differs\n"
        "    --- expected\n"
        "    +++ rendered\n"
        "    @@ -1 +1 @@\n"
        '    -part: "4"\n'
        '    +part: "3"\n'
        "\n"
        "0 passed, 1 failed.\n"
    )


def test_a_snapshot_is_written_only_on_request_and_then_compared(run):
    status, out = run([case({"snapshot": True})])
    assert (status, "there is no snapshot" in out, SNAPSHOT.exists()) == (1, True, False)
    assert run([case({"snapshot": True})], "--update")[1].endswith("1 snapshot written.\n")
    assert run([case({"snapshot": True})])[0] == 0
    before = SNAPSHOT.read_text()
    status, out = run([case({"snapshot": True}, {"count": 6})])
    assert (status, '+  part: "2"' in out, SNAPSHOT.read_text()) == (1, True, before)
    assert run([case({"snapshot": True}, {"count": 6})], "--update")[0] == 0
    assert SNAPSHOT.read_text() == before.replace('"3"', '"2"')


def test_update_records_no_snapshot_of_a_failing_test(run):
    assert run([case({"snapshot": True}, {"count": 0})], "--update")[0] == 1
    assert not SNAPSHOT.exists()


def test_update_does_not_write_through_a_link(run):
    SNAPSHOT.parent.mkdir(parents=True)
    Path("notes.txt").write_text("mine")
    SNAPSHOT.symlink_to(Path("notes.txt").resolve())
    assert run([case({"snapshot": True})], "--update")[0] == 0
    assert Path("notes.txt").read_text() == "mine"


def test_a_refused_rgd_fails_even_a_test_that_expects_refusal(run):
    write(Path("app.yaml"), rgd([config_map("out", {"a": "${nope}"})]))
    status, out = run([case({"outcome": "refused"})])
    assert (status, "kro refuses the RGD `app`" in out) == (1, True)


def test_a_malformed_test_fails_the_run_and_the_others_still_run(run):
    tests = [case({}, name="empty <&>"), case({"outcome": "rendered"}, name="good <&>")]
    status, out = run(tests, "--format", "junit")
    report = ElementTree.fromstring(out)
    assert (status, report.get("tests"), report.get("failures")) == (1, "2", "1")
    assert report.find("testsuite/testcase").get("name") == "good <&>"


def test_names_that_would_share_a_snapshot_are_refused(run):
    status, out = run([case({"outcome": "rendered"}, name=name) for name in ("A b", "a-b")])
    assert (status, "too like" in out) == (1, True)


def test_match_chooses_tests_and_none_is_an_error(run):
    tests = [case({"outcome": "failed"}, name="bad"), case({"outcome": "rendered"}, name="good")]
    assert run(tests, "--match", "good")[0] == 0
    assert run(tests, "--match", "other")[0] == 2
    Path("empty").mkdir()
    assert run(tests, "empty")[0] == 2
