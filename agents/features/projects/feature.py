"""Joins the projects feature to the rest of Warden."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.projects.tool import ProjectTool
from agents.features.projects.work import Project, projects
from agents.platform.store import Store


class ProjectsFeature(Feature):
    """Keeps track of projects' work, money and time."""

    def __init__(self, *, store: Store, now: Callable[[], datetime]) -> None:
        self._store = store
        self._now = now

    def tools(self) -> Sequence[Tool[Any]]:
        return [ProjectTool(self._store, self._now)]

    async def projects(self) -> list[Project]:
        return await self._store.run(projects)
