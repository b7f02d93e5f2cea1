"""Texts worth trying in a field. None is sure to be legal there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

LONGEST = 1024
_UUID = "00000000-0000-{version}000-8000-{{:012}}"
# For each function that parses and each `format`: texts that it takes, given a number below 100,
# then texts that trouble it or what follows.
_PARSED = {
    "int uint": ("{}", "0", "-1", "1.0", "1a", "9" * 20, str(2**63 - 1)),
    "double": ("{}", "0", "-1", "0.5", "NaN", "1e999"),
    "bool": ("true", "false"),
    "duration": ("{}h", "0", "-1s", "1d", "1", "9999999h"),
    "timestamp datetime": (
        *("2{:03}-01-01T00:00:00Z", "2030-01-01"),
        *("2030-13-01T00:00:00Z", "9999-12-31T23:59:59Z"),
    ),
    "quantity isQuantity": ("{}", "0", "1.5", "500m", "1K", "1GB", "9Ei"),
    "url isURL uri": ("https://example.com/{}", "/", "http://a/?x#%zz"),
    "ip isIP ip.isCanonical ipv4": ("192.0.2.{}", "::1", "999.0.0.1", "01.0.0.1"),
    "cidr isCIDR containsCIDR": ("10.0.{}.0/24", "10.0.0.0", "10.0.0.0/99"),
    "containsIP": ("10.0.{}.1",),
    "semver isSemver": ("{}.0.0", "v1.0.0", "1.0", "01.0.0"),
    "base64.decode byte": ("YW{:02}", "a", "/w=="),
    "json.unmarshal": ("{{}}", "1", '"a"', "[]", "null"),
    "pattern": ("a", "(", "*"),
    "bsonobjectid": ("{:024}",),
    "creditcard": ("4111111111111111",),
    "date": ("2{:03}-01-01",),
    "email": ("user{}@example.com",),
    "hexcolor": ("#{:06}",),
    "hostname": ("host{}.example.com",),
    "ipv6": ("2001:db8::{}",),
    "isbn isbn10": ("0" * 10,),
    "isbn13": ("0" * 13,),
    "mac": ("02:00:00:00:00:{:02}",),
    "rgbcolor": ("rgb(0,0,{})",),
    "ssn": ("000-00-{:04}",),
    "uuid uuid4": (_UUID.format(version=4),),
    "uuid3": (_UUID.format(version=3),),
    "uuid5": (_UUID.format(version=5),),
}
PARSED = {name: row for names, row in _PARSED.items() for name in names.split()}
_PLAIN_TROUBLE = ("{0} {0}", "A{0}", "{0}_{0}", "{0}.{0}", "{0}/{0}", "1{0}", "-{0}", "{0}-")


def parsable(name: str, number: int = 1) -> str:
    return PARSED[name][0].format(number)


def words(name: str) -> Iterator[str]:
    """Plain texts that tell a reader of a witness which field they came from."""
    yield re.sub("^[^a-z]+|[^a-z0-9]", "", name.lower())[:20] or "text"
    word = re.sub("[^a-z]", "", name.lower())[:20] or "text"
    for length in (1, 2):
        for letters in product("bcdefghijklmnopqrstuvwxyz", repeat=length):
            yield word + "".join(letters)


def around(function: str, constant: str, word: str) -> tuple[str, ...]:
    """Texts in which a function finds its constant argument."""
    match function:
        case "startsWith":
            return (constant + word,)
        case "endsWith":
            return (word + constant,)
        case "split":
            return tuple(constant.join([word] * count) for count in (2, 3, 4))
        case "contains" | "indexOf" | "lastIndexOf" | "replace":
            return (word + constant + word,)
        case "_<_" | "_<=_" | "_>_" | "_>=_":
            return constant[:-1], constant + "a"
    return ()


def troublesome(word: str) -> list[str]:
    return [form.format(word) for form in _PLAIN_TROUBLE]


def cut_badly(length: int) -> Iterator[str]:
    """Wherever these are cut short of the length, one of them ends in a separator."""
    for separator in "-.":
        for start in ("a", "aa"):
            yield (start + f"{separator}a" * length)[: length + 1].removesuffix(separator) + "a"
    yield "a" * (length - 1) + "-a"
