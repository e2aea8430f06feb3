"""Web addresses: whether one is private, and whether anyone but the model has named it."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from rapidfuzz import fuzz, process

from agents.contracts.errors import RefusedError, ToolError

PRIVATE = "It is on this computer or your own network, which a web page shouldn't be able to reach."
_MOST_KEPT = 20_000
_LINK = re.compile(r"https?://[^\s<>\"“”]+", re.IGNORECASE)
_BARE = re.compile(
    r"(?<![\w@./-])(?:(?:[a-z\d-]{1,63}\.){1,8}[a-z\d]{1,24}|localhost)(?::\d+)?(?:/[^\s<>\"“”]*)?", re.IGNORECASE
)
_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")


def web_address(text: str) -> str:
    """`text` as a full http or https address."""
    url = text.strip() if re.match(r"\s*[\w+.-]+:(?!\d)", text) else f"https://{text.strip()}"
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and not re.search(r"[@\\\s%]", parts.netloc)
            and url.isprintable()
        ):
            return url.replace(" ", "%20")
    except ValueError:
        pass
    raise RefusedError(f"{text[:100]!r} isn't a web address. It must be http or https, with no password in it.")


def site_of(url: str) -> str:
    """An address's host and port, as "host:port"."""
    parts = urlsplit(url)
    return f"{parts.hostname}:{parts.port or (443 if parts.scheme in ('https', 'wss') else 80)}"


def is_allowed(url: str, sites: Iterable[str]) -> bool:
    return bool({site_of(url), urlsplit(url).hostname} & set(sites))


def resolved(url: str) -> tuple[list[str], bool]:
    """The IP addresses of an address's host, and whether any is private. This blocks during the lookup."""
    host = urlsplit(url).hostname or ""
    try:
        found = list(
            dict.fromkeys(str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
        )
    except (OSError, UnicodeError):
        raise ToolError(f"{host[:80]} can't be found. Check the address and the network.") from None
    return found, not all(map(_is_public, found))


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        inside = (
            ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
            if address in _TRANSLATED
            else address.ipv4_mapped or address.sixtofour
        )
        address = inside or address
    return address.is_global and not address.is_multicast


def _key(url: str) -> str:
    host, _, rest = re.sub(r"(?i)^https?://(?:www\.)?|^www\.|#.*", "", unquote(url)).partition("/")
    return f"{host.lower()}/{rest}".rstrip("/")


class Trail:
    """The addresses that the user, a page or a search has named. One that isn't here was made up."""

    def __init__(self) -> None:
        self._seen: dict[str, str] = {}

    def said(self, text: str) -> None:
        """Adds the addresses in the user's own words, which may leave out the https, or say "dot"."""
        text = re.sub(r"(?i)(?<=\w) dot (?=\w)", ".", text[:100_000])
        self.read(text)
        self.add(each.rstrip(".,;:!?)") for each in _BARE.findall(text))

    def read(self, text: str) -> None:
        self.add(
            form
            for each in _LINK.findall(text)
            for form in (each, each.rstrip(".,;:!?)]'"), each.partition(")")[0])
        )

    def add(self, urls: Iterable[str]) -> None:
        for url in urls:
            key = _key(url)
            self._seen.pop(key, None)
            self._seen[key] = url
        if len(self._seen) > _MOST_KEPT:
            self._seen = dict(list(self._seen.items())[-_MOST_KEPT // 2 :])

    def has(self, url: str) -> bool:
        return _key(url) in self._seen

    def nearest(self, url: str) -> list[str]:
        return [
            self._seen[key]
            for key, *_ in process.extract(_key(url), list(self._seen)[-2000:], scorer=fuzz.ratio, limit=5)
        ]
