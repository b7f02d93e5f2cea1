"""Which definition of a kind applies to a file."""

import pickle

import pytest
from schema_samples import (
    INTEGER,
    QUEUE,
    STRING,
    as_yaml,
    catalog,
    crd,
    fields,
    openapi,
    save,
    spec_of,
    user_of,
    version,
)

from kro_logic.base.options import UsageError
from kro_logic.catalog.lookup import Ambiguous
from kro_logic.schema.bundled import kubernetes_versions
from kro_logic.schema.plural import pluralize

pytestmark = pytest.mark.usefixtures("in_repository")

QUEUE_RGD = user_of(kind="Queue", group="example.com", apiVersion="v1")


@pytest.mark.parametrize(
    ("near", "field"),
    [
        ("a/app.yaml", "a"),
        ("a/deep/er/app.yaml", "a"),
        ("b/app.yaml", "b"),
        ("b/crds/old/app.yaml", "old"),
        ("app.yaml", "a"),
    ],
)
@pytest.mark.parametrize("checked", [True, False])
def test_nearest_definition_wins(near, field, checked):
    save(
        {
            "a/queue.yaml": crd(a=STRING),
            "b/crds/queue.yaml": crd(b=STRING),
            "b/crds/old/queue.yaml": crd(old=STRING),
        }
    )
    known = catalog(paths=["."]) if checked else catalog(".")
    assert list(spec_of(known.lookup(*QUEUE, near))) == [field]


def test_definition_in_the_same_file_is_nearest():
    save({"one.yaml": [crd(own=STRING), user_of(QUEUE)], "other.yaml": crd()})
    assert list(spec_of(catalog(paths=["."]).lookup(*QUEUE, "one.yaml"))) == ["own"]


def test_copies_are_one_definition_however_they_are_written():
    limits = {"type": "object", "default": {"b": 1, "a": 2}}
    original = crd(size=INTEGER, limits=limits)
    described = crd(size={**INTEGER, "description": "How many."}, limits=limits)
    save(
        {
            "crds/a.yaml": original,
            "crds/sorted.yaml": as_yaml(original, sort_keys=True),
            "crds/described.yaml": described,
            "crds/b.json": original,
        }
    )
    assert list(spec_of(catalog("crds").lookup(*QUEUE, "app.yaml"))) == ["limits", "size"]


@pytest.mark.parametrize("rival", [crd(size=STRING), crd(scope="Cluster")])
def test_tie_names_each_different_definition(rival):
    save({"crds/a.yaml": crd(), "crds/copy.yaml": crd(), "crds/b.yaml": [user_of(), rival]})
    found = catalog("crds").lookup(*QUEUE, "app.yaml")
    assert isinstance(found, Ambiguous)
    assert [span.file for span in found.places] == ["crds/a.yaml", "crds/b.yaml"]
    for file, line, column, _, end_column in found.places:
        with open(file) as stream:
            assert stream.readlines()[line - 1][column - 1 : end_column - 1] == "Queue"


def test_tie_with_a_crd_that_is_broken_in_another_version():
    broken = as_yaml(crd(version(size=STRING), version("v2", bad=STRING)))
    save({"crds/a.yaml": crd(), "crds/b.yaml": broken.replace("bad:", "bad: a: b")})
    assert len(catalog("crds").lookup(*QUEUE, "app.yaml").places) == 2


def test_rgds_define_kinds_and_tie_only_if_they_differ():
    save({"a.yaml": QUEUE_RGD, "b.yaml": QUEUE_RGD})
    assert catalog(paths=["."]).lookup(*QUEUE, "app.yaml").file == "a.yaml"
    save({"c.yaml": user_of(kind="Queue", group="example.com", apiVersion="v1", scope="Cluster")})
    assert isinstance(catalog(paths=["."]).lookup(*QUEUE, "app.yaml"), Ambiguous)


def test_rgd_outranks_the_crd_that_kro_made_of_it():
    save({"far/away/queue.yaml": QUEUE_RGD, "dump.yaml": crd(labels={"kro.run/owned": "true"})})
    assert catalog("dump.yaml", paths=["far"]).lookup(*QUEUE, "app.yaml").is_rgd
    assert catalog("dump.yaml").lookup(*QUEUE, "app.yaml").plural == "queues"


def test_pulled_schema_is_found_above_and_is_the_last_resort():
    pulled = fields(spec=fields(pulled=STRING))
    save({".kro-schemas/example.com/queue_v1.json": pulled, "a/b/app.yaml": user_of(QUEUE)})
    assert list(spec_of(catalog(paths=["a/b"]).lookup(*QUEUE, "a/b/app.yaml"))) == ["pulled"]
    save({"x/y/z/crd.yaml": crd()})
    assert list(spec_of(catalog("x", paths=["a/b"]).lookup(*QUEUE, "a/b/app.yaml"))) == ["size"]


def test_json_schema_beside_its_crd_is_no_rival():
    save({"example.com/queue_v1.json": fields(spec=fields()), "example.com/queue.yaml": crd()})
    assert catalog(".").lookup(*QUEUE, "app.yaml").namespaced is True


def test_clusters_own_openapi_replaces_a_built_in_kind():
    key = ("apps/v1", "Deployment")
    save({"apps.json": openapi(key, extra=STRING), "crd.yaml": crd(kind=key[1], group="apps")})
    assert "replicas" in spec_of(catalog("crd.yaml").lookup(*key, "app.yaml"))
    assert list(spec_of(catalog("apps.json").lookup(*key, "app.yaml"))) == ["extra"]


def test_catalog_survives_being_sent_to_a_worker():
    save({"crds/a.yaml": crd(), "app.yaml": user_of(QUEUE)})
    known = catalog("crds", paths=["app.yaml"])
    copy = pickle.loads(pickle.dumps(known))
    assert copy.lookup(*QUEUE, "app.yaml").schema is known.lookup(*QUEUE, "app.yaml").schema


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (("apps/v1", "Deploymnt"), [("apps/v1", "Deployment")]),
        (("v1", "Deployment"), [("apps/v1", "Deployment")]),
        (("example.com/v2", "Queue"), [QUEUE]),
        (("exmple.com/v1", "Queue"), [QUEUE]),
        (("iam.example.org/v1", "Role"), []),
    ],
)
def test_similar_kinds(written, meant):
    save({"queue.yaml": crd()})
    assert catalog("queue.yaml").similar(*written) == meant


@pytest.mark.parametrize("minor", kubernetes_versions())
def test_built_in_kinds(minor):
    known = catalog(kubernetes_version=f"v{minor}.2")
    deployment = known.lookup("apps/v1", "Deployment", "app.yaml")
    assert (deployment.plural, deployment.namespaced) == ("deployments", True)
    assert spec_of(deployment)["replicas"] == {"type": "integer", "format": "int32"}
    assert known.lookup("v1", "Namespace", "app.yaml").namespaced is False
    assert known.lookup("kro.run/v1alpha1", "ResourceGraphDefinition", "app.yaml")
    assert known.lookup("extensions/v1beta1", "Ingress", "app.yaml") is None


def test_kubernetes_versions_differ():
    def serving(*key):
        known = {minor: catalog(kubernetes_version=minor) for minor in kubernetes_versions()}
        return [minor for minor in known if known[minor].lookup(*key, "app.yaml")]

    assert serving("networking.k8s.io/v1", "ServiceCIDR")[0] == "1.33"
    assert serving("resource.k8s.io/v1", "ResourceClaim")[0] == "1.34"
    assert serving("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema")[-1] == "1.31"


def test_too_old_a_kubernetes_version_names_the_oldest_known():
    with pytest.raises(UsageError, match=r"1\.24.*1\.25"):
        catalog(kubernetes_version="1.24")


@pytest.mark.parametrize(
    "pair",
    # What flect v1.0.3 answers.
    """
    policy>policies gateway>gateways class>classes status>statuses index>indices person>people
    gitrepo>gitrepoes bookshelf>bookshelves schema>schemas buckets3>buckets3s redis>redis
    userdata>userdata sheep>sheep ox>oxen box>boxes alias>aliases dns>dnsDNSes quota>quotas
    """.split(),  # noqa: SIM905
)
def test_plural(pair):
    kind, plural = pair.split(">")
    assert pluralize(kind) == plural
