"""A project is its rows: its own, and one for each task, deliverable, blocker, amount and stretch of time."""

import sqlite3
from dataclasses import dataclass
from datetime import date, datetime

from agents.features.projects.money import money_text
from agents.language.wording import counted, day_text, duration_text

THINGS = ("blocker", "deliverable", "task")
MONEY = ("budget", "expense", "income")
PRIORITIES = ("high", "normal", "low")
_MOST_TOLD = 8


@dataclass(frozen=True)
class Work:
    """One row of the `work` table: a project itself, or one of its items, amounts or stretches of time."""

    id: int
    project: str
    kind: str
    text: str
    at: float
    priority: str
    due: str
    amount: int
    """Money in hundredths, or time in seconds."""
    currency: str
    done: float | None
    """When it was finished, or None. For a stretch of time, None means that the clock still runs."""

    def remarks(self, today: date) -> list[str]:
        remarks = []
        if self.priority != "normal":
            remarks.append(f"{self.priority} priority")
        if self.due:
            due = date.fromisoformat(self.due)
            remarks.append(f"{'was due' if due < today else 'due'} {day_text(due, today)}")
        return remarks


def time_spent(seconds: float) -> str:
    """A length of time in words. It uses hours and never days, since a day of work isn't 24 hours."""
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours < 24:
        return duration_text(seconds if seconds < 60 else (60 * hours + minutes) * 60)
    if minutes:
        return f"{counted(hours, 'hour')} and {counted(minutes, 'minute')}"
    return counted(hours, "hour")


@dataclass(frozen=True)
class Project:
    """A project: the row that stands for it, `own`, and all the rows that belong to it."""

    own: Work
    rows: tuple[Work, ...]

    @property
    def name(self) -> str:
        return self.own.project

    @property
    def open(self) -> list[Work]:
        """The unfinished blockers, deliverables and tasks, the most pressing first."""
        things = (each for each in self.rows if each.kind in THINGS and each.done is None)
        return sorted(
            things,
            key=lambda each: (each.kind != "blocker", PRIORITIES.index(each.priority), each.due or "9", each.id),
        )

    @property
    def running(self) -> Work | None:
        return next((each for each in self.rows if each.kind == "time" and each.done is None), None)

    def seconds(self, now: datetime, since: float = -1e18, until: float = 1e18) -> float:
        times = (each for each in self.rows if each.kind == "time" and since <= each.at < until)
        return sum(max(0, now.timestamp() - each.at) if each.done is None else each.amount for each in times)

    def money(self) -> list[str]:
        """What was spent and earned, in words. Currencies are never added to one another."""
        said = []
        for currency in dict.fromkeys(each.currency for each in self.rows if each.kind in MONEY):
            budget, spent, earned = (
                sum(each.amount for each in self.rows if (each.kind, each.currency) == (kind, currency))
                for kind in MONEY
            )
            if budget:
                over = ", which is over budget" if spent > budget else ""
                said.append(f"{money_text(spent, currency)} spent of {money_text(budget, currency)}{over}")
            elif spent:
                said.append(f"{money_text(spent, currency)} spent")
            if earned:
                said.append(f"{money_text(earned, currency)} earned")
        return said

    def figures(self, now: datetime) -> list[str]:
        figures = [*self.own.remarks(now.date()), *self.money()]
        if seconds := self.seconds(now):
            figures.append(f"{time_spent(seconds)} tracked")
        if self.running:
            figures.append("the clock is running")
        return figures

    def status(self, now: datetime) -> str:
        figures = self.figures(now)
        if not self.open:
            figures.append("nothing is open")
        title = f"{self.name} (closed)" if self.own.done else self.name
        parts = [f"{title}: {'; '.join(figures)}." if figures else f"{title}."]
        for kind in THINGS:
            if things := [each for each in self.open if each.kind == kind]:
                lines = [", ".join([each.text, *each.remarks(now.date())]) for each in things[:_MOST_TOLD]]
                if len(things) > _MOST_TOLD:
                    lines.append("and more")
                parts.append(f"{counted(len(things), kind)}: {'; '.join(lines)}.")
        return " ".join(parts)


def projects(db: sqlite3.Connection) -> list[Project]:
    """All projects, the open ones first, by priority."""
    rows: dict[str, list[Work]] = {}
    for row in db.execute("SELECT * FROM work ORDER BY id"):
        rows.setdefault(row["project"], []).append(Work(*row))
    found = [Project(own, tuple(each)) for each in rows.values() for own in each if own.kind == "project"]
    return sorted(
        found, key=lambda each: (each.own.done is not None, PRIORITIES.index(each.own.priority), each.own.id)
    )
