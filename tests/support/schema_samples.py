"""CRDs, OpenAPI documents and RGDs that use their kinds, for the tests of schemas."""

import json
from pathlib import Path

import yaml
from rgd_files import manifest, rgd
from workspace import write

from kro_logic.base.options import Options
from kro_logic.catalog.lookup import Catalog
from kro_logic.project.inputs import read_inputs

QUEUE = ("example.com/v1", "Queue")
INTEGER, STRING = {"type": "integer"}, {"type": "string"}


def fields(**properties):
    return {"type": "object", "properties": properties}


def version(name="v1", served=True, **spec):
    schema = fields(spec=fields(**spec or {"size": INTEGER}))
    return {"name": name, "served": served, "schema": {"openAPIV3Schema": schema}}


def crd(*versions, kind="Queue", group="example.com", scope="Namespaced", labels=None, **spec):
    plural = kind.lower() + "s"
    first, *others = versions or [version(**spec)]
    return manifest(
        "CustomResourceDefinition",
        f"{plural}.{group}",
        "apiextensions.k8s.io/v1",
        labels and {"labels": labels},
        spec={
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": scope,
            "versions": [{**first, "storage": True}, *others],
        },
    )


def crd_of(spec, kind="Widget", **where):
    """With this schema for its whole `spec`."""
    return crd(version() | {"schema": {"openAPIV3Schema": fields(spec=spec)}}, kind=kind, **where)


def openapi(key=QUEUE, namespaced=True, others=None, **spec):
    """OpenAPI v3 for one kind and its list, in the API server's form."""
    group, name = key[0].split("/")

    def of_kind(kind):
        return {"group": group, "version": name, "kind": kind}

    path = f"/apis/{key[0]}{'/namespaces/{namespace}' * namespaced}/allqueues"
    operations = {"get": {"x-kubernetes-group-version-kind": of_kind(key[1])}}
    schemas = {
        kind: {
            **fields(spec=fields(**spec or {"size": INTEGER})),
            "x-kubernetes-group-version-kind": [of_kind(kind)],
        }
        for kind in (key[1], key[1] + "List")
    }
    return {
        "openapi": "3.0.0",
        "paths": {path: operations, path + "/{name}/status": operations},
        "components": {"schemas": schemas | (others or {})},
    }


def resource(id, key, **directives):
    return {"id": id, "template": manifest(key[1], "x", key[0]), **directives}


def user_of(*keys, kind="App", **schema):
    return rgd([resource(f"r{n}", key) for n, key in enumerate(keys)], kind=kind, **schema)


def as_yaml(*documents, **style):
    # Through JSON, so that a value used twice does not become an alias.
    documents = json.loads(json.dumps(documents))
    return yaml.dump_all(documents, Dumper=yaml.CSafeDumper, **{"sort_keys": False, **style})


def save(files):
    """Write text as it is, and documents as JSON or YAML by the name of their file."""
    for name, content in files.items():
        if not isinstance(content, str | bytes):
            documents = content if isinstance(content, list) else [content]
            content = json.dumps(content) if Path(name).suffix == ".json" else as_yaml(*documents)
        write({name: content})


def catalog(*schemas, paths=(), **options):
    options = Options(schemas=schemas, **options)
    return Catalog(read_inputs(paths, options).documents, options)


def spec_of(kind):
    return kind.schema["properties"]["spec"]["properties"]
