"""Joins the desktop feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.events import Event, WindowShown
from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.desktop.tool import DesktopTool
from agents.gate.places import Places
from agents.models.advisers import Advisers
from agents.platform.disk.changes import Changes
from agents.services.screen.session import Session


class DesktopFeature(Feature):
    """Sees and works other programs' windows."""

    def __init__(self, *, session: Session, advisers: Advisers, places: Places, changes: Changes) -> None:
        self._advisers = advisers
        self._places = places
        self._changes = changes
        self._session = session

    def tools(self) -> Sequence[Tool[Any]]:
        return [DesktopTool(self._session, self._advisers, self._places, self._changes)]

    def follow(self, event: Event) -> None:
        if isinstance(event, WindowShown):
            self._session.window_shown = event.shown

    async def close(self) -> None:
        self._session.accessibility.close()
