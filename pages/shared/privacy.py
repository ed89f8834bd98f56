"""Whether this visitor is the person whose computer the server runs on."""

import re
from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

import streamlit as st

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_FORWARDING = re.compile(
    r"forward|^via$|-ip$|^x-(original|proxy|envoy|amzn|ms|auth)|^(cf|tailscale)-"
)


def is_local() -> bool:
    """Only then may the saved library be seen. Whatever is in doubt counts as not local."""
    listens = st.get_option("server.address")
    hosts = st.get_option("server.allowedHosts")
    if listens not in _LOOPBACK or not set(hosts) <= _LOOPBACK or st.context.ip_address:
        return False
    return came_directly(st.context.headers, st.context.url, st.get_option("server.port"))


def came_directly(headers: Mapping[str, str], url: str | None, port: int) -> bool:
    """Whether a request went straight to loopback. A proxy that rewrites Host still shows, in
    Origin and in the address that the browser has open."""
    lowered = {name.lower(): value for name, value in headers.items()}
    if any(map(_FORWARDING.search, lowered)):
        return False
    addresses: Collection[str] = (f"//{lowered.get('host')}", lowered.get("origin", ""), url or "")
    try:
        return all(
            a.hostname in _LOOPBACK and (a.port or 80) == port for a in map(urlsplit, addresses)
        )
    except ValueError:
        return False
