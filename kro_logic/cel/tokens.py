"""CEL's tokens, and the values of its literals."""

from __future__ import annotations

import re

from kro_logic.cel.golang import MAX_INT, MAX_UINT, MIN_INT, parse_float, parse_uint
from kro_logic.cel.syntax import CelSyntaxError

# Kind, start and end. An operator or keyword is its own kind; the rest are the groups below.
Token = tuple[str, int, int]

_TOKEN = re.compile(
    r"""(?:[ \t\r\n\f]++|//[^\n]*+\n)*+(?:
      (?P<string>[bB]?(?:
          [rR](?:"{3}.*?"{3}|'{3}.*?'{3}|"[^"\n\r]*+"|'[^'\n\r]*+')
        | "{3}(?:\\.|[^\\])*?"{3} | '{3}(?:\\.|[^\\])*?'{3}
        | "(?:\\.|[^\\"\n\r]++)*+" | '(?:\\.|[^\\'\n\r]++)*+'))
    | (?P<keyword>(?:true|false|null|in)\b)
    | (?P<name>[A-Za-z_]\w*+)
    | (?P<double>(?:\d++(?:\.\d++|(?=[eE][+-]?\d))|\.\d++)(?:[eE][+-]?\d++)?)
    | (?P<integer>(?:0x[0-9a-fA-F]++|\d++)[uU]?)
    | (?P<comment>//.*)
    | (?P<operator>[=!<>]=|&&|\|\||[-<>\[\]{}().,!?:+*/%])
    | (?P<quoted_name>`[\w./ -]++`)
    | (?P<end>\Z)
    | (?P<stray>.))""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPE = r"(?s)\\(?:[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|.)|\r\n?"
_SHORT_ESCAPES = dict(zip("abfnrtv\\?'\"`", "\a\b\f\n\r\t\v\\?'\"`", strict=True))
_STRAY_HINTS = {
    "=": "unexpected `=`; equality is `==`",
    "&": "unexpected `&`; conjunction is `&&`",
    "|": "unexpected `|`; disjunction is `||`",
    '"': "this string is not closed on its line",
    "'": "this string is not closed on its line",
}


def tokenize(text: str, start: int, end: int) -> list[Token]:
    """The tokens of text[start:end]. The last is "end", and covers a comment that runs up to it."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text, start, end):
        kind = match.lastgroup or ""
        first, last = match.span(kind)
        if kind == "operator" or kind == "keyword":
            kind = text[first:last]
        elif kind == "end" or kind == "comment":
            tokens.append(("end", first, last))
            break
        elif kind == "stray":
            stray = text[first]
            shown = f"`{stray}`" if stray.isprintable() else f"U+{ord(stray):04X}"
            message = _STRAY_HINTS.get(stray, f"unexpected character {shown}")
            raise CelSyntaxError(message, first, last)
        tokens.append((kind, first, last))
    return tokens


def number_value(text: str, token: Token, negative: bool) -> tuple[str, int | float]:
    """The type and value of a numeric literal."""
    kind, start, end = token
    digits = text[start:end]
    number: int | float | None
    if kind == "double":
        if (number := parse_float(digits)) is not None:
            return kind, -number if negative else number
    else:
        kind = "uint" if digits[-1] in "uU" else "int"
        digits = digits.rstrip("uU")
        number = int(digits, 16) if digits.startswith("0x") else parse_uint(digits)
        limit = MAX_UINT if kind == "uint" else -MIN_INT if negative else MAX_INT
        if number is not None and number <= limit:
            return kind, -number if negative else number
    raise CelSyntaxError(f"this number is out of range for `{kind}`", start, end)


def string_value(text: str, start: int, end: int) -> str | bytes:
    """The value of a string or bytes literal."""
    is_bytes = text[start] in "bB"
    start += is_bytes
    raw = text[start] in "rR"
    start += raw
    quotes = 3 if end - start >= 6 and text.startswith(text[start] * 3, start) else 1
    start += quotes
    body = text[start : end - quotes]
    if raw or "\\" not in body:
        body = body.replace("\r\n", "\n").replace("\r", "\n")
        return body.encode(errors="replace") if is_bytes else body

    def unescape(match: re.Match[str]) -> str:
        escape = match[0]
        if escape[0] == "\r":
            return "\n"
        if len(escape) == 2:
            if escape[1] in _SHORT_ESCAPES:
                return _SHORT_ESCAPES[escape[1]]
        elif not (is_bytes and escape[1] in "uU"):
            code = int(escape[1:], 8) if escape[1].isdigit() else int(escape[2:], 16)
            if is_bytes:
                return bytes([code]).decode(errors="surrogateescape")
            if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
                return chr(code)
        message = f"invalid escape `{escape.strip()}`; write a backslash as `\\\\`"
        raise CelSyntaxError(message, start + match.start(), start + match.end())

    value = re.sub(_ESCAPE, unescape, body.encode(errors="replace").decode())
    return value.encode(errors="surrogateescape") if is_bytes else value
