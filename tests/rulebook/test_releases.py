"""Choosing kro releases and feature gates."""

import pytest
from workspace import rgd, write

import kro_logic
from kro_logic.base.options import Options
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
