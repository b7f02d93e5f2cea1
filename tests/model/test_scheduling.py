"""What is left of a run when part of it fails."""

from workspace import MISSPELT, rgd

import kro_logic
from kro_logic.search import hazards


def test_a_failed_search_costs_no_verdict(tmp_path, monkeypatch):
    def fail(batch):
        if any(compiled.rgd.name == "fragile" for compiled in batch.models):
            raise RuntimeError("no model")

    monkeypatch.delenv("KRO_LOGIC_TRACEBACK", raising=False)
    monkeypatch.setattr(hazards, "find_hazards", fail)
    (tmp_path / "a.yaml").write_text(rgd("fragile"))
    (tmp_path / "b.yaml").write_text(rgd("typo", MISSPELT))
    report = kro_logic.check(tmp_path, config=False, ignore=["lint"])
    verdicts = {each.name: each.verdict for each in report.documents}
    assert verdicts == {"fragile": "accepted", "typo": "refused"}
    assert [each.rule for each in report.findings] == ["search-limit", "unknown-field"]
    assert "no model" in report.findings[0].label
