"""Small RGDs and instances, for the tests of `render`, `crd` and `test`."""

from kro_logic.source.yaml_writer import to_yaml


def rgd(resources, spec=None, kind="App", **schema):
    return {
        "apiVersion": "kro.run/v1alpha1",
        "kind": "ResourceGraphDefinition",
        "metadata": {"name": kind.lower()},
        "spec": {
            "schema": {"apiVersion": "v1alpha1", "kind": kind, "spec": spec or {}, **schema},
            "resources": resources,
        },
    }


def manifest(kind, name, api_version="v1", metadata=None, **fields):
    metadata = {"name": name, **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def config_map(id, data=None, name=None, metadata=None, **directives):
    template = manifest("ConfigMap", name or id, metadata=metadata, data=data or {})
    return {"id": id, "template": template, **directives}


def instance(spec=None, name="demo", kind="App", **fields):
    return manifest(kind, name, "kro.run/v1alpha1", **{"spec": spec or {}, **fields})


def write(file, *documents):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("---\n".join(map(to_yaml, documents)), "utf-8")
    return str(file)
