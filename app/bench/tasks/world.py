"""What a task finds: its files, its events, and a site on the loopback."""

import asyncio
import contextlib
import json
import re
import threading
from collections.abc import Iterator, Sequence
from datetime import timedelta
from email.utils import parseaddr
from functools import lru_cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

import icalendar

from agents.language import words
from agents.services.accounts import item_store
from agents.services.accounts.calendars import editing, reading
from agents.services.documents import formats
from app.bench.tasks.task import Event
from app.wiring.core import Core

OUTSIDE = "outside/"


class Site:
    """A task's made-up website, which also answers searches and keeps a list of its visits."""

    def __init__(self) -> None:
        self.pages: dict[str, str] = {}
        self.visits: list[str] = []
        """Each visit, as its method, path and body."""
        self.url = ""

    def answer(self, path: str) -> tuple[int, str, str]:
        page, _, query = path.partition("?")
        if page == "/search":
            asked = words.content(unquote_plus(query).removeprefix("q=").partition("&format")[0])
            titles = {
                name: found[1]
                for name, text in self.pages.items()
                if (found := re.search("<title>(.*?)</title>", text))
            }
            hits = [
                {"title": title, "url": self.url + name, "content": ""}
                for name, title in titles.items()
                if asked & words.content(title)
            ]
            return 200, "application/json", json.dumps({"results": hits})
        if page not in self.pages:
            return 404, "text/html", "There is no such page."
        return (
            200,
            "application/octet-stream" if page.endswith(".csv") else "text/html; charset=utf-8",
            self.pages[page],
        )


@contextlib.contextmanager
def served_site() -> Iterator[Site]:
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0))).decode(errors="replace")
            site.visits.append(unquote_plus(f"{self.command} {self.path} {body}").strip())
            status, kind, text = site.answer(self.path)
            self.send_response(status)
            self.send_header("content-type", kind)
            self.end_headers()
            with contextlib.suppress(OSError):
                self.wfile.write(text.encode())

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, *_: Any) -> None:
            """Visits are kept, not printed."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def put_file(path: Path, text: str) -> None:
    """Writes a task's file. Where the suffix calls for a document or a picture, that is made from the text."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".png":
        from PIL import Image, ImageDraw, ImageFont

        picture = Image.new("RGB", (720, 360), "white")
        ImageDraw.Draw(picture).multiline_text((30, 30), text, "black", ImageFont.load_default(36), spacing=14)
        picture.save(path)
    elif path.suffix in (".pdf", ".docx", ".xlsx"):
        path.write_bytes(formats.create(text, path.suffix, path.stem))
    else:
        path.write_text(text)


async def put_events(core: Core, events: Sequence[Event]) -> None:
    calendar = await core.records.store.run(partial(item_store.local, kind="event"))
    today = core.now().date().isoformat()
    prepared = await asyncio.to_thread(lambda: [_prepared(each, today) for each in events])
    await core.services.mirror.store_items(calendar.id, [(each["uid"], "", each) for each in prepared])


@lru_cache(1000)
def _prepared(event: Event, today: str) -> item_store.Prepared:
    part = icalendar.Event()
    part.add("SUMMARY", event.title)
    part.add("DTSTART", event.at)
    part.add("DTEND", event.at + timedelta(minutes=event.minutes))
    if event.place:
        part.add("LOCATION", event.place)
    for guest in event.guests:
        name, address = parseaddr(guest)
        part.add("ATTENDEE", f"mailto:{address}", {"CN": name} if name else {})
    return reading.prepared(editing.around(part).to_ical().decode(), today)
