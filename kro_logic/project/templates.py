"""RGDs and instances that another tool makes or unpacks, and that cannot be checked as they lie."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from kro_logic.base.json_data import entries, mapping_at, text_at
from kro_logic.base.json_paths import Path
from kro_logic.base.paths import lineage
from kro_logic.base.spelling import is_slip
from kro_logic.project.files import Contents
from kro_logic.project.suites import expects_refusal
from kro_logic.project.walk import EXTENSIONS
from kro_logic.source.document import RGD_KIND, Document
from kro_logic.source.headings import Heading, headings

OVERLAY = "ytt overlay"

_OTHER_EXTENSIONS = frozenset(
    {".gotmpl", ".tpl", ".tmpl", ".template", ".tftpl", ".j2", ".jinja", ".jinja2", ".njk", ".in"}
    | {".envsubst", ".jsonnet", ".libsonnet", ".cue", ".kyaml", ".rgd", ".txt", ""}
)
_INNER_EXTENSION = re.compile(r"(?i)[^.#].*\.ya?ml")
_HELM_ACTION = r"\{\{-?\s*(?:\$?\.(?:Values|Release|Chart)\b|include |template )"
_YTT_CODE = r"(?m)^ *#@(?: *load\(|overlay/|data/values| (?:def|if|for)\b)|[:-] +#@ \w"
_YTT_OVERLAY = r"(?m)^#@overlay/match\b"
_SCAFFOLD = r"\$\{\{-? *(?:values|parameters)\.[\w.]+ *[|}]|\{\{-? *cookiecutter\."
# What lies below these keys is matched or merged, and never applied.
_NEVER_WHOLE = frozenset({"assert", "error", "delete", "patch", "patches", "patchesStrategicMerge"})


def has_other_extension(file: str) -> bool:
    """Whether a file that kubectl would not pick up may still be the source of a manifest."""
    name = os.path.basename(file)
    ending = os.path.splitext(name)[1].lower()
    if ending in _OTHER_EXTENSIONS:
        return name != "NOTES.txt"  # Helm prints it
    if ending in EXTENSIONS:  # the walk has its reasons
        return False
    if inner := _INNER_EXTENSION.match(name):  # beside its original, it is a backup
        return not os.path.exists(os.path.join(os.path.dirname(file), inner[0]))
    return ending.startswith(".y") and any(is_slip(ending, each) for each in EXTENSIONS)


def chart_of(file: str, text: str) -> str | None:
    """The folder of the Helm chart that renders the file: as a template, or through `tpl`."""
    below = ""
    for folder in lineage(file) if "{{" in text else ():
        if os.path.isfile(os.path.join(folder, "Chart.yaml")):
            is_marked = below != "crds" and re.search(_HELM_ACTION, text)
            return folder if below == "templates" or is_marked else None
        below = os.path.basename(folder)
    return None


def tool_of(contents: Contents) -> str | None:
    """What the file is, if its own text marks it as another tool's."""
    text, (documents, errors, strays, _) = contents.text, contents.parsed
    if "{{" in text and re.search(_SCAFFOLD, text):
        return "scaffold template"
    if "#@" not in text:
        return None
    from kro_logic.source.comments import outside_strings

    if not outside_strings(text, list(re.finditer(_YTT_CODE, text))):
        return None
    is_overlay = len(re.findall(_YTT_OVERLAY, text)) >= len(documents) + len(errors) + len(strays)
    return OVERLAY if is_overlay else "ytt template"


def embedded(document: Document) -> Iterator[tuple[Heading, Path]]:
    """The whole objects inside a document, as data or as text: those of a ResourceSet, say."""
    start, end, _ = document.region
    if not document.root and document.text.count("apiVersion", start, end) <= bool(document.kind):
        return
    for key, value in document.data.items():
        for heading, path in _objects(key, value, (key,)) if key != "metadata" else ():
            # Files that are no manifests, such as tests and snapshots, often show instances.
            if document.kind or heading.kind == RGD_KIND:
                yield heading, path


def _objects(key: object, node: object, path: Path) -> Iterator[tuple[Heading, Path]]:
    if key in _NEVER_WHOLE:
        return
    if isinstance(node, str):
        if "apiVersion" in node and "spec" in node:
            yield from ((heading, path) for heading in headings(node))
    elif text_at(node, "apiVersion") and text_at(node, "kind") and mapping_at(node, "spec"):
        yield Heading(text_at(node, "apiVersion"), text_at(node, "kind")), (*path, "kind")
    elif isinstance(node, dict | list) and not expects_refusal(node):
        for step, value in entries(node):
            yield from _objects(step, value, (*path, step))
