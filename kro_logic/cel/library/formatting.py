"""`format`, in the current form that kro has and in the older one that Kubernetes keeps."""

from __future__ import annotations

import math
from collections.abc import Callable

from kro_logic.cel.access import is_number
from kro_logic.cel.budget import spend, spend_on_text
from kro_logic.cel.clauses import Clause, FormatError, format_pieces
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import format_float, quote, utf8
from kro_logic.cel.times import Duration, Timestamp
from kro_logic.cel.values import MAPS, Type, UInt, Value, checked, entries_of, type_name

_DEFAULT_PRECISION = 6
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+")


def formatted(
    write: Callable[[Clause, Value], str],
    template: str,
    arguments: list[Value],
    most_digits: float = math.inf,
) -> str:
    texts, used = [], 0
    try:
        for piece in format_pieces(template):
            spend(5)
            if isinstance(piece, str):
                texts.append(piece)
                continue
            if used == len(arguments):
                raise EvalError(f"index {used} out of range")
            if (piece.precision or 0) > most_digits:
                raise EvalError(f"a precision may be at most {most_digits}, got {piece.precision}")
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


def current_clause(clause: Clause, value: Value) -> str:
    verb = clause.verb
    if verb == "s" or (verb == "d" and is_number(value)):
        return _text(value)
    if verb in "fe" and is_number(value):
        precision = _DEFAULT_PRECISION if clause.precision is None else clause.precision
        return f"{float(value):.{precision}{verb}}" if math.isfinite(value) else _text(value)
    if isinstance(value, int) and verb in ("b" if type(value) is bool else "boxX"):
        return format(int(value), verb)
    if verb in "xX" and isinstance(value, (str, bytes)):
        spend_on_text(2 * len(value))
        digits = (utf8(value) if isinstance(value, str) else value).hex()
        return digits.upper() if verb == "X" else digits
    raise _misfit(verb, value)


def _text(value: Value) -> str:
    if type(value) in (str, int, UInt):
        return str(value)
    spend(10)
    if type(value) is bool or value is None:
        return "null" if value is None else str(value).lower()
    if type(value) is float:
        return format_float(value, "f").replace("+", "").replace("Inf", "Infinity")
    if type(value) is bytes:
        spend_on_text(len(value))
        return str(value, errors="replace")
    if type(value) is Duration:
        return value.in_seconds()
    if type(value) is Timestamp:
        return Timestamp(value.nanos).text()
    if type(value) is Type:
        return value.name
    return _collection(value, _text, ": ")


def _collection(value: Value, write: Callable[[Value], str], colon: str) -> str:
    if not isinstance(value, (list, *MAPS)):
        raise _misfit("s", value)
    spend(2 * len(value))
    if isinstance(value, list):
        return f"[{_joined(', ', [write(item) for item in value])}]"
    entries = [(write(key), write(member)) for key, member in entries_of(value)]
    return "{" + _joined(", ", [_joined(colon, list(entry)) for entry in sorted(entries)]) + "}"


def older_clause(clause: Clause, value: Value) -> str:
    verb, kind = clause.verb, type(value)
    if verb == "s":
        return _older_text(value)
    if verb in "fe" and (kind is float or value in ("NaN", "Infinity", "-Infinity")):
        return _in_english(clause, float(str(value)))
    if verb in "fe" or kind is float:
        raise _misfit(verb, value)
    return current_clause(clause, value)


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
    if type(value) is float and math.isfinite(value):
        return f"{value:f}"
    if kind in (str, float, bytes, Duration, Timestamp):
        spend(len(text))
        call = {Duration: "duration({})", Timestamp: "timestamp({})", bytes: "b{}"}.get(kind, "{}")
        return call.format(quote(text))
    return text
