"""Joins the web feature to the rest of Warden."""

import re
from collections.abc import Sequence
from typing import Any

from agents.contracts.calls import Outcome
from agents.contracts.events import CallEnded, Event, Origin, TurnStarted
from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.web.settings import WebSettings
from agents.features.web.tool import WebTool
from agents.services.web.web import Web


class WebFeature(Feature):
    """Searches and reads the web, and keeps track of which addresses the user has come by."""

    def __init__(self, *, web: Web) -> None:
        self._web = web

    def tools(self) -> Sequence[Tool[Any]]:
        return [WebTool(self._web)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("search", "the web", needs_model=True)]

    async def take_up(self, settings: FeatureSettings) -> None:
        own = settings.of(WebSettings)
        sites = re.findall(r"[^\s,]+", own.private_sites.lower())
        self._web.searxng = own.searxng
        self._web.private_sites = tuple(re.sub(r"^https?://|/.*", "", each) for each in sites)

    def follow(self, event: Event) -> None:
        """Notes the addresses that the user says or that are in their mail, as ones the model didn't make up."""
        if isinstance(event, TurnStarted) and event.origin != Origin.CREW:
            self._web.trail.said(event.text)
        elif isinstance(event, CallEnded):
            receipt = event.receipt
            if receipt.call.tool == "email" and receipt.outcome is Outcome.OK:
                self._web.trail.read(receipt.result)
