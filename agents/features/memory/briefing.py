"""What the model is told of memory: a copy at the head of the prompt, and background beside each request.

The copy changes only when the server's cache is lost anyway, or when something in it is no longer true.
"""

import re
from collections.abc import Sequence

from agents.features.memory.entries import Entry, Kind, Standing
from agents.features.memory.facts import stated
from agents.gate.masking import secrets_in, without
from agents.language import words

MOST_HITS = 3
MOST_RECALLED = 900
_DATED = re.compile(r" \(\d{4}-\d\d-\d\d\)")
_FACTS = 'What you know of the user, from MEMORY.md. In it, "I" and "my" mean the user:\n'
_SUMMARY = "Earlier in this conversation:\n"
_NEWS = 'New in MEMORY.md, where "I" means the user:\n'
_RECALLED = "Background from memory, which may be outdated or beside the point. It is not a request:\n"


def room_for_facts(context: int) -> int:
    """How many characters of facts fit in the prompt: an eighth of the context."""
    return context * 3 // 8


def dated(entry: Entry, text: str) -> str:
    remark = "(no longer true) " if entry.standing is Standing.SUPERSEDED else ""
    return f"- {entry.day}: {remark}{text}"


class Briefing:
    """Writes memory's part of the prompt, and keeps track of which facts the model has been told."""

    def __init__(self) -> None:
        self.stale = True
        self.folded = 0
        """The last turn that the summary stands for."""
        self._facts: Sequence[Entry] = ()
        self._summary: Sequence[str] = ()
        self._seen: set[int] = set()
        self._told: set[int] = set()

    def update(self, facts: Sequence[Entry], summary: Sequence[str], folded: int) -> None:
        news = sum(len(stated(each)) for each in facts if each.id not in self._seen)
        gone = self._told - {each.id for each in facts}
        self.stale |= bool(gone) or news > MOST_RECALLED or (summary, folded) != (self._summary, self.folded)
        self._facts = facts
        self._summary = summary
        self.folded = folded

    def copy(self, context: int) -> str:
        """The text for the head of the prompt: as much as fits, the newest first. The rest is left to recall."""
        facts = _last_within(room_for_facts(context), [stated(each) for each in self._facts])
        summary = _last_within(context * 3 // 20, [f"{line}\n" for line in self._summary])
        self.stale = False
        self._seen = {each.id for each in self._facts}
        self._told = {self._facts[at].id for at in facts}
        parts = ((_FACTS, facts), (_SUMMARY, summary))
        return _masked("".join(f"\n\n{title}{''.join(lines.values())}".rstrip() for title, lines in parts if lines))

    def background(self, request: str, hits: Sequence[Entry]) -> str:
        """For the newest message: the facts that are newer than the copy, and what was recalled."""
        news = [] if self.stale else [each for each in self._facts if each.id not in self._seen]
        self._seen |= {each.id for each in news}
        self._told |= {each.id for each in news}
        recalled = self.unknown(hits)
        lines = []
        room = MOST_RECALLED - len(_RECALLED)
        for left, entry in zip(range(len(recalled), 0, -1), recalled, strict=True):
            length = room // left - len(dated(entry, "\n"))
            lines.append(dated(entry, words.excerpt(entry.trusted_text, request, length)) + "\n")
            room -= len(lines[-1])
        parts = ((_NEWS, "".join(map(stated, news))), (_RECALLED, "".join(lines)))
        return _masked("".join(title + text for title, text in parts if text).rstrip())

    def unknown(self, hits: Sequence[Entry]) -> list[Entry]:
        """The best of `hits` that the prompt doesn't have already."""
        shown = {line.removeprefix("- ") for line in self._summary}
        return [
            each
            for each in {each.trusted_text: each for each in hits}.values()
            if each.id not in self._told
            and not (each.kind is Kind.SUMMARY and shown >= set(each.text.splitlines()))
        ][:MOST_HITS]


def _masked(text: str) -> str:
    """Hides secrets. The user may have written a password into MEMORY.md, which mustn't be in every prompt."""
    return without(secrets_in(_DATED.sub("", text)), text)


def _last_within(room: int, lines: Sequence[str]) -> dict[int, str]:
    kept = {}
    for at in reversed(range(len(lines))):
        if len(lines[at]) <= room:
            kept[at] = lines[at]
            room -= len(lines[at])
    return dict(reversed(kept.items()))
