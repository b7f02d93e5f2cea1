"""`format`, in the current form that kro has and in the older one that Kubernetes keeps."""

from __future__ import annotations

import math
from collections.abc import Callable

from kro_logic.cel.access import NUMBERS
from kro_logic.cel.budget import spend, spend_on_text
from kro_logic.cel.clauses import Clause, FormatError, format_pieces
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import format_float, quote, utf8
from kro_logic.cel.times import Duration, Timestamp
from kro_logic.cel.values import MAPS, Type, UInt, Value, checked, entries_of, type_name

_DEFAULT_PRECISION = 6
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+")


def format_for_kro(template: str, arguments: list[Value]) -> str:
    return _format(template, arguments, _clause)


def format_for_kubernetes(template: str, arguments: list[Value]) -> str:
    return _format(template, arguments, _older_clause)


def _format(template: str, arguments: list[Value], write: Callable[[Clause, Value], str]) -> str:
    texts, used = [], 0
    try:
        for piece in format_pieces(template):
            spend(5)
            if isinstance(piece, str):
                texts.append(piece)
                continue
            if used == len(arguments):
                raise EvalError(f"index {used} out of range")
            spend_on_text(piece.precision or 0)
            texts.append(write(piece, checked(arguments[used])))
            used += 1
    except FormatError as error:
        raise EvalError(str(error)) from None
    return _joined("", texts)


def _joined(separator: str, texts: list[str]) -> str:
    spend_on_text(sum(map(len, texts)) + len(separator) * len(texts))
    return separator.join(texts)


def _misfit(verb: str, value: Value) -> EvalError:
    return EvalError(f"error during formatting: `%{verb}` was given {type_name(checked(value))}")


def _clause(clause: Clause, value: Value) -> str:
    verb, kind = clause.verb, type(value)
    if verb == "s" or (verb == "d" and kind in NUMBERS):
        return _text(value)
    if verb in "fe" and kind in NUMBERS:
        precision = _DEFAULT_PRECISION if clause.precision is None else clause.precision
        return f"{float(value):.{precision}{verb}}" if math.isfinite(value) else _text(value)
    if (verb in "boxX" and kind in (int, UInt)) or (verb == "b" and kind is bool):
        return format(int(value), verb)
    if verb in "xX" and kind in (str, bytes):
        spend_on_text(2 * len(value))
        digits: str = (utf8(value) if kind is str else value).hex()
        return digits.upper() if verb == "X" else digits
    raise _misfit(verb, value)


def _text(value: Value) -> str:
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is int or kind is UInt:
        return str(value)
    spend(10)
    if kind is bool or value is None:
        return "null" if value is None else str(value).lower()
    if kind is float:
        return format_float(value, "f").replace("+", "").replace("Inf", "Infinity")
    if kind is bytes:
        spend_on_text(len(value))
        return str(value, errors="replace")
    if kind is Duration:
        return Duration.in_seconds(value)
    if kind is Timestamp:
        return Timestamp(value.nanos).text()
    if kind is Type:
        return str(value.name)
    return _collection(value, _text, ": ")


def _collection(value: Value, write: Callable[[Value], str], colon: str) -> str:
    if not isinstance(value, (list, *MAPS)):
        raise _misfit("s", value)
    spend(2 * len(value))
    if isinstance(value, list):
        return f"[{_joined(', ', [write(item) for item in value])}]"
    entries = [(write(key), write(member)) for key, member in entries_of(value)]
    return "{" + _joined(", ", [_joined(colon, list(entry)) for entry in sorted(entries)]) + "}"


def _older_clause(clause: Clause, value: Value) -> str:
    verb, kind = clause.verb, type(value)
    if verb == "s":
        return _older_text(value)
    if verb in "fe" and (kind is float or value in ("NaN", "Infinity", "-Infinity")):
        return _in_english(clause, float(value))
    if verb in "fe" or kind is float:
        raise _misfit(verb, value)
    return _clause(clause, value)


def _in_english(clause: Clause, number: float) -> str:
    """Kubernetes prints doubles for a reader in the United States."""
    precision = _DEFAULT_PRECISION if clause.precision is None else clause.precision
    if not math.isfinite(number):
        text = "NaN" if math.isnan(number) else "∞" if number > 0 else "-∞"
    elif clause.verb == "f":
        text = f"{number or 0.0:,.{precision}f}"
    else:
        mantissa, _, exponent = f"{number or 0.0:e}".partition("e")
        text = f"{mantissa}×10{exponent.translate(_SUPERSCRIPTS)}"
    return text.rjust(precision) if clause.verb == "e" else text  # cel-go passes it as a width


def _older_text(value: Value) -> str:
    if isinstance(value, (list, *MAPS)):
        return _collection(value, _older_member, ":")
    if type(value) is float:
        return format_float(value, "g")
    return value.text() if type(value) is Timestamp else _text(value)


def _older_member(value: Value) -> str:
    """Within a list or a map, a value is written as CEL would read it."""
    kind, text = type(value), _older_text(value)
    if kind is float and math.isfinite(value):
        return f"{value:f}"
    if kind in (str, float, bytes, Duration, Timestamp):
        spend(len(text))
        call = {Duration: "duration({})", Timestamp: "timestamp({})", bytes: "b{}"}.get(kind, "{}")
        return call.format(quote(text))
    return text
