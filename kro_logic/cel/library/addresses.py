"""Kubernetes' IP addresses and CIDR ranges."""

from __future__ import annotations

import re
from ipaddress import IPv4Address, IPv6Address, ip_address

from kro_logic.cel.budget import spend
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import quote
from kro_logic.cel.library.shapes import succeeds
from kro_logic.cel.values import Opaque

Address = IPv4Address | IPv6Address


class Ip(Opaque):
    type_name = "net.IP"

    def __init__(self, address: Address) -> None:
        self.address = address


class Cidr(Opaque):
    """Its address keeps any host bits that were written."""

    type_name = "net.CIDR"

    def __init__(self, address: Address, bits: int) -> None:
        self.address = address
        self.bits = bits

    def masking(self, address: Address) -> Address:
        host_bits = address.max_prefixlen - self.bits
        return type(address)(int(address) >> host_bits << host_bits)

    def contains(self, other: Ip | Cidr) -> bool:
        if other.address.version != self.address.version:
            return False
        is_narrower = isinstance(other, Ip) or other.bits >= self.bits
        return is_narrower and self.masking(other.address) == self.masking(self.address)


def _ip(text: str) -> Ip:
    spend(30)
    try:
        address = ip_address(text)
    except ValueError:
        raise EvalError(f"IP Address {quote(text)} parse error") from None
    if "%" in text:
        raise EvalError(f"IP address {quote(text)} with zone value is not allowed")
    if isinstance(address, IPv6Address) and address.ipv4_mapped is not None:
        raise EvalError(f"IPv4-mapped IPv6 address {quote(text)} is not allowed")
    return Ip(address)


def _cidr(text: str) -> Cidr:
    if match := re.fullmatch(r"(.*)/(0|[1-9][0-9]{0,2})", text):
        address, bits = _ip(match[1]).address, int(match[2])
        if bits <= address.max_prefixlen:
            return Cidr(address, bits)
    raise EvalError(f"network address {quote(text)} parse error")


def _is_link_local_multicast(ip: Ip) -> bool:
    octets = ip.address.packed
    if ip.address.version == 4:
        return octets[:3] == bytes((224, 0, 0))
    return octets[0] == 0xFF and octets[1] & 0x0F == 2


def _is_global_unicast(ip: Ip) -> bool:
    """As Go has it: a private address is one too."""
    address = ip.address
    is_special = address.is_unspecified or address.is_loopback or address.is_link_local
    return not (is_special or address.is_multicast or address.packed == b"\xff" * 4)


FUNCTIONS: Functions = {
    "ip(string)": _ip,
    "isIP": succeeds(_ip),
    "ip.isCanonical": lambda text: str(_ip(text).address) == text,
    "family": lambda ip: ip.address.version,
    "isUnspecified": lambda ip: ip.address.is_unspecified,
    "isLoopback": lambda ip: ip.address.is_loopback,
    "isLinkLocalMulticast": _is_link_local_multicast,
    "isLinkLocalUnicast": lambda ip: ip.address.is_link_local,
    "isGlobalUnicast": _is_global_unicast,
    "string(net.IP)": lambda ip: str(ip.address),
    "cidr": _cidr,
    "isCIDR": succeeds(_cidr),
    "containsIP(net.CIDR,string)": lambda cidr, text: cidr.contains(_ip(text)),
    "containsCIDR(net.CIDR,string)": lambda cidr, text: cidr.contains(_cidr(text)),
    "containsIP": Cidr.contains,
    "containsCIDR": Cidr.contains,
    "ip(net.CIDR)": lambda cidr: Ip(cidr.address),
    "masked": lambda cidr: Cidr(cidr.masking(cidr.address), cidr.bits),
    "prefixLength": lambda cidr: cidr.bits,
    "string(net.CIDR)": lambda cidr: f"{cidr.address}/{cidr.bits}",
}
