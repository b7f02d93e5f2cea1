"""The lexical answers about each part of a CRD: is this a name, a pattern, JSON, a fit default?"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kro_logic.base import names
from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path, spelt
from kro_logic.base.schema import as_schema
from kro_logic.cel.library.string_formats import fits_format
from kro_logic.cel.patterns import pattern_error
from kro_logic.schema.admission.defaulting import RESOURCE_FIELDS
from kro_logic.schema.admission.metadata import admit_metadata, embedded_violations
from kro_logic.schema.admission.objects import validate_default
from kro_logic.schema.admission.violations import Violation
from kro_logic.schema.bad_json import BadJson

APPROVAL = "api-approved.kubernetes.io"
_LONGEST_WARNING = 256
_WITH_VALUES = frozenset(
    {"pattern", "minimum", "maximum", "enum", "default", "x-kubernetes-embedded-resource"}
)

Part = dict[str, object]
Check = Callable[[str], str | None]


class Flaw(NamedTuple):
    topic: str  # which check words it
    steps: Path  # from the part to the fault
    text: str
    at_key: bool = False
    choices: tuple[str, ...] = ()
    offsets: tuple[int, int] | None = None


def flaw_of(topic: str, violation: Violation, prefix: Path = ()) -> Flaw:
    """`prefix` leads from the part to the value that the violation's path starts at."""
    steps = (*prefix, *violation.path)
    text = f"`{spelt(steps)}` {violation.problem}"
    return Flaw(topic, steps, text, violation.at_key, violation.choices)


def _group_problem(group: str) -> str | None:
    return names.SUBDOMAIN.problem(group) or (None if "." in group else "must have a dot")


def _starting_with(*prefixes: str) -> Check:
    wanted = " or ".join(f"`{prefix}`" for prefix in prefixes)
    return lambda path: None if path.startswith(prefixes) else f"must start with {wanted}"


def _within(least: int, most: int, phrase: str) -> Check:
    return lambda number: None if least <= float(number) <= most else f"must {phrase}"


def _warning_problem(text: str) -> str | None:
    fits = text.isprintable() and len(text.encode()) <= _LONGEST_WARNING
    return None if fits else f"must be at most {_LONGEST_WARNING} bytes of printable text"


def _url_problem(url: str) -> str | None:
    plain = re.fullmatch(r"(?i)https://[^/?#@]+(/[^?#]*)?\??#?", url) and fits_format("uri", url)
    return None if plain else "must be an `https` URL with no user, query or fragment"


def _service_path_problem(path: str) -> str | None:
    segments = path[1:].removesuffix("/").split("/")
    if path == "/" or (path.startswith("/") and not any(map(names.SUBDOMAIN.problem, segments))):
        return None
    return "must be DNS subdomains, each after a `/`"


def _one_line_problem(text: str) -> str | None:
    if not text.strip():
        return "must not be blank"
    return "must be one line" if re.search("[\r\n]", text.strip()) else None


_LABEL = names.LETTER_LABEL.problem
# By role: the topic, and the check of each field or of each of its items.
_SYNTAX: dict[str, tuple[str, dict[str, Check]]] = {
    "spec": ("name", {"group": _group_problem}),
    "names": (
        "name",
        dict.fromkeys(("plural", "singular", "shortNames", "categories"), _LABEL)
        | dict.fromkeys(("kind", "listKind"), names.kind_problem),
    ),
    "version": ("name", {"name": _LABEL, "deprecationWarning": _warning_problem}),
    "column": (
        "column",
        {"jsonPath": _starting_with("."), "priority": _within(-(2**31), 2**31 - 1, "fit 32 bits")},
    ),
    "scale": (
        "syntax",
        {
            "specReplicasPath": _starting_with(".spec."),
            "statusReplicasPath": _starting_with(".status."),
            "labelSelectorPath": _starting_with(".spec.", ".status."),
        },
    ),
    "webhook": ("syntax", {"conversionReviewVersions": _LABEL}),
    "client": (
        "syntax",
        {
            "url": _url_problem,
            "caBundle": lambda text: (
                None
                if fits_format("byte", re.sub("[\r\n]", "", text) or "AA==")
                else "must be base64"
            ),
        },
    ),
    "service": (
        "syntax",
        {
            "path": _service_path_problem,
            "port": _within(1, 65535, "be from 1 to 65535"),
        },
    ),
    "rule": (
        "syntax",
        {
            "message": _one_line_problem,
            "messageExpression": lambda text: None if text.strip() else "must not be blank",
        },
    ),
}


def flaws_of(role: str, part: Part) -> list[Flaw]:
    if role == "schema":
        return [] if _WITH_VALUES.isdisjoint(part) else list(_schema_flaws(part))
    if role == "root":  # its default must be a whole resource
        return list(_schema_flaws(part | {"x-kubernetes-embedded-resource": "default" in part}))
    return list(_field_flaws(role, part))


def _field_flaws(role: str, part: Part) -> Iterator[Flaw]:
    if role == "crd":
        _, violations = admit_metadata(_without_namespace(part.get("metadata")), names.SUBDOMAIN)
        for violation in violations:
            is_name = violation.path == ("metadata", "name")
            yield flaw_of("own_name" if is_name else "metadata", violation)
    elif role in _SYNTAX:
        topic, checks = _SYNTAX[role]
        for field, check in checks.items():
            given = part.get(field, "")
            for index, value in enumerate(given if isinstance(given, list) else [given]):
                if given != "" and (problem := check(str(value))):
                    steps = (field, index) if isinstance(given, list) else (field,)
                    yield Flaw(topic, steps, f"`{spelt(steps)}` {problem}")


def _without_namespace(metadata: object) -> object:
    return metadata | {"namespace": ""} if isinstance(metadata, dict) else metadata


def _schema_flaws(schema: Part) -> Iterator[Flaw]:
    if "pattern" in schema and (error := pattern_error(str(schema["pattern"]))):
        yield Flaw("pattern", ("pattern",), error)
    for bound in ("minimum", "maximum"):
        if isinstance(number := schema.get(bound), float) and not math.isfinite(number):
            yield Flaw("bound", (bound,), bound)
    for index, value in enumerate(as_schema(schema).get("enum") or ()):
        if isinstance(value, BadJson):
            yield Flaw("enum_json", ("enum", index), value.text)
    if schema.get("x-kubernetes-embedded-resource"):
        yield from _own_field_flaws(schema)
    default = schema.get("default")
    if isinstance(default, BadJson):
        yield Flaw("default_json", ("default",), default.text)
    elif default is not None:
        for violation in validate_default(as_schema(schema)):
            topic = "empty_default" if default == {} and violation.keyword == "rule" else "default"
            yield flaw_of("undecided" if violation.is_undecided else topic, violation, ("default",))


def _own_field_flaws(resource: Part) -> Iterator[Flaw]:
    """The defaults of an embedded resource's own fields must make a valid resource."""
    defaults = {
        field: member(resource, "properties", field, "default") for field in RESOURCE_FIELDS
    }
    for violation in embedded_violations(defaults, ()):
        field, *below = violation.path
        if defaults[str(field)] is not None:
            inside = violation._replace(path=("default", *below))
            yield flaw_of("default", inside)._replace(steps=("properties", field, *inside.path))


def approval_of(crd: Part) -> str:
    """The state of the annotation that a protected group needs."""
    text = member(crd, "metadata", "annotations", APPROVAL)
    if not text or not isinstance(text, str):
        return "missing"
    is_url = re.match(r"[^/]+://[^/?]", text) and fits_format("uri", text)
    return "given" if is_url or text.startswith("unapproved") else "malformed"
