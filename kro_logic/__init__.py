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
    from kro_logic.rendering import render as render

__version__ = "0.1.0"

# Each name's module is imported on first use, so that a command loads only what it needs.
_EXPORTS = {
    "check": "checking",
    "DocumentVerdict": "diagnostics.model",
    "Edit": "diagnostics.model",
    "Finding": "diagnostics.model",
    "Fix": "diagnostics.model",
    "Options": "options",
    "Related": "diagnostics.model",
    "render": "rendering",
    "RenderedResource": "instances.report",
    "Rendering": "instances.report",
    "RenderReport": "instances.report",
    "Report": "diagnostics.report",
    "Span": "diagnostics.model",
    "UsageError": "options",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
