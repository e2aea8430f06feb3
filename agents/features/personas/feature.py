"""Joins the personas feature to the rest of Warden."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from agents.contracts.events import Emit, Event, TurnEnded, WindowShown
from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.personas.events import PersonasChanged
from agents.features.personas.personas import Personas
from agents.features.personas.tool import PersonaTool
from agents.platform.store import Store
from agents.platform.waiting import Wakeup


class PersonasFeature(Feature):
    """Puts the chosen persona's text into the seat's prompt."""

    def __init__(
        self, *, folders: Sequence[Path], store: Store, begin_new_thought: Callable[[], None], emit: Emit
    ) -> None:
        self._emit = emit
        self._personas = Personas(folders)
        self._tool = PersonaTool(self._personas, store, begin_new_thought)
        self._may_have_changed = Wakeup()

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    @contextmanager
    def tools_for_a_job(self) -> Iterator[Sequence[Tool[Any]]]:
        """A job gets no persona tool, since only the seat has a persona."""
        yield ()

    def instructions(self) -> str:
        return self._tool.text

    async def load(self) -> None:
        await self._tool.load()

    async def run(self) -> None:
        while True:
            names = await asyncio.to_thread(self._personas.names)
            self._emit(PersonasChanged(tuple(names), self._tool.current))
            await self._may_have_changed.sleep()

    def follow(self, event: Event) -> None:
        if isinstance(event, TurnEnded | WindowShown):
            self._may_have_changed.set()
