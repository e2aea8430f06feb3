"""Lists all that the user has, one thing a line.

An exact task says which lines must come and go, and no other line may change.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import icalendar

from agents.features.timers.feature import TimersFeature
from app.bench.tasks.mail_server import MailServer
from app.bench.tasks.world import OUTSIDE
from app.wiring.core import Core

_KEPT_BY_WARDEN = ("TODO.md", "HEARTBEAT.md", "MEMORY.md", "JOURNAL.md")
_ITEMS = "SELECT data, facts FROM items JOIN collections ON collections.id = collection WHERE kind = ?"


async def inventory(core: Core, mail: MailServer, path_of: Callable[[str], Path]) -> Counter[str]:
    now = core.now()
    things: list[tuple[object, ...]] = [*_mail(mail), *await asyncio.to_thread(lambda: list(_files(path_of)))]
    for row in await core.records.store.rows(_ITEMS, ("event",)):
        things += (_event(each) for each in icalendar.Calendar.from_ical(row["data"]).walk("VEVENT"))
    for row in await core.records.store.rows(_ITEMS, ("card",)):
        card = json.loads(row["facts"])
        things.append(("contact", card["name"], *map(", ".join, (card["phones"], card["emails"])), card["address"]))
    for row in await core.records.store.rows("SELECT list, item FROM todos WHERE removed_at IS NULL"):
        things.append(("list", row["list"], row["item"]))
    for timer in await core.features.of(TimersFeature).timers.all():
        things.append(("timer", timer.name, round(timer.left(now.timestamp()) / 60), timer.paused_at and "paused"))
    for entry in await core.services.entries.all():
        things.append((entry.kind, entry.text, _moment(entry.at), entry.repeat, "paused" if entry.paused else ""))
    return Counter(
        f"{kind}: {' | '.join(' '.join(str(each or '').split()) for each in fields)}" for kind, *fields in things
    )


def _moment(at: Any) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}" if isinstance(at, datetime) else str(at)


def _event(event: Any) -> tuple[object, ...]:
    guests = sorted(str(each).removeprefix("mailto:") for each in event.attendees)
    alerts = [str(-each["TRIGGER"].dt // timedelta(minutes=1)) for each in event.walk("VALARM")]
    minutes = (event.end - event.start) // timedelta(minutes=1)
    repeat = event["RRULE"].to_ical().decode() if "RRULE" in event else ""
    about = event.get("LOCATION"), ", ".join(guests), ", ".join(alerts), repeat
    return "event", event.get("SUMMARY"), _moment(event.start), minutes, *about


def _mail(server: MailServer) -> Iterator[tuple[object, ...]]:
    for role in ("inbox", "archive"):
        for mail in server.folders[role].values():
            state = "read" if mail["seen"] else "unread"
            yield role, mail["from"][1], mail["subject"], mail["message_id"], state
    for mail in server.folders["drafts"].values():
        yield "draft", ", ".join(address for _, address in mail["to"]), mail["subject"], mail["text"]
    for recipients, mail in server.sent:
        yield "sent", ", ".join(recipients), mail["subject"], mail["text"], *(name for name, *_ in mail["files"])


def _files(path_of: Callable[[str], Path]) -> Iterator[tuple[object, ...]]:
    for lead in ("", OUTSIDE):
        for path in path_of(lead).rglob("*"):
            if path.is_file() and path.name not in _KEPT_BY_WARDEN:
                yield "file", lead + str(path.relative_to(path_of(lead))), path.read_text(errors="replace")[:500]
