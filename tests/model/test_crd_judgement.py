"""The API server's judgement of CRDs, and of instances in a run."""

import random
from pathlib import Path

import pytest
from admission_cases import crd_cases, crd_of
from checkout import ROOT
from rgd_files import instance, rgd, write

import kro_logic
from kro_logic.base.findings import Span
from kro_logic.base.options import Options
from kro_logic.engine.program import Program
from kro_logic.model.crds import CrdSubject, judge_crds

CASES = list(crd_cases())
ODD_VALUES = (None, "", "a", 0, 1.5, True, [], [None], ["a"], [{}], {}, {"a": None}, {"a": {}})


class PathAsPlace:
    name = "crd"

    def span(self, path, key=False, offsets=None):
        return Span("/".join(map(str, path)), 1, 1, 1, 1)

    def edit(self, path, offsets, text, key=False):
        return None


def judged(crds, generated=False, **options):
    subjects = [CrdSubject(crd, PathAsPlace(), generated) for crd in crds]
    return judge_crds(subjects, Options(**options))


def ruled(schema, rule):
    return schema | {"x-kubernetes-validations": [{"rule": rule}]}


@pytest.fixture(scope="module")
def together():
    return judged([crd for crd, _ in CASES])


@pytest.mark.parametrize("index", range(len(CASES)))
def test_a_crd_is_refused_once_where_the_server_refuses_it(together, index):
    crd, rule = CASES[index]
    assert [finding.rule for finding in together[index]] == [rule] * bool(rule), crd["spec"]


def test_findings_do_not_depend_on_the_rest_of_the_batch(together):
    for index in random.Random(1).sample(range(len(CASES)), 20):
        assert judged([CASES[index][0]]) == [together[index]]


def test_a_crd_with_any_value_in_any_field_gets_an_answer():
    rng = random.Random(2)

    def damaged(data):
        if not isinstance(data, dict | list) or not data or rng.random() < 0.1:
            return rng.choice(ODD_VALUES)
        copy = data.copy()
        step = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
        copy[step] = damaged(data[step])
        return copy

    schemas = [crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] for crd, _ in CASES]
    crds = [crd_of(damaged(schema)) for schema in schemas * 3]
    crds += [CASES[0][0] | {"spec": damaged(CASES[0][0]["spec"])} for _ in range(200)]
    assert {bool(findings) for findings in judged(crds)} == {True, False}


@pytest.mark.parametrize(("version", "rules"), [("1.33", ["crd-rule"]), ("1.34", [])])
def test_a_library_needs_the_kubernetes_version_that_admits_it(version, rules):
    crd = crd_of(ruled({"type": "string"}, "isSemver(self)"))
    (findings,) = judged([crd], kubernetes_version=version)
    assert [finding.rule for finding in findings] == rules


def test_a_shared_mistake_is_reported_in_each_place_and_each_crd():
    faulty = ruled({"type": "integer"}, "self > 'a'")
    pair = {"type": "object", "properties": {"a": faulty, "b": faulty}}
    found = judged([crd_of(pair), crd_of({"type": "integer"}), crd_of(faulty)])
    assert list(map(len, found)) == [2, 0, 1]


def test_typing_rules_are_loaded_only_for_a_validation_rule(monkeypatch):
    loaded, ground = set(), Program.ground

    def recording(self, files, *arguments, **named):
        loaded.update(Path(file).name for file in files)
        ground(self, files, *arguments, **named)

    monkeypatch.setattr(Program, "ground", recording)
    judged([crd_of({"type": "string"})], generated=True)
    assert "typing.lp" not in loaded
    judged([crd_of(ruled({"type": "string"}, "self != ''"))], generated=True)
    assert "typing.lp" in loaded


def test_a_default_at_the_root_must_be_a_whole_resource():
    bare, whole = crd_of({"type": "object"}), crd_of({"type": "object"})
    for crd, default in ((bare, {}), (whole, {"apiVersion": "v1", "kind": "Widget"})):
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["default"] = default
    assert [{each.rule for each in found} for found in judged([bare, whole])] == [
        {"crd-value"},
        set(),
    ]


def test_a_crd_file_must_fit_one_request():
    small, large = judged([crd_of({"type": "string", "description": "é" * n}) for n in (9, 2**21)])
    assert small == []
    assert ["3 MiB" in finding.message for finding in large] == [True]


def verdicts(tmp_path, *documents):
    report = kro_logic.check([write(tmp_path / "all.yaml", *documents)], select=["refusal"])
    return {each.name: each.verdict for each in report.documents}, report.findings


def test_an_instance_finding_points_at_the_value_and_its_declaration(tmp_path):
    app = rgd([], {"size": "integer | maximum=3"})
    found, (finding,) = verdicts(tmp_path, app, instance({"size": 4}), instance({"size": 3}, "b"))
    assert found == {"app": "accepted", "demo": "refused", "b": "accepted"}
    lines = (tmp_path / "all.yaml").read_text().splitlines()
    assert lines[finding.span.line - 1].strip() == "size: 4"
    assert lines[finding.related[0].span.line - 1].strip() == "size: integer | maximum=3"


def test_an_instance_is_not_blamed_for_a_rule_that_does_not_compile(tmp_path):
    app = rgd([], {"size": "integer | validation=\"self > 'a'\""})
    found, findings = verdicts(tmp_path, app, instance({"size": 4}))
    assert found == {"app": "refused", "demo": "unknown"}
    assert [finding.rule for finding in findings] == ["crd-rule"]


def test_a_rule_past_our_own_limit_leaves_the_verdict_unknown():
    fixture = ROOT / "fixtures" / "checks" / "input" / "rule-limit.yaml"
    found = [each.verdict for each in kro_logic.check([str(fixture)]).documents]
    assert found == ["accepted", "accepted", "unknown", "unknown"]
