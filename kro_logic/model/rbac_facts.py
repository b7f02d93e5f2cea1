"""Facts for `rules/rbac/`: the kinds that RGDs handle, and roles in templates and in files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product
from math import prod

from kro_logic.base import limits
from kro_logic.base.json_data import entries, list_at, mapping_at, member, text_at
from kro_logic.base.json_paths import Path
from kro_logic.base.names import group_of
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import quote
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts, Spot, Thing
from kro_logic.project.roles import AGGREGATION_LABEL, RBAC_GROUP, Roles
from kro_logic.schema.kinds import KindSchema
from kro_logic.schema.plural import pluralize
from kro_logic.schema.simple.crd import plural_of
from kro_logic.source.document import Document
from kro_logic.source.rgd import SCHEMA_PATH, Resource, Rgd
from kro_logic.source.spellings import Spellings

Texts = list[str] | None  # all that a string, or the strings of a list, may be; None for any
_LISTS = ("apiGroups", "resources", "resourceNames", "nonResourceURLs", "verbs")
_LONGEST_PREFIX = 256  # of a URL, before a `*`
_NAME = ("metadata", "name")


def state_uses(facts: Facts, own: int, compiled: Model) -> None:
    rgd, templates = compiled.rgd, _Templates(compiled)
    if rgd.kind:
        use, plural = facts.new(Spot(rgd.document, SCHEMA_PATH, rgd.schema)), plural_of(rgd)
        facts.add("handles", own, use, "instances", quote(rgd.group), quote(plural))
        facts.add("handled_name", use, "any")
        facts.add("status_resource", use, quote(f"{plural}/status"))
        _state_wildcards(facts, [f"{plural}/status"])
    for resource in rgd.resources:
        heading = resource.api_version, resource.kind
        if not all(heading) or "${" in "".join(heading):
            continue
        use = facts.new(Spot(rgd.document, resource.body_path, resource.body, resource.id))
        known, group = compiled.kinds.get(heading), group_of(resource.api_version)
        if provider := compiled.providers.get(heading):
            plural = plural_of(Rgd(provider))
        elif isinstance(known, KindSchema) and known.namespaced is not None:
            plural = known.plural
        else:  # a source that does not give the scope does not give the plural either
            plural = pluralize(resource.kind.lower())
            facts.add("guessed_plural", use)
        ways = ("reference", "selection") if resource.external else ("template", "collection")
        facts.add("handles", own, use, ways[resource.is_collection], quote(group), quote(plural))
        for name in _terms(templates.texts(resource, _NAME)):
            facts.add("handled_name", use, name)
        if group == RBAC_GROUP:
            templates.state_rbac(facts, use, resource)


def state_roles(facts: Facts, roles: Roles, circles: Callable[[str], list[str]]) -> None:
    sources = [(facts.new(Thing()), file) for file in roles.unread]
    for own, _ in sources:
        facts.add("rbac_unread", own)
    sources += ((_state_object(facts, each), each.file) for each in roles.documents)
    for own, file in sources:
        facts.add("rbac_file", own, quote(file))
        for circle in circles(file):
            facts.add("rbac_circle", own, circle)


def _state_object(facts: Facts, document: Document) -> int:
    data, metadata = document.data, mapping_at(document.data, "metadata")
    own = facts.new(Spot(document, (), data, document.name))
    namespace = text_at(metadata, "namespace")
    facts.add("rbac_object", own, quote(document.kind), quote(document.name), quote(namespace))
    if document.is_test_step:
        facts.add("rbac_test_step", own)
    patched = {path for paths in document.patched for path in paths}
    is_marked = ("metadata", "labels", AGGREGATION_LABEL) in patched
    labels = mapping_at(metadata, "labels") | ({AGGREGATION_LABEL: "true"} if is_marked else {})
    for key, value in labels.items():
        facts.add("rbac_label", own, quote(key), quote(str(value)))
    for subject in list_at(data, "subjects"):
        facts.add("rbac_subject", own, *(quote(text_at(subject, key)) for key in ("kind", "name")))
    if role := mapping_at(data, "roleRef"):
        facts.add("bound_role", own, *(quote(text_at(role, key)) for key in ("kind", "name")))
    selectors = list_at(data.get("aggregationRule"), "clusterRoleSelectors")
    for position, selector in enumerate(selectors):
        facts.add("role_selector", own, f"({own},{position})")
        for key, value in mapping_at(selector, "matchLabels").items():
            facts.add("selector_label", f"({own},{position})", quote(key), quote(str(value)))
    if any(path[:1] == ("rules",) for path in patched) or not all(
        mapping_at(each, "matchLabels") and not list_at(each, "matchExpressions")
        for each in selectors
    ):
        facts.add("open_rules", own)
    if not selectors:  # the cluster replaces the rules of an aggregate
        _state_rules(facts, own, list_at(data, "rules"), lambda at: _strings(member(data, *at)))
    return own


def _state_rules(
    facts: Facts, role: int, rules: Sequence[object], texts: Callable[[Path], Texts]
) -> None:
    for position in range(len(rules)):
        lists = {field: texts(("rules", position, field)) for field in _LISTS}
        facts.add("role_rule", role, f"({role},{position})")
        for field, listed in lists.items():
            for entry in _terms(listed):
                facts.add("rule_lists", f"({role},{position})", quote(field), entry)
        _state_wildcards(facts, [*(lists["resources"] or ()), *(lists["nonResourceURLs"] or ())])
        if prod(len(each or "*") for each in lists.values()) > limits.RIGHTS_OF_A_RULE:
            facts.add("vast_rules", role)


def _state_wildcards(facts: Facts, names: Iterable[str]) -> None:
    for name in names:
        if name.startswith("/"):
            for end in range(1, len(name[:_LONGEST_PREFIX].rstrip("*")) + 1):
                facts.add("matched_by", quote(name), quote(f"{name[:end]}*"))
        elif "/" in name:
            facts.add("matched_by", quote(name), quote(f"*/{name.partition('/')[2]}"))


def _strings(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def _terms(texts: Texts) -> Iterable[str]:
    return ["any"] if texts is None else map(quote, texts)


class _Templates:
    """What the strings of an RGD's templates may be."""

    def __init__(self, compiled: Model) -> None:
        self._compiled = compiled

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._compiled.rgd)

    def state_rbac(self, facts: Facts, use: int, resource: Resource) -> None:
        body, spellings = resource.body, self._spellings
        if name := spellings.at(resource, _NAME):
            namespace = spellings.namespace(resource).text
            facts.add("name_spelling", use, quote(name.text), quote(namespace))
        if "roleRef" in body:
            kind, name = (spellings.at(resource, ("roleRef", key)) for key in ("kind", "name"))
            if kind and name:
                facts.add("role_spelling", use, quote(kind.text), quote(name.text))
            parts = (_terms(self.texts(resource, ("roleRef", key))) for key in ("kind", "name"))
            for part in product(*parts):
                facts.add("bound_role", use, *part)
        needed = self._compiled.dependencies.get(resource.id, ())
        before = (each for each in self._compiled.rgd.resources if each.id in needed)
        for site in (site for each in (resource, *before) for site in each.include_when):
            facts.add("made_under", use, quote(site.text))
        for site in resource.for_each:
            facts.add("made_under", use, quote(f"{site.iterator}: {site.text}"))
        if body.get("aggregationRule"):
            facts.add("role_selector", use, f"({use},0)")
        if isinstance(body.get("rules"), str):
            facts.add("open_rules", use)
        _state_rules(facts, use, list_at(body, "rules"), lambda path: self.texts(resource, path))

    def texts(self, resource: Resource, path: Path) -> Texts:
        value, document = member(resource.body, *path), self._compiled.rgd.document
        if value is None:  # unless an expression gives all that is around it
            around = (member(resource.body, *path[:end]) for end in range(len(path)))
            return None if any(isinstance(each, str) for each in around) else []
        if not isinstance(value, str):
            return _either(self.texts(resource, (*path, step)) for step, _ in entries(value))
        is_flux = self._compiled.options.flux
        if is_flux and document.is_unknown(document.span((*resource.body_path, *path))):
            return None
        if "${" not in value:
            return [value]
        site = resource.site_at(path)
        return self._of(site.expr) if site and site.expr else None

    def _of(self, node: Expr) -> Texts:
        if node.kind == "text" or node.is_literal("string"):
            return [node.value]
        if node.kind == "list" or node.name == "_?_:_":
            # An empty list of names means all of them.
            branches = node.args if node.kind == "list" else node.args[1:]
            return _either(map(self._of, branches)) if branches else None
        if node.kind == "interpolation":
            parts = [self._of(each) or [] for each in node.args]
            is_few = 0 < prod(map(len, parts)) <= limits.RIGHTS_OF_A_RULE
            return ["".join(each) for each in product(*parts)] if is_few else None
        if source := self._spellings.copied(node):
            spelling = self._spellings.at(*source)
            return [spelling.text] if spelling and not spelling.stem else None
        return _strings(member(self._declared(node), "enum")) or None

    def _declared(self, node: Expr) -> object:
        """The schema of the instance's field that an expression merely reads."""
        if node.kind == "select":
            return member(self._declared(node.args[0]), "properties", node.name)
        return self._compiled.root_schema if (node.kind, node.name) == ("ident", "schema") else None


def _either(parts: Iterable[Texts]) -> Texts:
    listed = list(parts)
    return None if None in listed else [text for part in listed for text in part or ()]
