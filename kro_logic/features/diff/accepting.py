"""Comments of the form `# kro-logic: accept[deletes] reason`, in the change that adds them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from kro_logic.source.comments import outside_strings
from kro_logic.source.document import Document

if TYPE_CHECKING:
    from kro_logic.report.placing import Placing

HARMS = ("stalls", "fails", "deletes")
_COMMENT = re.compile(r"#[ \t]*kro-logic:[ \t]*accept[ \t]*\[([^\]\r\n]*)\][^\r\n]*")


def accepted(before: Document | None, after: Document | None, placing: Placing | None) -> set[str]:
    """One that the old side has too was meant for an earlier change."""
    old, new = (
        {(d.text, d.region): d for d in (placing.written(each) if placing else [each])}
        if each
        else {}
        for each in (before, after)
    )
    if old.keys() == new.keys():
        return set()
    added = _comments(new.values()) - _comments(old.values())
    return {name for names, _ in added for name in re.findall(r"\w+", names) if name in HARMS}


def _comments(documents: Iterable[Document]) -> Counter[tuple[str, str]]:
    texts = (each.text[slice(*each.region[:2])] for each in documents if "accept" in each.text)
    found = (each for t in texts for each in outside_strings(t, list(_COMMENT.finditer(t))))
    return Counter((each[1], " ".join(each[0].split())) for each in found)
