"""Reads RSS and Atom feeds, for the news and for podcasts."""

import calendar
import io
import re
from dataclasses import dataclass
from typing import Any

from agents.contracts.errors import ToolError
from agents.language.words import one_line
from agents.platform.child import within
from agents.services.web.outside import Outside

MOST_ITEMS = 100
_FRESH_FOR = 600
_USABLE_FOR = 86400
_MOST_KEPT = 50
_LONGEST_SUMMARY = 1200


@dataclass(frozen=True)
class Item:
    """One story or episode. All of it is a stranger's text."""

    title: str
    summary: str
    link: str
    at: float
    """When it was published, or 0."""
    topics: str
    sound: str
    """The address of its audio, if it has any."""


@dataclass(frozen=True)
class Feed:
    """A feed's items, in its own order."""

    title: str
    items: tuple[Item, ...]
    caveat: str


class Feeds:
    """Fetches feeds, and has a child process read each once."""

    def __init__(self, outside: Outside) -> None:
        self._outside = outside
        self._read: dict[tuple[str, float], tuple[str, list[dict[str, Any]]]] = {}

    async def get(self, name: str, url: str, *, is_chosen: bool) -> Feed:
        fetched = await self._outside.get(
            name, url, fresh_for=_FRESH_FOR, usable_for=_USABLE_FOR, is_chosen=is_chosen
        )
        key = url, fetched.at
        if key not in self._read:
            read = await within(
                15, f"The feed of {name} takes too long to read.", f"{__name__}:read", name, fetched.data
            )
            self._read = dict([*self._read.items(), (key, read)][-_MOST_KEPT:])
        title, items = self._read[key]
        return Feed(title, tuple(Item(**each) for each in items), fetched.caveat)


def read(name: str, data: bytes) -> tuple[str, list[dict[str, Any]]]:
    """In a child process: a feed's title and items."""
    import feedparser

    feed = feedparser.parse(io.BytesIO(data))  # Given bytes, it would take them for a file's name.
    if not feed.get("version") and not feed.entries:
        raise ToolError(f"The address of {name} isn't an RSS or Atom feed.")
    return _text(feed.feed.get("title", ""))[:80], [
        _item(each) for each in feed.entries[:MOST_ITEMS] if each.get("title")
    ]


def _item(entry: Any) -> dict[str, Any]:
    published = entry.get("published_parsed") or entry.get("updated_parsed")
    sounds = (
        each.get("href", "") for each in entry.get("enclosures", ()) if not each.get("type", "").startswith("image")
    )
    return {
        "title": _text(entry["title"])[:200],
        "summary": _text(entry.get("summary", "")[: 20 * _LONGEST_SUMMARY])[:_LONGEST_SUMMARY],
        "link": str(entry.get("link", ""))[:1000],
        "at": calendar.timegm(published) if published else 0,
        "topics": " ".join(str(tag.get("term")) for tag in entry.get("tags", ()))[:500],
        "sound": str(next(sounds, ""))[:2000],
    }


def _text(html: str) -> str:
    from bs4 import BeautifulSoup

    spaced = re.sub(r"(?i)(?=</?(?:p|br|div|li|h\d|td)\b)", " ", html)
    return one_line(BeautifulSoup(f"<p>{spaced}</p>", "html.parser").get_text())
