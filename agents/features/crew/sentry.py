"""Sentry compares an inventory with what it has seen before. That is code; a model only explains the news."""

import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from agents.contracts.errors import ModelError, ToolError
from agents.contracts.messages import Message, Model
from agents.features.crew import jobs
from agents.features.crew.inventory import Thing
from agents.features.crew.worker import Run
from agents.language.wording import counted
from agents.platform import flatpak
from agents.platform.child import within
from agents.platform.store import Store
from agents.services.web import relay

SENTRY = "sentry"
ROUND = "Look for new sockets, services and programs"
NOTHING_NEW = "Nothing is new."
_MOST_TOLD = 40
_LASTING = ("service", "autostart entry", "cron entry")


async def inventory() -> list[Thing]:
    if flatpak.inside():
        raise ToolError("A Flatpak can't see the computer's programs. For Sentry, run Warden from its source.")
    late = "Taking the inventory took over a minute."
    return list(await within(60, late, "agents.features.crew.inventory:take", list(relay.open_ports)))


def _is_urgent(thing: Thing) -> bool:
    kind, words = thing
    return kind in _LASTING or (kind == "listener" and not words.rpartition(" ")[2].startswith(("127.", "::1")))


class Sentry:
    """The routine for one round: takes the inventory, and reports what is new in it."""

    def __init__(self, store: Store, model: Model, prompt: str, masked: Callable[[str], str]) -> None:
        self.inventory: Callable[[], Awaitable[list[Thing]]] = inventory
        self._store = store
        self._model = model
        self._prompt = prompt
        self._masked = masked

    async def __call__(self, run: Run) -> tuple[str, None]:
        things = [(kind, self._masked(words)) for kind, words in await self.inventory()]
        first, new = await self._store.run(partial(self._compare, run, things))
        if first or not new:
            # A round that nobody asked for keeps quiet.
            run.job = replace(run.job, told=not run.job.request)
            if first:
                return f"It has learned the {counted(len(things), 'thing')} that are here now.", None
            return NOTHING_NEW, None
        report = _report(new)
        try:
            words = await self._model.answer(report, head=Message("system", self._prompt))
        except ModelError:
            words = ""
        if words:
            report += f"\n\nA model's explanation, unchecked: {words[:1500]}"
        return report, None

    def _compare(self, run: Run, things: list[Thing], db: sqlite3.Connection) -> tuple[bool, list[Thing]]:
        """Adds the new things to the baseline. Returns whether this is the first round, and those things.

        The report is stored in the same write, so that a crash neither loses nor repeats it.
        """
        known = {tuple(row) for row in db.execute("SELECT kind, key FROM baseline")}
        new = sorted(
            {each for each in things if each not in known},
            key=lambda each: (not _is_urgent(each), each[0] == "program", each),
        )
        new = new[:_MOST_TOLD] if known else new
        db.executemany("INSERT INTO baseline VALUES (?, ?)", new)
        if known and new:
            run.job = replace(run.job, urgent=any(map(_is_urgent, new)), sources=("Sentry's inventory",))
            jobs.update(replace(run.job, status=jobs.Status.DONE, report=_report(new)), db)
        return not known, new


def _report(new: list[Thing]) -> str:
    return "\n".join(f"New {kind}: {words[:300]}." for kind, words in new)
