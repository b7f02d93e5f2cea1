"""What an RGD's objects call each other by: names, keys, ports and labels, as they are written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from kro_logic.base.json_data import leaves
from kro_logic.base.json_paths import Path
from kro_logic.base.names import MANAGED_BY, group_of
from kro_logic.base.spelling import is_slip
from kro_logic.engine.terms import quote
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts, Spot
from kro_logic.source.rgd import Resource
from kro_logic.source.spellings import Spelling, Spellings, matches

NAME, _LABELS = ("metadata", "name"), ("metadata", "labels")


def _path(text: str) -> Path:
    return tuple(text.split())


class Reference(NamedTuple):
    holder: Path  # to the mapping that holds the name
    kind: str  # empty if the mapping's `kind` says
    name: str = "name"
    wants: Mapping[str, str] = {}  # by a path below the mapping, what it asks of the object
    is_loose: bool = False  # what it names is often made by someone else


_ITEMS, _KEY = {"items * key": "key"}, {"key": "key"}
_PORT = {"port number": "port", "port name": "port_name"}
_OF_PODS = [
    *(
        Reference(_path(f"{listed} * {holder}"), kind, wants=wants)
        for listed in ("containers", "initContainers")
        for holder, kind, wants in (
            ("envFrom * configMapRef", "ConfigMap", {}),
            ("envFrom * secretRef", "Secret", {}),
            ("env * valueFrom configMapKeyRef", "ConfigMap", _KEY),
            ("env * valueFrom secretKeyRef", "Secret", _KEY),
        )
    ),
    Reference(_path("volumes * configMap"), "ConfigMap", wants=_ITEMS),
    Reference(_path("volumes * secret"), "Secret", "secretName", _ITEMS),
    Reference(_path("volumes * projected sources * configMap"), "ConfigMap", wants=_ITEMS),
    Reference(_path("volumes * projected sources * secret"), "Secret", wants=_ITEMS),
    Reference(_path("volumes * persistentVolumeClaim"), "PersistentVolumeClaim", "claimName"),
    Reference(_path("volumes * csi nodePublishSecretRef"), "Secret", is_loose=True),
    Reference(_path("imagePullSecrets *"), "Secret", is_loose=True),
    Reference((), "ServiceAccount", "serviceAccountName"),
    Reference((), "PriorityClass", "priorityClassName"),
    Reference((), "RuntimeClass", "runtimeClassName"),
    Reference((), "Service", "subdomain"),
]
# Where each kind that makes pods has their `metadata` and `spec`.
_PODS: dict[str, Path] = {
    "Pod": (),
    "CronJob": _path("spec jobTemplate spec template"),
    **dict.fromkeys(
        ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job"),
        ("spec", "template"),
    ),
}
_BINDING = [Reference(("roleRef",), ""), Reference(("subjects", "*"), "")]
_WEBHOOKS = [Reference(_path("webhooks * clientConfig service"), "Service", wants={"port": "port"})]
_ROUTE = [Reference(_path("spec rules * backendRefs *"), "Service", wants={"port": "port"})]
_OF_KINDS = {
    "Ingress": [
        Reference(_path("spec defaultBackend service"), "Service", wants=_PORT),
        Reference(_path("spec rules * http paths * backend service"), "Service", wants=_PORT),
        Reference(_path("spec tls *"), "Secret", "secretName", is_loose=True),
        Reference(("spec",), "IngressClass", "ingressClassName"),
    ],
    "StatefulSet": [
        Reference(("spec",), "Service", "serviceName"),
        Reference(_path("spec volumeClaimTemplates * spec"), "StorageClass", "storageClassName"),
    ],
    "PersistentVolumeClaim": [
        Reference(("spec",), "StorageClass", "storageClassName"),
        Reference(("spec",), "PersistentVolume", "volumeName"),
        Reference(("spec", "dataSource"), "", is_loose=True),
    ],
    "PersistentVolume": [Reference(("spec", "claimRef"), "PersistentVolumeClaim")],
    "HorizontalPodAutoscaler": [Reference(("spec", "scaleTargetRef"), "")],
    "ServiceAccount": [Reference(("imagePullSecrets", "*"), "Secret", is_loose=True)],
    "ValidatingAdmissionPolicyBinding": [
        Reference(("spec",), "ValidatingAdmissionPolicy", "policyName")
    ],
    **dict.fromkeys(("RoleBinding", "ClusterRoleBinding"), _BINDING),
    **dict.fromkeys(("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"), _WEBHOOKS),
    **dict.fromkeys(("HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute", "UDPRoute"), _ROUTE),
}
_SELECTORS = {
    "Service": _path("spec selector"),
    "PodDisruptionBudget": _path("spec selector matchLabels"),
    "NetworkPolicy": _path("spec podSelector matchLabels"),
}


class ReferenceFacts:
    """Only what concerns a kind that the RGD itself creates is stated."""

    def __init__(self, facts: Facts, compiled: Model) -> None:
        self._facts = facts
        self._compiled = compiled
        self._rgd = compiled.rgd
        self._ids = ids = compiled.resource_ids
        self._by_kind: dict[str, list[Resource]] = {}
        self._customs = [each for each in ids if not (each.external or _is_standard(each))]
        for resource in filter(_is_standard, ids):
            self._by_kind.setdefault(resource.kind, []).append(resource)
        self._stated: set[tuple[Resource, str]] = set()

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._rgd)

    def state(self) -> None:
        made = [each for group in self._by_kind.values() for each in group if not each.external]
        workloads = [each for each in made if each.kind in _PODS]
        for resource in made if len(self._ids) > 1 else ():
            for reference in _OF_KINDS.get(resource.kind, ()):
                self._state_references(resource, (), reference)
            for reference in _OF_PODS if resource in workloads else ():
                self._state_references(resource, (*_PODS[resource.kind], "spec"), reference)
            if workloads and resource.kind in _SELECTORS:
                self._state_selector(resource, workloads)
        for resource in self._ids:
            self._state_manager(resource)
        for custom in self._customs if self._stated else ():
            self._facts.add("of_an_operator", self._ids[custom])

    def _state_manager(self, resource: Resource) -> None:
        for _, labels in matches(resource.body, _LABELS):
            if isinstance(labels, dict) and MANAGED_BY in labels:
                spot = self._spot(resource, (*_LABELS, MANAGED_BY))
                self._facts.add(
                    "manager_label", spot, self._compiled.id, quote(str(labels[MANAGED_BY]))
                )
            elif isinstance(labels, str) and (site := resource.site_at(_LABELS)) and site.expr:
                self._facts.add("label_site", self._compiled.site_ids[site])

    def _state_references(self, resource: Resource, start: Path, reference: Reference) -> None:
        if reference.kind and reference.kind not in self._by_kind:
            return
        for path, holder in matches(resource.body, (*start, *reference.holder)):
            if not isinstance(holder, dict) or holder.get("optional"):
                continue
            kind = str(holder.get("kind", reference.kind))
            name = self._spellings.at(resource, (*path, reference.name))
            if not name or kind not in self._by_kind:
                continue
            own = self._spot(resource, (*path, reference.name))
            space = self._spellings.at(resource, (*path, "namespace"))
            space = space or self._spellings.namespace(resource)
            firmness = "loose" if reference.is_loose else "firm"
            self._facts.add("points_at", own, self._ids[resource], quote(kind), firmness)
            self._facts.add("points_by", own, _term(name), _term(space))
            self._state_likeness(own, name, self._by_kind[kind])
            for below, what in reference.wants.items():
                for at, _ in matches(holder, _path(below), path):
                    self._state_want(resource, at, own, what)
                for target in self._by_kind[kind]:
                    self._state_offers(target, what)

    def _state_likeness(self, own: int, name: Spelling, targets: list[Resource]) -> None:
        names = {target: self._state_name(target) for target in targets}
        if name in names.values():
            return
        for target, other in names.items():
            if other and (is_slip(name.fixed, other.fixed) or is_slip(other.fixed, name.fixed)):
                self._facts.add("resembles", own, self._ids[target])
        for custom in self._customs:
            paths = (path for path, value in leaves(custom.body) if isinstance(value, str))
            texts = (self._spellings.at(custom, path) for path in paths)
            stem = self._spellings.at(custom, NAME)
            if name in texts or (stem and stem.fixed and name.text.startswith(stem.text)):
                self._facts.add("left_to_operator", own)

    def _state_name(self, target: Resource) -> Spelling | None:
        name = self._spellings.at(target, NAME)
        if self._is_new(target, "name"):
            # One that is not written out may be any.
            spelt = _term(name or Spelling("", ("?",)))
            self._facts.add(
                "goes_by", self._ids[target], spelt, _term(self._spellings.namespace(target))
            )
        return name

    def _state_want(self, resource: Resource, path: Path, owner: int, what: str) -> None:
        if wanted := self._spellings.at(resource, path):
            self._facts.add("asks_part", self._spot(resource, path), owner, what, _term(wanted))

    def _state_offers(self, target: Resource, what: str) -> None:
        """Nothing is stated unless the template lists all that the object has."""
        if target.external or not self._is_new(target, what):
            return
        found: list[Spelling | None] = []
        if what == "key":
            # Either may ask a controller for further keys.
            is_token = str(target.body.get("type")).endswith("/service-account-token")
            found += [None] * (is_token or any(matches(target.body, ("metadata", "annotations"))))
            for field in ("data", "binaryData", "stringData"):
                keys = target.body.get(field) or {}
                found += (Spelling(k, (), k) for k in keys) if isinstance(keys, dict) else [None]
        else:
            pod = (*_PODS.get(target.kind, ()), "spec")
            lists = [(*pod, name, "*", "ports") for name in ("containers", "initContainers")]
            field = "name" if what == "port_name" else "containerPort"
            if target.kind == "Service":
                lists, field = [("spec", "ports")], field.replace("containerPort", "port")
            for pattern in lists:
                found += [None] * any(_is_computed(target.body, pattern))
                found += (
                    self._spellings.at(target, path)
                    for path, _ in matches(target.body, (*pattern, "*", field))
                )
            found += [Spelling("")] * (what == "port_name")  # no port may have a name
        for offered in found if all(found) else ():
            assert offered
            self._facts.add("has_part_named", self._ids[target], what, _term(offered))

    def _state_selector(self, resource: Resource, workloads: list[Resource]) -> None:
        add, own = self._facts.add, self._ids[resource]
        for path, selector in matches(resource.body, _SELECTORS[resource.kind]):
            labels = self._labels(resource, path)
            if labels is None or not selector:
                continue
            self._state_name(resource)
            for key, (at, value) in labels.items():
                add("asks_label", self._spot(resource, at), own, quote(key), _term(value))
            for workload in workloads:
                self._state_pods(workload)
        for path, port in matches(resource.body, _path("spec ports *")):
            target = port.get("targetPort") if isinstance(port, dict) else None
            is_name = isinstance(target, str) and "${" not in target
            what = "port_name" if is_name else "port"
            if resource.kind == "Service" and (is_name or not isinstance(target, str)):
                self._state_want(resource, (*path, "targetPort" if target else "port"), own, what)

    def _state_pods(self, workload: Resource) -> None:
        if self._is_new(workload, "pods"):
            own, path = self._ids[workload], (*_PODS[workload.kind], "metadata", "labels")
            labels = self._labels(workload, path)
            self._facts.add("makes_pods", own, "open" if labels is None else "listed")
            for key, (_, value) in (labels or {}).items():
                self._facts.add("pod_label", own, quote(key), _term(value))
            self._state_name(workload)
            self._state_offers(workload, "port")
            self._state_offers(workload, "port_name")

    def _labels(self, resource: Resource, path: Path) -> dict[str, tuple[Path, Spelling]] | None:
        """Each with where it is written; None if they are computed."""
        site = resource.site_at(path)
        if site and site.expr and (source := self._spellings.copied(site.expr)):
            copied = self._labels(*source) if source[0] is not resource else None
            if copied is None:
                return None
            if source[1] == _LABELS:  # kro has added its own
                copied["kro.run/owned"] = path, Spelling("true", (), "true")
            return {key: (path, value) for key, (_, value) in copied.items()}
        written = next((found for _, found in matches(resource.body, path)), None)
        if not isinstance(written, dict):
            return None
        values = {key: self._spellings.at(resource, (*path, key)) for key in written}
        return {key: ((*path, key), value) for key, value in values.items() if value}

    def _is_new(self, resource: Resource, what: str) -> bool:
        count = len(self._stated)
        self._stated.add((resource, what))
        return len(self._stated) > count

    def _spot(self, resource: Resource, path: Path) -> int:
        value = next((found for _, found in matches(resource.body, path)), None)
        text = value if isinstance(value, str) else None
        return self._facts.new(Spot(self._rgd.document, (*resource.body_path, *path), text))


def _is_standard(resource: Resource) -> bool:
    group = group_of(resource.api_version)
    return "." not in group or group.endswith(".k8s.io")


def _is_computed(body: object, pattern: Path) -> Iterator[bool]:
    """For each list or item on the way, whether an expression gives it."""
    for length in range(1, len(pattern) + 2):
        yield from (isinstance(v, str) for _, v in matches(body, (*pattern, "*")[:length]))


def _term(spelling: Spelling) -> str:
    return f"spelt({quote(spelling.text)},{quote(' '.join(spelling.stem))})"
