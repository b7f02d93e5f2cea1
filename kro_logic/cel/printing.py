"""A result as Go's `%v` prints it, which is how kro 0.8 puts one into a longer string."""

from __future__ import annotations

from kro_logic.cel.golang import format_float
from kro_logic.cel.times import Duration, Timestamp


def print_value(result: object) -> str:
    if isinstance(result, dict):
        return f"map[{' '.join(f'{key}:{print_value(result[key])}' for key in sorted(result))}]"
    if isinstance(result, (list, bytes)):
        return f"[{' '.join(map(print_value, result))}]"
    if isinstance(result, float):
        return format_float(result, "g")
    if isinstance(result, Duration):
        return result.in_units()
    if isinstance(result, Timestamp):
        text = result.text().replace("T", " ")
        zone = text[-6:].replace(":", "")
        return f"{text[:-6]} {zone} {zone}" if result.offset else f"{text[:-1]} +0000 UTC"
    return (
        "<nil>" if result is None else str(result).lower() if type(result) is bool else str(result)
    )
