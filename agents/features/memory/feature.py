"""Joins the memory feature to the rest of Warden."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from agents.contracts.events import Circumstances, Emit, Event, HistoryChanged
from agents.contracts.feature import Ability, Background, Feature
from agents.contracts.match import Order
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.memory import entries
from agents.features.memory.commands import MemoryCommands
from agents.features.memory.entries import Entry
from agents.features.memory.galaxy_view import GalaxyView
from agents.features.memory.kept_secrets import KeptSecrets
from agents.features.memory.memory import Memory
from agents.features.memory.settings import MemorySettings
from agents.features.memory.tool import MemoryTool
from agents.features.memory.upkeep import Upkeep
from agents.models.served import ServedModel
from agents.seat.seat import Seat


class MemoryFeature(Feature):
    """Remembers, recalls and forgets, and tends memory while the user is away."""

    def __init__(
        self,
        *,
        memory: Memory,
        keyring_name: str,
        seat: Seat,
        model: Callable[[], ServedModel],
        order: Order,
        emit: Emit,
    ) -> None:
        self._model = model
        self._tool = MemoryTool(memory, KeptSecrets(keyring_name))
        self.memory = memory
        self.galaxy = GalaxyView(memory, order, emit)
        self._upkeep = Upkeep(memory=memory, galaxy=self.galaxy, seat=seat, model=model, emit=emit)
        self.commands = MemoryCommands(memory, self._upkeep.soon)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("remember", "things")]

    async def take_up(self, settings: FeatureSettings) -> None:
        own = settings.of(MemorySettings)
        self.memory.idle_minutes = own.idle_minutes
        self.memory.fit(self._model().choice.context)
        self._upkeep.learns = own.learn

    async def load(self) -> None:
        await self.memory.load()

    async def run(self) -> None:
        await asyncio.gather(self._upkeep.run(), self.galaxy.run())

    def follow(self, event: Event) -> None:
        self.galaxy.follow(event)
        if isinstance(event, Circumstances):
            self._upkeep.on_battery = event.on_battery
            self._upkeep.set_quiet(event.is_quiet)

    async def before_turn(self) -> None:
        await self.memory.clear_if_idle()

    async def background(self, request: str, first_shown: int) -> Background:
        return Background(await self.memory.recall(request, first_shown))

    async def after_turn(self, number: int) -> None:
        await self.memory.turn_ended(number)

    async def facts(self, search: str, most: int) -> tuple[list[Entry], int]:
        """The newest facts that have every word of `search`, and how many have."""
        await self.memory.refresh()
        return await self.memory.store.run(lambda db: entries.facts_with(db, search, most))

    async def keep_secret(self, sentence: str, turn: int) -> None:
        await self._tool.keep_secret(sentence, turn)

    def begin_new_thought(self) -> None:
        """Has a new thought begin once the turn that is under way has ended."""
        self.memory.when_turn_ends(HistoryChanged(None))
