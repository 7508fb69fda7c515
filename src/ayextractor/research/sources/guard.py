"""Which addresses a run may connect to: public ones, and those of hosts that the user named."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from ayextractor.engine.context import EffectFailed
from ayextractor.research.sources.urls import DEFAULT_PORTS

Resolve = Callable[[str, int], Awaitable[list[str]]]

# Networks that `is_global` lets pass, in some or all versions of Python.
_ALSO_PRIVATE = tuple(
    map(ip_network, ("192.0.0.0/24", "168.63.129.16/32", "fec0::/10", "64:ff9b:1::/48", "::/96"))
)
_TRANSLATED = ip_network("64:ff9b::/96")


async def resolve(host: str, port: int) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address) and (inner := _wrapped_in(ip)):
        ip = inner
    is_special = ip.is_multicast or ip.is_reserved or any(ip in net for net in _ALSO_PRIVATE)
    return ip.is_global and not is_special


def is_named(host: str, port: int, named: Collection[str]) -> bool:
    """`named` holds URLs and hosts. One with no port stands for those of HTTP and HTTPS."""
    for name in named:
        try:
            parts = urlsplit(name if "//" in name else f"//{name}")
            ports = [parts.port] if parts.port else list(DEFAULT_PORTS.values())
        except ValueError:
            continue
        if parts.hostname == host.lower() and port in ports:
            return True
    return False


async def checked_addresses(host: str, port: int, resolve: Resolve, *, named: bool) -> list[str]:
    """The caller connects to one of these, and never looks the name up again."""
    try:
        addresses = await resolve(host, port)
    except (OSError, UnicodeError) as error:
        raise EffectFailed(f"the host {host} was not found", kind="unreachable") from error
    if not named and not all(map(is_public, addresses)):
        raise EffectFailed(
            f"{host} is a private address, which is fetched only if --source or "
            "SOURCE_PRIVATE_HOSTS names it",
            kind="refused",
        )
    return addresses


def _wrapped_in(ip: IPv6Address) -> IPv4Address | None:
    if ip in _TRANSLATED:
        return IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour
