"""What an admission policy sees of an object that kro applies."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from kro_logic.base.json_data import mapping_at, member
from kro_logic.base.json_paths import Path, spelt
from kro_logic.base.names import group_of
from kro_logic.base.schema import Schema, map_values
from kro_logic.cel.logic import ident, step
from kro_logic.cel.partial import Part, Residual, unknowable
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import Value
from kro_logic.model.compiled import Model
from kro_logic.runtime.objects import filled, kros_labels, outline, slots_of
from kro_logic.runtime.prepared import expressions
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.runtime.sampling import reads_a_sample
from kro_logic.schema.admission.built_in import demands_of, enforced
from kro_logic.schema.admission.objects import assigned_paths, stored_form
from kro_logic.schema.admission.violations import UNKNOWN
from kro_logic.schema.kinds import KindSchema
from kro_logic.schema.plural import pluralize
from kro_logic.source.rgd import Resource
from kro_logic.values.targets import Targets

_ONLY_ONLINE = ("userInfo", "uid", "options")
_ALWAYS_SET = (("metadata", "name"), ("metadata", "namespace"))
# Lists that a policy sees as null, or empty, where others would be absent.
_NEVER_LEFT_OUT = {"Role": "rules", "ClusterRole": "rules", "EndpointSlice": "ports"}


class Request(NamedTuple):
    kind: KindSchema
    object: Part
    old: Part | None = None  # None on creation

    @property
    def operation(self) -> str:
        return "CREATE" if self.old is None else "UPDATE"

    @property
    def is_namespaced(self) -> bool:
        return self.kind.namespaced is not False

    def names(self) -> dict[str, Value]:
        """The variables of a policy's expressions, but for `params` and `variables`."""
        api_version = self.kind.api_version
        version = {"group": group_of(api_version), "version": api_version.rpartition("/")[2]}
        kind, resource = (
            version | {"kind": self.kind.kind},
            version | {"resource": self.kind.plural},
        )
        request: dict[str, Value] = {
            **{name: unknowable(f"`request.{name}`") for name in _ONLY_ONLINE},
            **dict.fromkeys(("kind", "requestKind"), kind),
            **dict.fromkeys(("resource", "requestResource"), resource),
            "name": self._metadata("name"),
            "operation": self.operation,
            "dryRun": False,
        }
        if self.is_namespaced or self.kind.kind == "Namespace":
            request["namespace"] = self._metadata("namespace" if self.is_namespaced else "name")
        return {
            "object": self.object,
            "oldObject": self.old,
            "request": Part(request, unknowable("the whole `request`").expr),
            "namespaceObject": self._namespace() if self.is_namespaced else None,
            "authorizer": unknowable("`authorizer`"),
        }

    def _metadata(self, name: str) -> Value:
        metadata = member(self.object.members, "metadata")
        if isinstance(metadata, Part):
            return member(metadata.members, name) or ""
        return Residual(_place(("metadata", name)), True)

    def _namespace(self) -> Part:
        def unknown(*names: str) -> dict[str, Value]:
            what = "the namespace's own labels and annotations"
            return {name: Residual(unknowable(what).expr) for name in names}

        whole = unknowable("the namespace").expr
        metadata = unknown("labels", "annotations", "uid", "creationTimestamp", "finalizers")
        metadata["name"] = self._metadata("namespace")
        return Part({"metadata": Part(metadata, whole), **unknown("spec", "status")}, whole)


def kind_of(compiled: Model, resource: Resource) -> KindSchema:
    unknown = Targets.unknown_kind(resource)._replace(plural=pluralize(resource.kind.lower()))
    return compiled.schemas.get(resource.id, unknown)


def templated(compiled: Model, resource: Resource) -> Request:
    """The creation of any of a resource's objects."""
    sites, kind = expressions(resource.fields), kind_of(compiled, resource)
    data = dict(outline(resource))
    if kind.namespaced is not False and data.get("metadata") is not UNKNOWN:
        data |= {"metadata": {"namespace": UNKNOWN} | mapping_at(data, "metadata")}
    calls = (node.name for site in sites if site.expr for node in site.expr.walk())
    labels = _kros_labels(compiled, resource, {})
    return Request(kind, subject(data, kind, labels, may_omit="omit" in calls))


def rendered(run: Run, resource: Resource, data: Object) -> Request:
    """The creation of one object of a run. What is only a sample there stays unknown."""
    compiled = run.runtime.compiled
    sites = [site for site in resource.fields if reads_a_sample(run, site)]
    unknown: dict[int, object] = {site.index: UNKNOWN for site in sites}
    known = filled(run.runtime.as_sent(data), slots_of(sites, resource.body_path), unknown)
    kind, labels = kind_of(compiled, resource), _kros_labels(compiled, resource, run.instance)
    return Request(kind, subject(known, kind, labels))


def _kros_labels(compiled: Model, resource: Resource, instance: Object) -> dict[str, Value]:
    rgd = compiled.rgd
    typed = {"apiVersion": f"{rgd.group}/{rgd.version}", "kind": rgd.kind}
    labels = {"kro.run/instance-name": "", "applyset.kubernetes.io/part-of": ""}
    labels |= {"kro.run/instance-namespace": ""} if rgd.namespaced else {}
    labels |= kros_labels(typed | instance, resource, 0)
    unknown = ("kro-version", "instance-id")
    of_items = ("collection-index", "collection-size") if resource.for_each else ()
    labels |= {f"kro.run/{name}": "" for name in (*unknown, *of_items)}
    return {name: value or unknowable(f"kro's label `{name}`") for name, value in labels.items()}


def subject(
    data: Mapping[str, object],
    kind: KindSchema,
    labels: Mapping[str, Value] | None = None,
    *,
    may_omit: bool = False,
) -> Part:
    """The object with its defaults, and the `labels` that kro adds.

    Each UNKNOWN becomes a read of `object`. With `may_omit`, it may leave its list or map.
    """
    stored = stored_form(data, kind)
    if kind.built_in and (name := _NEVER_LEFT_OUT.get(kind.kind)):
        stored.setdefault(name, [] if data.get(name) == [] else None)
    added: dict[Path, dict[str, Value]] = {("metadata", "labels"): dict(labels or {})}
    for path in assigned_paths(stored, kind, by_controllers=False):
        assigned = unknowable(f"`{spelt(path)}`, which the cluster sets")
        is_label = path[-2:-1] == ("labels",)
        added.setdefault(path[:-1], {})[str(path[-1])] = Residual(assigned.expr, is_label)

    def part(value: object, schema: Schema, path: Path, is_there: bool) -> Value:
        if value is UNKNOWN or (may_omit and isinstance(value, list) and UNKNOWN in value):
            return Residual(_place(path), is_there or path in _ALWAYS_SET)
        if isinstance(value, list):
            items = schema.get("items", {})
            listed = [part(item, items, (*path, at), True) for at, item in enumerate(value)]
            return Part(listed, _place(path), path)
        if not isinstance(value, dict):
            return value
        absent = (str(each[-1]) for each in added if each and each[:-1] == path and added[each])
        members = {
            name: member if type(member) is str else child(member, schema, (*path, name))
            for name, member in {**{name: {} for name in absent}, **value}.items()
        }
        # `object` stands for the rendered object, whose labels lack the added ones.
        is_labels = path[-1:] == ("labels",) and added.get(path)
        return Part(members | added.get(path, {}), None if is_labels else _place(path), path)

    def child(value: object, holder: Schema, path: Path) -> Value:
        name, properties = str(path[-1]), holder.get("properties", {})
        if name not in properties:
            is_there = not may_omit and kind.built_in
            return part(value, map_values(holder) or {}, path, is_there)
        demands = demands_of(holder)
        has_default = demands.defaults.get(name) if demands else "default" in properties[name]
        is_there = bool(has_default) or name in holder.get("required", ())
        return part(value, properties[name], path, is_there)

    whole = part(stored, enforced(kind), (), True)
    assert isinstance(whole, Part)
    return whole


def _place(path: Path) -> Expr:
    return reduce(step, path, ident("object"))
