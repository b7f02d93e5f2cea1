"""What the search promises of its findings, witnesses and bounds."""

import pytest
from checkout import ROOT
from rgd_files import config_map, rgd, write

from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.search import hazards, replay
from kro_logic.search.stage import HAZARDS

FIXTURES = ROOT / "fixtures" / "checks" / "hazard"


@pytest.fixture
def searched(tmp_path):
    def run(*documents, select=("hazard",), **options):
        file = write(tmp_path / "rgd.yaml", *documents)
        return analyse(
            [file],
            Options(select=select, ignore=("shared-name",), jobs=1, **options),
            stages=[HAZARDS],
        )

    return run


def reading(*names, id="config", **directives):
    data = {f"key{at}": f"${{schema.spec.{name}}}" for at, name in enumerate(names)}
    return config_map(id, data, **directives)


def test_a_field_read_in_ten_places_is_one_finding(searched):
    resources = [reading("note", "note", id=f"config{number}") for number in range(5)]
    (finding,) = searched(rgd(resources, {"note": "string"})).findings
    places = {finding.span, *(each.span for each in finding.related if each.message == "and here")}
    assert (finding.field, len(places)) == ("spec.note", 10)


def test_a_witness_meets_no_other_fault_and_has_nothing_to_spare(searched):
    spec = {"a": "string", "b": "string", "unread": "string", "size": "integer | required=true"}
    analysis = searched(rgd([reading("a"), reading("b", id="other")], spec))
    witnesses = {finding.field: finding.witness for finding in analysis.findings}
    assert witnesses["spec.a"]["spec"] == {"size": 1, "b": "b"}
    assert list(witnesses["spec.a"]) == ["apiVersion", "kind", "metadata", "spec"]
    runtime = Runtime(analysis.rgds[0])
    results = Run(runtime, runtime.admit(witnesses["spec.b"]).object).resources()
    assert [(each.state, each.cause and each.cause.detail) for each in results.values()] == [
        ("rendered", None),
        ("waiting", "no such key: b"),
    ]


def test_a_witness_keeps_the_validation_rules(searched):
    rule = 'Db | required=true validation="has(self.host) || has(self.socket)"'
    types = {"Db": {"host": "string", "socket": "string"}}
    (finding,) = searched(rgd([reading("db.host")], {"db": rule}, types=types)).findings
    assert finding.witness["spec"] == {"db": {"socket": "socket"}}
    assert finding.message.startswith("an instance can wait for ever")


def test_what_replay_does_not_show_is_a_note(searched, monkeypatch):
    document = rgd([reading("note")], {"note": "string"})
    assert searched(document).findings
    monkeypatch.setattr(replay.Replay, "_read", lambda *_: None)
    (note,) = searched(document).findings
    assert (note.rule, note.severity, note.witness) == ("absent-value", "note", None)
    assert note.message.startswith("could not decide")


def test_an_rgd_with_no_legal_instance_hides_nothing_in_the_others(searched):
    impossible = {"db": 'Db | required=true validation="has(self.host) && !has(self.host)"'}
    analysis = searched(
        rgd([reading("db.host")], impossible, "Impossible", types={"Db": {"host": "string"}}),
        rgd([reading("note")], {"note": "string"}),
    )
    assert [(finding.document, finding.field) for finding in analysis.findings] == [
        ("impossible", None),
        ("app", "spec.note"),
    ]


def test_each_of_200_optional_fields_is_found(searched):
    names = [f"field{number}" for number in range(200)]
    findings = searched(rgd([reading(*names)], dict.fromkeys(names, "string"))).findings
    assert sorted(finding.field for finding in findings) == sorted(f"spec.{n}" for n in names)
    assert not any(f.field.removeprefix("spec.") in f.witness["spec"] for f in findings)


def test_conditions_are_named_as_not_searched(searched):
    document = rgd([config_map("config")], {"a": "string"})
    condition = "${runtime.newCondition({type: 'A', status: 'True', reason: schema.spec.a})}"
    document["spec"]["schema"]["status"] = {"conditions": [condition]}
    (note,) = searched(document).findings
    assert (note.rule, note.severity) == ("search-limit", "note")
    assert "`status.conditions`" in note.message


def test_a_solver_that_gives_up_says_so_and_spares_the_other_rgds(searched, monkeypatch):
    monkeypatch.setattr("kro_logic.base.limits.SEARCH_CONFLICTS", 200)
    seat = "schema.spec.p{}h{}".format
    pigeons, holes = range(8), range(7)
    conditions = [" || ".join(seat(p, h) for h in holes) for p in pigeons]
    conditions += (
        " && ".join(f"!({seat(p, h)} && {seat(q, h)})" for q in range(p))
        for h in holes
        for p in pigeons[1:]
    )
    spec = {f"p{p}h{h}": "boolean | default=false" for p in pigeons for h in holes}
    entangled = config_map("config", includeWhen=["${" + each + "}" for each in conditions])
    analysis = searched(rgd([entangled], spec, "Hard"), rgd([reading("note")], {"note": "string"}))
    assert {(finding.document, finding.rule) for finding in analysis.findings} == {
        ("hard", "search-limit"),
        ("app", "absent-value"),
    }


def test_showing_notes_changes_no_warning():
    def warnings(show_notes):
        files = [str(file) for file in FIXTURES.glob("*.yaml") if "render-" not in file.name]
        options = Options(
            select=("hazard",), ignore=("shared-name",), show_notes=show_notes, jobs=1
        )
        found = analyse(files, options, stages=[HAZARDS]).findings
        return sorted((f.span, f.rule, f.field or "") for f in found if f.severity != "note")

    assert warnings(True) == warnings(False) != []


def test_nothing_is_searched_for_a_note_that_is_not_shown(searched, monkeypatch):
    monkeypatch.setattr(hazards, "Search", None)
    assert not searched(rgd([reading("a")], {"a": "string"}), select=("absent-spec",)).findings


def test_an_rgd_with_nothing_to_evaluate_is_not_searched(searched, monkeypatch):
    assert searched(rgd([config_map("a", name="same"), config_map("b", name="same")])).findings
    monkeypatch.setattr(hazards.Search, "ground", None)
    assert not searched(rgd([config_map("config", {"a": "b"})])).findings
