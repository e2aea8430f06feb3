"""A model for background work, which gives way whenever the user needs the model."""

import contextlib
from collections.abc import AsyncGenerator, Callable, Coroutine, Mapping, Sequence
from typing import Any, TypeVar

from agents.contracts.messages import Message, Piece, ToolSpec
from agents.models.priority import ModelPriority
from agents.models.served import ServedModel

T = TypeVar("T")


class BackgroundModel:
    """Wraps a model so that its calls wait for the user's.

    A reply comes whole rather than streamed, since an interrupted one has to be asked for again.
    """

    def __init__(self, current: Callable[[], ServedModel], priority: ModelPriority) -> None:
        """`current` is asked each time, so that a change of settings holds for a job under way."""
        self._current = current
        self._priority = priority

    async def context_size(self) -> int:
        return await self._current().context_size()

    async def is_guided(self) -> bool:
        return await self._current().is_guided()

    def choose(self, messages: Sequence[Message], schema: Mapping[str, Any]) -> AsyncGenerator[Piece, None]:
        return self._whole(lambda: self._current().choose(messages, schema))

    def chat(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], *, may_call: bool = True
    ) -> AsyncGenerator[Piece, None]:
        return self._whole(lambda: self._current().chat(messages, tools, may_call=may_call))

    async def warm(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
        await self._when_free(lambda: self._current().warm(messages, tools))

    async def answer(
        self, question: str, *, schema: object = None, head: Message | None = None, tools: Sequence[ToolSpec] = ()
    ) -> str:
        return await self._when_free(
            lambda: self._current().answer(question, schema=schema, head=head, tools=tools)
        )

    async def _whole(self, begin: Callable[[], AsyncGenerator[Piece, None]]) -> AsyncGenerator[Piece, None]:
        async def gathered() -> list[Piece]:
            async with contextlib.aclosing(begin()) as stream:
                return [piece async for piece in stream]

        for piece in await self._when_free(gathered):
            yield piece

    async def _when_free(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        return await self._priority.when_free(self._current().choice.url, work)
