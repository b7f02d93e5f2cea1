"""Numbers, booleans, quoted strings and JSON, as Go's standard library reads and writes them."""

from __future__ import annotations

import math
import re

MIN_INT = -(2**63)
MAX_INT = 2**63 - 1
MAX_UINT = 2**64 - 1

# unicode.IsSpace, which differs from Python's idea of white space.
WHITE_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)

_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True) | dict.fromkeys(
    ("0", "f", "F", "false", "False", "FALSE"), False
)
_DECIMAL = r"[+-]?(?:DIGITS(?:\.(?:DIGITS)?)?|\.DIGITS)(?:[eE][+-]?DIGITS)?".replace(
    "DIGITS", "[0-9]++(?:_[0-9]++)*+"
)
_HEXADECIMAL = r"[+-]?0[xX](?:_?HEX(?:\.(?:HEX)?)?|\.HEX)[pP][+-]?[0-9]++(?:_[0-9]++)*+".replace(
    "HEX", "[0-9a-fA-F]++(?:_[0-9a-fA-F]++)*+"
)
SHORT_ESCAPES = {ord(a): f"\\{b}" for a, b in zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True)}
_HTML_SAFE = {ord(mark): f"\\u{ord(mark):04x}" for mark in "<>&\u2028\u2029"}


def quotient(dividend: int, divisor: int) -> int:
    """Go's integer division, which rounds toward zero."""
    size = abs(dividend) // abs(divisor)
    return size if (dividend < 0) == (divisor < 0) else -size


def utf8(text: str) -> bytes:
    """A Go string's bytes. Half of a surrogate pair cannot be in one."""
    return text.encode(errors="replace")


def decode_base64(text: str, alphabet: bytes = b"+/") -> bytes | None:
    """encoding/base64, with padding and the two last digits given; None where it fails."""
    from binascii import a2b_base64

    data = utf8(text).translate(None, b"\r\n")
    if len(data) % 4 or not re.fullmatch(b"[A-Za-z0-9%s]*+={0,2}" % re.escape(alphabet), data):
        return None
    return a2b_base64(data.translate(bytes.maketrans(alphabet, b"+/")))


def encode_base64(data: bytes) -> str:
    from binascii import b2a_base64

    return b2a_base64(data, newline=False).decode()


def parse_bool(text: str) -> bool | None:
    """strconv.ParseBool; None where it fails."""
    return _BOOLEANS.get(text)


def parse_uint(text: str) -> int | None:
    """strconv.ParseUint in base 10; None where it fails."""
    digits = text.lstrip("0") or "0"
    if not (text.isascii() and text.isdigit()) or len(digits) > 20:
        return None
    return number if (number := int(digits)) <= MAX_UINT else None


def parse_int(text: str) -> int | None:
    """strconv.ParseInt in base 10; None where it fails."""
    size = parse_uint(text[1:] if text.startswith(("+", "-")) else text)
    if size is None:
        return None
    number = -size if text[0] == "-" else size
    return number if MIN_INT <= number <= MAX_INT else None


def parse_float(text: str) -> float | None:
    """strconv.ParseFloat; None where it fails, as it does out of range."""
    if re.fullmatch(_DECIMAL, text):
        return None if math.isinf(number := float(text)) else number
    if re.fullmatch(r"(?ai)[+-]?inf(?:inity)?|nan", text):
        return float(text)
    if not re.fullmatch(_HEXADECIMAL, text):
        return None
    try:
        return float.fromhex(text.replace("_", ""))
    except OverflowError:
        return None


def format_float(number: float, style: str) -> str:
    """strconv.FormatFloat with the shortest digits, in style `e`, `f` or `g`."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
    from decimal import Decimal

    shortest = Decimal(repr(number)).normalize()
    if style == "f" or (style == "g" and -4 <= shortest.adjusted() < 6):
        return f"{shortest:f}"
    mantissa, _, exponent = f"{shortest:e}".partition("e")
    return f"{mantissa}e{int(exponent):+03d}"


def quote(text: str) -> str:
    """strconv.Quote, which is also the `%q` verb."""
    return '"' + "".join(map(_quote_character, text.translate(SHORT_ESCAPES))) + '"'


def _quote_character(character: str) -> str:
    if character.isprintable():
        return character
    code = ord(character)
    return (
        f"\\x{code:02x}" if code < 0x80 else f"\\u{code:04x}" if code < 2**16 else f"\\U{code:08x}"
    )


def encode_json(data: object) -> str:
    """json.Marshal: compact, keys sorted, safe in HTML. Raises ValueError on NaN and infinity."""
    import json

    if isinstance(data, str):
        return json.dumps(data, ensure_ascii=False).translate(_HTML_SAFE)
    if isinstance(data, bytes):
        return f'"{encode_base64(data)}"'
    if isinstance(data, dict):
        members = [f"{encode_json(key)}:{encode_json(data[key])}" for key in sorted(data)]
        return "{" + ",".join(members) + "}"
    if isinstance(data, list):
        return "[" + ",".join([encode_json(item) for item in data]) + "]"
    if not isinstance(data, float):
        return json.dumps(data, default=lambda empty_struct: {})
    if not math.isfinite(data):
        raise ValueError(f"json: unsupported value: {format_float(data, 'g')}")
    if data == 0 or 1e-6 <= abs(data) < 1e21:
        return format_float(data, "f")
    return format_float(data, "e").replace("e-0", "e-")
