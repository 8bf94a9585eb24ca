"""Turns a request as a proxy passed it on into the request that the member's browser made."""

import logging
import re
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from wsgiref.types import WSGIEnvironment

from django.conf import settings

Address = IPv4Address | IPv6Address

INNER_HOST = re.compile(r"([\w-]+|[\d.]+|\[.+\]|.+\.(internal|local|localhost|lan|home\.arpa))(:\d+)?", re.IGNORECASE)
"""What a proxy may call the web server. Django refuses any other name that is not the site's."""

log = logging.getLogger(__name__)


def undo_proxy(environ: WSGIEnvironment) -> None:
    """Afterwards, the host, the scheme and REMOTE_ADDR are all that any code need look at."""
    hops = [hop for hop in environ.pop("HTTP_X_FORWARDED_FOR", "").split(",") if hop.strip()]
    if peer := _address(environ.get("REMOTE_ADDR", "")):
        environ["REMOTE_ADDR"] = _household(_client(peer, hops))
    scheme, _, host = settings.SITE_URL.partition("://")
    asked_for = environ.get("HTTP_HOST", "localhost")
    if host and (INNER_HOST.fullmatch(asked_for) or asked_for.lower().partition(":")[0] == host.partition(":")[0]):
        environ["HTTP_HOST"] = host
    # Only the proxy that met the browser knows the scheme. A second one would start a loop of redirects.
    came_in_plain = environ.get("HTTP_X_FORWARDED_PROTO") == "http" and len(hops) <= 1
    if scheme == "https" and not came_in_plain:
        environ["wsgi.url_scheme"] = "https"
        if not hops and environ.get("PATH_INFO") != "/healthz":
            _warn_once("A request had no X-Forwarded-For. Unless the proxy sets it, all visitors share rate limits.")


def _client(peer: Address, hops: list[str]) -> Address:
    """Each proxy adds the address that it heard from. Whatever stands further left than that, the client wrote."""
    client = peer
    for steps, hop in enumerate(map(_address, reversed(hops))):
        is_listed = any(client in network for network in settings.PROXIES)
        if hop is None or not (is_listed or (steps == 0 and _must_be_a_proxy(peer))):
            break
        client = hop
    return client


def _must_be_a_proxy(peer: Address) -> bool:
    """The web server speaks no HTTPS, so a proxy does. Over HTTP, a neighbour on the network may be a member."""
    if settings.SITE_URL.startswith("https:"):
        return not peer.is_global
    return settings.IS_PUBLIC and peer.is_loopback


def _address(text: str) -> Address | None:
    with suppress(ValueError):
        address = ip_address(re.sub(r"^(?:\[(.+)\]|([\d.]+))(?::\d+)?$", r"\1\2", text.strip()))  # without any port
        return getattr(address, "ipv4_mapped", None) or address
    return None


def _household(address: Address) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    return str(ip_network((address.packed, 64), strict=False).network_address if address.version == 6 else address)


@cache
def _warn_once(message: str) -> None:
    log.warning(message)
