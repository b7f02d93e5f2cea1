"""The string formats that the API server checks in custom resources (kube-openapi's strfmt)."""

from __future__ import annotations

import re
from collections.abc import Callable

from kro_logic.base.names import DNS_LABEL, SUBDOMAIN
from kro_logic.cel.patterns import matches
from kro_logic.cel.times import parse_kubernetes_duration


def _whole(pattern: str) -> Callable[[str], bool]:
    return lambda text: re.fullmatch(pattern, text, re.ASCII) is not None


def _uuid(version: str, variant: str) -> str:
    return "-?".join(
        (
            f"{_HEX}{{8}}",
            f"{_HEX}{{4}}",
            f"{version}{_HEX}{{3}}",
            f"{variant}{_HEX}{{3}}",
            f"{_HEX}{{12}}",
        )
    )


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


def _ipv4(zeros: str) -> str:
    octet = rf"{zeros}(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
    return rf"{octet}(\.{octet}){{3}}"


def _ipv6(zeros: str, dotted: bool) -> str:
    """`::` stands for one group or more. If `dotted`, an IPv4 address stands for the last two."""
    group, count = f"{zeros}{_HEX}{{1,4}}", 6 if dotted else 8
    forms = [f"({group}:){{{count}}}" if dotted else f"({group}:){{7}}{group}"]
    for before in range(count):
        room = count - before - 1
        ending = f"(({group}:){{0,{room - 1}}}{group})?" if room else ""
        after = f"({group}:){{0,{room}}}" if dotted else ending
        forms.append((f"({group}:){{{before}}}:" if before else "::") + after)
    return f"({'|'.join(forms)})" + _ipv4(zeros) * dotted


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


_HEX = "[0-9A-Fa-f]"
_BASE64 = "[A-Za-z0-9+/]"
_CHANNEL = r"[\t\n\f\r ]*(0|[1-9]\d?|1\d\d|2[0-4]\d|25[0-5])[\t\n\f\r ]*"
_FOURTH = "(0[48]|[2468][048]|[13579][26])"
_DATE = (
    r"(\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
    rf"|(\d\d{_FOURTH}|({_FOURTH}|00)00)-02-29)"
)
_CLOCK = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d([^Tt\n]\d+)?([Zz]|[+-]\d\d:\d\d)"
# The formats that a pattern describes exactly. Each means the same to Python and to RE2.
PATTERNS = {
    "bsonobjectid": f"{_HEX}{{24}}",
    "byte": f"({_BASE64}{{4}})*{_BASE64}{{2}}(==|{_BASE64}=|{_BASE64}{{2}})",
    "cidr": rf"{_ipv4('0*')}/0*(3[0-2]|[12]?\d)"
    rf"|({_ipv6('0*', False)}|{_ipv6('0*', True)})/0*(12[0-8]|1[01]\d|\d?\d)",
    "date": _DATE,
    "datetime": f"{_DATE}[Tt]{_CLOCK}([Tt](?s:.*))?",
    "hexcolor": f"#?({_HEX}{{3}}){{1,2}}",
    "ipv4": f"{_ipv4('0*')}|{_ipv6('0*', True)}",
    "ipv6": f"{_ipv6('', False)}|{_ipv6('', True)}",
    "mac": "|".join(
        f"{_HEX}{{{width}}}([{mark}]{_HEX}{{{width}}}){{{digits // width - 1}}}"
        for mark, width in ((":", 2), ("-", 2), (".", 4))
        for digits in (12, 16, 40)
    ),
    "rgbcolor": rf"rgb\({_CHANNEL},{_CHANNEL},{_CHANNEL}\)",
    "ssn": r"\d{3}[- ]\d{2}[- ]\d{4}",
    "uuid": _uuid(_HEX, _HEX),
    "uuid3": _uuid("3", _HEX),
    "uuid4": _uuid("4", "[89ABab]"),
    "uuid5": _uuid("5", "[89ABab]"),
}
_CHECKS: dict[str, Callable[[str], bool]] = {
    **{name: _whole(pattern) for name, pattern in PATTERNS.items()},
    "creditcard": _is_credit_card,
    "duration": lambda text: parse_kubernetes_duration(text) is not None,
    "email": _is_email,
    "hostname": _is_hostname,
    "isbn": lambda text: _is_isbn10(text) or _is_isbn13(text),
    "isbn10": _is_isbn10,
    "isbn13": _is_isbn13,
    "uri": _is_uri,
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
