"""`kro-logic test`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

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
        ({"conditions": {"Ready": {"status": "False"}}}, {}, "`Ready` differs"),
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
    assert run([case({"snapshot": True})], "--update")[0] == 1
    assert Path("notes.txt").read_text() == "mine"


def snapshot_tests(*names):
    return [case({"snapshot": True}, name=name) for name in names]


def snapshot_files():
    return sorted(str(file) for file in Path().glob("__snapshots__/*/*"))


def test_update_removes_the_snapshot_of_a_renamed_test(run):
    run(snapshot_tests("a test", "kept"), "--update")
    status, out = run(snapshot_tests("kept"))
    assert (status, f"no test uses `{SNAPSHOT}`" in out, SNAPSHOT.exists()) == (0, True, True)
    assert "1 stale snapshot removed" in run(snapshot_tests("new", "kept"), "--update")[1]
    assert snapshot_files() == ["__snapshots__/app/kept.yaml", "__snapshots__/app/new.yaml"]
    run([case({"outcome": "rendered"}, name="kept")], "--update", "app.kro-test.yaml")
    assert not Path("__snapshots__").exists()


def test_only_a_folders_run_removes_the_snapshots_of_a_deleted_file(run):
    other = write(Path("other.kro-test.yaml"), {"tests": snapshot_tests("b")})
    run(snapshot_tests("a test"), "--update")
    run(snapshot_tests("a test"), "--update", "--exclude", "other.kro-test.yaml")
    Path(other).unlink()
    run(snapshot_tests("a test"), "--update", "app.kro-test.yaml")
    assert len(snapshot_files()) == 2
    run(snapshot_tests("a test"), "--update")
    assert snapshot_files() == [str(SNAPSHOT)]


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        (snapshot_tests("other"), ["--match", "other"]),
        ([case({"outcome": "failed"}, name="renamed")], []),
        ([*snapshot_tests("other"), case({"snapsot": True})], []),
    ],
)
def test_a_partial_or_failing_run_removes_nothing(run, tests, words):
    run(snapshot_tests("a test"), "--update")
    run(tests, "--update", *words)
    assert SNAPSHOT.exists()


def test_update_removes_no_file_but_its_own_snapshots(run):
    run(snapshot_tests("a test"), "--update")
    text = SNAPSHOT.read_text()
    kept = {
        "__snapshots__/app/notes.yaml": "outcome: mine\n",
        "__snapshots__/app/a-test copy.yaml": text,
        "__snapshots__/app/deeper/a.yaml": text,
        "elsewhere/a.yaml": text,
    }
    for name, content in kept.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    Path("__snapshots__/linked").symlink_to(Path("elsewhere").resolve())
    SNAPSHOT.with_name("link.yaml").symlink_to(Path("elsewhere/a.yaml").resolve())
    for name in ("app.kro-test.yml", "named.yaml"):
        write(Path(name), {"tests": snapshot_tests("b")})
        assert main(["test", "--isolated", "--update", name]) == 0
    before = snapshot_files()
    assert run(snapshot_tests("a test"), "--update")[0] == 0
    assert snapshot_files() == before
    assert all(Path(name).exists() for name in kept)


def test_a_repeated_key_is_an_error_and_an_overridden_merge_is_not(run, capsys):
    file = Path(write(Path("one.yaml"), instance())).with_name("x.kro-test.yaml")
    for expect, status in (("<<: {outcome: failed}", 0), ("outcome: failed", 1)):
        test = f"{{name: a, instance: one.yaml, expect: {{{expect}, outcome: rendered}}}}"
        file.write_text(f"tests: [{test}]")
        assert main(["test", "--isolated"]) == status
    assert "`outcome` is given twice" in capsys.readouterr().out


def test_a_manifest_named_as_a_test_file_is_one_error(run):
    status, out = run([], "app.yaml")
    assert (status, out.count("error["), "not a test file" in out) == (1, 1, True)


def test_a_failure_names_misspelt_conditions_and_unread_objects(run):
    test = case({"conditions": {"Redy": {}}}) | {"cluster": [manifest("ConfigMap", "uot")]}
    out = run([test])[1]
    assert "there is no condition `Redy`; did you mean `Ready`?" in out
    assert "referred to\n    ConfigMap uot\n" in out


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


def test_update_keeps_a_file_that_is_no_snapshot(run):
    SNAPSHOT.parent.mkdir(parents=True)
    SNAPSHOT.write_text("notes: mine\n")
    status, out = run([case({"snapshot": True})], "--update")
    assert (status, "not a snapshot" in out, SNAPSHOT.read_text()) == (1, True, "notes: mine\n")


def test_a_snapshot_holds_no_value_of_a_secret_wherever_it_goes(run):
    word = "${schema.spec.word}"
    secret = manifest("Secret", "login") | {"stringData": {"a": word, "pin": "1234"}}
    resources = [
        {"id": "login", "template": secret | {"data": {"b": "b3RoZXItY2FuYXJ5"}}},
        {"id": "given", "externalRef": manifest("Secret", "given")},
        config_map(
            "out", {"url": f"db://{word}@host", "c": "${string(given.data.c)}", "d": "open"}
        ),
    ]
    write(Path("app.yaml"), rgd(resources, {"word": "string"}, status={"a": "${out.data.url}"}))
    given = manifest("Secret", "given") | {"data": {"c": "dGhpcmQtY2FuYXJ5"}}

    def with_word(text, *words):
        return run([case({"snapshot": True}, {"word": text}) | {"cluster": [given]}], *words)

    assert with_word("canary", "--update")[0] == with_word("canary")[0] == 0
    first = SNAPSHOT.read_text()
    assert "d: open" in first and "outcome: rendered" in first
    assert not any(text in first for text in ("canary", "Y2FuYXJ5", "b3RoZXI", 'pin: "1234'))
    status, out = with_word("canary-2")
    assert status == 1 and "canary" not in out
    status, out = run([case({"status": {"a": "x"}}, {"word": "canary"}) | {"cluster": [given]}])
    assert status == 1 and "+a: secret:" in out
    with_word("canary-2", "--update")
    with_word("canary", "--update")
    assert SNAPSHOT.read_text() == first
    SNAPSHOT.unlink()
    with_word("canary", "--update")
    assert SNAPSHOT.read_text() != first


@pytest.mark.parametrize(
    ("objects", "status"),
    [
        ({"contains": named("b")}, 0),
        ({"contains": named("b")[0]}, 0),
        ({"0": named("a")[0], "-1": named("b")[0], "2": None}, 0),
        ({"contains": named("b", "c")}, 1),
        ({"contains": []}, 1),
        ({"1": named("a")[0]}, 1),
        ({"5": {}}, 1),
        ({"contians": None}, 1),
        ({}, 1),
    ],
)
def test_some_items_of_a_list(run, objects, status):
    assert run([case({"resources": {"shards": {"objects": objects}}})])[0] == status


def test_an_inline_instance_needs_only_what_tells_its_rgd(run):
    test = {"name": "a", "instance": {"spec": {"count": 6}}, "expect": {"status": {"part": "2"}}}
    assert run([test])[0] == 0
    write(Path("other.yaml"), rgd([config_map("out")], kind="Other"))
    status, out = run([test])
    assert (status, "give its `apiVersion` and `kind`" in out) == (1, True)
    test["instance"]["kind"] = "App"
    assert run([test])[0] == 0


def test_an_rgd_that_cannot_be_read_fails_the_run(run):
    Path("broken.yaml").write_text(Path("app.yaml").read_text() + "  oops: [\n")
    status, out = run([case({"outcome": "rendered"})], "--format", "junit")
    assert (status, 'name="broken.yaml"' in out) == (1, True)
    status, out = run([case({"outcome": "rendered"})], "--ignore", "invalid-yaml")
    assert (status, "broken.yaml" in out) == (0, True)


def test_a_kind_with_no_schema_fails_its_test_or_is_named(run):
    widget = manifest("Widget", "a") | {"apiVersion": "example.com/v1"}
    write(Path("app.yaml"), rgd([{"id": "widget", "template": widget}], {"count": "integer"}))
    tests = [case({"outcome": "rendered"})]
    assert run(tests)[0] == 1
    status, out = run(tests, "--ignore-missing-schemas", "--format", "junit")
    assert (status, '<skipped message="no schema for `Widget`' in out) == (0, True)


def test_only_a_test_file_that_is_named_reads_outside_the_repository(run, tmp_path_factory):
    Path(".git").mkdir()
    outside = write(tmp_path_factory.mktemp("outside") / "one.yaml", instance())
    tests = [{"name": "a", "instance": outside, "expect": {"outcome": "rendered"}}]
    status, out = run(tests)
    assert (status, "outside the repository" in out) == (1, True)
    assert run(tests, "app.kro-test.yaml")[0] == 0
