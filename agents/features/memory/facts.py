"""MEMORY.md, which says what the current facts are, and JOURNAL.md, which says how they came to be.

The database follows the file. A fact that leaves is marked in the database first, so that a crash between the two
writes only brings it back.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path

from agents.features.memory import entries
from agents.features.memory.contradiction import supersedes
from agents.features.memory.entries import Database, Entry, Kind, Source, Standing
from agents.language import words
from agents.platform.shared_file import SharedFile

FACTS = "MEMORY.md"
JOURNAL = "JOURNAL.md"
SUMMARIES = "MERCURY_MEMORY.md"
MOST_LENGTH = 1000
LEAST_ROOM = 3000
_HEAD = ["# Memory", "", "<!-- What Warden knows, a fact a line. Add, change or delete lines as you like. -->", ""]
_NO_FACT = re.compile(r"\s*(?:#+(?:\s.*)?|<!--.*-->|[\W_]*)\s*")
_LINE = re.compile(rf"(?:[-*+] |\d+[.)] )?(.*?)(?: \(({Source.TOLD}|{Source.DISTILLED}), (\d{{4}}-\d\d-\d\d)\))?")


@dataclass(frozen=True)
class Learned:
    """The outcome of learning a fact: whether it was new, and which facts it replaced."""

    fact: Entry
    is_new: bool
    replaced: tuple[Entry, ...]


def fact_in(line: str) -> tuple[str, str, str] | None:
    """The text, source and day of the fact on a line of MEMORY.md, if any. The user's own lines have no day."""
    line = words.one_line(line)
    if _NO_FACT.fullmatch(line) or not (found := _LINE.fullmatch(line)):
        return None
    try:
        return found[1], found[2], date.fromisoformat(found[3] or "").isoformat()
    except ValueError:
        return found[1], Source.WRITTEN, ""


def _line(fact: Entry) -> str:
    return f"- {fact.text}" if fact.source == Source.WRITTEN else f"- {fact.text} ({fact.source}, {fact.day})"


def _is_later(one: Entry, other: Entry) -> bool:
    return one.turn > other.turn if one.turn and other.turn else one.at > other.at


class Facts:
    """Keeps the facts in MEMORY.md and in the database in step, and writes the journal."""

    def __init__(self, workspace: Path, now: Callable[[], datetime]) -> None:
        self.room = LEAST_ROOM
        """Characters of facts, beyond which the file is compacted."""
        self.file = SharedFile(workspace / FACTS)
        self.journal = SharedFile(workspace / JOURNAL, megabytes=50)
        self._last: tuple[object, list[Entry]] = (None, [])
        self._now = now

    def listed(self, db: Database) -> list[Entry]:
        """The facts in the file's order, with the user's edits taken in. A lost file is written again."""
        lines = self.file.lines()
        if self._last[0] == (lines, db.total_changes):
            return self._last[1]
        known = {
            each.text: each for each in entries.select(db, "kind = 'fact' AND standing = 'listed' ORDER BY id")
        }
        if lines is None:
            self._rewrite([], list(known.values()))
            return list(known.values())
        listed: dict[str, Entry] = {}
        topic = ""
        before = db.total_changes
        for line in lines:
            topic = line.strip("# \t")[:60] if line.startswith("##") else topic
            if (found := fact_in(line)) and (text := found[0]) not in listed:
                fact = known.pop(text) if text in known else self._take_in(db, *found)
                listed[text] = replace(fact, topic=topic) if fact.source == Source.WRITTEN else fact
        entries.delete(db, known.values())
        self._last = ((lines, before), list(listed.values()))  # Any change just made may yet be rolled back.
        return self._last[1]

    def current(self, db: Database) -> list[Entry]:
        """All the facts that hold now, including those that compaction took out of the file."""
        return [*self.listed(db), *entries.select(db, "kind = 'fact' AND standing = 'filed'")]

    def learn(self, db: Database, fact: Entry, replacing: Sequence[int] = ()) -> Learned:
        current = self.current(db)
        same = next((each for each in current if words.key(each.text) == words.key(fact.text)), None)
        named = [each for each in entries.numbered(db, replacing) if each.standing is not Standing.SUPERSEDED]
        if same in named and same.text != fact.text:  # A correction of capitals or punctuation.
            same = None
        implied = [each for each in current if each not in named and supersedes(fact.text, each.text)]
        if fact.source == Source.DISTILLED:
            # What the user said or wrote after this conversation, or by hand, isn't a model's to overrule.
            if any(_is_later(each, fact) for each in (*named, *implied)):
                return Learned(fact, is_new=False, replaced=())
            named, implied = (
                [each for each in found if each.source != Source.WRITTEN] for found in (named, implied)
            )
        old = tuple(each for each in (*named, *implied) if each != same)
        entries.set_standing(db, (each.id for each in old), Standing.SUPERSEDED)
        db.commit()
        try:
            self._rewrite(old, [] if same and same.standing is Standing.LISTED else [same or fact])
        except BaseException:
            self._restore(db, old)
            raise
        stored = next((each for each in self.listed(db) if each.text == (same or fact).text), fact)
        if not same:
            db.execute("UPDATE memories SET at = ?, turn = ? WHERE id = ?", (fact.at, fact.turn, stored.id))
        if old:
            entries.link_versions(db, [each.id for each in (*old, stored)])
        self._compact(db, stored)
        return Learned(stored, is_new=not same, replaced=old)

    def unlearn(self, db: Database, new: Sequence[int], replaced: dict[int, Standing]) -> None:
        gone = entries.numbered(db, new)
        back = entries.numbered(db, replaced)
        self._rewrite(gone, [each for each in back if replaced[each.id] is Standing.LISTED])
        entries.delete(db, gone)
        for each in back:
            entries.set_standing(db, [each.id], replaced[each.id])

    def record(self, lines: Iterable[str]) -> None:
        """Adds to the journal, under today's date."""
        heading = f"## {self._now():%Y-%m-%d}"
        new = [f"- {self._now():%H:%M} {line}" for line in lines]

        def add(old: list[str]) -> list[str]:
            last = next((line for line in reversed(old) if line.startswith("## ")), "")
            opening = [] if last.strip() == heading else ["", heading, ""]
            return [*(old or ["# Journal"]), *opening, *new]

        if new:
            self.journal.edit(add)

    def _restore(self, db: Database, old: Sequence[Entry]) -> None:
        for each in old:
            entries.set_standing(db, [each.id], each.standing)
        db.commit()

    def _take_in(self, db: Database, text: str, source: str, day: str) -> Entry:
        found = entries.select(db, "kind = 'fact' AND standing != 'listed' AND text = ? LIMIT 1", (text,))
        at = day or self._now().isoformat(timespec="seconds")
        number = found[0].id if found else entries.insert(db, Entry(Kind.FACT, text, at, source))
        entries.set_standing(db, [number], Standing.LISTED)
        return entries.numbered(db, [number])[0]

    def _rewrite(self, gone: Sequence[Entry], new: Sequence[Entry]) -> None:
        texts = {each.text for each in gone if each.kind is Kind.FACT}

        def change(lines: list[str]) -> list[str]:
            kept = [line for line in lines if not (found := fact_in(line)) or found[0] not in texts]
            return [*(kept or _HEAD), *map(_line, new)] if new else kept

        self.file.edit(change)

    def _compact(self, db: Database, newest: Entry) -> None:
        """Shortens an overfull file by the facts that were of use longest ago. The user's own lines stay."""
        listed = self.listed(db)
        size = sum(len(stated(each)) for each in listed)
        if size <= self.room:
            return
        leaving = []
        order = "kind = 'fact' AND standing = 'listed' ORDER BY julianday(coalesce(used, at)), id"
        for fact in entries.select(db, order):
            if size > 0.75 * self.room and fact.source != Source.WRITTEN and fact.id != newest.id:
                leaving.append(fact)
                size -= len(stated(fact))
        entries.set_standing(db, (each.id for each in leaving), Standing.FILED)
        db.commit()
        self._rewrite(leaving, [])


def stated(fact: Entry) -> str:
    """The fact as a line of the model's prompt."""
    topic = f"{fact.topic}: " if fact.topic else ""
    return f"- {topic}{fact.text} ({fact.day})\n"


def journal_lines(learned: Learned) -> list[str]:
    how = "Remembered" if learned.fact.source != Source.DISTILLED else "Learned from our conversation"
    lines = [f"{how}: {learned.fact.text}"] if learned.is_new else []
    return lines + [f"No longer true: {each.text}" for each in learned.replaced]
