"""Joins the media feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.media.tool import MediaTool
from agents.platform.bus import Bus
from agents.services.web.web import Web


class MediaFeature(Feature):
    """Controls the media players on the session bus."""

    def __init__(self, *, bus: Bus, web: Web) -> None:
        self._bus = bus
        self._web = web

    def tools(self) -> Sequence[Tool[Any]]:
        return [MediaTool(self._bus, self._web)]
