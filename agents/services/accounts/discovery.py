"""Finds an address's servers. Only its own domain is asked, and the user sees them before a password is sent."""

import contextlib
import re

import dns.exception
import dns.resolver
import httpx
from lxml import etree

from agents.contracts.errors import ToolError
from agents.services.accounts.providers import provider_of

_PLACES = ("https://autoconfig.{}/mail/config-v1.1.xml", "https://{}/.well-known/autoconfig/mail/config-v1.1.xml")
_SECONDS = 4
_MOST_BYTES = 200_000


def discover(kind: str, address: str, places: tuple[str, ...] = _PLACES) -> dict[str, str]:
    """The servers for an address, as fields of an Account."""
    if not (parts := re.fullmatch(r"[^@\s]+@([\w.-]+)", address)):
        raise ToolError("Write the address in full, with its @, so that its servers can be looked up.")
    domain = parts[1].lower()
    provider = provider_of(address)
    if kind == "dav":
        if provider and not provider.dav:
            raise ToolError(provider.advice)
        return {"server": provider.dav if provider else f"https://{_service('caldavs', domain) or domain}/"}
    if provider:
        return {"server": provider.imap, "smtp": provider.smtp}
    for place in places:
        with contextlib.suppress(httpx.HTTPError, httpx.InvalidURL, etree.XMLSyntaxError):
            if found := _configured(place.format(domain), address):
                return found
    return {
        "server": _service("imaps", domain) or f"imap.{domain}",
        "smtp": _service("submissions", domain) or _service("submission", domain) or f"smtp.{domain}",
    }


def _configured(url: str, address: str) -> dict[str, str]:
    with httpx.stream("GET", url, timeout=_SECONDS, follow_redirects=True) as reply:
        if reply.status_code != 200 or reply.url.scheme != httpx.URL(url).scheme:
            return {}
        root = etree.fromstring(next(reply.iter_bytes(_MOST_BYTES), b""), etree.XMLParser(resolve_entities=False))
    found = {}
    for field, path in (("server", "incomingServer[@type='imap']"), ("smtp", "outgoingServer[@type='smtp']")):
        servers = [
            each for each in root.iterfind(f".//{path}") if each.findtext("socketType") in ("SSL", "STARTTLS")
        ]
        if not servers:
            return {}
        host = (servers[0].findtext("hostname") or "").strip().replace("%EMAILDOMAIN%", address.rpartition("@")[2])
        found[field] = f"{host}:{(servers[0].findtext('port') or '').strip()}".rstrip(":")
        if servers[0].findtext("username") == "%EMAILLOCALPART%":
            found["user"] = address.rpartition("@")[0]
    return found


def _service(name: str, domain: str) -> str:
    try:
        best = min(
            dns.resolver.resolve(f"_{name}._tcp.{domain}.", "SRV", lifetime=_SECONDS),
            key=lambda each: each.priority,
        )
    except dns.exception.DNSException:
        return ""
    host = str(best.target).rstrip(".")
    return f"{host}:{best.port}" if host else ""
