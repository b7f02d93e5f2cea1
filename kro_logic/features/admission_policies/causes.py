"""The places in outer RGDs that feed what a policy read in a nested one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from kro_logic.base.findings import Related
from kro_logic.base.json_data import leaves
from kro_logic.base.json_paths import Path
from kro_logic.cel.names import unescape
from kro_logic.cel.syntax import Expr
from kro_logic.model.compiled import Model
from kro_logic.runtime.prepared import expressions
from kro_logic.source.rgd import Resource, Site


def causes_of(
    models: Sequence[Model], inner: Model, resource: Resource, passes: Expr | None
) -> tuple[Related, ...]:
    """`passes` is over `object`; without it, only whether the object is made is left to decide."""
    pending = [(inner, resource, frozenset(_paths(passes, "object") if passes else ()))]
    seen, found = set(pending), set[Related]()
    for compiled, own, read in pending:
        fields = _fields_behind(compiled, own, read)
        for outer, holder in _holders(models, compiled):
            written = (path for path, _ in leaves(holder.body))
            given = frozenset(path for path in written if _overlaps(path, fields))
            spans = (outer.rgd.document.span((*holder.body_path, *path)) for path in given)
            found.update(map(Related.handed, spans))
            if given and (further := (outer, holder, given)) not in seen:
                seen.add(further)
                pending.append(further)
    return tuple(sorted(found))


def _holders(models: Sequence[Model], inner: Model) -> Iterator[tuple[Model, Resource]]:
    for outer in models:
        for each in outer.rgd.resources:
            provider = outer.providers.get((each.api_version, each.kind))
            if provider is inner.rgd.document and not each.external:
                yield outer, each


def _fields_behind(compiled: Model, resource: Resource, read: Iterable[Path]) -> set[Path]:
    """Those that reach these parts of the object, or decide whether it is made."""
    by_id = {each.id: each for each in compiled.rgd.resources}
    start = len(resource.body_path)
    sites = [site for site in expressions(resource.fields) if _overlaps(site.path[start:], read)]
    needed = [resource.id]
    for name in needed:
        needed += (each for each in compiled.dependencies.get(name, ()) if each not in needed)
        sites += expressions([*by_id[name].include_when, *by_id[name].for_each])
    for site in sites:
        for name in compiled.references.get(site.index, frozenset()) & by_id.keys():
            sites += (each for each in expressions(by_id[name].fields) if each not in sites)
    return {path for site in sites for path in _read_by(site)}


def _read_by(site: Site) -> Iterable[Path]:
    return _paths(site.expr, "schema") if site.expr else ()


def _paths(tree: Expr, root: str) -> Iterator[Path]:
    """Each selection from `root`, as far as its keys are constant."""
    pending: list[tuple[Expr, Path]] = [(tree, ())]
    for node, below in pending:
        if node.kind == "ident":
            yield from [below] * (node.name == root)
        elif node.kind in ("select", "optional_select", "has"):
            pending.append((node.args[0], (unescape(node.name) or node.name, *below)))
        elif node.name in ("_[_]", "_[?_]") and node.args[1].kind == "literal":
            pending.append((node.args[0], (node.args[1].value, *below)))
        else:
            pending += ((each, ()) for each in node.args)


def _overlaps(path: Path, others: Iterable[Path]) -> bool:
    return any(path[: len(other)] == other[: len(path)] for other in others)
