"""`warden bench day`: times the agenda, mail search and the window, with 5,000 events and 50,000 messages."""

import argparse
import asyncio
import random
import statistics
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import Any

from agents.contracts.calls import Call, Outcome
from agents.features.calendar.feature import CalendarFeature
from agents.features.mail import cache
from agents.seat.turn import Turn
from app import local_time
from app.bench import day_pages
from app.bench.report import Report
from app.bench.scratch import Denying, Scratch, scratch, word
from app.errors import WardenError
from app.paths import Home
from app.wiring.core import Core

EVENTS = 5000
MESSAGES = 50_000
_TARGET = 200
_LONGEST_FREEZE = 100
_RUNS = 20
_CALLS: dict[str, tuple[str, dict[str, Any]]] = {
    "agenda: tomorrow": ("calendar", {"action": "agenda", "day": "tomorrow"}),
    "agenda: next month": ("calendar", {"action": "agenda", "day": "next month"}),
    "agenda: the next event": ("calendar", {"action": "next"}),
    "agenda: by a word": ("calendar", {"action": "search", "title": word(7)}),
    "agenda: free time next week": ("calendar", {"action": "free", "day": "next week"}),
    "mail: unread": ("email", {"action": "unread"}),
    "mail: by sender and days": ("email", {"action": "search", "sender": word(3), "day": "last 90 days"}),
    "mail: by a rare word": ("email", {"action": "search", "query": word(9000)}),
    "mail: by a word that all have": ("email", {"action": "search", "query": "regards"}),
}


def _calendar(chance: random.Random) -> str:
    """An iCalendar file of made-up events over three years. One in twenty repeats every week."""
    lines = ["BEGIN:VCALENDAR"]
    for number in range(EVENTS):
        start = local_time.now().replace(hour=chance.randrange(8, 19), minute=0) + timedelta(
            chance.randrange(-730, 365)
        )
        lines += ["BEGIN:VEVENT", f"UID:{number}", f"SUMMARY:{word(chance.randrange(500))} {word(number)}"]
        lines += [f"DTSTART;TZID=Europe/Berlin:{start:%Y%m%dT%H%M00}", "DURATION:PT1H"]
        if number % 20 == 0:
            lines.append("RRULE:FREQ=WEEKLY")
        lines.append("END:VEVENT")
    return "\n".join([*lines, "END:VCALENDAR"])


async def _fill_mail(core: Core, chance: random.Random) -> None:
    now = time.time()
    words = [word(number) for number in range(20_000)]
    weights = [1 / (rank + 1) for rank in range(len(words))]
    texts = chance.choices(words, weights, k=MESSAGES * 120)
    empty: dict[str, Any] = {name: [] for name in ("to", "cc", "bcc", "reply-to", "references", "files")}
    new = [
        empty
        | {"uid": uid, "at": now - (MESSAGES - uid) * 1800, "whole": True, "message_id": f"<{uid}@bench>"}
        | {
            "from": [word(uid % 400), f"{word(uid % 400)}@example.test"],
            "subject": " ".join(texts[uid * 120 : uid * 120 + 5]),
        }
        | {"text": f"{' '.join(texts[uid * 120 + 5 : uid * 120 + 120])} Regards"}
        for uid in range(MESSAGES)
    ]
    # The account names no server, so none is contacted.
    account = await core.records.store.write(
        """INSERT INTO accounts (settings) VALUES ('{"kind": "mail", "name": "bench"}')"""
    )
    state = {"name": "INBOX", "validity": 1, "uids": range(MESSAGES), "unseen": range(0, MESSAGES, 10), "new": new}
    await core.records.store.run(partial(cache.take, account, "inbox", state))


async def _milliseconds(work: Callable[[], Awaitable[object]]) -> list[float]:
    times = []
    for _ in range(_RUNS):
        began = time.perf_counter()
        await work()
        times.append(1000 * (time.perf_counter() - began))
    return times


async def _measure(place: Scratch, report: Report) -> None:
    chance = random.Random(1)
    async with place.opened() as core:

        async def call(tool: str, args: dict[str, Any]) -> None:
            await core.records.store.write("UPDATE accounts SET synced = ?", (time.time(),))
            receipt = await core.gate.run(Call(tool, args), Turn(0, "", Denying(), lambda _: None))
            if receipt.outcome is not Outcome.OK or " no " in receipt.result[:12]:
                raise WardenError(f"A call found nothing: {receipt.result}")

        async def timed() -> dict[str, list[float]]:
            return {name: await _milliseconds(partial(call, *each)) for name, each in _CALLS.items()}

        file = place.home.workspace / "events.ics"
        file.write_text(_calendar(chance))
        began = time.perf_counter()
        await core.features.of(CalendarFeature).import_file(file)
        report.row(f"import {EVENTS:,} events", time.perf_counter() - began, "s")
        await _fill_mail(core, chance)
        plain = statistics.median(await _milliseconds(partial(call, "clock", {"action": "time"})))
        for name, times in (await timed()).items():
            target = f"slowest under {_TARGET} ms ({max(times):.0f})"
            report.row(name, statistics.median(times), "ms", stock=plain, target=target, met=max(times) < _TARGET)


def run(args: argparse.Namespace, _home: Home) -> None:
    report = Report(args, "clock")
    with scratch() as place:
        report.heading(f"{EVENTS:,} events and {MESSAGES:,} messages")
        asyncio.run(_measure(place, report))
        report.heading("The longest that each action freezes the window")
        for name, freeze in day_pages.measured(place).items():
            report.row(name, freeze, "ms", target=f"under {_LONGEST_FREEZE} ms", met=freeze < _LONGEST_FREEZE)
