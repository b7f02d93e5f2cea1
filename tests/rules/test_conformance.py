"""Our answers against those that kro gave, for the cases in fixtures/conformance."""

import json
from functools import cache
from pathlib import Path

import pytest
from checkout import ROOT

import kro_logic
from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse

CASES = ROOT / "fixtures" / "conformance"
RGD_SUITES = ["seeds", "expressions", "structure", "probes"]
HAZARD_CLASSES = {
    "absent-value": "absent",
    "index-out-of-range": "index",
    "evaluation-error": "evaluation",
    "unwritable-value": "unwritable",
    "constraint-violation": "constraint",
    "invalid-name": "name",
    "identity-collision": "collision",
    "dropped-resource": "dropped",
    "never-included": "dropped",
}
SYMPTOMS = {
    "absent": {"render-stalled", "render-failed"},
    "index": {"render-stalled", "render-failed"},
    "evaluation": {"render-failed"},
    "unwritable": {"render-failed", "render-invalid-object"},
    "constraint": {"render-invalid-object"},
    "name": {"render-invalid-object", "render-failed"},
    "collision": {"render-failed"},
    "dropped": {"render-skipped"},
}


@cache
def answers(suite):
    with open(CASES / f"{suite}.jsonl", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def analysis_of(suite, version="0.9.3"):
    release, _, gate = version.partition("+")
    gates = (gate,) if gate else ()
    options = Options(kro_versions=(release,), feature_gates=gates, select=("refusal",))
    # Few cases were recorded with a gate on.
    files = {row["file"] for row in answers(suite) if gate and version in row.get("versions", ())}
    return analyse([CASES / file for file in sorted(files) or [suite]], options)


def case(file, *names):
    return " ".join([Path(file).name, *names])


def assert_agreement(theirs, ours):
    """Compared as JSON, in which true is not 1; only the disagreements are shown."""

    def canonical(value):
        numbers_alike = json.loads(json.dumps(value), parse_int=float)
        return json.dumps(numbers_alike, sort_keys=True)

    assert theirs
    wrong = [
        name
        for name, answer in theirs.items()
        if answer != ours.get(name) or canonical(answer) != canonical(ours.get(name))
    ]
    assert {name: ours.get(name) for name in wrong} == {name: theirs[name] for name in wrong}
    assert not wrong


def verdicts(analysis):
    return {case(each.file, each.kind, each.name): each.verdict for each in analysis.verdicts}


@pytest.mark.parametrize("suite", [*RGD_SUITES, "instances"])
def test_verdicts(suite):
    theirs = {case(r["file"], r["kind"], r["name"]): r["verdict"] for r in answers(suite)}
    assert_agreement(theirs, verdicts(analysis_of(suite)))


@pytest.mark.parametrize(
    ("suite", "version"),
    sorted({(s, v) for s in RGD_SUITES for row in answers(s) for v in row.get("versions", ())}),
)
def test_verdicts_of_other_versions(suite, version):
    theirs = {
        case(row["file"], row["kind"], row["name"]): row["versions"][version]
        for row in answers(suite)
        if version in row.get("versions", ())
    }
    assert_agreement(theirs, verdicts(analysis_of(suite, version)))


def decided_by_the_rgd(crd):
    """A CRD, less the prose and the status fields that kro always adds."""

    def in_order(node):
        if not isinstance(node, dict):
            return node
        return {
            key: sorted(value) if key == "required" and isinstance(value, list) else in_order(value)
            for key, value in node.items()
        }

    (version,) = crd["spec"]["versions"]
    root = version["schema"]["openAPIV3Schema"]["properties"]
    status = root["status"].get("properties", {})
    columns = version.get("additionalPrinterColumns", [])
    return {
        "group": crd["spec"]["group"],
        "scope": crd["spec"]["scope"],
        "plural": crd["spec"]["names"]["plural"],
        "version": version["name"],
        "columns": [[column["name"], column["jsonPath"]] for column in columns],
        "spec": in_order(root["spec"]),
        "status": in_order({k: v for k, v in status.items() if k not in ("state", "conditions")}),
    }


@pytest.mark.parametrize("suite", RGD_SUITES)
def test_crds(suite):
    theirs = {case(row["file"], row["name"]): row["crd"] for row in answers(suite) if "crd" in row}
    ours = {
        case(each.rgd.document.file, each.rgd.name): decided_by_the_rgd(each.crd)
        for each in analysis_of(suite).rgds
        if each.verdict == "accepted"
    }
    assert_agreement(theirs, ours)


@pytest.mark.parametrize(
    ("suite", "release"),
    [("render", "0.9.3"), *(("runtimes", each) for each in ("0.8.5", "0.9.2", "0.9.3", "0.9.4"))],
)
def test_rendering(suite, release):
    rows = [row for row in answers(suite) if release in row.get("releases", [release])]
    theirs = {row["kind"]: row["result"] for row in rows}
    ours = {}
    for each in kro_logic.render(CASES / suite, config=False, kro_version=release).instances:
        resources = {
            name: {"state": resource.state, "objects": resource.objects}
            for name, resource in each.resources.items()
        }
        result = {"outcome": each.outcome, "resources": resources, "status": each.status}
        kind = each.instance["kind"]
        # Of an instance that fails, only the outcome is recorded.
        ours[kind] = {key: result[key] for key in theirs.get(kind, ())}
    assert_agreement(theirs, ours)


def test_kros_witnesses_break_our_rendering_too(tmp_path):
    rgds = {each.rgd.name: each.rgd for each in analysis_of("hazards").rgds}
    rows = [row for row in answers("hazards") if row["hazard"]]
    witnesses = [
        {"apiVersion": rgds[row["name"]].api_version, "kind": rgds[row["name"]].kind}
        | row["witness"]
        for row in rows
    ]
    (tmp_path / "witnesses.yaml").write_text("\n---\n".join(map(json.dumps, witnesses)))
    report = kro_logic.render(
        [CASES / "hazards", tmp_path], config=False, assume_ready=True, kro_version="0.9.3"
    )
    found = {each.rgd: {finding.rule for finding in each.findings} for each in report.instances}
    ours = {row["name"]: bool(found[row["name"]] & SYMPTOMS[row["hazard"]]) for row in rows}
    assert_agreement(dict.fromkeys(ours, True), ours)


def test_hazards_are_found_and_their_safe_twins_are_not():
    report = kro_logic.check(
        CASES / "hazards", config=False, select="hazard", show_notes=True, kro_version="0.9.3"
    )
    found = {each.name: set() for each in report.documents if each.verdict == "accepted"}
    for finding in report.findings:
        if finding.rule in HAZARD_CLASSES:
            found[finding.document].add(HAZARD_CLASSES[finding.rule] if finding.witness else "?")
    theirs = {row["name"]: row["hazard"] for row in answers("hazards")}
    # An RGD with a hazard may have others as well.
    ours = {
        name: theirs[name] if theirs[name] in classes else sorted(classes) or None
        for name, classes in found.items()
        if name in theirs
    }
    assert_agreement(theirs, ours)


def test_upgrades():
    theirs = {row["name"]: row["outcome"] for row in answers("upgrades")}
    diff = kro_logic.diff(
        CASES / "upgrades" / "old", CASES / "upgrades" / "new", config=False, kro_version="0.9.3"
    )
    assert_agreement(theirs, {each.name: each.outcome for each in diff.upgrades})
