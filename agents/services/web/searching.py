"""Search engines: SearXNG, DuckDuckGo's plain page, and YouTube. It runs in a child process."""

import json
import re
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup

from agents.contracts.errors import ToolError
from agents.platform.content_lines import one_line
from agents.services.web import http
from agents.services.web.addresses import site_of

Hit = tuple[str, str, str]
"""A title, an address and a snippet."""
_MOST = 8


def _get(url: str, headers: dict[str, str] | None = None) -> http.Reply:
    """The engine is the user's choice, so it may be on their own network."""
    try:
        return http.request(url, [site_of(url)], headers=headers)
    except http.PrivateError:
        raise ToolError("The search engine redirects to a private address, so it wasn't followed.") from None


def searxng(server: str, query: str) -> list[Hit]:
    reply = _get(f"{server.rstrip('/').removesuffix('/search')}/search?{urlencode({'q': query, 'format': 'json'})}")
    try:
        return [
            (one_line(each.get("title"), 150), str(each["url"]), one_line(each.get("content"), 250))
            for each in json.loads(reply.data)["results"][:_MOST]
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ToolError(
            f"{site_of(server)} gave no JSON (HTTP {reply.status}). Add json to search.formats in its settings.yml."
        ) from None


def duckduckgo(server: str, query: str) -> list[Hit]:
    reply = _get(f"{server}?{urlencode({'q': query})}")
    page = BeautifulSoup(reply.text, "lxml")
    hits = []
    for result in page.select(".result:not(.result--ad)"):
        if link := result.select_one("a.result__a[href]"):
            href = urljoin(server, str(link["href"]))
            snippet = result.select_one(".result__snippet")
            url = parse_qs(urlsplit(href).query).get("uddg", [href])[0]
            hits.append((one_line(link.get_text(), 150), url, one_line(snippet and snippet.get_text(), 250)))
    if not hits and not page.select_one(".no-results"):
        raise ToolError(f"DuckDuckGo turned the search down (HTTP {reply.status}). Try later, or set web.searxng.")
    return hits[:_MOST]


def youtube(server: str, query: str) -> list[Hit]:
    # The cookie declines tracking. Without an answer, Europe gets a consent page.
    page = _get(f"{server}/results?{urlencode({'search_query': query})}", {"Cookie": "SOCS=CAI"}).text
    found = re.findall(
        r'"videoRenderer":\{"videoId":"([\w-]{11})".{0,3000}?"title":\{"runs":\[\{"text":("(?:[^"\\]|\\.)*")', page
    )
    return [(one_line(json.loads(title), 150), f"{server}/watch?v={video}", "") for video, title in found[:_MOST]]
