"""Tells requests made on this machine, or by our own pages, from those of another web site."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def is_local(request: Request) -> bool:
    """False behind a proxy, and for a site that has pointed its own name at 127.0.0.1."""
    with suppress(ValueError):
        host = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
        return is_loopback(host) and not any(name in request.headers for name in _PROXY_HEADERS)
    return False


def is_foreign(request: Request) -> bool:
    """Whether a browser sends this for another site. Following a link from one is not counted."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        followed = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not followed
    # Browsers send the header above only over HTTPS and to loopback.
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
