"""After any sequence of edits, a cached run prints what `--no-cache` prints."""

import os
import random
import shutil
from functools import partial
from pathlib import Path

import pytest
import yaml
from builders import needs_builders
from schema_samples import INTEGER, STRING, crd
from workspace import write

import kro_logic
from kro_logic.cli.main import main
from kro_logic.model import scheduling

pytestmark = pytest.mark.usefixtures("in_repository")

RGD = """\
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {{name: {name}}}
spec:
  schema:
    apiVersion: v1alpha1
    kind: {kind}
    spec:
      mode: {mode}
    status:
      {status}: ${{own.metadata.name}}
  resources:
    - id: own
{own}"""
TEMPLATE = """\
      template:
        apiVersion: {}
        kind: {}
        metadata: {{name: "${{schema.metadata.name}}"}}
        spec: {}
"""
POLICY = """\
%! exposed (error): a Service can be exposed.
%! parameter type: the type to forbid
%! default: "NodePort"
%! message exposed(Service): `{Service:name}` can be exposed
finding(exposed(S), Type) :- typed(S, Type), parameter("type", Bad), may_equal(Type, Bad).
"""
HELPER = 'typed(S, Type) :- template(S, "Service"), value_at(S, "spec.type", Type).\n'
ADMISSION = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: internal}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}
  validations: [{expression: "object.spec.type != 'LoadBalancer'"}]
"""
ROLE = """\
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kro, labels: {rbac.kro.run/aggregate-to-controller: "true"}}
rules: [{apiGroups: [""], resources: [%s], verbs: ["*"]}]
"""
OPTIONAL, FIXED = "string", 'string | default="ClusterIP"'


def rgds(name, api_version, kind, *specs):
    return [
        RGD.format(name=name, kind=name.title(), mode=mode, status=status, own=own)
        for own in (TEMPLATE.format(api_version, kind, spec) for spec in specs)
        for mode, status in ((FIXED, "host"), (OPTIONAL, "host"), ("integer", "port"))
    ]


def queues(**options):
    return [yaml.safe_dump(crd(size=size, **options)) for size in (STRING, INTEGER, {"type": "x"})]


def instance(mode):
    return f"apiVersion: kro.run/v1alpha1\nkind: Inner\nmetadata: {{name: a}}\nspec: {mode}\n"


PASSED = '{mode: "${schema.spec.mode}"}', "{mode: NodePort}", '{mode: "$${schema.spec.mode}"}'
SERVICE = '{type: "${schema.spec.mode}", ports: [{port: 80}]}', "{type: NodePort}"
OVERLAY = "resources: [inner.yaml]\n"
PATCH = "patches: [{target: {name: inner}, patch: '[{op: remove, path: /spec/schema/spec}]'}]\n"
# What each file may hold. It starts with the first.
CHOICES = {
    "app/inner.yaml": [
        *rgds("inner", "v1", "Service", *SERVICE),
        rgds("inner", "kro.run/v1alpha1", "Outer", PASSED[0])[0],  # a cycle
    ],
    "app/role.yaml": [ROLE % "services", ROLE % "secrets"],
    "app/outer.yaml": rgds("outer", "kro.run/v1alpha1", "Inner", *PASSED),
    "app/second.yaml": [
        f"{each}---\n{rgds('top', 'kro.run/v1alpha1', 'Outer', PASSED[0])[0]}"
        for each in rgds("second", "kro.run/v1alpha1", "Inner", *PASSED[:2])
    ],
    "app/user.yaml": rgds("user", "example.com/v1", "Queue", '{size: "${schema.spec.mode}"}'),
    "app/topic.yaml": rgds("reader", "example.com/v1", "Topic", '{size: "${schema.spec.mode}"}'),
    "app/crd.yaml": queues(kind="Topic"),
    "app/instance.yaml": [instance("{}"), instance("{mode: 1}"), instance("{mood: a}")],
    "lent/inner.yaml": ["", *rgds("inner", "v1", "Service", *SERVICE)[1:4]],
    "schemas/queue.yaml": queues(),
    "overlay/inner.yaml": rgds("inner", "v1", "Service", *SERVICE),
    "overlay/kustomization.yaml": [OVERLAY, OVERLAY + PATCH],
    "policies/exposed.lp": [POLICY, POLICY.replace("NodePort", "ClusterIP")],
    "policies/_shared.lp": [HELPER, HELPER.replace("Service", "Secrets")],
    "policies/internal.yaml": [ADMISSION, ADMISSION.replace("!=", "==")],
}
SETTINGS = [
    "",
    "flux = true",
    'kro-version = ["0.9.4", "0.8.5"]',
    "show-notes = true",
    'ignore = ["absent-value"]',
]


@pytest.fixture(autouse=True)
def any_run_is_kept(monkeypatch):
    monkeypatch.setattr("kro_logic.base.limits.CACHED_FROM", 1)


def overwrite(file, text):
    """Neither the time nor, where the texts allow, the size gives the edit away."""
    write({file: text})
    os.utime(file, (0, 0))


def edit(choose, places):
    name = choose(sorted(CHOICES))
    file, how = places[name], choose(["choice"] * 5 + ["shift", "rename", "delete", "break"])
    if how == "choice" or name.startswith("policies/") or not os.path.exists(file):
        overwrite(file, choose(CHOICES[name]))
    elif how == "shift":
        overwrite(file, "# a line more\n" + Path(file).read_text())
    elif how == "rename":
        places[name] = file.replace("/", "/moved-", 1)
        os.rename(file, places[name])
    elif how == "delete":
        os.remove(file)
    else:
        overwrite(file, Path(file).read_text() + "  - : [\n")


@pytest.mark.parametrize(
    ("seed", "options"),
    [(1, ""), (2, "--rules policies"), pytest.param(3, "--build", marks=needs_builders)],
)
def test_a_cached_run_prints_what_a_fresh_one_does(seed, options, capsys, monkeypatch):
    compiled, run_batch, choose = [], scheduling.run_batch, random.Random(seed).choice
    monkeypatch.setattr(
        scheduling, "run_batch", lambda *given: compiled.extend(given[0]) or run_batch(*given)
    )

    def printed(cache, *more):
        monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath(f".git/{cache}"))
        compiled.clear()
        words = ["app", "overlay", "--schemas", "schemas", "--format", "json", *options.split()]
        return main(["check", *words, *more]), capsys.readouterr(), len(compiled)

    overlays = 'overlays = ["overlay"]\n' * (options == "--build")
    write({name: texts[0] for name, texts in CHOICES.items()} | {"kro-logic.toml": overlays})
    places, outputs, spared = {name: name for name in CHOICES}, set(), 0
    for step in range(int(os.environ.get("KRO_LOGIC_TEST_EDITS", 10))):
        shutil.rmtree(".git/fresh", ignore_errors=True)
        *cached, work = printed("kept")
        *fresh, all_work = printed("fresh", "--no-cache")
        assert cached == fresh, f"after {step} steps"
        assert fresh[0] != 2, fresh[1].err
        outputs.add(fresh[1].out)
        spared += work < all_work
        for _ in range(choose([1, 2, 3])):
            edit(choose, places)
        if step % 4 == 3:
            overwrite("kro-logic.toml", overlays + choose(SETTINGS))
    assert len(outputs) > 4 and spared > 2


@pytest.mark.parametrize(
    "file", ["policies/_shared.lp", "policies/internal.yaml", "app/second.yaml"]
)
def test_a_policys_results_follow_its_files_and_each_parent(file):
    names = "policies/", "app/inner", "app/outer", "app/second"
    write({name: texts[0] for name, texts in CHOICES.items() if name.startswith(names)})
    write({"kro-logic.toml": 'rules = ["policies"]'})
    check = partial(kro_logic.check, ["app/outer.yaml", "app/second.yaml"])
    before = check().findings
    overwrite(file, CHOICES[file][1] if file.startswith("policies/") else "")
    after = check().findings
    assert after != before
    assert after == check(cache=False).findings
