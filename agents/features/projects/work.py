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
    id: int
    project: str
    kind: str
    text: str
    at: float
    priority: str
    due: str
    amount: int
    """Hundredths, or seconds."""
    currency: str
    done: float | None
    """For time, None while the clock runs."""

    def remarks(self, today: date) -> list[str]:
        due = date.fromisoformat(self.due) if self.due else None
        when = [f"{'was due' if due < today else 'due'} {day_text(due, today)}"] if due else []
        return [f"{self.priority} priority"] * (self.priority != "normal") + when


def time_spent(seconds: float) -> str:
    """In hours, since a day of work isn't 24 of them."""
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours < 24:
        return duration_text(seconds if seconds < 60 else (60 * hours + minutes) * 60)
    return counted(hours, "hour") + f" and {counted(minutes, 'minute')}" * bool(minutes)


@dataclass(frozen=True)
class Project:
    own: Work
    rows: tuple[Work, ...]

    @property
    def name(self) -> str:
        return self.own.project

    @property
    def open(self) -> list[Work]:
        """The most pressing first."""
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
        """Currencies are never added to one another."""
        said = []
        for currency in dict.fromkeys(each.currency for each in self.rows if each.kind in MONEY):
            budget, spent, earned = (
                sum(each.amount for each in self.rows if (each.kind, each.currency) == (kind, currency))
                for kind in MONEY
            )
            of = f" of {money_text(budget, currency)}{', which is over budget' * (spent > budget)}" * bool(budget)
            said += [f"{money_text(spent, currency)} spent{of}"] * bool(spent or budget) + [
                f"{money_text(earned, currency)} earned"
            ] * bool(earned)
        return said

    def figures(self, now: datetime) -> list[str]:
        time = [f"{time_spent(seconds)} tracked"] if (seconds := self.seconds(now)) else []
        return [*self.own.remarks(now.date()), *self.money(), *time, *["the clock is running"] * bool(self.running)]

    def status(self, now: datetime) -> str:
        figures = "; ".join(self.figures(now) + ["nothing is open"] * (not self.open))
        parts = [f"{self.name}{' (closed)' * bool(self.own.done)}{': ' * bool(figures)}{figures}."]
        for kind in THINGS:
            if things := [each for each in self.open if each.kind == kind]:
                lines = [", ".join([each.text, *each.remarks(now.date())]) for each in things[:_MOST_TOLD]]
                parts.append(
                    f"{counted(len(things), kind)}: {'; '.join(lines)}{'; and more' * (len(things) > _MOST_TOLD)}."
                )
        return " ".join(parts)


def projects(db: sqlite3.Connection) -> list[Project]:
    """Open ones first, by priority."""
    rows: dict[str, list[Work]] = {}
    for row in db.execute("SELECT * FROM work ORDER BY id"):
        rows.setdefault(row["project"], []).append(Work(*row))
    found = [Project(own, tuple(each)) for each in rows.values() for own in each if own.kind == "project"]
    return sorted(
        found, key=lambda each: (each.own.done is not None, PRIORITIES.index(each.own.priority), each.own.id)
    )
