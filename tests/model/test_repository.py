"""Checks of RGDs taken together, beyond what their fixtures show."""

import random

import networkx
import pytest
from schema_samples import as_yaml, crd, save, user_of

from kro_logic import check

pytestmark = pytest.mark.usefixtures("in_repository")


def using(*kinds, kind, **schema):
    return user_of(*(("kro.run/v1alpha1", used) for used in kinds), kind=kind, **schema)


def findings(*paths, select="repository", **settings):
    return check(paths or ".", select=[select], jobs=1, **settings).findings


def summary(*paths, **settings):
    return [(each.span.file, each.severity, each.rule) for each in findings(*paths, **settings)]


def test_copy_of_an_rgd_is_one_finding_that_points_at_the_first():
    save({f"{name}.yaml": using(kind="Web") for name in "abc"})
    assert [(each.span.file, each.rule, each.related[0].span.file) for each in findings()] == [
        ("b.yaml", "duplicate-name", "a.yaml"),
        ("c.yaml", "duplicate-name", "a.yaml"),
    ]


def test_rival_in_the_same_folder_outweighs_an_earlier_one_elsewhere():
    save({name: using(kind="Web") for name in ("a/web.yaml", "b/one.yaml", "b/two.yaml")})
    assert [(each.severity, each.related[0].span.file) for each in findings()] == [
        ("warning", "a/web.yaml"),
        ("error", "b/one.yaml"),
    ]


def test_clusters_are_relative_to_the_configuration(monkeypatch):
    save({"envs/a/web.yaml": using(kind="Web"), "envs/b/web.yaml": using(kind="Web")})
    assert summary() == [("envs/b/web.yaml", "warning", "duplicate-name")]
    save({"kro-logic.toml": '[clusters]\nprod = ["/envs/a/", "/envs/b/"]'})
    monkeypatch.chdir("envs")
    assert summary() == [("b/web.yaml", "error", "duplicate-name")]


def test_versions_do_not_tell_kinds_apart():
    second = using(kind="Web", apiVersion="v2") | {"metadata": {"name": "second"}}
    save({"web.yaml": [using(kind="Web"), second]})
    assert summary() == [("web.yaml", "error", "duplicate-kind")]


def test_crd_in_a_dump_owns_its_kind_unless_kro_made_it():
    made_by_kro = crd(kind="Topic", labels={"kro.run/owned": "true"})
    dump = as_yaml({"apiVersion": "v1", "items": [made_by_kro, crd()], "kind": "List"})
    rgds = [using(kind=kind, group="example.com") for kind in ("Queue", "Topic")]
    save({"dump.yaml": dump, "rgds/all.yaml": rgds})
    [finding] = findings("rgds", schemas=["dump.yaml"])
    assert (finding.rule, finding.document) == ("kind-owned-by-crd", "queue")
    file, line, *_ = finding.related[0].span
    assert (file, dump.splitlines()[line - 1].strip()) == ("dump.yaml", "kind: Queue")


def test_only_the_nearest_provider_counts():
    broken = using(kind="Db", spec={"size": "int"})
    for folder, database in (("good", using(kind="Db")), ("bad", broken)):
        save({f"{folder}/db.yaml": database, f"{folder}/app.yaml": using("Db", kind="App")})
    assert summary(select="refused-provider", show_notes=True) == [
        ("bad/app.yaml", "note", "refused-provider")
    ]


def test_repository_findings_leave_the_verdict_alone():
    save({"a.yaml": using(kind="Web"), "b.yaml": using(kind="Web")})
    assert [each.verdict for each in check(jobs=1).documents] == ["accepted", "accepted"]
    assert findings(select="refusal") == ()


@pytest.mark.parametrize("seed", range(4))
def test_cycles_agree_with_networkx(seed):
    graph = networkx.gnm_random_graph(12, 16, random.Random(seed), directed=True)
    save({"all.yaml": [using(*(f"K{m}" for m in graph[n]), kind=f"K{n}") for n in graph]})
    reported = set()
    for finding in findings(select="rgd-cycle"):
        path = [int(name[1:]) for name in finding.message.split("`")[1].split(" -> ")]
        assert path[0] == path[-1]
        assert networkx.is_path(graph, path)
        reported.add(path[0])
    assert reported == {min(cycle) for cycle in networkx.simple_cycles(graph)}
