"""A stand-in for text that kro pastes into a CRD although it is not JSON."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class BadJson:
    """A generated default or enum value; `text` is what kro would send in its place."""

    text: str
