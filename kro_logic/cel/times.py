"""Timestamps and durations, to the nanosecond, as Go reads and writes them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from kro_logic.cel.golang import MAX_INT, MIN_INT, format_float, parse_int, parse_uint, quotient

if TYPE_CHECKING:
    from datetime import datetime

SECOND = 10**9
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
FIRST_SECOND = -62_135_596_800  # of the year 1
LAST_SECOND = 253_402_300_799  # of the year 9999

_GO_UNITS = {
    "ns": 1,
    "us": 1000,
    "µs": 1000,
    "μs": 1000,
    "ms": 10**6,
    "s": SECOND,
    "m": MINUTE,
    "h": HOUR,
}
_KUBERNETES_UNITS = {
    "ns|nano.*": 1,
    "[uµ]s|micro.*": 1000,
    "ms|milli.*": 10**6,
    "s|sec.*": SECOND,
    "m|min.*": MINUTE,
    "hr?|hour.*": HOUR,
    "d|day.*": 24 * HOUR,
    "wk?|week.*": 7 * 24 * HOUR,
}
_RFC_3339 = (
    r"(?a)(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))"
)
# The calendar repeats after 400 years, which lets `datetime` reach the years 0 and 10000.
_CYCLE_YEARS = 400
_CYCLE_SECONDS = 146_097 * 86_400


class Duration(NamedTuple):
    nanos: int

    def in_seconds(self) -> str:
        """As CEL writes it: `5400s`."""
        whole = quotient(self.nanos, SECOND)
        return format_float(whole + (self.nanos - whole * SECOND) / 1e9, "f") + "s"

    def in_units(self) -> str:
        """As Go writes it: `1h30m0s`."""
        sign, size = "-" * (self.nanos < 0), abs(self.nanos)
        if 0 < size < SECOND:
            digits, unit = (0, "ns") if size < 1000 else (3, "µs") if size < 10**6 else (6, "ms")
            return f"{sign}{size // 10**digits}{_fraction(size, digits)}{unit}"
        hours = f"{size // HOUR}h" if size >= HOUR else ""
        minutes = f"{size % HOUR // MINUTE}m" if size >= MINUTE else ""
        return f"{sign}{hours}{minutes}{size % MINUTE // SECOND}{_fraction(size, 9)}s"


class Timestamp(NamedTuple):
    nanos: int  # since 1970
    offset: int = 0  # seconds east of UTC, as it was written

    def clock(self) -> tuple[int, datetime]:
        """The year, and the local time in some year that has the same calendar."""
        from datetime import datetime, timedelta

        seconds = self.nanos // SECOND + self.offset
        cycles = (seconds < FIRST_SECOND + _CYCLE_SECONDS) - (
            seconds > LAST_SECOND - _CYCLE_SECONDS
        )
        moment = datetime(1970, 1, 1) + timedelta(seconds=seconds + cycles * _CYCLE_SECONDS)
        return moment.year - cycles * _CYCLE_YEARS, moment

    def text(self) -> str:
        """RFC 3339, with its own offset and as much of the fraction as it has."""
        year, moment = self.clock()
        hours, minutes = divmod(abs(self.offset) // 60, 60)
        zone = f"{'-' if self.offset < 0 else '+'}{hours:02}:{minutes:02}" if self.offset else "Z"
        return f"{year:04}{moment:-%m-%dT%H:%M:%S}{_fraction(self.nanos, 9)}{zone}"


def _fraction(number: int, digits: int) -> str:
    return f".{number % 10**digits:0{digits}}".rstrip("0").rstrip(".")


def parse_timestamp(text: str) -> Timestamp | None:
    """time.Parse with RFC 3339; None where it fails."""
    from datetime import datetime, timedelta

    if not (match := re.fullmatch(_RFC_3339, text)):
        return None
    year, month, day, hour, minute, second = map(int, match.groups()[:6])
    fraction, sign, hours, minutes = match.groups("0")[6:]
    cycles = int(year == 0)
    try:
        moment = datetime(year + cycles * _CYCLE_YEARS, month, day, hour, minute, second)
    except ValueError:
        return None
    if int(hours) > 24 or int(minutes) > 60:
        return None
    offset = (int(hours) * 60 + int(minutes)) * (-60 if sign == "-" else 60)
    seconds = (moment - datetime(1970, 1, 1)) // timedelta(seconds=1) - cycles * _CYCLE_SECONDS
    return Timestamp((seconds - offset) * SECOND + int(fraction[:9].ljust(9, "0")), offset)


def parse_duration(text: str) -> Duration | None:
    """time.ParseDuration; None where it fails."""
    body = text[1:] if text.startswith(("+", "-")) else text
    if body == "0":
        return Duration(0)
    if not re.fullmatch(r"(?:(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)[^0-9.]++)++", body):
        return None
    total = 0
    for digits, fraction, name in re.findall(r"([0-9]*)\.?([0-9]*)([^0-9.]+)", body):
        whole, unit = parse_uint(digits or "0"), _GO_UNITS.get(name)
        if whole is None or unit is None:
            return None
        # Go reads as much of the fraction as fits 63 bits, and scales it as a double.
        fraction = fraction[: 19 if fraction[:19] <= str(-MIN_INT) else 18]
        total += whole * unit + int(float(fraction or "0") * (unit / 10.0 ** len(fraction)))
    nanos = -total if text[0] == "-" else total
    return Duration(nanos) if MIN_INT <= nanos <= MAX_INT else None


def parse_kubernetes_duration(text: str) -> Duration | None:
    """Go's form, or else the sum of every number that a known unit follows, such as `2 days`."""
    if exact := parse_duration(text):
        return exact
    terms: list[int] = []
    for digits, word in re.findall(r"(?<![0-9])([0-9]++)[\t\n\f\r ]*+([A-Za-zµ]+)", text):
        if (count := parse_int(digits)) is None:
            return None
        terms += (
            count * unit
            for names, unit in _KUBERNETES_UNITS.items()
            if re.fullmatch(names, word.lower())
        )
    # Go's sum wraps around.
    return Duration((sum(terms) - MIN_INT) % 2**64 + MIN_INT) if terms else None
