"""Search engines: SearXNG, DuckDuckGo's plain page, Wikipedia and YouTube. It runs in a child process."""

import json
import re
from urllib.parse import parse_qs, quote, urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup

from agents.contracts.errors import ToolError
from agents.platform.content_lines import one_line
from agents.services.web import http
from agents.services.web.addresses import site_of

Hit = tuple[str, str, str]
"""A title, an address and a snippet."""
_MOST = 8
_OK, _TOO_MANY = 200, 429


def _ask(url: str, headers: dict[str, str] | None = None, form: str = "") -> http.Reply:
    """The engine is the user's choice, so it may be on their own network."""
    try:
        return http.request(url, [site_of(url)], "POST" if form else "GET", headers, form.encode())
    except http.PrivateError:
        raise ToolError("The search engine redirects to a private address, so it wasn't followed.") from None


def searxng(server: str, query: str) -> list[Hit]:
    reply = _ask(f"{server.rstrip('/').removesuffix('/search')}/search?{urlencode({'q': query, 'format': 'json'})}")
    if reply.status == _TOO_MANY:
        raise ToolError(f"{site_of(server)} limits searches like Warden's. Turn off its limiter, or try later.")
    try:
        answer = json.loads(reply.data)
        hits = [
            (one_line(each.get("title"), 150), str(each["url"]), one_line(each.get("content"), 250))
            for each in answer["results"][:_MOST]
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ToolError(
            f"{site_of(server)} gave no JSON (HTTP {reply.status}). Add json to search.formats in its settings.yml."
        ) from None
    if not hits and answer.get("unresponsive_engines"):
        raise ToolError(f"The engines that {site_of(server)} asks didn't answer it. Try later.")
    return hits


def wikipedia(server: str, query: str) -> list[Hit]:
    asked = {"action": "query", "list": "search", "srsearch": query, "srlimit": _MOST, "format": "json"}
    reply = _ask(f"{server}/w/api.php?{urlencode(asked)}")
    try:
        return [
            (
                one_line(each["title"], 150),
                f"{server}/wiki/{quote(each['title'].replace(' ', '_'))}",
                one_line(BeautifulSoup(each.get("snippet", ""), "lxml").get_text(), 250),
            )
            for each in json.loads(reply.data)["query"]["search"][:_MOST]
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ToolError(f"Wikipedia turned the search down (HTTP {reply.status}).") from None


def duckduckgo(server: str, query: str) -> list[Hit]:
    """Sends the page's own search form."""
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": server}
    reply = _ask(server, headers, urlencode({"q": query}))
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
    reply = _ask(f"{server}/results?{urlencode({'search_query': query})}", {"Cookie": "SOCS=CAI"})
    if reply.status != _OK:
        raise ToolError(f"YouTube turned the search down (HTTP {reply.status}). Try later.")
    page = reply.text
    found = re.findall(
        r'"videoRenderer":\{"videoId":"([\w-]{11})".{0,3000}?"title":\{"runs":\[\{"text":("(?:[^"\\]|\\.)*")', page
    )
    return [(one_line(json.loads(title), 150), f"{server}/watch?v={video}", "") for video, title in found[:_MOST]]
