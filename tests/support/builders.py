"""Small charts and overlays, for tests that run the real `helm` and `kustomize`."""

import shutil

import pytest
import workspace

needs_builders = pytest.mark.skipif(
    not (shutil.which("helm") and shutil.which("kustomize")), reason="needs helm and kustomize"
)

INSTANCE = "apiVersion: kro.run/v1alpha1\nkind: Web\nmetadata:\n  name: shop\nspec:\n  port: 80\n"


def rgd(name="web", value="${schema.spec.name}"):
    """One that uses all of its fields, whatever the value on line 20."""
    used = "${schema.spec.name}-${string(schema.spec.port)}"
    return workspace.rgd(name, value) + f"          address: {used}\n"


def overlays(value="${schema.spec.name}", prod="", config=""):
    """A base with an RGD and an instance. `prod` is added to that overlay's kustomization."""
    return {
        "kro-logic.toml": f'{config}overlays = ["dev", "prod"]\n',
        "base/kustomization.yaml": "resources: [web.yaml, shop.yaml]\n",
        "base/web.yaml": rgd(value=value),
        "base/shop.yaml": INSTANCE,
        "dev/kustomization.yaml": "resources: [../base]\n",
        "prod/kustomization.yaml": f"resources: [../base]\nnamePrefix: prod-\n{prod}",
    }


def with_settings(**values):
    """Each overlay has a ConfigMap of one name, which the RGD reads."""
    files = overlays("${own.data.x}")
    files["base/web.yaml"] += (
        "    - id: own\n"
        "      externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: own}}\n"
    )
    for name, value in values.items():
        files[f"{name}/kustomization.yaml"] = "resources: [../base, own.yaml]"
        files[f"{name}/own.yaml"] = (
            f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: own}}, data: {{x: {value}}}}}"
        )
    return files


def chart(template, values="", config='charts = ["chart"]\n'):
    return {
        "kro-logic.toml": config,
        "chart/Chart.yaml": "apiVersion: v2\nname: platform\nversion: 1.0.0\n",
        "chart/values.yaml": values,
        "chart/templates/web.yaml": template,
    }
