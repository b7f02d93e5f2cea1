"""Kept results change nothing but the work that is done."""

import os
import pickle
from pathlib import Path

import pytest
from workspace import MISSPELT, rgd, write

import kro_logic
from kro_logic.features.check import results
from kro_logic.model import scheduling

pytestmark = pytest.mark.usefixtures("in_repository")

PARENT = rgd("parent").split("        apiVersion: v1\n")[0] + (
    "        apiVersion: kro.run/v1alpha1\n        kind: Web\n"
    "        metadata: {name: '${schema.metadata.name}'}\n        spec: {port: 80}\n"
)


@pytest.fixture
def compiled(monkeypatch, tmp_path):
    """Checks, holds the report against one without the cache, and names the RGDs compiled."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".git" / "cache"))
    monkeypatch.setattr("kro_logic.base.limits.CACHED_FROM", 2)
    optional = rgd("open").replace(' | default="web"', "")
    write({"web.yaml": rgd(), "typo.yaml": rgd("typo", MISSPELT), "open.yaml": optional})
    names, run_batch = [], scheduling.run_batch

    def watched(models, *rest):
        names.extend(each.rgd.name for each in models)
        return run_batch(models, *rest)

    def check(**settings):
        names.clear()
        report, done = kro_logic.check(".", **settings), sorted(names)
        fresh = kro_logic.check(".", cache=False, **settings)
        assert (report.findings, report.documents) == (fresh.findings, fresh.documents)
        return done

    monkeypatch.setattr(scheduling, "run_batch", watched)
    assert check() == ["open", "typo", "web"]
    return check


def test_only_what_changed_is_compiled_again(compiled):
    assert compiled() == []
    write({"typo.yaml": "# a line more\n" + rgd("typo", MISSPELT)})
    assert compiled() == ["typo"]
    os.rename("open.yaml", "moved.yaml")
    assert compiled() == ["open"]


def test_a_parent_follows_its_child(compiled):
    write({"parent.yaml": PARENT})
    assert compiled() == ["parent"]
    write({"web.yaml": rgd().replace("port: integer | default=80", "")})
    assert compiled() == ["parent", "web"]


def test_other_settings_or_another_program_start_afresh(compiled, monkeypatch):
    assert len(compiled(kro_version="0.9.2")) == 3
    monkeypatch.setattr(results, "_installed_files", lambda: [("upgraded", 0, 0)])
    assert len(compiled()) == 3


def test_a_damaged_cache_costs_only_time(compiled):
    (entry,) = Path(".git/cache/kro-logic/results").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert len(compiled()) == 3


def test_a_cache_cannot_run_code():
    class Call:
        def __reduce__(self):
            return os.mkdir, ("made",)

    assert results._loaded(pickle.dumps({"findings": Call()})) is None
    assert not os.path.exists("made")


def test_old_runs_are_dropped(compiled, monkeypatch):
    monkeypatch.setattr("kro_logic.base.limits.CACHED_RUNS", 1)
    compiled(kro_version="0.9.2")
    assert len(os.listdir(".git/cache/kro-logic/results")) == 1
