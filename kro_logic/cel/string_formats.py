"""The string formats that the API server checks in custom resources (kube-openapi's strfmt)."""

from __future__ import annotations

import re
from collections.abc import Callable

from kro_logic.base.names import DNS_LABEL, SUBDOMAIN
from kro_logic.cel.patterns import matches


def _whole(pattern: str) -> Callable[[str], bool]:
    return lambda text: re.fullmatch(pattern, text, re.ASCII) is not None


def _uuid(version: str, variant: str) -> Callable[[str], bool]:
    digit = "[0-9a-f]"
    parts = (f"{digit}{{8}}", f"{digit}{{4}}", f"{version}{digit}{{3}}", f"{variant}{digit}{{3}}")
    return _whole("(?i)" + "-?".join((*parts, f"{digit}{{12}}")))


def _is_date(text: str) -> bool:
    from calendar import monthrange

    match = re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)", text, re.ASCII)
    return match is not None and 1 <= int(match[3]) <= monthrange(int(match[1]), int(match[2]))[1]


def _is_date_time(text: str) -> bool:
    date, *rest = text.lower().split("t")
    clock = _whole(r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)")
    return bool(rest) and _is_date(date) and clock(rest[0])


def _is_duration(text: str) -> bool:
    """Go's form, or any text in which some number is followed by a known compiled."""
    go_form = _whole(r"[+-]?(0|((\d+(\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h))+)")
    compiled = _whole(r"(?i)[nuµm]?s|[mhdw]|hr|wk|(nano|micro|milli|sec|min|hour|day|week).*")
    return go_form(text) or any(map(compiled, re.findall(r"[0-9]\s*([A-Za-zµ]+)", text)))


def _is_hostname(text: str) -> bool:
    letter = r"a-zA-Z0-9\p{S}\p{L}"
    single = f"-?[{letter}]{{0,62}}"
    dotted = rf"([{letter}]([-{letter}]{{0,61}}[{letter}])?\.)+[a-zA-Z\p{{L}}]{{2,63}}"
    encoded = text.encode(errors="replace")
    return (
        len(encoded) <= 255
        and all(len(part) <= 63 for part in encoded.split(b"."))
        and matches(f"^([{letter}]{single}|{dotted})$", text)
    )


def _address_bits(text: str, *, leading_zeros: bool) -> int:
    """The width of an IP address, or 0 if the text is none."""
    from ipaddress import ip_address

    if leading_zeros:
        text = re.sub(r"(?<![0-9A-Fa-f])0+(?=[0-9A-Fa-f])", "", text)
    try:
        return 0 if "%" in text else ip_address(text).max_prefixlen
    except ValueError:
        return 0


def _is_cidr(text: str) -> bool:
    match = re.fullmatch(r"(.*)/0*([0-9]{1,3})", text)
    if match is None:
        return False
    bits = _address_bits(match[1], leading_zeros=True)
    return bits > 0 and int(match[2]) <= bits


def _is_mac(text: str) -> bool:
    grouped = _whole(r"(?i)[\da-f]{2}([:-])[\da-f]{2}(\1[\da-f]{2})*|[\da-f]{4}(\.[\da-f]{4})+")
    return grouped(text) and len(re.sub("[-:.]", "", text)) in (12, 16, 40)


def _is_uri(text: str) -> bool:
    from kro_logic.cel.library.urls import is_request_uri

    return is_request_uri(text)


def _is_email(text: str) -> bool:
    """RFC 5322's mailbox, without its comments and groups."""
    atom = r'[^\x00-\x20\x7f()<>\[\]:;@\\,".]+'
    dotted = rf"{atom}(\.{atom})*"
    address = rf'({dotted}|"([^"\\\n]|\\.)+")@ *({dotted}|\[[\dA-Fa-f.:]+\])'
    name = r'([^\x00-\x1f<>\[\]:;@\\,"]|"[^"]*")*'
    return _whole(f"{address}|{name}<{address}>")(text.strip(" \t"))


def _is_isbn10(text: str) -> bool:
    digits = re.sub(r"[\s-]", "", text)
    weighted = (place * "0123456789X".index(digit) for place, digit in enumerate(digits, 1))
    return _whole(r"\d{9}[\dX]")(digits) and sum(weighted) % 11 == 0


def _is_isbn13(text: str) -> bool:
    digits = re.sub(r"[\s-]", "", text)
    return _whole(r"\d{13}")(digits) and sum(map(int, digits[::2] + digits[1::2] * 3)) % 10 == 0


def _is_credit_card(text: str) -> bool:
    digits = re.sub("[^0-9]", "", text)
    issued = _whole(
        r"4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}"
        r"|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11}"
    )
    doubled = "".join(str(2 * int(digit)) for digit in digits[-2::-2])
    return issued(digits) and sum(map(int, digits[::-2] + doubled)) % 10 == 0


_CHANNEL = r"\s*(0|[1-9]\d?|1\d\d|2[0-4]\d|25[0-5])\s*"
_CHECKS: dict[str, Callable[[str], bool]] = {
    "bsonobjectid": _whole("[0-9A-Fa-f]{24}"),
    "byte": _whole(r"(?i)(?=.)([a-z\d+/]{4})*([a-z\d+/]{2}==|[a-z\d+/]{3}=)?"),
    "cidr": _is_cidr,
    "creditcard": _is_credit_card,
    "date": _is_date,
    "datetime": _is_date_time,
    "duration": _is_duration,
    "email": _is_email,
    "hexcolor": _whole("#?([0-9A-Fa-f]{3}){1,2}"),
    "hostname": _is_hostname,
    "ipv4": lambda text: "." in text and _address_bits(text, leading_zeros=True) > 0,
    "ipv6": lambda text: ":" in text and _address_bits(text, leading_zeros=False) > 0,
    "isbn": lambda text: _is_isbn10(text) or _is_isbn13(text),
    "isbn10": _is_isbn10,
    "isbn13": _is_isbn13,
    "mac": _is_mac,
    "rgbcolor": _whole(rf"rgb\({_CHANNEL},{_CHANNEL},{_CHANNEL}\)"),
    "ssn": _whole(r"\d{3}[- ]\d{2}[- ]\d{4}"),
    "uri": _is_uri,
    "uuid": _uuid("[0-9a-f]", "[0-9a-f]"),
    "uuid3": _uuid("3", "[0-9a-f]"),
    "uuid4": _uuid("4", "[89ab]"),
    "uuid5": _uuid("5", "[89ab]"),
}
# The 1.34 server holds a default to these, and not yet an object.
_DEFAULT_CHECKS = _CHECKS | {
    "k8slongname": lambda text: SUBDOMAIN.problem(text) is None,
    "k8sshortname": lambda text: DNS_LABEL.problem(text) is None,
}


def is_checked_format(name: str) -> bool:
    return name.replace("-", "") in _CHECKS


def fits_format(name: str, text: str, *, as_default: bool = False) -> bool:
    """The server ignores dashes in a format's name, and formats that it does not know."""
    check = (_DEFAULT_CHECKS if as_default else _CHECKS).get(name.replace("-", ""))
    return check is None or check(text)
