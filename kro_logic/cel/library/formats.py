"""Kubernetes' named string formats. The texts of their complaints are this project's own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from kro_logic.base import names
from kro_logic.cel.budget import spend
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.library.string_formats import fits_format
from kro_logic.cel.values import NONE, Opaque, Optional


class NamedFormat(Opaque):
    type_name = "kubernetes.NamedFormat"

    def __init__(self, name: str) -> None:
        self.name = name


def _prefix_problem(rule: names.NameRule, text: str) -> str | None:
    """A prefix may end in `-`. Kubernetes then checks it with a letter for the last two."""
    return rule.problem(text[:-2] + "a" if len(text) > 1 and text.endswith("-") else text)


def _format_problem(name: str, text: str) -> str | None:
    return None if fits_format(name, text) else f"must have the format `{name}`"


_NAMES = {
    "dns1123Label": names.DNS_LABEL,
    "dns1123Subdomain": names.SUBDOMAIN,
    "dns1035Label": names.LETTER_LABEL,
}
_PROBLEMS: dict[str, Callable[[str], str | None]] = {
    **{name: rule.problem for name, rule in _NAMES.items()},
    **{f"{name}Prefix": partial(_prefix_problem, rule) for name, rule in _NAMES.items()},
    "qualifiedName": names.qualified_name_problem,
    "labelValue": names.LABEL_VALUE.problem,
    **{
        name: partial(_format_problem, name) for name in ("uri", "uuid", "byte", "date", "datetime")
    },
}


def _validate(named: NamedFormat, text: str) -> Optional:
    spend(20 + len(text))
    problem = _PROBLEMS[named.name](text)
    return Optional([problem]) if problem else NONE


FUNCTIONS: Functions = {
    "format.named": lambda name: Optional(NamedFormat(name)) if name in _PROBLEMS else NONE,
    "validate": _validate,
    **{f"format.{name}": partial(NamedFormat, name) for name in _PROBLEMS},
}
