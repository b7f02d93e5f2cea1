"""Each kind of fault that only a real controller shows, in several forms, beside near misses."""

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic

OWN = "${schema.metadata.name}"
RULES = [
    *("never-ready", "never-settles", "unstored-read", "refused-null", "empty-reference"),
    *("namespace-order", "decoded-twice", "shared-name", "dangling-reference"),
    "expression-in-default",
]
SPEC = {
    "word": "string",
    "none": "integer | default=0",
    "flag": "boolean | default=true",
    "tags": "map[string]string | default={}",
    "title": "string | required=true",
}
PART = rgd([], {"word": "string", "tags": "map[string]string"}, "Part")
LOGIN = {"id": "login", "externalRef": manifest("Secret", "login")}


def made(id, kind, api_version="v1", name=OWN, metadata=None, ready=(), **fields):
    template = manifest(kind, name, api_version, metadata, **fields)
    return {"id": id, "template": template, "readyWhen": [f"${{{each}}}" for each in ready]}


def work(kind="Deployment", *ready, pod=(), container=(), **spec):
    pod = {"containers": [{"name": "a", "image": "a", **dict(container)}], **dict(pod)}
    spec["template"] = {"metadata": {"labels": {"app": OWN}}, "spec": pod}
    if kind == "Job":
        pod["restartPolicy"] = "Never"
    else:
        spec["selector"] = {"matchLabels": {"app": OWN}}
    return made("w", kind, "batch/v1" if kind == "Job" else "apps/v1", ready=ready, spec=spec)


def part(*ready, **spec):
    template = instance(spec, OWN, "Part")
    return {"id": "w", "template": template, "readyWhen": [f"${{{each}}}" for each in ready]}


def reading(code, **directives):
    return config_map("out", {"a": f"${{{code}}}"}, OWN + "-out", **directives)


def policy(**spec):
    return made("w", "NetworkPolicy", "networking.k8s.io/v1", spec={"podSelector": {}, **spec})


def sought(name):
    return {"id": "w", "externalRef": manifest("Secret", name)}


def having(kind):
    return f"w.status.conditions.exists(c, c.type == '{kind}' && c.status == 'True')"


EACH = {"forEach": [{"n": "${['a', 'b']}"}]}
POD = "w.spec.template.spec"
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
ROLE = ("ClusterRole", "rbac.authorization.k8s.io/v1")
CASES = {
    "never-ready": [
        [work("DaemonSet", "w.status.numberUnavailable == 0")],
        [work("StatefulSet", "w.status.readyReplicas == w.spec.replicas", replicas=0)],
        [work("Deployment", "w.status.readyReplicas > 0", replicas="${schema.spec.none}")],
        [work("Deployment", "w.status.replicas - w.status.unavailableReplicas > 0")],
        [work("Deployment", "w.status.readyReplicas > 3", "w.status.readyReplicas < 2")],
        [work("Deployment", "has(w.status.unavailableReplicas)")],
        [work("Job", having("Succeeded"))],
        [work("Job", having("Completed") + " || " + having("Ready"))],
        [part("w.status.state == 'Ready'")],
        [part(having("InstanceSynced"))],
        [made("w", "PersistentVolumeClaim", ready=["w.status.phase in ['Ready']"], spec=CLAIM)],
        [made("w", "ConfigMap", ready=["w.data.done == 'yes'"], data={"done": "no"})],
        [work("Job", "each.status.failed == 0") | EACH | {"id": "jobs"}],
    ],
    "never-settles": [
        [policy(podSelector={"matchLabels": {}})],
        [policy(podSelector={"matchLabels": "${schema.spec.tags}"})],
        [policy(ingress=[{"ports": []}])],
        [policy(ingress="${[{'from': dyn([])}]}")],
        [policy(ingress=[{"from": [{"namespaceSelector": {"matchExpressions": []}}]}])],
    ],
    "unstored-read": [
        [work(pod={"hostNetwork": False}), reading(f"string({POD}.hostNetwork)")],
        [work(pod={"nodeSelector": {}}), reading(f"string(size({POD}.nodeSelector))")],
        [work(pod={"nodeSelector": "${schema.spec.tags}"}), reading(f"{POD}.nodeSelector.a")],
        [work(container={"env": []}), reading(f"string(size({POD}.containers[0].env))")],
        [
            work(container={"env": [{"name": "A", "value": ""}]}),
            reading(f"{POD}.containers[0].env[0].value"),
        ],
        [work(minReadySeconds="${schema.spec.none}"), reading("string(w.spec.minReadySeconds)")],
        [work(paused=False), reading("''", includeWhen=["${!w.spec.paused}"])],
        [made("w", "Secret", stringData={"a": OWN}), reading("w.stringData['a']")],
        [
            made("w", "Secret", name=OWN + "${n}", stringData={"a": "a"}) | EACH,
            reading("w[0].stringData.a"),
        ],
    ],
    "refused-null": [
        [part(word="${schema.spec.?word}")],
        [part(tags={"a": "${schema.spec.tags[?'a']}"})],
        [part(tags="${{'a': dyn(null)}}")],
        [part(word="${schema.spec.flag ? dyn('a') : null}")],
    ],
    "empty-reference": [
        [sought("${schema.spec.?word.orValue('')}")],
        [sought("${schema.spec.flag ? 'a' : ''}")],
        [config_map("c", {"a": ""}, OWN), sought("${c.data.a}")],
    ],
    "namespace-order": [
        [
            config_map("a", {"a": "a"}, OWN, {"namespace": "${schema.spec.title}"}),
            config_map("b", {"a": "${a.data.a}"}, OWN),
            made(
                "w",
                "Namespace",
                name="${schema.spec.title}",
                metadata={"labels": {"a": "${b.data.a}"}},
            ),
        ],
    ],
    "decoded-twice": [
        [LOGIN, reading("string(base64.decode(string(login.data.?a.orValue(b''))))")],
        [LOGIN, reading("string(base64.decode(string(login.data.a).trim()))")],
        [
            made("w", "Secret", stringData={"a": "a b"}),
            reading("string(base64.decode(string(w.data.a)))"),
        ],
    ],
    "shared-name": [
        [made("w", *ROLE)],
        [made("w", *ROLE, name="${schema.metadata.name.lowerAscii()}")],
        [made("w", "ConfigMap", name="${schema.metadata.namespace}-a")],
        [made("w", "ConfigMap", name="${schema.spec.flag ? 'a' : schema.metadata.name}")],
        [made("w", "ConfigMap", name="${schema.spec.?word.orValue('a')}")],
        [{"id": "w", "template": instance(name="fixed", kind="Part")}],
    ],
    "dangling-reference": [
        [
            made("c", "PersistentVolumeClaim", name=OWN + "-data", spec=CLAIM),
            work(pod={"volumes": [{"name": "a", "persistentVolumeClaim": {"claimName": OWN}}]}),
        ],
        [
            made("s", "Service", name=OWN + "-headless", spec={"clusterIP": "None"}),
            work("StatefulSet", serviceName=OWN),
        ],
        [
            made("s", "Secret", name="${schema.spec.title}-creds"),
            work(container={"envFrom": [{"secretRef": {"name": "${schema.spec.title}-login"}}]}),
        ],
        [work(), policy(podSelector={"matchLabels": {"app": OWN + "-web"}}) | {"id": "p"}],
        [work(), made("s", "Service", spec={"selector": {"name": OWN}, "ports": [{"port": 80}]})],
    ],
    "": [
        [work("Deployment", "w.status.observedGeneration == w.metadata.generation")],
        [work("Deployment", "w.status.readyReplicas > 3", "w.status.readyReplicas < 9")],
        [
            work(
                "Deployment",
                "w.status.readyReplicas > 0",
                "w.status.readyReplicas == w.spec.replicas",
                replicas=7,
            )
        ],
        [work("Deployment", "w.status.readyReplicas == w.spec.replicas - 3", replicas=9)],
        [work("Deployment", "w.status.conditions.all(c, c.status == 'True')")],
        [work("Deployment", "w.status.conditions[1].type == 'Progressing'")],
        [work("Deployment", "w.status.conditions.exists(c, c.reason == 'NewReplicaSetAvailable')")],
        [work("StatefulSet", "w.status.availableReplicas == w.spec.replicas", replicas=0)],
        [work("Job", having("Complete") + " || " + having("Failed"))],
        [part("w.status.state == 'ACTIVE'", having("Ready"))],
        [policy(ingress=[{}], policyTypes=[])],
        [work(replicas=0), reading("string(w.spec.replicas) + w.spec.strategy.type")],
        [part(tags="${{?'a': schema.spec.?word}}")],
        [config_map("c", {"a": "${schema.spec.?word}"}, OWN)],
        [sought("${schema.spec.title}")],
        [made("w", *ROLE, name="${schema.metadata.namespace}-" + OWN)],
        [made("w", *ROLE, name="a-${schema.metadata.uid}")],
        [made("w", *ROLE, name="${schema.spec.title}")],
    ],
}
ROWS = [(rule, resources) for rule, cases in CASES.items() for resources in cases]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    for _, resources in ROWS:
        for each in (each for each in resources if each["id"] == "jobs"):
            each["template"]["metadata"]["name"] = OWN + "-${n}"
    documents = [rgd(resources, SPEC, f"Case{n}") for n, (_, resources) in enumerate(ROWS)]
    file = write(tmp_path_factory.mktemp("pitfalls") / "in.yaml", PART, *documents)
    return kro_logic.check(file, config=False, select=RULES, jobs=1)


@pytest.mark.parametrize(
    "n", range(len(ROWS)), ids=[f"{rule}-{n}" for n, (rule, _) in enumerate(ROWS)]
)
def test_a_case_gets_its_rule_and_no_other(report, n):
    (document,) = (each for each in report.documents if each.name == f"case{n}")
    found = [each for each in report.findings if each.document == document.name]
    assert (document.verdict, [each.rule for each in found]) == ("accepted", ROWS[n][0].split())
    assert all(each.witness for each in found if each.category == "hazard")


def test_nothing_is_left_undecided(report):
    assert report.unchecked == ()
