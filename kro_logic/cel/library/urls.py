"""Kubernetes' URLs. Go's grammar for them is stricter than `urllib`'s, so it is stated here."""

from __future__ import annotations

import re
from collections.abc import Hashable
from ipaddress import IPv6Address
from urllib.parse import quote, unquote, unquote_plus, unquote_to_bytes

from kro_logic.cel.budget import spend
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import utf8
from kro_logic.cel.values import Map, Opaque

_PARTS = r"(?s)(?:([A-Za-z][-+.A-Za-z0-9]*+):)?([^?]*+)(\?.*)?"
_BAD_ESCAPE = "%(?![0-9A-Fa-f]{2})"
_USER = r"(?:[-A-Za-z0-9._:~!$&'()*+,;=@]|%[0-9A-Fa-f]{2})*+"
_HOST = r"""(?:[-A-Za-z0-9._:~!$&'()*+,;=\]<>"\x80-\U0010ffff]|%25|%[89A-Fa-f][0-9A-Fa-f])*+"""
_ENCODED_PATH = r"[-A-Za-z0-9._~!$&'()*+,;=:@/\[\]%]*+"


class Url(Opaque):
    type_name = "kubernetes.URL"

    def __init__(self, text: str, is_request: bool) -> None:
        """Raises ValueError. In a request, `#` is an ordinary character."""
        text, _, self.fragment = (text, "", "") if is_request else text.partition("#")
        match = re.fullmatch(_PARTS, text)
        assert match
        scheme, self.path, self.query = match.groups("")
        self.scheme, self.user, self.host, self.opaque = scheme.lower(), "", "", ""
        if re.search(r"[\x00-\x1f\x7f]", text) or re.search(_BAD_ESCAPE, self.fragment):
            raise ValueError("invalid character or escape")
        if not self.path.startswith("/") and text != "*":
            if not scheme:
                raise ValueError("invalid URI for request")
            self.opaque, self.path = self.path, ""
        elif self.path.startswith("//") and (scheme or not (is_request or self.path[2:3] == "/")):
            authority, slash, rest = self.path[2:].partition("/")
            self.user, _, host = authority.rpartition("@")
            self.host, self.path = _host(host), slash + rest
        if not re.fullmatch(_USER, self.user) or re.search(_BAD_ESCAPE, self.path):
            raise ValueError("invalid userinfo or escape")

    def identity(self) -> Hashable:
        parts = (self.scheme, self.opaque, self.user, self.host, self.query, self.fragment)
        return (*parts, self.escaped_path())

    def escaped_path(self) -> str:
        spend(len(self.path))
        if re.fullmatch(_ENCODED_PATH, self.path):
            return self.path
        return quote(unquote_to_bytes(utf8(self.path)), safe="$&+,/:;=@")

    def name_and_port(self) -> tuple[str, str]:
        spend(len(self.host))
        match = re.fullmatch(r"(?s)(.*):([0-9]*+)", self.host)
        name, port = match.groups() if match else (self.host, "")
        return name[1:-1] if name.startswith("[") else name, port

    def parameters(self) -> Map:
        spend(2 * len(self.query))
        found: dict[Hashable, list[str]] = {}
        for pair in self.query[1:].split("&"):
            if pair and ";" not in pair and not re.search(_BAD_ESCAPE, pair):
                name, _, value = pair.partition("=")
                found.setdefault(unquote_plus(name), []).append(unquote_plus(value))
        return Map(found)


def _host(text: str) -> str:
    if bracketed := re.fullmatch(r"\[([^\[]*)\](?::[0-9]*)?", text):
        IPv6Address(unquote(bracketed[1]))
    elif ":" in text and not re.fullmatch("[0-9]*", text.rpartition(":")[2]):
        raise ValueError("invalid port after host")
    if not re.fullmatch(_HOST, text[1:] if bracketed else text):
        raise ValueError("invalid character in host name")
    return unquote(text)


def is_request_uri(text: str) -> bool:
    """Go's ParseRequestURI: an absolute path, or a scheme and whatever follows it."""
    try:
        Url(text, is_request=True)
    except ValueError:
        return False
    return True


def _is_url(text: str) -> bool:
    spend(20 + len(text))
    return is_request_uri(text)


def _url(text: str) -> Url:
    spend(40 + len(text))
    try:
        Url(text, is_request=True)
        return Url(text, is_request=False)
    except ValueError as error:
        raise EvalError(f"URL parse error during conversion from string: {error}") from None


FUNCTIONS: Functions = {
    "url": _url,
    "isURL": _is_url,
    "getScheme": lambda url: url.scheme,
    "getHost": lambda url: url.host,
    "getHostname": lambda url: url.name_and_port()[0],
    "getPort": lambda url: url.name_and_port()[1],
    "getEscapedPath": Url.escaped_path,
    "getQuery": Url.parameters,
}
