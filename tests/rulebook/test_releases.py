"""Choosing kro releases and feature gates."""

import json

import pytest
from workspace import rgd, write

import kro_logic
from kro_logic.base.options import Options
from kro_logic.cli.main import main
from kro_logic.engine.program import Program
from kro_logic.rulebook.files import rule_files
from kro_logic.rulebook.releases import features_of, known_releases

pytestmark = pytest.mark.usefixtures("in_repository")
SINCE_0_9 = "${json.marshal(schema.spec.name)}"


def check(value, **settings):
    write({"web.yaml": rgd(value=value)})
    return kro_logic.check("web.yaml", select=["refusal"], **settings)


@pytest.mark.parametrize(
    ("asked", "used", "verdict"),
    [
        ("0.8.1", "0.8.5", "refused"),
        ("v0.9.0", "0.9.2", "accepted"),
        ("0.9.1", "0.9.2", "accepted"),
    ],
)
def test_an_unlisted_patch_uses_the_nearest_of_its_minor_and_says_so(asked, used, verdict):
    report = check(SINCE_0_9, kro_version=asked)
    assert report.notices == (f"kro {asked} is not known; checking as for {used}",)
    assert report.documents[0].verdict == verdict


@pytest.mark.parametrize("asked", ["0.7.0", "1", "latest"])
def test_any_other_version_is_refused_with_the_known_ones(asked):
    with pytest.raises(kro_logic.UsageError, match=r"0\.8\.5, 0\.9\.2, 0\.9\.3, 0\.9\.4"):
        check(SINCE_0_9, kro_version=asked)


def test_several_releases_give_the_worst_verdict_and_name_those_that_refuse():
    report = check(SINCE_0_9, kro_version=["0.9.3", "0.8.5"])
    (finding,) = report.findings
    assert [each.verdict for each in report.documents] == ["refused"]
    assert finding.message.endswith("(under kro 0.8.5)")
    assert finding.help == ("kro 0.9.2 and later accept this",)


def test_a_refusal_under_all_releases_is_reported_once():
    (finding,) = check("${schema.spec.nmae}", kro_version=["0.9.2", "main"]).findings
    assert "under kro" not in finding.message


def test_an_unknown_gate_is_refused():
    with pytest.raises(kro_logic.UsageError, match="CELOmitFunction"):
        check("${omit()}", feature_gates="Omit=true")


@pytest.mark.parametrize("release", known_releases())
@pytest.mark.parametrize("gates", [(), ("CELOmitFunction",)])
def test_python_and_the_rules_read_the_same_features(release, gates):
    facts = f'release_in_use("{release}").' + "".join(f'enabled(gate("{g}")).' for g in gates)
    program = Program()
    program.control.add("base", [], facts)
    program.ground(rule_files("versions", "graph/releases.lp"), {})
    plain = {feature.name for (feature,) in program.atoms("enabled", 1) if not feature.args}
    assert plain == features_of(Options(kro_versions=(release,), feature_gates=gates))


@pytest.mark.parametrize("asked", ["main", "0.11", "v0.11.0"])
def test_a_release_without_a_real_build_says_so_once(asked):
    (notice,) = check(SINCE_0_9, kro_version=asked).notices
    assert "kro 0.11.0" in notice and "not been compared" in notice


@pytest.mark.parametrize("flag", ["--kro-version=0.99.0", "--kubernetes-version=1.99"])
def test_a_newer_version_uses_the_newest_with_a_warning(flag, capsys):
    write({"web.yaml": rgd(value=SINCE_0_9)})
    assert main(["check", "--select=refusal", flag]) == 0
    assert capsys.readouterr().err.count("warning: ") == 1


@pytest.mark.parametrize(
    ("value", "verdicts"),
    [
        ("a ${oops", ["accepted", "refused"]),
        ("${schema.spec.name} ${oops", ["accepted", "refused"]),
        ("${schema.spec.name + '}'}", ["refused", "accepted"]),
    ],
)
def test_several_releases_give_a_verdict_each(value, verdicts, capsys):
    write({"web.yaml": rgd(value=value)})
    main(["check", "--select=refusal", "--kro-version=0.9.4,0.10", "--format=json"])
    report = json.loads(capsys.readouterr().out)
    assert report["documents"][0]["verdicts"] == {"0.9.4": verdicts[0], "0.10.0": verdicts[1]}
    assert report["summary"]["changing_rgds"] == 1


def test_a_graph_gets_one_warning():
    write({"g.yaml": "{apiVersion: kro.run/v1alpha1, kind: Graph, metadata: {name: g}, spec: {}}"})
    (finding,) = kro_logic.check("g.yaml", kro_version="0.10").findings
    assert (finding.severity, "`Graph` is not checked" in finding.message) == ("warning", True)
