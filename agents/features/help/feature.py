"""Joins the help feature to the rest of Warden."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from agents.contracts.errors import ModelError
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.help.abilities import described
from agents.features.help.tool import MoreTool
from agents.gate.spool import Spool
from agents.models.served import ServedModel
from agents.seat.features import Features
from agents.seat.toolbox import Toolbox


class HelpFeature(Feature):
    """Tells the user what Warden can do, and the model what tools there are."""

    def __init__(
        self, *, features: Features, model: Callable[[], ServedModel], toolbox: Toolbox, spool: Spool
    ) -> None:
        self._features = features
        self._model = model
        self._toolbox = toolbox
        self._spool = spool

    def tools(self) -> Sequence[Tool[Any]]:
        return [self.tool_for(self._toolbox, self._spool)]

    @contextmanager
    def tools_for_a_job(self) -> Iterator[Sequence[Tool[Any]]]:
        """A job has a toolbox and long results of its own, so its tool comes from `tool_for`."""
        yield ()

    def tool_for(self, toolbox: Toolbox, spool: Spool) -> Tool[Any]:
        return MoreTool(toolbox, spool, self._tell_abilities)

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("answer", "questions", needs_model=True)]

    async def _tell_abilities(self) -> str:
        try:
            await self._model().profile(fresh=True)
            has_model = True
        except ModelError:
            has_model = False
        return described(await self._features.abilities(), has_model=has_model)
