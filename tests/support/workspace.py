"""Small repositories for tests, in the working folder."""

from pathlib import Path

MISSPELT = "${schema.spec.nmae}"


def rgd(name="web", value="${schema.spec.name}"):
    """An RGD with one ConfigMap, whose one value stands on line 20."""
    return f"""\
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: {name}
spec:
  schema:
    apiVersion: v1alpha1
    kind: {name.title()}
    spec:
      name: string | default="web"
      port: integer | default=80
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${{schema.metadata.name}}
        data:
          value: {value}
"""


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
