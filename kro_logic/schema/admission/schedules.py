"""A CronJob's schedule and time zone, as the API server parses them."""

from __future__ import annotations

import re

from kro_logic.cel.times import parse_duration

_MACROS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_NUMBER = r"\+?[0-9]{1,18}"


def schedule_problem(text: str) -> str | None:
    if "TZ" in text:
        return "must not name a time zone, which belongs in `timeZone`"
    if text.startswith("@"):
        every = text.removeprefix("@every ")
        fits = text in _MACROS or (every != text and parse_duration(every) is not None)
        return None if fits else f"must be `@every` and a duration, or one of {', '.join(_MACROS)}"
    fields = text.split()
    if len(fields) != len(_FIELDS):
        return f"must be a cron schedule of five fields, not {len(fields)}"
    for field, (what, least, most, words) in zip(fields, _FIELDS, strict=True):
        named = {word: number for number, word in enumerate(words.split(), least)}
        if not all(_is_range(part, least, most, named) for part in field.split(",") if part):
            return f"must be a cron schedule, where the {what} goes from {least} to {most}"
    return None


def _is_range(text: str, least: int, most: int, named: dict[str, int]) -> bool:
    span, slash, step = text.partition("/")
    if slash and not (re.fullmatch(_NUMBER, step) and int(step)):
        return False
    ends = span.lower().split("-")
    if ends[0] in ("*", "?"):
        return True
    numbers = [int(end) if re.fullmatch(_NUMBER, end) else named.get(end, -1) for end in ends]
    return len(ends) <= 2 and least <= numbers[0] <= numbers[-1] <= most


def zone_problem(text: str) -> str | None:
    from zoneinfo import ZoneInfo

    try:
        if re.fullmatch(r"[\w.+][\w.+-]{0,13}(/[\w.+][\w.+-]{0,13})*", text, re.ASCII):
            ZoneInfo(text)
            return None
    except (KeyError, ValueError, OSError):
        pass
    return "must be a name from the time zone database, such as `Europe/Paris` or `UTC`"
