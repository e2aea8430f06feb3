"""The wired features, as the seat and the gate see them."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from agents.contracts.events import Event
from agents.contracts.feature import Ability, Feature
from agents.contracts.messages import Message
from agents.contracts.tool import Tool
from agents.gate.toolset import ToolSet
from agents.seat.toolbox import Toolbox

F = TypeVar("F", bound=Feature)


class Features:
    """Asks all features at once, so that the seat need know none of them.

    It starts empty, because many features need the seat, which therefore has to be made first.
    """

    def __init__(self, toolbox: Toolbox) -> None:
        self.tools = ToolSet(self._changing_tools)
        self._toolbox = toolbox
        self._features: list[Feature] = []

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features)

    def add(self, features: Sequence[Feature]) -> None:
        self._features += features
        tools = [tool for feature in features for tool in feature.tools()]
        tools.sort(key=lambda tool: tool.is_rarely_used)
        self.tools.add(tools)
        self._toolbox.stock([tool.spec() for tool in tools])

    def of(self, kind: type[F]) -> F:
        (found,) = (each for each in self._features if isinstance(each, kind))
        return found

    @contextmanager
    def tools_for_a_job(self) -> Iterator[list[Tool[Any]]]:
        with ExitStack() as stack:
            yield [tool for each in self._features for tool in stack.enter_context(each.tools_for_a_job())]

    async def abilities(self) -> list[Ability]:
        return [ability for each in self._features for ability in await each.abilities()]

    async def names(self) -> list[str]:
        return [name for each in self._features for name in await each.names()]

    def instructions(self) -> str:
        return "\n\n".join(filter(None, (each.instructions() for each in self._features)))

    def follow(self, event: Event) -> None:
        for each in self._features:
            each.follow(event)

    async def before_turn(self) -> None:
        for each in self._features:
            await each.before_turn()

    async def with_background(self, request: Message, first_shown: int) -> Message:
        """Adds what the features know about a request, and readies the tools that suit it."""
        asked = asyncio.gather(*(each.background(request.text, first_shown) for each in self._features))
        _, answers = await asyncio.gather(self._toolbox.sense(request.text), asked)
        found = [each for each in answers if each and each.text]
        return replace(
            request,
            background="\n".join(each.text for each in found),
            source=", ".join(each.source for each in found if each.source),
            tools=tuple(tool for each in found for tool in each.tools),
        )

    async def after_turn(self, number: int) -> None:
        for each in self._features:
            await each.after_turn(number)

    async def close(self) -> None:
        """Stops all features before it closes any, since one's work may be using what another has started."""
        for each in self._features:
            await each.stop()
        await asyncio.gather(*(each.close() for each in self._features))

    def _changing_tools(self) -> dict[str, Tool[Any]]:
        return {name: tool for each in self._features for name, tool in each.changing_tools().items()}
