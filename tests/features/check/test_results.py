"""Kept results change nothing but the work that is done."""

import os
import pickle
from pathlib import Path

import pytest
from workspace import MISSPELT, rgd, write

import kro_logic
from kro_logic.catalog import cache
from kro_logic.features.check import results
from kro_logic.model import scheduling
from kro_logic.project import files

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
        names.extend(each.rgd.name for each in models if not each.rgd.is_outline)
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
    assert compiled(jobs=1) == []
    monkeypatch.setattr(cache, "_program", lambda shelf: b"upgraded")
    assert len(compiled()) == 3


def test_the_program_is_known_by_content_and_not_by_size_or_time(tmp_path, monkeypatch):
    write({"rules/checks/one.lp": "a."})
    monkeypatch.setattr(cache, "ROOT", str(tmp_path / "rules"))
    monkeypatch.setattr(cache, "_part", cache._part.__wrapped__)
    rule, program = Path("rules/checks/one.lp"), cache._program.__wrapped__
    before, status = program("results"), rule.stat()
    os.utime(rule, (1, 1))
    assert program("results") == before
    rule.write_text("b.")
    os.utime(rule, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert program("results") != before


@pytest.mark.parametrize(
    "settings",
    [{"flux": True}, {"kro_version": ["0.9.2", "0.9.4"]}, {"rules": ["builtin:host-access"]}],
    ids=str,
)
def test_results_are_kept_under_any_settings(compiled, settings):
    assert compiled(**settings)
    assert compiled(**settings) == []
    write({"typo.yaml": rgd("typo")})
    assert set(compiled(**settings)) == {"typo"}


def test_unchanged_definitions_are_not_parsed_and_other_documents_not_kept(compiled, monkeypatch):
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a: hunter2}\n"
    write({"secret.yaml": secret, "typo.yaml": rgd("typo")})
    parsed, parse = [], files.parse
    monkeypatch.setattr(files, "parse", lambda *given: parsed.append(given[0]) or parse(*given))
    kro_logic.check(".")
    assert parsed == ["secret.yaml", "typo.yaml"]
    (entry,) = Path(".git/cache/kro-logic/results").iterdir()
    assert b"hunter2" not in entry.read_bytes()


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
