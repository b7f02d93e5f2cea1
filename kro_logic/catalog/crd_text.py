"""Shortcuts through the text of a CRD in block YAML, as generators and kubectl write it.

Such files run to megabytes, mostly prose and versions that nobody asked for. Where the text has
another form these functions find nothing or change nothing, and the YAML reader does the work.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

BULLET = b"- "

_MARKS_OF_A_SCHEMA = (b"CustomResourceDefinition", b"x-kubernetes-group-version-kind")
_VALUE = rb""": +["']?([\w.-]+)["']? *(?:\#.*)?\r?\n"""
_IS_CRD = re.compile(rb"""\nkind: +["']?CustomResourceDefinition["']?\s""")
_SPEC = re.compile(rb"\nspec: *\r?\n( +)(?=\w)")
_LINES_BELOW = rb"(?:\n\1 .*+|\n *+(?=\n))*+"
_PROSE_OR_VALUE = re.compile(
    # Values are matched too, so as to pass over a `description` that is part of one.
    rb"\n( ++)(?:description: ++[^\s{\[&*!#].*+" + _LINES_BELOW + rb"|"
    rb"((?:default|enum|example):.*+(?:\n\1[ -].*+|\n *+(?=\n))*+"
    rb"|[\w -]++: ++[|>\"'].*+" + _LINES_BELOW + rb"))"
)
_VERSIONS = re.compile(rb"\n( +)versions: *(?=(\n\1 *- ))")
_LIST_HEAD = re.compile(rb"apiVersion: v1\r?\nitems:\r?\n(?=- )")
_AFTER_ITEMS = re.compile(rb"\n(?![ \r\n]|- )")
_LIST_TAIL = re.compile(rb"kind: List\r?\n(?:(?:metadata:|  ).*\n)*")
_ALIAS = re.compile(rb"\*(?<=[:-] \*)[\w-]+ *[\r\n#,\]}]")  # may tie one item to another


def may_define(content: bytes) -> bool:
    return any(mark in content for mark in _MARKS_OF_A_SCHEMA)


def regions(content: bytes) -> Iterator[tuple[int, int]]:
    """Where each document, with its `---` line, or each item of a `List` starts and ends."""
    if items := _list_items(content):
        return _cut(content, b"\n" + BULLET, *items)
    return _cut(content, b"\n---", 0, len(content))


def _list_items(content: bytes) -> tuple[int, int] | None:
    """The extent of the items in what `kubectl get crd -o yaml` prints."""
    head = _LIST_HEAD.match(content)
    tail = head and _AFTER_ITEMS.search(content, head.end())
    if head and tail and _LIST_TAIL.fullmatch(content, tail.end()) and not _ALIAS.search(content):
        return head.end(), tail.end()
    return None


def _cut(content: bytes, mark: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    while (cut := content.find(mark, start, end)) != -1:
        yield start, cut + 1
        start = cut + 1
    yield start, end


def as_document(region: bytes) -> bytes:
    """A list's item without its indentation, or a document as it is."""
    return region[2:].replace(b"\n  ", b"\n") if region.startswith(BULLET) else region


def defined_kind(document: bytes) -> tuple[str, str] | None:
    """The group and kind that the document defines, if it is a CRD."""
    spec = _IS_CRD.search(document) and _SPEC.search(document)
    if not spec:
        return None
    indent = b"\n" + spec[1]
    group = re.compile(indent + b"group" + _VALUE).search(document, spec.start())
    names = re.compile(
        indent + rb"names: *\r?\n(?:" + spec[1] + rb" .*\n)*?" + spec[1] + b" +kind" + _VALUE
    )
    kind = names.search(document, spec.start())
    return (group[1].decode(), kind[1].decode()) if group and kind else None


def only_version(crd: bytes, version: str) -> bytes:
    """The CRD less the entries of `spec.versions` that are plainly for other versions."""
    spec = _SPEC.search(crd)
    versions = spec and _VERSIONS.search(crd, spec.start())
    if not spec or not versions or versions[1] != spec[1]:
        return crd
    bullet = versions[2]
    head, *entries = crd[versions.end() :].split(bullet)
    if len(entries) < 2:
        return crd
    inside = b"\n" + b" " * (len(bullet) - 1)
    name = re.compile(rb"(?:\A|" + inside + b")name" + _VALUE)
    outside = re.compile(rb"\n {0,%d}[^\s#]" % (len(bullet) - 3))
    kept = [crd[: versions.end()], head]
    for position, entry in enumerate(entries):
        named, after = name.search(entry + b"\n"), outside.search(entry)
        if not named or named[1].decode() == version or (after and after.start() < named.start()):
            kept += [bullet, entry]
        elif after:
            kept.append(entry[after.start() :])
        if after:  # the list has ended
            return b"".join(kept) + bullet.join([b"", *entries[position + 1 :]])
    return b"".join(kept)


def without_prose(crd: bytes) -> bytes:
    return _PROSE_OR_VALUE.sub(lambda found: found[0] if found[2] else b"", crd)
