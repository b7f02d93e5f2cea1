"""Each kind of hazard is found in one RGD of a pair, and nothing is found in the other."""

import pytest
from hazard_twins import TWINS, WIDGET_CRD, spelt
from rgd_files import write

from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse
from kro_logic.runtime.prepared import Runtime
from kro_logic.search.stage import HAZARDS


def kind_of(number, is_broken):
    return f"Case{number}{'Broken' if is_broken else 'Sound'}"


@pytest.mark.parametrize("rule", TWINS)
def test_twins(rule, tmp_path):
    twins = [
        spelt(case, kind_of(number, is_broken), is_broken)
        for number, case in enumerate(TWINS[rule])
        for is_broken in (True, False)
    ]
    options = Options(
        select=("hazard",),
        ignore=("absent-spec", "shared-name", "immutable-field"),
        show_notes=True,
        jobs=1,
    )
    analysis = analyse(
        [write(tmp_path / "twins.yaml", WIDGET_CRD, *twins)], options, stages=[HAZARDS]
    )

    assert len(analysis.rgds) == len(twins)
    wrong = []
    for compiled in analysis.rgds:
        limited = {each.severity for each in compiled.findings if each.rule == "search-limit"}
        rules = {finding.rule for finding in compiled.findings} - {"search-limit"}
        is_right = rule in rules if compiled.rgd.kind.endswith("Broken") else not rules
        if not is_right or compiled.verdict != "accepted" or "warning" in limited:
            wrong.append((compiled.rgd.kind, [site.text for site in compiled.rgd.sites], rules))
        for finding in compiled.findings:
            if finding.witness:
                assert not Runtime(compiled).admit(finding.witness).violations
    assert not wrong
