"""Joins the undo feature to the rest of Warden."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from agents.contracts.channel import Channel
from agents.contracts.events import Answer
from agents.contracts.feature import Feature
from agents.contracts.match import Match
from agents.contracts.tool import Tool
from agents.features.undo.tool import UndoTool
from agents.gate.journal import Journal
from agents.gate.toolset import ToolSet
from agents.seat.seat import Seat


class UndoFeature(Feature):
    """Reverses changes, through the tools that made them."""

    def __init__(self, *, journal: Journal, tools: ToolSet, seat: Seat) -> None:
        self._journal = journal
        self._tools = tools
        self._seat = seat

    def tools(self) -> Sequence[Tool[Any]]:
        return [UndoTool(self._journal, self._tools)]

    @contextmanager
    def tools_for_a_job(self) -> Iterator[Sequence[Tool[Any]]]:
        """A job gets no undo tool, since only the user takes a change back."""
        yield ()

    async def undo(self, number: int | None, channel: Channel) -> Answer:
        """Undoes a change for a button or a command.

        The call passes the gate and lands in the conversation, as saying "undo that" would.
        """
        if number is None and (last := await self._journal.find(None)):
            number = last.id
        args: dict[str, object] = {"action": "last"}
        if number:
            args["id"] = number
        return await self._seat.submit("Undo that", channel, Match(UndoTool.name, args)).answer()
