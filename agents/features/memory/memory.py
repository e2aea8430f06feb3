"""Memory's parts, and what each turn does with them."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from agents.contracts.errors import AgentError, StoreError, ToolError
from agents.contracts.events import Emit, HistoryChanged, Recalled
from agents.contracts.messages import Message
from agents.features.memory import archive, entries, mercury
from agents.features.memory.asking import Prompts
from agents.features.memory.briefing import MOST_HITS, Briefing, room_for_facts
from agents.features.memory.copies import Copies
from agents.features.memory.distiller import Distiller
from agents.features.memory.entries import Database, Entry, Kind, Source
from agents.features.memory.exchanges import file_turns
from agents.features.memory.facts import LEAST_ROOM, Facts
from agents.features.memory.forgetting import Forgetting
from agents.features.memory.index import Query
from agents.features.memory.search import Search
from agents.gate.masking import Masker
from agents.language.wording import duration_text
from agents.platform.files import remove_scratch
from agents.platform.shared_file import SharedFile
from agents.platform.store import Store, number, purge, set_state
from agents.seat.history import History

_RECALL_SECONDS = 2
_LAST_TURN_AT = "memory.last_turn_at"
_TO_ERASE = "memory.to_erase"
"""The key for the turn that asked to forget. That turn names the thing too, but is erased only once ended."""

log = logging.getLogger(__name__)


class Memory:
    """Holds the facts, the search, the summaries and forgetting together, and keeps them in step with each turn."""

    def __init__(
        self,
        *,
        store: Store,
        history: History,
        briefing: Briefing,
        search: Search,
        workspace: Path,
        prompts: Prompts,
        masker: Masker,
        copies: Copies,
        now: Callable[[], datetime],
        emit: Emit,
    ) -> None:
        self.store = store
        self.history = history
        self.briefing = briefing
        self.search = search
        self.masker = masker
        self.now = now
        self.facts = Facts(workspace, now)
        self.mercury = mercury.Mercury(store, workspace, prompts.summarise, now, masker.text)
        self.distiller = Distiller(store, self.facts, prompts, now, masker.text)
        self.forgetting = Forgetting(self.facts, self.mercury.file, copies)
        self._copies = copies
        self.idle_minutes = 0
        self.overdue = 0
        """Turns for which a fold waits for a quiet moment with the model, before it is done without one."""
        self.problem = ""
        """Why the files can't be used."""
        self._workspace = workspace
        self._masked = masker.text
        self._emit = emit
        self._change: HistoryChanged | None = None

    def fit(self, context: int) -> None:
        self.facts.room = max(LEAST_ROOM, room_for_facts(context))

    async def load(self) -> None:
        """Loads the history and the facts, and finishes any erasing or filing that a crash cut short."""
        await asyncio.to_thread(remove_scratch, self._workspace)
        try:
            await self.store.run(self._finish_erasing)
        except StoreError as error:
            log.warning("Erasing is left for the next start: %s", error)
        await self.history.load()
        await self.store.run(lambda db: file_turns(db, self.history.upcoming, self.now(), self._masked))
        await self.refresh()

    async def refresh(self) -> None:
        """Takes in what the user changed in the files."""

        def read(db: Database) -> tuple[list[Entry], list[str], int]:
            return self.facts.listed(db), self.mercury.summary(db), number(db, mercury.FOLDED)

        try:
            self.briefing.update(*await self.store.run(read))
            self.problem = ""
        except ToolError as error:
            self.problem = str(error)

    async def recall(self, request: str, first_shown: int) -> str:
        """Background for a request. Whatever goes wrong here, the turn goes on without it."""
        try:
            async with asyncio.timeout(_RECALL_SECONDS):
                await self.refresh()
                await self.search.embed_newest(2, before_turn=first_shown)
                query = Query(request, 4 * MOST_HITS, only_relevant=True, before_turn=first_shown)
                hits = [hit.entry for hit in await self.search.find(query) if hit.entry.trusted_text]
                await self.used([*hits[:MOST_HITS], *self.briefing.unknown(hits)])
        except Exception:
            log.exception("Recall failed")
            hits = []
        return self.briefing.background(request, hits)

    async def used(self, found: Sequence[Entry]) -> None:
        if found:
            self._emit(Recalled(tuple(dict.fromkeys(each.id for each in found))))
            values = [(self._moment(), each.id) for each in found if each.kind is Kind.FACT]
            await self.store.run(lambda db: db.executemany("UPDATE memories SET used = ? WHERE id = ?", values))

    async def clear_if_idle(self) -> None:
        if self.idle_minutes and (turns := self.history.turns()):
            last = int(await self.store.recall(_LAST_TURN_AT) or 0)
            if self.now().timestamp() - last >= self.idle_minutes * 60:
                await self.begin_thought(max(turns) + 1)
                self._emit(
                    HistoryChanged(None, f"New thought, after {duration_text(self.idle_minutes * 60)} of quiet.")
                )

    async def begin_thought(self, turn: int) -> None:
        self.briefing.stale = True
        await self.history.begin_at(turn)
        await self.refresh()

    def when_turn_ends(self, change: HistoryChanged) -> None:
        """Sets how the history changes once the current turn has ended.

        If the turn is erased, the messages of `change` replace it. If they are None, a new thought begins after the
        turn.
        """
        self._change = change

    def erase_when_ended(self, db: Database, turn: int) -> None:
        set_state(db, _TO_ERASE, turn)

    async def turn_ended(self, turn: int) -> None:
        def close(db: Database) -> int:
            set_state(db, _LAST_TURN_AT, int(self.now().timestamp()))
            file_turns(db, turn, self.now(), self._masked)
            return self.mercury.waiting(db)

        change = self._change
        self._change = None
        if change:
            await self._apply(change, turn)
        if await self.store.run(close) >= mercury.EVERY + self.overdue:
            try:
                await self.mercury.fold(None)
            except AgentError as error:
                log.warning("The conversation wasn't summarised: %s", error)

    async def add_notes(self, texts: Sequence[str]) -> list[int]:
        note = Entry(Kind.NOTE, "", self._moment(), Source.ADDED)
        return await self.store.run(lambda db: [entries.insert(db, replace(note, text=text)) for text in texts])

    async def export(self, path: Path) -> int:
        await self.refresh()
        whole = await self.store.run(lambda db: archive.gathered(db, self._files))
        await asyncio.to_thread(archive.write, whole, path)
        return len(whole.memories)

    async def import_from(self, path: Path) -> int:
        whole = await asyncio.to_thread(archive.read, path)
        await self.refresh()
        added = await self.store.run(lambda db: archive.merge(db, whole, self._files))
        await self.refresh()
        return added

    @property
    def _files(self) -> tuple[SharedFile, ...]:
        return self.facts.file, self.facts.journal, self.mercury.file

    async def _apply(self, change: HistoryChanged, turn: int) -> None:
        try:
            erased = await self.store.run(self._finish_erasing)
        finally:
            await self.begin_thought(self.history.start if change.messages is not None else turn + 1)
        if erased and change.messages:
            self.history.add(turn, change.messages)
            await self.history.saved()
        left: tuple[Message, ...] = tuple(each for messages in self.history.turns().values() for each in messages)
        self._emit(HistoryChanged(left, change.note))

    def _finish_erasing(self, db: Database) -> bool:
        def done() -> None:
            set_state(db, _TO_ERASE, 0)
            db.commit()

        if turn := number(db, _TO_ERASE):
            self.forgetting.erase_turns(db, frozenset({turn}))
            purge(db)
            self._copies.renew_backups(done)
        return bool(turn)

    def _moment(self) -> str:
        return self.now().isoformat(timespec="seconds")
