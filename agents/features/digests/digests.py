"""Puts a digest together without a model."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from agents.features.calendar.agenda import Agenda, source_of
from agents.features.calendar.wording import MOST_TOLD, event_text
from agents.features.mail import findings, wording
from agents.features.mail.cache import SOURCE, Query
from agents.features.mail.mailbox import Mailbox
from agents.features.projects.work import projects
from agents.language.list_names import TO_DO
from agents.language.moments import later
from agents.language.periods import Period, midnight
from agents.language.wording import counted, day_text, listed, time_text
from agents.services.schedule.entries import Entries
from agents.services.schedule.firings import Firings, Status

Span = Literal["hourly", "daily", "weekly"]
NOTHING_NEW = "Nothing is coming in the next hour, and no mail is new."
_WEATHER = "Weather"
_MOST = 5


@dataclass(frozen=True)
class Section:
    """One heading of a digest with its lines. `more` counts the lines that were left out."""

    title: str
    lines: tuple[str, ...]
    more: int = 0


@dataclass(frozen=True)
class Digest:
    """A finished briefing. `caveat` says which accounts may be out of date."""

    span: Span
    sections: tuple[Section, ...]
    caveat: str
    source: str

    @property
    def empty(self) -> str:
        return (
            NOTHING_NEW
            if self.span == "hourly"
            else f"Nothing is planned or waiting {'today' if self.span == 'daily' else 'in the next 7 days'}."
        )

    @property
    def text(self) -> str:
        parts = []
        for section in self.sections:
            more = f"; and {section.more} more" if section.more else ""
            parts.append(f"{section.title}: {'; '.join(section.lines)}{more}.")
        if all(section.title == _WEATHER for section in self.sections):
            parts.append(self.empty)
        return "\n\n".join(parts) + self.caveat


class Digests:
    """Makes digests from the weather, the calendar, the reminders, the projects, the to-do list and the mail."""

    def __init__(
        self,
        agenda: Agenda,
        mailbox: Mailbox,
        entries: Entries,
        firings: Firings,
        weather: Callable[[], Awaitable[str]],
    ) -> None:
        self._weather = weather
        self._agenda = agenda
        self._mailbox = mailbox
        self._entries = entries
        self._firings = firings

    async def made(self, span: Span) -> Digest:
        now = self._mailbox.now()
        store = self._mailbox.store
        if span == "hourly":
            end = later(now, 3600)
        else:
            end = midnight(now.date() + timedelta(1 if span == "daily" else 7), now.tzinfo)
        today = now.date()
        day = None if span == "weekly" else now.date()
        events = [
            each
            for each in await self._agenda.during(Period(now, end, ""))
            if span != "hourly" or each.start >= now
        ]
        reminders = [
            f"{each.text[:200]} at {time_text(each.at)}{'' if day else f' {day_text(each.at.date(), today)}'}"
            for each in await self._entries.all("reminder")
            if each.at < end and not each.paused
        ]
        since = now.timestamp() - 3600 if span == "hourly" else Query.since
        letters, unread = await self._mailbox.search(Query(since=since, roles=("inbox",), unread=True), _MOST)
        weather = await self._weather() if span == "daily" else ""
        sections = [
            _section(_WEATHER, [weather.removesuffix(".")] if weather else []),
            _section(
                {"hourly": "In the next hour", "daily": "Today", "weekly": "In the next 7 days"}[span],
                [event_text(each, today, day) for each in events],
                MOST_TOLD,
            ),
            _section("Reminders", reminders),
            *([] if span == "hourly" else await self._work(now, end)),
            Section("Unread mail", tuple(wording.headlines([each], 1) for each in letters), unread - len(letters)),
        ]
        waiting = len(await store.run(findings.waiting)) + len(await self._firings.having(Status.WAITING))
        if waiting and span != "hourly":
            sections.append(
                Section("Waiting on the Today page", (f"{counted(waiting, 'thing')} for you to confirm",))
            )
        caveat = await self._mailbox.accounts.caveat()
        source = listed(list(filter(None, (source_of(events), SOURCE if letters else ""))))
        return Digest(span, tuple(each for each in sections if each.lines), caveat, source)

    async def _work(self, now: datetime, end: datetime) -> list[Section]:
        store = self._mailbox.store
        things = [
            each for project in await store.run(projects) if project.own.done is None for each in project.open
        ]
        due = sorted(
            (each for each in things if each.due and each.due < end.date().isoformat()), key=lambda each: each.due
        )
        rows = await store.rows(
            "SELECT item FROM todos WHERE list = ? AND removed_at IS NULL ORDER BY id", (TO_DO,)
        )
        return [
            _section(
                "Due", [", ".join([f"{each.text} for {each.project}", *each.remarks(now.date())]) for each in due]
            ),
            _section("Blocked", [f"{each.project}, by {each.text}" for each in things if each.kind == "blocker"]),
            _section("To do", [row[0][:200] for row in rows]),
        ]


def _section(title: str, lines: list[str], most: int = _MOST) -> Section:
    return Section(title, tuple(lines[:most]), len(lines[most:]))
