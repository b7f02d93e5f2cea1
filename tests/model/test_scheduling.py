"""The order of work, and what is left of a run when part of it fails."""

import pytest
from workspace import MISSPELT, rgd

import kro_logic
from kro_logic.model import stages
from kro_logic.model.batch import Batch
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


def nesting(name, inner, status):
    """An RGD with an instance of the kind `inner`, and one status field."""
    nested = f"""\
    status:
      passed: {status}
  resources:
    - id: inner
      template:
        apiVersion: kro.run/v1alpha1
        kind: {inner.title()}
        metadata: {{name: inner}}
        spec: {{name: "${{schema.spec.name}}"}}
"""
    return rgd(name).replace("  resources:\n", nested)


@pytest.mark.parametrize(
    ("status", "batches", "rules"),
    [
        ("${settings.metadata.generation}", 3, ["operand-type"]),
        ("${inner.status.passed}", 5, ["operand-type"]),
        ("${settings.metadata.name}", 3, []),
    ],
)
def test_only_a_status_waits_for_a_nested_kind(tmp_path, monkeypatch, status, batches, rules):
    made = []
    monkeypatch.setattr(stages, "Batch", lambda *given: made.append(given) or Batch(*given))
    texts = [
        nesting("top", "first", "${inner.status.passed + 'a'}"),
        nesting("first", "second", status),
        nesting("second", "third", status),
        nesting("third", "leaf", "${inner.spec.port}"),
        rgd("leaf"),
    ]
    (tmp_path / "a.yaml").write_text("---\n".join(texts))
    report = kro_logic.check(tmp_path, config=False, cache=False, select=["refusal"])
    assert [each.rule for each in report.findings] == rules
    assert len(made) == batches
