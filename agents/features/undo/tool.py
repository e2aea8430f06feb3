"""The `undo` tool, which reverses a change that is in the journal."""

from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Tool
from agents.gate.journal import Done, Journal
from agents.gate.toolset import ToolSet
from agents.language.translation import other_language, tr
from agents.language.wording import ago_text

JUST_NOW = 3600
"""The age in seconds beyond which "undo that" doesn't plainly mean a change."""


class UndoArguments(Arguments):
    """The arguments of the `undo` tool."""

    action: Literal["last"] = "last"
    id: int | None = Field(default=None, ge=1, lt=1 << 62, description="leave out")


class UndoTool(Tool[UndoArguments]):
    """Reverses the last change, or a given one, through the tool that made it."""

    name = "undo"
    description = "Reverse the last change that you made."
    cues = r"undo|revert|take (?:it|that) back|put (?:it|that) back"
    time_limit = 120
    arguments = UndoArguments
    translated = True
    deletes = ("last",)

    def __init__(self, journal: Journal, tools: ToolSet) -> None:
        self._journal = journal
        self._tools = tools

    async def plan(self, args: UndoArguments, caller: Caller) -> Action:
        done = await self._journal.find(args.id)
        if done is None:
            raise ToolError(
                tr("There is nothing to undo.")
                if args.id is None
                else "That has been undone already, or has expired."
            )
        waived = done.data == FOR_GOOD or (caller.own_words and done.tier is Tier.SENSITIVE)
        tier = Tier.REVERSIBLE if waived else done.tier
        reason = "This reverses something that needed your approval."
        if done.age > JUST_NOW and not (tier.asks or done.data == FOR_GOOD or (args.id and caller.own_words)):
            tier = Tier.SENSITIVE
            reason = tr("That was {ago}, so it may not be what you mean.", ago=ago_text(done.age))
        return Action(
            tier,
            tr("Undo: {deed}", deed=done.summary),
            partial(self._undo, done),
            reason=reason,
            detail=done.summary,
            target=str(done.id),
            reaches=True,
        )

    async def _undo(self, done: Done) -> str:
        deed = done.summary if other_language() else f"{done.summary[0].lower()}{done.summary[1:]}"
        if done.data == FOR_GOOD:
            await self._journal.spend(done.id)
            raise ToolError(
                tr("I can't undo the last thing: {deed}. Ask again to undo what came before it.", deed=deed)
            )
        await self._tools.own[done.tool].undo(done.data)
        await self._journal.spend(done.id)
        return tr("Undone: {deed}.", deed=deed)
