"""Inputs for the benchmark. Each shape grows along one axis, in proportion to its argument."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

Manifest = dict[str, Any]

NAME = "${schema.metadata.name}"


class Shape(NamedTuple):
    usual: int
    build: Callable[[int], list[Manifest]]  # the first is an RGD, and one is an instance of it


SHAPES: dict[str, Shape] = {}


def shape(usual: int) -> Callable[[Callable[[int], list[Manifest]]], None]:
    return lambda build: SHAPES.update({build.__name__.replace("_", "-"): Shape(usual, build)})


def manifest(api_version: str, kind: str, name: str, **fields: Any) -> Manifest:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def rgd(resources: list[Manifest], spec: Manifest, kind: str = "App", **schema: Any) -> Manifest:
    schema = {"apiVersion": "v1alpha1", "kind": kind, "spec": spec, **schema}
    body = {"schema": schema, "resources": resources}
    return manifest("kro.run/v1alpha1", "ResourceGraphDefinition", kind.lower(), spec=body)


def instance(kind: str = "App", name: str = "demo", **spec: Any) -> Manifest:
    return manifest("kro.run/v1alpha1", kind, name, spec=spec)


def config_map(id: str, data: Any) -> Manifest:
    return {"id": id, "template": manifest("v1", "ConfigMap", f"{NAME}-{id}", data=data)}


def app(resources: list[Manifest], spec: Manifest | None = None, **schema: Any) -> list[Manifest]:
    common = {"text": 'string | default="a"', "count": "integer | default=1"}
    return [rgd(resources, common | (spec or {}), **schema), instance()]


def web_app(kind: str) -> Manifest:
    """Its field names hold its kind, so that no two of these share their expressions."""
    image, port, public = (f"{field}Of{kind}" for field in ("image", "port", "public"))
    spec = {
        image: 'string | default="nginx"',
        port: "integer | default=80 minimum=1 maximum=65535",
        public: "boolean | default=true",
    }
    labels = {"app": NAME}
    container = {
        "name": "app",
        "image": f"${{schema.spec.{image}}}",
        "ports": [{"containerPort": f"${{schema.spec.{port}}}"}],
        "envFrom": [{"configMapRef": {"name": "${settings.metadata.name}"}}],
    }
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    deployment = {"selector": {"matchLabels": labels}, "template": pod}
    service = {"selector": labels, "ports": [{"port": f"${{schema.spec.{port}}}"}]}
    resources = [
        config_map("settings", {"url": f"http://{NAME}:${{string(schema.spec.{port})}}"}),
        {
            "id": "deployment",
            "readyWhen": ["${deployment.status.availableReplicas > 0}"],
            "template": manifest("apps/v1", "Deployment", NAME, spec=deployment),
        },
        {
            "id": "service",
            "includeWhen": [f"${{schema.spec.{public}}}"],
            "template": manifest("v1", "Service", "${deployment.metadata.name}", spec=service),
        },
    ]
    return rgd(resources, spec, kind, status={"ready": "${deployment.status.availableReplicas}"})


@shape(20)
def rgds(count: int) -> list[Manifest]:
    return [*(web_app(f"App{n}") for n in range(count)), instance("App0")]


@shape(20)
def resources(count: int) -> list[Manifest]:
    fields = {f"field{n}": 'string | default="a"' for n in range(count)}
    maps = [config_map(f"map{n}", {"key": f"${{schema.spec.field{n}}}"}) for n in range(count)]
    return app(maps, fields)


@shape(20)
def expression(terms: int) -> list[Manifest]:
    text = " + ".join(f'(schema.spec.count > {n} ? schema.spec.text : "{n}")' for n in range(terms))
    return app([config_map("map", {"key": f"${{{text}}}"})])


@shape(20)
def expression_depth(levels: int) -> list[Manifest]:
    text = "".join(f'schema.spec.count == {n} ? "{n}" : ' for n in range(levels))
    return app([config_map("map", {"key": f"${{{text}schema.spec.text}}"})])


@shape(20)
def types(count: int) -> list[Manifest]:
    custom = {
        f"Type{n}": {"name": 'string | default="a"', f"size{n}": "integer"} for n in range(count)
    }
    data = {f"key{n}": f"${{schema.spec.field{n}.name}}" for n in range(count)}
    return app(
        [config_map("map", data)], {f"field{n}": f"Type{n}" for n in range(count)}, types=custom
    )


@shape(5)
def type_depth(levels: int) -> list[Manifest]:
    custom: Manifest = {"Type0": {"name": 'string | default="a"'}}
    custom |= {f"Type{n + 1}": {"inner": f"Type{n}", "size": "integer"} for n in range(levels)}
    data = {"key": f"${{schema.spec.outer{'.inner' * levels}.name}}"}
    return app([config_map("map", data)], {"outer": f"Type{levels}"}, types=custom)


@shape(200)
def crd_size(sections: int) -> list[Manifest]:
    def holding(**properties: Any) -> Manifest:
        return {"type": "object", "properties": properties}

    section = {f"field{n}": {"type": "string", "description": "A field."} for n in range(5)}
    spec = holding(**{f"section{n}": holding(**section) for n in range(sections)})
    schema = {"openAPIV3Schema": holding(spec=spec)}
    body = {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    crd = manifest(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", spec=body
    )
    used = {"section0": {"field0": "${schema.spec.text}"}}
    widget = {"id": "widget", "template": manifest("example.com/v1", "Widget", NAME, spec=used)}
    return [*app([widget], status={"spec": "${widget.spec}"}), crd]


@shape(50)
def instances(count: int) -> list[Manifest]:
    return [web_app("App"), *(instance(name=f"demo{n}", portOfApp=n + 1) for n in range(count))]


@shape(2000)
def other_files(count: int) -> list[Manifest]:
    workload = web_app("App")["spec"]["resources"][1]["template"]
    others = ({**workload, "metadata": {"name": f"other{n}"}} for n in range(count))
    return [web_app("App"), instance(), *others]


def _linked(count: int, first: str) -> list[Manifest]:
    reads = [first, *(f"${{map{n}.data.key}}" for n in range(count - 1))]
    return app([config_map(f"map{n}", {"key": read}) for n, read in enumerate(reads)])


@shape(30)
def chain(count: int) -> list[Manifest]:
    return _linked(count, "${schema.spec.text}")


@shape(30)
def cycle(count: int) -> list[Manifest]:
    return _linked(count, f"${{map{count - 1}.data.key}}")


def _nesting(count: int, is_closed: bool) -> list[Manifest]:
    def level(n: int) -> Manifest:
        kind = f"App{(n + 1) % count}"
        inner = {"id": "inner", "template": instance(kind, NAME, text="${schema.spec.text}")}
        resource = inner if is_closed or n + 1 < count else config_map("map", {})
        return rgd([resource], {"text": 'string | default="a"'}, f"App{n}")

    return [*map(level, range(count)), instance("App0")]


@shape(10)
def rgd_chain(count: int) -> list[Manifest]:
    return _nesting(count, is_closed=False)


@shape(10)
def rgd_cycle(count: int) -> list[Manifest]:
    return _nesting(count, is_closed=True)


@shape(100)
def refusals(count: int) -> list[Manifest]:
    data = {f"key{n}": f"${{schema.spec.feild{n}}}" for n in range(count)}
    return app([config_map("map", data)], {f"field{n}": "string" for n in range(count)})


@shape(20)
def hazards(count: int) -> list[Manifest]:
    data = {f"key{n}": f"${{schema.spec.field{n}}}" for n in range(count)}
    return app([config_map("map", data)], {f"field{n}": "string" for n in range(count)})


@shape(500)
def list_literal(items: int) -> list[Manifest]:
    listed = ", ".join(f'"item{n}"' for n in range(items))
    return app([config_map("map", {"key": f"${{string(schema.spec.text in [{listed}])}}"})])


@shape(200)
def map_literal(entries: int) -> list[Manifest]:
    listed = ", ".join(f'"key{n}": schema.spec.text' for n in range(entries))
    return app([config_map("map", f"${{{{{listed}}}}}")])


@shape(300)
def big_map(entries: int) -> list[Manifest]:
    return app([config_map("map", {f"key{n}": f"{n}-{NAME}" for n in range(entries)})])


@shape(100)
def status_fields(count: int) -> list[Manifest]:
    status = {f"field{n}": f"${{map.data.key{n}}}" for n in range(count)}
    return app([config_map("map", {f"key{n}": "a" for n in range(count)})], status=status)
