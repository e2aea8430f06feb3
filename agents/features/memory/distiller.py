"""Has the model pick lasting facts out of what the user said. Code then checks each against the user's words."""

import contextlib
import json
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from agents.features.memory import entries
from agents.features.memory.asking import TEXT, Ask, GarbledError, Prompts, ask_for, record
from agents.features.memory.contradiction import can_both_hold
from agents.features.memory.entries import Database, Entry, Kind, Source, Standing
from agents.features.memory.exchanges import FILED, Exchange, exchanges
from agents.features.memory.facts import Facts, journal_lines
from agents.language import words
from agents.language.wording import sentence
from agents.platform.store import Store, number, set_state
from agents.seat.history import stored_turns

DISTILLED = "memory.distilled"
EVERY = 15 * 60
_LAST_RUN = "memory.distilled_at"
_TURNS_AT_ONCE = 12
_MOST_TEXT = 1500
_MOST_FACTS = 6
_MOST_KNOWN = 12
_LONGEST_FACT = 300
_MOST_RELATED = 20
_MOST_TRIES = 3
_FACT = record(fact=TEXT, replaces={"type": "array", "items": {"type": "integer"}, "maxItems": 3})
_RELATION = record(subject=TEXT, predicate=TEXT, object=TEXT)
_PERSONAL = re.compile(r"\b(?:i|my|we|our|me)\b", re.IGNORECASE)
_NO_STATEMENT = re.compile(
    r"^\W*(?:what|who|when|where|why|how|which|is|are|do|does|did|can|could|would|will|should|if|suppose|imagine"
    r"|pretend|please|tell|show|give|write|find|make|open|set|send|help|let|explain|list|read|play|thanks?"
    r"|i (?:want|need|would like|['’]d like) (?:you|to know|an?|some))\b|\?\W*$",
    re.IGNORECASE,
)


def is_stated(fact: str, exchange: Exchange) -> bool:
    """Whether the user said this, as a statement."""
    if len(fact) > _LONGEST_FACT or _NO_STATEMENT.search(fact):
        return False
    statements = [each for each in words.sentences(exchange.own_words) if not _NO_STATEMENT.search(each)]
    closest = max(statements, key=lambda each: len(words.content(each) & words.content(fact)), default="")
    return words.is_grounded(fact, " ".join(statements)) and words.is_negative(fact) == words.is_negative(closest)


class Distiller:
    """Learns facts from finished turns, and the relations in each fact, with the chat model's help."""

    def __init__(
        self,
        store: Store,
        facts: Facts,
        prompts: Prompts,
        now: Callable[[], datetime],
        masked: Callable[[str], str],
    ) -> None:
        self._store = store
        self._facts = facts
        self._prompts = prompts
        self._now = now
        self._masked = masked
        self._garbled = 0
        """How many answers in a row were of no use."""

    @property
    def problem(self) -> str:
        return str(GarbledError()) if self._garbled >= _MOST_TRIES else ""

    async def run(self, ask: Ask) -> None:
        """Distils the turns that are new, unless the last run was within 15 minutes.

        A cancelled run goes on at the next call.
        """
        if 0 <= self._now().timestamp() - await self._store.run(partial(number, key=_LAST_RUN)) < EVERY:
            return
        asked = False
        try:
            while batch := await self._store.run(self._unread):
                asked = True
                await self._distil(ask, batch)
            unrelated = "kind = 'fact' AND standing != 'superseded' AND relations IS NULL ORDER BY id DESC LIMIT ?"
            for fact in await self._store.run(lambda db: entries.select(db, unrelated, (_MOST_RELATED,))):
                asked = True
                await self._relate(ask, fact)
        except Exception:
            await self._stamp()
            raise
        if asked:
            await self._stamp()

    async def skip(self) -> None:
        """Marks all that has been said so far as read, so that it is never distilled."""
        await self._store.run(_mark_all_read)

    async def _stamp(self) -> None:
        await self._store.remember(_LAST_RUN, str(int(self._now().timestamp())))

    def _unread(self, db: Database) -> list[Exchange]:
        """The next turns in which the user said something of themselves."""
        batch: list[Exchange] = []
        for each in exchanges(db, number(db, DISTILLED), number(db, FILED), self._now()):
            if len(batch) == _TURNS_AT_ONCE or sum(len(one.own_words) for one in batch) > _MOST_TEXT:
                break
            said = [one for one in words.sentences(each.own_words) if not _NO_STATEMENT.search(one)]
            if (each.about_memory or not each.by_reflex) and _PERSONAL.search(" ".join(said)):
                batch.append(each)
        if not batch:
            _mark_all_read(db)
        return batch

    async def _distil(self, ask: Ask, batch: Sequence[Exchange]) -> None:
        said = [self._masked(each.own_words) for each in batch]
        heard = words.content(" ".join(said))
        current = await self._store.run(self._facts.current)
        known = sorted(current, key=lambda each: (-len(words.content(each.text) & heard), -each.id))[:_MOST_KNOWN]
        shown = {"known": {str(at): each.text[:_LONGEST_FACT] for at, each in enumerate(known, 1)}, "said": said}
        question = f"{self._prompts.distil}\n{json.dumps(shown, ensure_ascii=False)}"
        try:
            found = await ask_for(ask, question, "facts", _FACT, _MOST_FACTS)
            self._garbled = 0
        except GarbledError:
            # The turns wait for the next run. But a few that the model can never answer mustn't hold up the rest.
            self._garbled += 1
            if self._garbled % _MOST_TRIES:
                raise
            found = []

        def keep(db: Database) -> None:
            for item in found:
                text = words.one_line(item["fact"])
                source = next((each for each in reversed(batch) if is_stated(text, each)), None)
                if source and self._masked(text) == text and stored_turns(db, source.turn - 1, source.turn):
                    named = [known[at - 1] for at in item["replaces"] if 1 <= at <= len(known)]
                    self._keep(db, sentence(text), source, named)
            set_state(db, DISTILLED, batch[-1].turn)

        await self._store.run(keep)

    def _keep(self, db: Database, text: str, source: Exchange, named: Sequence[Entry]) -> None:
        stems = words.content(text)
        same = next((each for each in self._facts.current(db) if _says_as_much(each.text, text)), None)
        if source.about_memory and not same:  # The user has since taken it back.
            return
        fact = Entry(
            Kind.FACT,
            text=same.text if same else text,
            at=source.at,
            source=Source.DISTILLED,
            standing=Standing.LISTED,
            turn=source.turn,
        )
        # A small model calls unrelated facts replaced.
        rivals = [each for each in named if each != same and not can_both_hold(text, each.text)]
        replaced = [each.id for each in rivals if _may_conflict(stems, words.content(each.text))]
        self._facts.record(journal_lines(self._facts.learn(db, fact, replaced)))

    async def _relate(self, ask: Ask, fact: Entry) -> None:
        question = f"{self._prompts.relate}\n{json.dumps(fact.text[:_MOST_TEXT], ensure_ascii=False)}"
        found = []
        with contextlib.suppress(GarbledError):  # The fact is kept all the same.
            found = await ask_for(ask, question, "relations", _RELATION, 4)
        triples = [[words.one_line(each[part]) for part in ("subject", "predicate", "object")] for each in found]
        sql = "UPDATE memories SET relations = ?, charted = 0 WHERE id = ?"
        await self._store.write(sql, (json.dumps(triples, ensure_ascii=False), fact.id))


def _mark_all_read(db: Database) -> None:
    if number(db, DISTILLED) != number(db, FILED):
        set_state(db, DISTILLED, number(db, FILED))


def _says_as_much(known: str, new: str) -> bool:
    return words.content(new) <= words.content(known) and words.is_negative(new) == words.is_negative(known)


def _may_conflict(new: frozenset[str], old: frozenset[str]) -> bool:
    """Whether two facts share a word, or both speak of home, of work or of diet."""
    matters = map(
        words.content, ("live move home flat house", "work job employer quit", "eat vegan vegetarian meat")
    )
    return bool(new & old) or any(new & matter and old & matter for matter in matters)
