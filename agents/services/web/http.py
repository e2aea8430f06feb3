"""One request, to the very IP address that was judged, with each redirect judged again."""

import ssl
from dataclasses import dataclass
from urllib.parse import urljoin

import httpx

from agents.contracts.errors import ToolError
from agents.platform.files import decode
from agents.services.web.addresses import is_allowed, resolved, site_of, web_address

MAX_BYTES = 20_000_000
_MOST_REDIRECTS = 10
_HEADERS = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64) Warden", "Accept-Encoding": "gzip"}


class PrivateError(Exception):
    """A request, or a redirect, leads to a private address that isn't allowed."""

    def __init__(self, url: str) -> None:
        self.url = url


@dataclass(frozen=True)
class Reply:
    """A server's reply. `kind` is its media type, such as "text/html"."""

    url: str
    status: int
    kind: str
    charset: str | None
    data: bytes
    retry_after: str = ""

    @property
    def text(self) -> str:
        return decode(self.data, self.charset) or ""


def request(
    url: str,
    allowed: list[str],
    method: str = "GET",
    headers: dict[str, str] | None = None,
    body: bytes = b"",
    *,
    stay: bool = False,
    seconds: float = 20,
) -> Reply:
    """`allowed` are the private sites that it may reach. With `stay`, it follows no redirect to another site."""
    first = url
    for _ in range(_MOST_REDIRECTS):
        addresses, private = resolved(url)
        if private and not is_allowed(url, allowed):
            raise PrivateError(url)
        reply, onward = _send(url, addresses, method, _HEADERS | (headers or {}), body, seconds)
        if not onward or method != "GET":
            return reply
        url = web_address(urljoin(url, onward))
        if stay and (site_of(url), url[:5]) != (site_of(first), first[:5]):
            raise ToolError(f"It redirects to {site_of(url)}, which doesn't get this service's key.")
    raise ToolError(f"{site_of(first)} redirects in a circle.")


def _send(
    url: str, addresses: list[str], method: str, headers: dict[str, str], body: bytes, seconds: float
) -> tuple[Reply, str]:
    cause = "can't be reached"
    with httpx.Client(
        timeout=httpx.Timeout(seconds, connect=min(seconds, 5)),
        trust_env=False,
        verify=ssl.create_default_context(),
    ) as client:
        for address in addresses[:3]:
            try:
                named = httpx.URL(url)
                data = bytearray()
                sent = {
                    "headers": headers | {"Host": named.netloc.decode()},
                    "extensions": {"sni_hostname": named.raw_host.decode()},
                }
                with client.stream(
                    method,
                    named.copy_with(host=address),
                    content=body or None,
                    headers=sent["headers"],
                    extensions=sent["extensions"],
                ) as reply:
                    for piece in () if reply.is_redirect else reply.iter_bytes():
                        data += piece
                        if len(data) > MAX_BYTES:
                            raise ToolError("That is over 20 MB. Download it with the browser.")
                kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
                location = reply.headers.get("location", "") if reply.is_redirect else ""
                wait = reply.headers.get("retry-after", "")
                return Reply(url, reply.status_code, kind, reply.charset_encoding, bytes(data), wait), location
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                cause = "has a certificate that can't be trusted" if "CERTIFICATE" in str(error) else cause
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
                raise ToolError(f"{site_of(url)} broke off, or took too long.") from None
    raise ToolError(f"{site_of(url)} {cause}.")
