"""CalDAV and CardDAV. Every write names the version that it replaces, so none overwrites another's.

The caldav library signs in, sends each request, and makes task lists. Its objects know no address books, as
tests/test_libraries.py shows. So the listing, fetching and writing here serve calendars and address books alike.
"""

import contextlib
import logging
import re
import uuid
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit
from xml.sax.saxutils import escape

from caldav.collection import CalendarSet
from caldav.davclient import DAVClient
from caldav.lib.error import AuthorizationError, DAVError, RateLimitError
from caldav.lib.url import URL
from lxml import etree

from agents.contracts.errors import ToolError
from agents.services.accounts.network import (
    TIMEOUT,
    Login,
    busy,
    explained,
    password_of,
    refused_login,
    secure_host,
    tls,
)
from agents.services.accounts.providers import CONTACTS_BESIDE

MAX_ITEMS = 50_000
_SPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav", "a": "urn:ietf:params:xml:ns:carddav"}
_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _SPACES.items())
_HOMES = (("caldav", "c:calendar-home-set"), ("carddav", "a:addressbook-home-set"))
_AT_ONCE = 200
_IN_THE_BIN = re.compile(r"(?i)deleted calendar object with uid")
_UID = re.compile(r"(?m)^UID:[^\r\n]*(?:\r?\n[ \t][^\r\n]*)*")


class _Server:
    def __init__(self, login: Login) -> None:
        self.url = login["server"] if "//" in login["server"] else f"https://{login['server']}"
        self.host = secure_host(self.url)
        self._login = login
        tls(login)
        logging.disable()
        self._client = DAVClient(
            self.url,
            username=None if login["token"] else login["user"] or login["name"],
            password=login["token"] or password_of(login),
            auth_type="bearer" if login["token"] else None,
            timeout=TIMEOUT,
            ssl_verify_cert=login["certificate"] or True,
            enable_rfc6764=False,
            rate_limit_handle=False,
        )

    def send(self, method: str, url: str, body: str = "", headers: dict[str, str] | None = None) -> Any:
        self._require_own_host(url)
        try:
            return self._client.request(url, method, body, headers or {})
        except RateLimitError:
            raise busy(self.host) from None
        except AuthorizationError as error:
            if "forbidden" in str(error.reason).lower():
                return None
            raise refused_login(self._login, self.host) from None

    def ask(self, url: str, properties: str, depth: int = 0) -> list[tuple[str, Any]] | None:
        body = (
            f"<d:propfind {_DECLARED}><d:prop>{''.join(f'<{each}/>' for each in properties.split())}"
            "</d:prop></d:propfind>"
        )
        return self.report("PROPFIND", url, body, depth)

    def report(self, method: str, url: str, body: str, depth: int) -> list[tuple[str, Any]] | None:
        """Each resource's address and properties; None if there is no such thing."""
        reply = self.send(
            method, url, body, {"Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
        )
        if reply is not None and reply.status in (301, 302, 303, 307, 308) and depth == 0:
            url = urljoin(url, reply.headers["Location"])
            reply = self.send(method, url, body, {"Depth": "0"})
        if reply is None or reply.status != 207:
            if reply is not None and reply.status >= 500:
                raise self.failed(reply)
            return None
        root = etree.fromstring(reply.raw.encode(), etree.XMLParser(resolve_entities=False, huge_tree=True))
        return [(urljoin(url, _text(each, "d:href")), each) for each in root.iterfind("d:response", _SPACES)]

    def linked(self, url: str, name: str) -> str:
        links = (_text(each, f".//{name}/d:href") for _, each in self.ask(url, name) or ())
        return next((urljoin(url, link) for link in links if link), "")

    def homes(self) -> Iterator[tuple[str, str]]:
        for service, name in _HOMES:
            starts = [self.url, urljoin(self.url, f"/.well-known/{service}")]
            if service == "carddav" and self.host in CONTACTS_BESIDE:
                starts.insert(0, CONTACTS_BESIDE[self.host])
            principal = next(
                filter(None, (self.linked(each, "d:current-user-principal") for each in starts)), self.url
            )
            if home := self.linked(principal, name):
                yield service, home

    def calendars_in(self, home: str) -> CalendarSet:
        self._require_own_host(home)
        self._client.url = URL(home)  # The library refuses an address on another host than its own.
        return CalendarSet(self._client, home)

    def _require_own_host(self, url: str) -> None:
        # Large providers keep each user on a numbered host beside the one that was asked.
        host = secure_host(url)
        domain = self.host.partition(".")[2]
        is_sibling = (
            domain.count(".") and len(domain) > 7 and host.endswith(f".{domain}") and not host[-1].isdigit()
        )
        if host != self.host and not is_sibling:
            raise ToolError(
                f"{self.host} points to {host}, which doesn't get its password. Add that as the server."
            )

    def failed(self, reply: Any) -> ToolError:
        if reply is None:
            return ToolError(f"{self.host} doesn't allow that to {self._login['name']}. It may be read-only.")
        if reply.status in (429, 503):
            return busy(self.host)
        return ToolError(f"{self.host} turned that down, with HTTP {reply.status}. Try again later.")


@contextlib.contextmanager
def _connected(login: Login) -> Iterator[_Server]:
    server = _Server(login)
    with explained(server.host):
        yield server


def _text(element: Any, path: str) -> str:
    return str(element.findtext(path, "", _SPACES)).strip()


def _has(element: Any, path: str) -> bool:
    return element.find(f".//{path}", _SPACES) is not None


def _collections(server: _Server) -> list[dict[str, Any]]:
    homes = list(dict.fromkeys(home for _, home in server.homes()))
    found = []
    if not homes:
        raise ToolError(f"{server.url} offers neither calendars nor contacts. Check the address.")
    wanted = "d:resourcetype d:displayname c:supported-calendar-component-set d:current-user-privilege-set"
    for home in homes:
        if (listing := server.ask(home, wanted, depth=1)) is None:
            raise server.failed(None)
        for url, each in listing:
            parts = {part.get("name") for part in each.iterfind(".//c:comp", _SPACES)} or {"VEVENT", "VTODO"}
            kinds = ["card"] if _has(each, "d:resourcetype/a:addressbook") else []
            if _has(each, "d:resourcetype/c:calendar"):
                kinds += [kind for kind in ("event", "todo") if f"V{kind.upper()}" in parts]
            name = _text(each, ".//d:displayname") or unquote(url.rstrip("/").rpartition("/")[2])
            writable = not _has(each, "d:privilege") or any(
                _has(each, f"d:privilege/d:{right}") for right in ("all", "write", "write-content")
            )
            found += [
                {"kind": kind, "url": url, "name": " ".join(name.split())[:80], "writable": writable}
                for kind in kinds
            ]
    return found


def collections(login: Login) -> list[dict[str, Any]]:
    with _connected(login) as server:
        return _collections(server)


def changes(login: Login, known: dict[str, dict[str, str]]) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The collections; and for each address, its items' versions and the text of those that aren't `known`."""
    with _connected(login) as server:
        found = _collections(server)
        kinds = {each["url"]: each["kind"] for each in found}
        return found, {url: _changes(server, url, kind, known.get(url, {})) for url, kind in kinds.items()}


def _changes(server: _Server, url: str, kind: str, known: dict[str, str]) -> dict[str, tuple[str, str | None]]:
    if (listing := server.ask(url, "d:getetag d:resourcetype", depth=1)) is None:
        raise server.failed(None)
    hrefs = {_name(href): _text(each, "d:href") for href, each in listing if not _has(each, "d:collection")}
    if len(hrefs) > MAX_ITEMS:
        raise ToolError(f"{url} has over {MAX_ITEMS:,} entries, more than Warden takes.")
    items: dict[str, tuple[str, str | None]] = {
        _name(href): (_text(each, ".//d:getetag"), None) for href, each in listing if not _has(each, "d:collection")
    }
    wanted = [hrefs[name] for name, (etag, _) in items.items() if known.get(name) != etag or not etag]
    return {**items, **_fetched(server, url, kind, wanted)}


def _fetched(server: _Server, url: str, kind: str, hrefs: list[str]) -> dict[str, tuple[str, str]]:
    """The version and the text of some of a collection's items, by name."""
    report, data = (
        ("a:addressbook-multiget", "a:address-data")
        if kind == "card"
        else ("c:calendar-multiget", "c:calendar-data")
    )
    items = {}
    for start in range(0, len(hrefs), _AT_ONCE):
        names = "".join(f"<d:href>{escape(each)}</d:href>" for each in hrefs[start : start + _AT_ONCE])
        body = f"<{report} {_DECLARED}><d:prop><d:getetag/><{data}/></d:prop>{names}</{report}>"
        if (fetched := server.report("REPORT", url, body, depth=1)) is None:
            raise server.failed(None)
        for href, each in fetched:
            if text := _text(each, f".//{data}"):
                items[_name(href)] = _text(each, ".//d:getetag"), f"{text}\n"
    return items


def _name(url: str) -> str:
    """The last part of an address, unescaped, since servers spell the same address with different escapes."""
    return unquote(url.rpartition("/")[2])


def write(login: Login, url: str, etag: str | None, data: str | None) -> tuple[str, str, str | None] | None:
    """Creates, replaces or deletes. Returns None, with nothing done, if `etag` isn't the server's.

    Otherwise it returns the item's name, its version, and its text if the server may have altered that.
    """
    headers = {"If-None-Match": "*"} if etag is None else {"If-Match": etag}
    with _connected(login) as server:
        server.ask(url, "d:getetag")  # Signs in. A server may hang up on a body that comes with no password.
        sent = data
        if data is None:
            reply = server.send("DELETE", url, "", headers)
        else:
            form = "vcard" if data.upper().startswith("BEGIN:VCARD") else "calendar"
            headers["Content-Type"] = f"text/{form}; charset=utf-8"
            reply = server.send("PUT", url, data, headers)
            # Nextcloud keeps a deleted event's UID for as long as it is in the bin.
            if etag is None and reply is not None and reply.status == 400 and _IN_THE_BIN.search(reply.raw):
                uid = str(uuid.uuid4())
                url, sent = urljoin(url, f"{uid}.ics"), _UID.sub(f"UID:{uid}", data)
                reply = server.send("PUT", url, sent, headers)
        if reply is not None and (reply.status == 412 or (reply.status == 404 and etag is not None)):
            return None
        if reply is None or reply.status >= 300:
            raise server.failed(reply)
        url = urljoin(url, reply.headers.get("Location", ""))
        version = str(reply.headers.get("ETag", ""))
        if data is None or (version and not version.startswith("W/")):
            return _name(url), version, None if sent == data else sent
        # A server that altered what it got names no strong version. The write has worked, whatever comes now.
        with contextlib.suppress(Exception):
            kind = "card" if form == "vcard" else "event"
            return _name(url), *_fetched(server, urljoin(url, "."), kind, [urlsplit(url).path])[_name(url)]
        return _name(url), '"unknown"', None


def make_list(login: Login, name: str) -> bool:
    """Returns False if the server lets no program make one, as Posteo doesn't."""
    with _connected(login) as server:
        if home := dict(server.homes()).get("caldav"):
            with contextlib.suppress(DAVError):
                server.calendars_in(home).make_calendar(name, supported_calendar_component_set=["VTODO"])
                return True
    return False
