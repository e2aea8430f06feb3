"""Joins the shell feature to the rest of Warden."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from agents.contracts.events import CallOutput, Emit
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.shell.repo_tool import RepoTool
from agents.features.shell.tool import ShellTool
from agents.gate.places import Places
from agents.platform.choices import Choices
from agents.platform.disk.changes import Changes
from agents.platform.sandbox.runner import Runner
from agents.platform.store import Store


class ShellFeature(Feature):
    """Runs commands and projects' tools, in the sandbox unless the user approves more."""

    def __init__(self, *, places: Places, changes: Changes, store: Store, emit: Emit) -> None:
        self._places = places
        self._changes = changes
        self.runner = Runner(places.secrets, lambda text: emit(CallOutput(text)))
        self.trusted_projects = Choices(store, "project")

    def tools(self) -> Sequence[Tool[Any]]:
        return self._tools_using(self.runner)

    @contextmanager
    def tools_for_a_job(self) -> Iterator[Sequence[Tool[Any]]]:
        with closing(Runner(self._places.secrets)) as runner:
            yield self._tools_using(runner)

    async def abilities(self) -> Sequence[Ability]:
        what = "commands, asking each time" if await self.runner.problem() else "commands"
        return [Ability("run", what, needs_model=True)]

    async def close(self) -> None:
        await asyncio.to_thread(self.runner.close)

    def _tools_using(self, runner: Runner) -> list[Tool[Any]]:
        return [
            ShellTool(self._places, runner, lambda: self._changes.revision),
            RepoTool(self._places, runner, self.trusted_projects),
        ]
