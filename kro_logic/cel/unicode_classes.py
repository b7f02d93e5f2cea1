"""The names of Unicode classes that Go takes since 1.25, and RE2 does not."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import groupby

_CLASS = re.compile(r"\\([pP])(?:\{(\^?)([^}]*)\}|(.))")
_CATEGORIES = """
    L=letter Lu=uppercaseletter Ll=lowercaseletter Lt=titlecaseletter Lm=modifierletter
    Lo=otherletter LC=casedletter M=mark=combiningmark Mn=nonspacingmark Mc=spacingmark
    Me=enclosingmark N=number Nd=decimalnumber=digit Nl=letternumber No=othernumber
    P=punctuation=punct Pc=connectorpunctuation Pd=dashpunctuation Ps=openpunctuation
    Pe=closepunctuation Pi=initialpunctuation Pf=finalpunctuation Po=otherpunctuation S=symbol
    Sm=mathsymbol Sc=currencysymbol Sk=modifiersymbol So=othersymbol Z=separator Zs=spaceseparator
    Zl=lineseparator Zp=paragraphseparator C=other Cc=control=cntrl Cf=format Cs=surrogate
    Co=privateuse Cn=unassigned ASCII Assigned
"""
_NAMES = {name.lower(): row.split("=")[0] for row in _CATEGORIES.split() for name in row.split("=")}
_NOT_IN_RE2: dict[str, Callable[[str], bool]] = {
    "ASCII": str.isascii,
    "LC": lambda character: unicodedata.category(character) in ("Lu", "Ll", "Lt"),
    "Cn": lambda character: unicodedata.category(character) == "Cn",
    "Assigned": lambda character: unicodedata.category(character) != "Cn",
}


def respelled(escape: str) -> str | None:
    """What stands for the escape between RE2's brackets, if it is a Unicode class."""
    found = _CLASS.fullmatch(escape)
    if not found:
        return None
    written = found[3] or found[4] or ""
    plain = re.sub(r"[ _-]", "", written).lower()
    # RE2 knows the scripts, and keeps the underscores of those such as `Old_Italic`.
    name = _NAMES.get(plain) or (written.title() if "_" in written else plain.capitalize())
    is_negated = (found[1] == "P") != bool(found[2])
    if name in _NOT_IN_RE2:
        return _ranges(name, is_negated)
    return f"\\{'P' if is_negated else 'p'}{{{name}}}"


@cache
def _ranges(name: str, is_negated: bool) -> str:
    ranges, start = [], 0
    for is_member, run in groupby(map(_NOT_IN_RE2[name], map(chr, range(sys.maxunicode + 1)))):
        end = start + len(list(run))
        if is_member != is_negated:
            ranges.append(f"\\x{{{start:x}}}-\\x{{{end - 1:x}}}")
        start = end
    return "".join(ranges)
