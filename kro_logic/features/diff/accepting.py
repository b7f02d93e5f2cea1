"""Comments of the form `# kro-logic: accept[deletes] reason`, in the change that adds them."""

from __future__ import annotations

import re
from collections import Counter

from kro_logic.source.comments import outside_strings
from kro_logic.source.document import Document

HARMS = ("stalls", "fails", "deletes")
_COMMENT = re.compile(r"#[ \t]*kro-logic:[ \t]*accept[ \t]*\[([^\]\r\n]*)\][^\r\n]*")


def accepted(before: Document | None, after: Document | None) -> set[str]:
    """One that the old side has too was meant for an earlier change."""
    if before and after and (before.text, before.region) == (after.text, after.region):
        return set()
    added = _comments(after) - _comments(before)
    return {name for names, _ in added for name in re.findall(r"\w+", names) if name in HARMS}


def _comments(document: Document | None) -> Counter[tuple[str, str]]:
    if not document or "accept" not in document.text:
        return Counter()
    text = document.text[slice(*document.region[:2])]
    found = outside_strings(text, list(_COMMENT.finditer(text)))
    return Counter((each[1], " ".join(each[0].split())) for each in found)
