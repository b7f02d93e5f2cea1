"""What `init` reads of how kro is installed."""

import pytest
from workspace import write

from kro_logic.features.init.controller import controller_entries

pytestmark = pytest.mark.usefixtures("in_repository")

CHARTS = "oci://registry.k8s.io/kro/charts"
DEPENDENCIES = f"""\
name: platform
version: 1.2.3
dependencies:
- name: before
  version: 4.5.6
  repository: {CHARTS}
- version: "%s"
  repository: {CHARTS}
  name: kro
- name: after
  version: 7.8.9
"""
TERRAFORM = f"""\
resource "helm_release" "other" {{
  chart   = "other"
  version = "4.5.6"
}}
resource "helm_release" "kro" {{
  name       = "kro"
  repository = "{CHARTS}"
  chart      = "kro"

  set {{
    name  = "config.featureGates.CELOmitFunction"
    value = "true"
  }}
  version    = %s
}}
"""
PINS = {
    "dependency": {"Chart.yaml": DEPENDENCIES % "0.9.3"},
    "lock": {"Chart.yaml": DEPENDENCIES % "~0.9.0", "Chart.lock": DEPENDENCIES % "0.9.3"},
    "helmfile": {
        "helmfile.yaml.gotmpl": "releases:\n  - name: kro\n    chart: kro/kro\n"
        "{{ if .Values.on }}\n    version: 0.9.3 # pinned\n{{ end }}\n"
    },
    "flow style": {"helmfile.yaml": "releases:\n- {name: kro, chart: kro/kro, version: 0.9.3}\n"},
    "HelmRelease": {
        "kro.yaml": "spec:\n  chart:\n    spec:\n      chart: kro\n      sourceRef:\n"
        "        name: kro\n      version: '0.9.3'\n"
    },
    "OCIRepository": {"kro.yaml": f"spec:\n  ref:\n    tag: 0.9.3\n  url: {CHARTS}/kro\n"},
    "flow ref": {"kro.yaml": f"spec:\n  url: {CHARTS}/kro\n  ref: {{ semver: 0.9.3 }}\n"},
    "Application": {
        "kro.yaml": "spec:\n  sources:\n    - repoURL: registry.k8s.io/kro/charts\n"
        "      chart: kro\n      targetRevision: v0.9.3\n    - targetRevision: 1.0.0\n"
    },
    "JSON": {"kro.json": '{\n  "chart": "kro",\n  "version": "0.9.3"\n}\n'},
    "image": {"kro.yaml": '- image: "registry.k8s.io/kro/kro:v0.9.3@sha256:0a"\n'},
    "former image": {"kro.yaml": "image: ghcr.io/kro-run/kro/controller:0.9.3\n"},
    "newTag": {
        "kustomization.yaml": "images:\n- name: registry.k8s.io/kro/kro\n  newTag: v0.9.3\n"
    },
    "helmCharts": {
        "kustomization.yaml": f"helmCharts:\n- name: kro\n  repo: {CHARTS}\n  version: 0.9.3\n"
    },
    "release": {
        "kustomization.yaml": "resources:\n"
        "- https://github.com/kubernetes-sigs/kro/releases/download/v0.9.3/kro-core.yaml\n"
    },
    "remote base": {"Kustomization": "resources:\n- github.com/kro-run/kro//config?ref=v0.9.3\n"},
    "command": {"up.sh": f"helm upgrade -i kro \\\r\n  {CHARTS}/kro \\\r\n  --version=0.9.3\r\n"},
    "variable": {"up.sh": f'V="${{V:-0.9.3}}"\nhelm install kro {CHARTS}/kro --version "$V"\n'},
    "Makefile": {"Makefile": "KRO_VERSION ?= v0.9.3\nMIKRO_VERSION = 0.9.2\n"},
    "Terraform": {"main.tf": TERRAFORM % '"0.9.3"'},
    "Terraform variable": {
        "main.tf": TERRAFORM % "var.pinned",
        "variables.tf": 'variable "pinned" {\n  type    = string\n  default = "0.9.3"\n}\n',
    },
    "Terraform's tfvars": {
        "main.tf": TERRAFORM % "var.kro_version",
        "variables.tf": 'variable "kro_version" {\n  default = "0.9.2"\n}\n',
        "terraform.tfvars": 'kro_version = "0.9.3"\n',
    },
    "copy of the chart": {
        "kro/Chart.yaml": "name: kro\nversion: 1.0.0\nappVersion: v0.9.3\n",
        "kro/crds/kro.run_resourcegraphdefinitions.yaml": "",
    },
}


def found(files):
    write(files)
    entries = controller_entries(".")
    settings = {key: value for each in entries for key, value in each.settings.items()}
    return settings, " ".join(each.said for each in entries)


@pytest.mark.parametrize("files", PINS.values(), ids=PINS)
def test_a_pin_is_found(files):
    settings, said = found(files)
    assert settings["kro-version"] == "0.9.3"
    assert any(f"0.9.3 ({file}:" in said for file in files)


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": f"helm install kro {CHARTS}/kro --version 0.9.3"},
        {"up.sh": "# KRO_VERSION=0.9.3\n"},
        {"Chart.yaml": "name: kro\nversion: 0.9.3\nappVersion: 0.9.3\n"},
        {"a.yaml": "chart: ./charts/kro\nversion: 0.9.3\n"},
        {"a.yaml": "chart: kro-ui\nname: kro\nnamespace: kro\nversion: 0.9.3\n"},
        {"a.yaml": "- name: rgds\n  repository: oci://example.com/kro\n  version: 0.9.3\n"},
        {"a.yaml": "image: example.com/kro/web:0.9.3\n"},
    ],
    ids=str,
)
def test_other_versions_are_no_pins(files):
    assert "no pinned version of kro. Checking as for 0.9.4" in found(files)[1]


@pytest.mark.parametrize(
    ("written", "version", "words"),
    [
        ("0.9.x", "0.9", "pinned at 0.9 "),
        ("^0.9.2", "0.9", "pinned at 0.9 "),
        ("0.10", "0.10", "pinned at 0.10 "),
        (">=0.8.0", "0.9.4", "installed at Chart.yaml:9"),
        ("0.9.1", "0.9.2", "is checked as 0.9.2"),
        ("0.4.1", "0.8.5", "and not 0.4.1"),
    ],
)
def test_ranges_and_unknown_versions(written, version, words):
    settings, said = found({"Chart.yaml": DEPENDENCIES % written})
    assert settings == {"kro-version": version} and words in said


def test_several_versions_are_all_checked():
    settings, said = found({f"{v}.env": f"KRO_VERSION={v}" for v in ("0.9.4", "0.9.2", "0.3.0")})
    assert settings == {"kro-version": ["0.9.2", "0.9.4"]}
    assert "not 0.3.0" in said and "against each" in said


@pytest.mark.parametrize(
    "text",
    [
        "config:\n  featureGates:\n    CELOmitFunction: true\n    # GraphKind: true\n",
        "args:\n- --feature-gates\n- GraphKind=false,CELOmitFunction=true\n",
        "- name: config.featureGates.CELOmitFunction\n  value: 'true'\n",
        TERRAFORM,
    ],
)
def test_gates(text):
    assert found({"a.yaml": text})[0]["feature-gates"] == {"CELOmitFunction": True}


def test_a_gate_that_one_cluster_lacks_stays_off():
    gate = "featureGates: {CELOmitFunction: %s}"
    settings, said = found({"dev.yaml": gate % "true", "prod.yaml": gate % "false"})
    assert "feature-gates" not in settings and "off at prod.yaml:1" in said


def test_limits_other_than_the_defaults():
    values = "rgd:\n  maxCollectionSize: 1000\n"
    flags = 'args:\n- --rgd-max-collection-dimension-size\n- "3"\n'
    settings = found({"values.yaml": values, "kro.yaml": flags})[0]
    assert settings == {"kro-version": "0.9.4", "rgd-max-collection-dimension-size": 3}
