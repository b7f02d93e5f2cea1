"""An offline checker for kro ResourceGraphDefinitions."""

# This file imports nothing, since Ctrl-C cannot be caught while it loads.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from kro_logic.base.findings import DocumentVerdict as DocumentVerdict
    from kro_logic.base.findings import Edit as Edit
    from kro_logic.base.findings import Finding as Finding
    from kro_logic.base.findings import Fix as Fix
    from kro_logic.base.findings import Related as Related
    from kro_logic.base.findings import Span as Span
    from kro_logic.base.options import Options as Options
    from kro_logic.base.options import UsageError as UsageError
    from kro_logic.base.version import __version__ as __version__
    from kro_logic.features.check.api import check as check
    from kro_logic.features.diff.api import diff as diff
    from kro_logic.features.diff.results import Diff as Diff
    from kro_logic.features.diff.results import Upgrade as Upgrade
    from kro_logic.features.policies.queries import Answers as Answers
    from kro_logic.features.policies.queries import Cell as Cell
    from kro_logic.features.policies.queries import query as query
    from kro_logic.features.rbac.api import LeastRole as LeastRole
    from kro_logic.features.rbac.api import rbac as rbac
    from kro_logic.features.render.api import render as render
    from kro_logic.features.render.report import RenderedResource as RenderedResource
    from kro_logic.features.render.report import Rendering as Rendering
    from kro_logic.features.render.report import RenderReport as RenderReport
    from kro_logic.features.types.api import Comparison as Comparison
    from kro_logic.features.types.api import Partition as Partition
    from kro_logic.features.types.api import Survey as Survey
    from kro_logic.features.types.api import Versions as Versions
    from kro_logic.features.types.api import compare as compare
    from kro_logic.features.types.api import compare_versions as compare_versions
    from kro_logic.features.types.api import resolve_type as resolve_type
    from kro_logic.features.types.api import survey as survey
    from kro_logic.features.types.api import type_classes as type_classes
    from kro_logic.report.outcome import Report as Report
    from kro_logic.search.subtyping.answers import Answer as Answer
    from kro_logic.search.subtyping.answers import Type as Type


# Each name's module is imported on first use, so that a command loads only what it needs.
_NAMES = {
    "base.findings": ("DocumentVerdict", "Edit", "Finding", "Fix", "Related", "Span"),
    "base.options": ("Options", "UsageError"),
    "base.version": ("__version__",),
    "features.check.api": ("check",),
    "features.diff.api": ("diff",),
    "features.diff.results": ("Diff", "Upgrade"),
    "features.policies.queries": ("Answers", "Cell", "query"),
    "features.rbac.api": ("LeastRole", "rbac"),
    "features.render.api": ("render",),
    "features.render.report": ("RenderedResource", "Rendering", "RenderReport"),
    "features.types.api": (
        "Comparison",
        "Partition",
        "Survey",
        "Versions",
        "compare",
        "compare_versions",
        "resolve_type",
        "survey",
        "type_classes",
    ),
    "report.outcome": ("Report",),
    "search.subtyping.answers": ("Answer", "Type"),
}
_EXPORTS = {name: module for module, names in _NAMES.items() for name in names}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
