"""Finds every place that holds a thing, and erases it there. Used on the database's thread alone.

MEMORY.md is changed last: a crash before that brings the fact back whole, and it can be forgotten again.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from agents.contracts.messages import Message
from agents.features.crew import jobs
from agents.features.memory import entries, graph, redaction
from agents.features.memory.contradiction import supersedes
from agents.features.memory.copies import Copies
from agents.features.memory.entries import Database, Entry, Kind, Standing
from agents.features.memory.facts import Facts, fact_in
from agents.features.memory.trace import Trace
from agents.gate import audit, journal
from agents.language import words
from agents.platform.shared_file import SharedFile
from agents.seat.history import store_turn, stored_turns
from agents.services.schedule import firings


@dataclass(frozen=True)
class Target:
    """Everything that has to be erased to forget one thing."""

    trace: Trace
    memories: tuple[Entry, ...] = ()
    """Facts and notes."""
    filed: tuple[Entry, ...] = ()
    """Turns that were filed for recall."""
    turns: frozenset[int] = frozenset()
    lines: tuple[str, ...] = ()
    """Lines of the journal and of the summaries."""
    echoes: Trace = Trace(frozenset())  # noqa: RUF009
    """What the user said in those turns, which a summary may have in its own words."""
    sayings: tuple[str, ...] = ()
    """For the user to see: how each of the turns begins."""

    @property
    def turn_count(self) -> int:
        return len(self.turns) + sum(each.turn is None for each in self.filed)

    @property
    def is_empty(self) -> bool:
        return not (self.memories or self.turn_count or self.lines)


def _said(message: Message) -> str:
    arguments = [json.dumps(dict(call.args), ensure_ascii=False).replace("\\n", " ") for call in message.calls]
    return "\n".join([message.text, message.thinking, *arguments])


def _with_earlier_versions(db: Database, memories: Sequence[Entry]) -> list[Entry]:
    facts = [each.text for each in memories if each.kind is Kind.FACT]
    trace = Trace(Trace.of("", facts).wordings)
    earlier = (
        old
        for old in entries.select(db, "kind IN ('fact', 'note') AND standing = 'superseded'")
        if trace.is_in(old.text) or any(supersedes(text, old.text) for text in facts)
    )
    return list(dict.fromkeys([*memories, *earlier, *entries.replaced_by(db, [each.id for each in memories])]))


class Forgetting:
    """Finds what has to go when the user asks to forget something, and erases it."""

    def __init__(self, facts: Facts, summaries: SharedFile, copies: Copies) -> None:
        self._copies = copies
        self._facts = facts
        self._summaries = summaries

    def named(self, db: Database, query: str) -> list[Entry]:
        """The facts and notes with all the words of `query`; or only those that say just that, if there are any."""
        self._facts.listed(db)
        if not (asked := words.keywords(query)):
            return []
        where = "kind IN ('fact', 'note') AND id IN (SELECT rowid FROM memory_words WHERE memory_words MATCH ?)"
        found = entries.select(db, where, (" ".join(map(entries.quoted, asked)),))
        return [each for each in found if words.content(each.text) == words.content(query)] or found

    def target(self, db: Database, query: str, memories: Sequence[Entry], before: int) -> Target:
        """Finds all that holds the thing. `before` is the turn that asks, which is erased when it ends."""
        memories = _with_earlier_versions(db, memories)
        gone = {each.id for each in memories}
        kept = [each.text for each in self._facts.current(db) if each.id not in gone]
        turns = stored_turns(db, 0, before - 1)
        filed = entries.select(db, "kind = 'turn'")
        trace = Trace.of(query, [each.text for each in memories], kept)
        if not memories:  # The thing is known only from what the user said of it.
            requests = {messages[0].text for messages in turns.values()} | {e.sides[0] for e in filed}
            said = [
                one for text in requests if trace.is_in(text) for one in words.sentences(text) if trace.is_in(one)
            ]
            trace = replace(Trace.of(query, said, kept), wordings=trace.wordings)
        # A request and its answer are read as one, since "Paris." may be all that is answered.
        filed = [each for each in filed if trace.is_in(each.text)]
        numbers = {each.turn for each in (*filed, *memories) if each.turn} | {
            turn for turn, messages in turns.items() if trace.is_in("\n".join(map(_said, messages)))
        }
        requests_by_turn = {each.turn or -each.id: each.sides[0] for each in filed}
        requests_by_turn |= {turn: turns[turn][0].text for turn in sorted(numbers) if turn in turns}
        whole = [turns[n] for n in numbers if n in turns and not redaction.remainder_of_turn(turns[n], trace)]
        echoes = Trace(Trace.of("", [messages[0].text[:2000] for messages in whole]).wordings)
        sayings = tuple(words.excerpt(each, query, 100) for each in requests_by_turn.values())
        target = Target(
            trace,
            memories=tuple(memories),
            filed=tuple(filed),
            turns=frozenset(numbers),
            echoes=echoes,
            sayings=sayings,
        )
        lines = [line for line in self._facts.journal.lines() or () if self._in_journal(target, kept, line)]
        lines += [line for line in self._summaries.lines() or () if self._in_summary(target, line)]
        return replace(target, lines=tuple(lines))

    def last_said(self, db: Database, before: int) -> Target:
        """The turn before this one, and the facts that came of it."""
        for turn, messages in list(stored_turns(db, before - 10, before - 1).items())[-1:]:
            if told := entries.select(db, "kind = 'fact' AND turn = ?", (turn,)):
                return self.target(db, "", told, before)
            if messages[0].note:
                return Target(Trace(frozenset()), turns=frozenset({turn}), sayings=(messages[0].text[:100],))
        return Target(Trace(frozenset()))

    def erase(self, db: Database, target: Target) -> None:
        trace = target.trace
        turns = {turn: messages for n in target.turns for turn, messages in stored_turns(db, n - 1, n).items()}
        self._copies.erase(db, trace.is_in)
        entries.delete(db, (*target.memories, *target.filed))
        self.erase_turns(db, target.turns, trace.is_in)
        # Of a long turn that only mentions the thing, the rest comes back.
        for turn, messages in turns.items():
            if trace.wordings and (left := redaction.remainder_of_turn(messages, trace)):
                store_turn(db, turn, left, replacing=True)
        for entry in target.filed:
            if not trace.is_in(entry.sides[0]) and (text := redaction.remainder(entry.text, trace)):
                entries.insert(db, replace(entry, text=text))
        for summary in entries.select(db, "kind = 'summary'"):
            lines = summary.text.splitlines()
            if (kept := [line for line in lines if not self._in_summary(target, line)]) != lines:
                entries.delete(db, [summary])
                if kept:
                    entries.insert(db, replace(summary, text="\n".join(kept)))
        graph.prune(db)
        db.commit()
        for file in (self._facts.journal, self._summaries):
            file.edit(lambda lines: [line for line in lines if line not in target.lines])
        texts = {each.text for each in target.memories if each.kind is Kind.FACT}
        self._facts.file.edit(lambda lines: [line for line in lines if (fact_in(line) or ("",))[0] not in texts])

    def erase_turns(
        self, db: Database, turns: frozenset[int], touches: Callable[[str], bool] | None = None
    ) -> None:
        """Erases the turns' records. With `touches`, every other record whose text it accepts goes too."""
        values = [(turn,) for turn in turns]
        db.executemany("DELETE FROM messages WHERE turn = ?", values)
        db.executemany("DELETE FROM memories WHERE kind = 'turn' AND turn = ?", values)
        journal.blank(db, audit.erase(db, turns | jobs.erase(db, turns, touches), touches))
        firings.erase(db, turns, touches)

    def clear_conversation(self, db: Database) -> None:
        db.execute("DELETE FROM messages")
        db.execute("DELETE FROM memories WHERE kind IN ('turn', 'summary')")
        self._summaries.edit(lambda _: [])
        logged = {turn for (turn,) in db.execute("SELECT turn FROM audit UNION SELECT turn FROM transcript")}
        journal.blank(db, audit.erase(db, frozenset(logged), None))
        firings.erase(db, frozenset(), lambda _: True)
        jobs.erase(db, frozenset(), lambda _: True)

    def erase_everything(self, db: Database) -> None:
        self.clear_conversation(db)
        self._copies.erase(db, lambda _: True)
        db.execute("DELETE FROM memories")
        graph.prune(db)
        db.commit()
        for file in (self._facts.journal, self._facts.file):
            file.edit(lambda _: [])

    def _in_journal(self, target: Target, kept: Sequence[str], line: str) -> bool:
        if any(line.endswith(f": {each.text}") for each in target.memories):
            return True
        ours = line.partition(": ")[2] in kept
        return (
            not line.startswith(("#", "<!--"))
            and not ours
            and target.trace.is_in(re.sub(r"^- \d\d:\d\d ", "", line))
        )

    def _in_summary(self, target: Target, line: str) -> bool:
        return not line.startswith(("#", "<!--")) and (target.trace.is_in(line) or target.echoes.is_in(line))


def live(memories: Sequence[Entry]) -> list[Entry]:
    return [each for each in memories if each.standing is not Standing.SUPERSEDED]
