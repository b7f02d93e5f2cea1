"""The parts of a timestamp in a time zone, and a duration in each unit."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime

from kro_logic.cel.budget import spend
from kro_logic.cel.dispatch import Function, Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import parse_int, quote, quotient
from kro_logic.cel.times import HOUR, MINUTE, SECOND, Timestamp
from kro_logic.cel.values import Value

_MILLISECOND = SECOND // 1000


def _in_zone(at: Timestamp, zone: str) -> Timestamp:
    spend(20)
    if ":" not in zone:
        return Timestamp(at.nanos, _named_offset(at, zone))
    hours, minutes = map(parse_int, zone.split(":", 1))
    if hours is None or minutes is None or max(abs(hours), abs(minutes)) > 1_000_000:
        raise EvalError(f"invalid time zone offset {quote(zone)}")
    return Timestamp(at.nanos, 60 * (60 * hours + (-minutes if zone[0] == "-" else minutes)))


def _named_offset(at: Timestamp, zone: str) -> int:
    if zone in ("", "UTC", "Local"):  # a controller's container runs in UTC
        return 0
    from zoneinfo import ZoneInfo

    try:
        rules = ZoneInfo(zone)
    except (KeyError, ValueError, OSError, TypeError, ImportError):
        spend(200)  # it has searched the disk
        raise EvalError(f"unknown time zone {zone}") from None
    moment = Timestamp(at.nanos).clock()[1].replace(tzinfo=UTC).astimezone(rules)
    offset = moment.utcoffset()
    return int(offset.total_seconds()) if offset else 0


def _part(read: Callable[[datetime], int]) -> Function:
    return lambda at, zone="UTC": read(_in_zone(at, zone).clock()[1])


def _total(unit: int) -> Function:
    return lambda span: quotient(span.nanos, unit)


def _in_strict_zone(part: Function) -> Function:
    def call(at: Timestamp, zone: str = "UTC") -> Value:
        hours, _, minutes = map(parse_int, zone.partition(":"))
        if abs(hours or 0) > 23 or not 0 <= (minutes or 0) <= 59:
            raise EvalError(f"time zone offset out of range: {quote(zone)}")
        return part(at, zone)

    return call


_PARTS: Functions = {
    "getFullYear": lambda at, zone="UTC": _in_zone(at, zone).clock()[0],
    "getMonth": _part(lambda moment: moment.month - 1),
    "getDayOfYear": _part(lambda moment: moment.timetuple().tm_yday - 1),
    "getDayOfMonth": _part(lambda moment: moment.day - 1),
    "getDate": _part(lambda moment: moment.day),
    "getDayOfWeek": _part(lambda moment: moment.isoweekday() % 7),
    "getHours": _part(lambda moment: moment.hour),
    "getMinutes": _part(lambda moment: moment.minute),
    "getSeconds": _part(lambda moment: moment.second),
    "getMilliseconds": lambda at, zone="UTC": _in_zone(at, zone).nanos % SECOND // _MILLISECOND,
}
FUNCTIONS: Functions = {
    **_PARTS,
    **{f"strict_times:{name}": _in_strict_zone(part) for name, part in _PARTS.items()},
    "getHours(duration)": _total(HOUR),
    "getMinutes(duration)": _total(MINUTE),
    "getSeconds(duration)": _total(SECOND),
    "getMilliseconds(duration)": _total(_MILLISECOND),
}
