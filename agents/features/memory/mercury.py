"""The rolling summary: older conversation, folded into a few lines of MERCURY_MEMORY.md and filed for recall."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from agents.contracts.errors import ModelError
from agents.features.memory import entries
from agents.features.memory.asking import TEXT, Ask, ask_for
from agents.features.memory.entries import Database, Entry, Kind, Source
from agents.features.memory.exchanges import FILED, Exchange, exchanges
from agents.features.memory.facts import SUMMARIES
from agents.language import words
from agents.platform.shared_file import SharedFile
from agents.platform.store import Store, number, set_state
from agents.seat.history import LOADED_TURNS, START

EVERY = 30
KEPT_WHOLE = 6
FOLDED = "memory.folded"
_FOLDED_AT = "memory.folded_at"
_MOST_POINTS = 6
_LONGEST_POINT = 200
_MOST_SHOWN = 3600
_MOST_SECTIONS = 20
_HEAD = ["# Earlier conversation", "", "<!-- Warden's summaries, the newest last. -->"]


class Mercury:
    """Summarises older turns of the conversation, which is called folding them."""

    def __init__(
        self, store: Store, workspace: Path, prompt: str, now: Callable[[], datetime], masked: Callable[[str], str]
    ) -> None:
        self.file = SharedFile(workspace / SUMMARIES)
        self._store = store
        self._prompt = prompt
        self._now = now
        self._masked = masked

    def waiting(self, db: Database) -> int:
        """Turns since the last fold."""
        sql = "SELECT count(DISTINCT turn) FROM messages WHERE turn > ?"
        return int(db.execute(sql, (number(db, _FOLDED_AT),)).fetchone()[0])

    def summary(self, db: Database) -> list[str]:
        """The lines of the file that belong to the current thought."""
        count = len(entries.select(db, "kind = 'summary' AND turn >= ?", (number(db, START),)))
        lines = (self.file.lines() or []) if count else []
        return [line for line in lines[_start_of_last(count, lines) :] if line.strip() and line not in _HEAD]

    async def fold(self, ask: Ask | None) -> None:
        """Summarises all but the newest turns.

        Without a model, or a usable answer from one, the exchanges in which the user said most are quoted.
        """
        last, unfolded = await self._store.run(
            lambda db: (number(db, FILED), exchanges(db, number(db, FOLDED), number(db, FILED), self._now()))
        )
        older = unfolded[:-KEPT_WHOLE]
        worth = [each for each in older if not each.about_memory]
        points = await self._written(ask, worth) if ask and not all(each.by_reflex for each in worth) else []
        await self._store.run(partial(self._file, older, points or self._quoted(worth), last))

    def _told(self, exchange: Exchange, length: int) -> str:
        """An exchange in brief, for the summary.

        The summary goes into every prompt, so a reply that may repeat a stranger stays out of it.
        """
        parts = [("User", exchange.own_words), ("Warden", "" if exchange.stranger else exchange.reply)]
        return " ".join(
            f"{who}: {words.excerpt(self._masked(text[:2000]), '', length // 2 - 8)}" for who, text in parts if text
        )

    async def _written(self, ask: Ask, older: Sequence[Exchange]) -> list[str]:
        told = [self._told(each, max(_MOST_SHOWN // len(older), 60)) for each in older[-2 * EVERY :]]
        try:
            question = f"{self._prompt}\n{json.dumps(told, ensure_ascii=False)}"
            points = await ask_for(ask, question, "points", TEXT, _MOST_POINTS)
        except ModelError:
            return []
        source = f"asked answered said wanted talked discussed {' '.join(told)}"
        lines = dict.fromkeys(map(words.one_line, points))
        return [each for each in lines if len(each) <= _LONGEST_POINT and words.is_grounded(each, source, 0.6)]

    def _quoted(self, older: Sequence[Exchange]) -> list[str]:
        telling = [each for each in older if not each.by_reflex] or older
        ranked = sorted(telling, key=lambda each: -len(words.content(each.own_words)))
        told = (self._told(each, _LONGEST_POINT) for each in sorted(ranked[:_MOST_POINTS], key=lambda e: e.turn))
        return list(dict.fromkeys(filter(None, told)))

    def _file(self, older: Sequence[Exchange], points: Sequence[str], last: int, db: Database) -> None:
        if older:
            there = {turn for (turn,) in db.execute("SELECT turn FROM messages WHERE turn >= ?", (older[0].turn,))}
            if number(db, FOLDED) >= older[0].turn or any(each.turn not in there for each in older):
                return  # They were folded or erased while the model wrote.
            if points:
                final = older[-1]
                section = ["", f"## {final.at[:10]}", "", *(f"- {point}" for point in points)]
                entries.insert(
                    db, Entry(Kind.SUMMARY, "\n".join(points), final.at, Source.DISTILLED, turn=final.turn)
                )
                self.file.edit(partial(_with_section, section, _filed_lines(db)))
            set_state(db, FOLDED, older[-1].turn)
        set_state(db, _FOLDED_AT, last)
        db.execute("DELETE FROM messages WHERE turn <= min(?, ?)", (number(db, FOLDED), last - LOADED_TURNS))


def _start_of_last(count: int, lines: Sequence[str]) -> int:
    starts = [at for at, line in enumerate(lines) if line.startswith("## ")]
    return starts[-count] if 0 < count <= len(starts) else 0


def _filed_lines(db: Database) -> set[str]:
    return {f"- {line}" for each in entries.select(db, "kind = 'summary'") for line in each.text.splitlines()}


def _with_section(section: list[str], filed: set[str], lines: list[str]) -> list[str]:
    """The oldest sections roll off, since they can still be recalled. A line that the user wrote stays."""
    lines = [*(lines or _HEAD), *section]
    start = _start_of_last(_MOST_SECTIONS, lines)
    old = [line for line in lines[:start] if line.strip() and line not in filed and not line.startswith("## ")]
    if old:
        old.append("")
    return [*old, *lines[start:]]
