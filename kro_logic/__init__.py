"""An offline checker for kro ResourceGraphDefinitions."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kro_logic.checking import check as check
    from kro_logic.diagnostics.model import DocumentVerdict as DocumentVerdict
    from kro_logic.diagnostics.model import Edit as Edit
    from kro_logic.diagnostics.model import Finding as Finding
    from kro_logic.diagnostics.model import Fix as Fix
    from kro_logic.diagnostics.model import Related as Related
    from kro_logic.diagnostics.model import Span as Span
    from kro_logic.diagnostics.report import Report as Report
    from kro_logic.instances.report import RenderedResource as RenderedResource
    from kro_logic.instances.report import Rendering as Rendering
    from kro_logic.instances.report import RenderReport as RenderReport
    from kro_logic.options import Options as Options
    from kro_logic.options import UsageError as UsageError
    from kro_logic.policies.queries import Answers as Answers
    from kro_logic.policies.queries import Cell as Cell
    from kro_logic.policies.queries import query as query
    from kro_logic.rendering import render as render
    from kro_logic.research.api import Comparison as Comparison
    from kro_logic.research.api import Partition as Partition
    from kro_logic.research.api import Survey as Survey
    from kro_logic.research.api import compare as compare
    from kro_logic.research.api import resolve_type as resolve_type
    from kro_logic.research.api import survey as survey
    from kro_logic.research.api import type_classes as type_classes
    from kro_logic.research.model import Answer as Answer
    from kro_logic.research.model import Type as Type
    from kro_logic.upgrades.model import Diff as Diff
    from kro_logic.upgrades.model import Upgrade as Upgrade
    from kro_logic.upgrades.run import diff as diff

__version__ = "0.1.0"

# Each name's module is imported on first use, so that a command loads only what it needs.
_EXPORTS = {
    "Answer": "research.model",
    "Answers": "policies.queries",
    "Cell": "policies.queries",
    "check": "checking",
    "compare": "research.api",
    "Comparison": "research.api",
    "diff": "upgrades.run",
    "Diff": "upgrades.model",
    "DocumentVerdict": "diagnostics.model",
    "Edit": "diagnostics.model",
    "Finding": "diagnostics.model",
    "Fix": "diagnostics.model",
    "Options": "options",
    "Partition": "research.api",
    "query": "policies.queries",
    "Related": "diagnostics.model",
    "render": "rendering",
    "RenderedResource": "instances.report",
    "Rendering": "instances.report",
    "RenderReport": "instances.report",
    "Report": "diagnostics.report",
    "resolve_type": "research.api",
    "Span": "diagnostics.model",
    "survey": "research.api",
    "Survey": "research.api",
    "Type": "research.model",
    "type_classes": "research.api",
    "Upgrade": "upgrades.model",
    "UsageError": "options",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
