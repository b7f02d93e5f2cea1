"""Which roles count as kro's, for which RGDs. tests/features/rbac has the rules on escalation."""

import io
from pathlib import Path

import pytest
from builders import needs_builders
from rbac_cases import LABEL, MANAGE, RBAC, binding, for_kro, resources, role, rule
from rgd_files import manifest, rgd, write

import kro_logic

pytestmark = pytest.mark.usefixtures("in_repository")

INSTANCES = for_kro(rule("kro.run", "*", "*"), name="instances")
SECRETS = [rule("", "secrets", MANAGE)]
PLAIN = role("plain", SECRETS, "ClusterRole", {"labels": {"a": "b"}})
EKS = {"kind": "User", "name": "capabilities.eks.amazonaws.com"}
MISSING, UNCHECKED = ["missing-grant"], ["unchecked-grant"]


@pytest.fixture(autouse=True)
def app(in_repository):
    write(Path("rgds/app.yaml"), rgd(resources(manifest("Secret", "a"))))


def found(paths=".", **settings):
    report = kro_logic.check(paths, select=[*MISSING, *UNCHECKED], show_notes=True, **settings)
    return [each.rule for each in report.findings]


def to_kro(name, of="ClusterRole", kind="ClusterRoleBinding", account="kro"):
    return binding("b", name, of, kind, account)


def aggregate(**selector):
    return for_kro() | {"aggregationRule": {"clusterRoleSelectors": [selector]}}


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([], MISSING),
        ([for_kro(*SECRETS)], []),
        ([for_kro(rule("", "secrets", "list watch")), for_kro(rule("", "*", "*", "a"))], []),
        ([for_kro(rule("", "secrets", "list watch")), for_kro(rule("", "*", "*", "b"))], MISSING),
        ([for_kro(rule("", "secrets", "*", "a"))], MISSING),
        ([for_kro(rule("apps", "secrets", "*"))], MISSING),
        ([PLAIN], MISSING),
        ([role("a", SECRETS, "ClusterRole", {"labels": dict.fromkeys(LABEL, "false")})], MISSING),
        ([role("a", SECRETS, "ClusterRole", {"labels": dict.fromkeys(LABEL, True)})], MISSING),
        ([role("a", SECRETS, "Role", {"labels": LABEL})], MISSING),
        ([PLAIN, to_kro("plain")], []),
        ([PLAIN, to_kro("plain", account="other")], MISSING),
        ([PLAIN, to_kro("plain", kind="RoleBinding")], MISSING),
        (
            [
                role("a", SECRETS),
                to_kro("a", "Role", "RoleBinding"),
                for_kro(rule("", "*", "list watch")),
            ],
            UNCHECKED,
        ),
        ([to_kro("cluster-admin")], []),
        ([PLAIN, to_kro("plain") | {"subjects": [EKS]}], []),
        ([to_kro("edit")], UNCHECKED),
        ([to_kro("kro:controller")], MISSING),
        ([PLAIN, aggregate(matchLabels={"a": "b"})], []),
        ([PLAIN, aggregate(matchLabels={"a": "b", "c": "d"})], MISSING),
        ([PLAIN, aggregate(matchExpressions=[{"key": "a", "operator": "Exists"}])], UNCHECKED),
        (
            [for_kro(1, {"verbs": "*", "resources": [None]}) | {"subjects": [1], "roleRef": 2}],
            MISSING,
        ),
    ],
)
def test_the_roles_that_count(documents, expected):
    write(Path("rbac/roles.yaml"), INSTANCES, *documents)
    assert found() == found("rgds") == expected


def test_without_such_roles_nothing_is_said():
    write(Path("roles.yaml"), PLAIN, to_kro("plain", account="kro-ui"))
    assert found() == []
    write(Path("roles.yaml"), PLAIN, to_kro("plain") | {"subjects": [EKS]})
    assert found() == []


def test_the_project_is_read_only_on_request_or_if_the_paths_hold_a_role():
    def by_default(*paths):
        return [each.rule for each in kro_logic.check(paths, ignore=["hazard"]).findings]

    write(Path("rbac/a.yaml"), INSTANCES)
    assert by_default("rgds") == found("rgds", config=False) == []
    assert by_default(".") == by_default("rgds", "rbac") == found("rgds/app.yaml") == MISSING
    write(Path("other/b.yaml"), for_kro(*SECRETS))
    assert by_default("rgds", "rbac") == []


def test_the_roles_of_a_project_within_do_not_count():
    write(Path("sample/roles.yaml"), INSTANCES)
    assert found("rgds") == MISSING
    Path("sample/kro-logic.toml").touch()
    assert found("rgds") == []


def test_each_cluster_has_its_own_roles():
    write(Path("roles.yaml"), INSTANCES)
    write(Path("staging/roles.yaml"), for_kro(*SECRETS))
    assert found(clusters={"staging": ["rgds/", "staging/"]}) == []
    assert found(clusters={"staging": ["rgds/", "staging/"], "live": ["rgds/"]}) == MISSING
    assert found(clusters={"staging": ["roles.yaml"]}) == []


def test_a_pipe_is_judged_by_its_own_roles(monkeypatch):
    write(Path("roles.yaml"), for_kro(*SECRETS))
    piped = Path(write(Path("out.txt"), rgd(resources(manifest("Secret", "a"))), INSTANCES))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.read_bytes())))
    assert found("-") == MISSING


@needs_builders
def test_each_overlay_has_the_roles_that_it_builds():
    write(Path("rgds/roles.yaml"), INSTANCES)
    write(Path("rgds/kustomization.yaml"), {"resources": ["app.yaml", "roles.yaml"]})
    write(Path("dev/secrets.yaml"), for_kro(*SECRETS))
    write(Path("dev/kustomization.yaml"), {"resources": ["../rgds", "secrets.yaml"]})
    write(Path("live/kustomization.yaml"), {"resources": ["../rgds"]})
    assert found(overlays=["dev"], build=True) == []
    report = kro_logic.check(overlays=["dev", "live"], build=True, select=MISSING)
    assert [(each.span.file, *each.build_names) for each in report.findings] == [
        ("rgds/app.yaml", "live")
    ]


def test_the_role_of_a_test_counts_only_beside_it():
    steps = [{"try": [{"apply": {"file": "role.yaml"}}]}]
    test = manifest("Test", "a", "chainsaw.kyverno.io/v1alpha1", spec={"steps": steps})
    write(Path("e2e/chainsaw-test.yaml"), test)
    write(Path("e2e/role.yaml"), INSTANCES)
    assert found() == found("rgds") == []
    Path("rgds/app.yaml").rename("e2e/app.yaml")
    assert found() == MISSING


def test_a_patched_role_is_not_blamed():
    write(Path("rbac/roles.yaml"), INSTANCES)
    patch = {"target": {"kind": "ClusterRole"}, "patch": "- {op: add, path: /rules/-, value: {}}"}
    write(Path("rbac/kustomization.yaml"), {"resources": ["roles.yaml"], "patches": [patch]})
    assert found() == found("rgds") == UNCHECKED


def test_a_templated_role_is_not_passed_in_silence():
    write(Path("chart/Chart.yaml"), {"apiVersion": "v2", "name": "a", "version": "1.0.0"})
    file = Path(write(Path("chart/templates/role.yaml"), INSTANCES))
    file.write_text(file.read_text() + "{{- toYaml .Values.rules }}\n")
    assert found() == found("rgds") == UNCHECKED


@needs_builders
@pytest.mark.parametrize(("rules", "expected"), [(SECRETS, []), (INSTANCES["rules"], MISSING)])
def test_a_built_chart_shows_its_role(rules, expected):
    write(Path("chart/Chart.yaml"), {"apiVersion": "v2", "name": "a", "version": "1.0.0"})
    write(Path("chart/values.yaml"), {"rules": rules})
    file = Path(write(Path("chart/templates/role.yaml"), INSTANCES))
    file.write_text(file.read_text() + "{{ toYaml .Values.rules }}\n")
    for paths in (".", "rgds"):
        assert found(paths, charts=["chart"], build=True) == expected


def test_a_limit_on_what_instances_bind_is_not_blamed():
    write(Path("rgds/app.yaml"), rgd(resources(binding("a", "${schema.metadata.name}"))))
    write(Path("roles.yaml"), INSTANCES, for_kro(rule(RBAC, "rolebindings", MANAGE)))
    assert found() == MISSING
    write(Path("bind.yaml"), for_kro(rule(RBAC, "clusterroles", "bind", "view")))
    assert found() == UNCHECKED


def test_a_changed_role_is_noticed_when_the_rgds_are_cached():
    many = (rgd(resources(manifest("Secret", "a")), kind=f"App{n}") for n in range(8))
    write(Path("rgds/app.yaml"), *many)
    for roles, expected in (([], MISSING * 8), (SECRETS, []), ([], MISSING * 8)):
        write(Path("roles.yaml"), INSTANCES, for_kro(*roles))
        assert found(cache=True) == expected
