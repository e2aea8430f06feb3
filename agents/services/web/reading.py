"""A page as readable text. It runs in a child process.

trafilatura isn't used for this. It keeps text that the page hides, where planted orders are put, and it drops
lists of links, by which the model finds the next page. tests/test_libraries.py shows both.
"""

import contextlib
import tempfile
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from agents.contracts.errors import ToolError
from agents.platform.files import decode_page, encoding_of
from agents.services.documents import formats, markup
from agents.services.web import http

MAX_TEXT = 200_000
_SAMPLE = 10_000
_CLUTTER = (
    "script, style, template, noscript, nav, footer, aside, svg, [hidden], [aria-hidden=true], "
    "[style*='display:none'], [style*='display: none']"
)


def fetch(url: str, allowed: list[str]) -> tuple[str, str | None, list[str]]:
    """A page's final address, text and links. The text is None if that address is private and not `allowed`."""
    try:
        reply = http.request(url, allowed)
    except http.PrivateError as private:
        return private.url, None, []
    if reply.status >= 400:
        advice = " Try the browser." if reply.status in (401, 403, 429) else ""
        raise ToolError(f"The site answered HTTP {reply.status}.{advice}")
    if "html" in reply.kind or reply.data[:100].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return reply.url, *_of_html(reply)
    if reply.data.startswith(b"%PDF-"):
        with tempfile.NamedTemporaryFile(suffix=".pdf") as file:
            file.write(reply.data)
            file.flush()
            text, _ = formats.read(file.name, start=0, size=MAX_TEXT, only=0)
            return reply.url, text or "It is a scan, with no text.", []
    if not encoding_of(reply.data[:_SAMPLE]):
        raise ToolError(f"That isn't text ({reply.kind[:60] or 'a file'}). Download it with the browser.")
    return reply.url, reply.text[:MAX_TEXT], []


def _of_html(reply: http.Reply) -> tuple[str, list[str]]:
    page = BeautifulSoup(decode_page(reply.data, reply.charset) or "", "lxml")
    links = []
    for anchor in page.select("a[href]"):
        with contextlib.suppress(ValueError):
            link = urljoin(reply.url, str(anchor["href"]).strip())
            links.append(link)
            anchor["href"] = link
    title = page.title.get_text(" ", strip=True) if page.title else ""
    for each in page.select(_CLUTTER):
        each.extract()
    main = page.select("main, [role=main]") or page.select("article")
    body = main[0] if len(main) == 1 and len(main[0].get_text()) > 200 else page.body or page
    try:
        text = "".join(markup.as_markdown(markup.from_html(str(body)), exact=False)).strip()
    except RecursionError:
        text = body.get_text(" ", strip=True)
    text = text or "The page has no text without its scripts. Use the browser."
    return f"{title}\n\n{text}"[:MAX_TEXT].strip(), links
