"""Joins the news feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.news.sources import Sources
from agents.features.news.tool import NewsTool
from agents.platform.choices import Choices
from agents.platform.store import Store
from agents.services.web.feeds import Feeds


class NewsFeature(Feature):
    """Reads the headlines."""

    def __init__(self, *, feeds: Feeds, store: Store, known_sources: str) -> None:
        self._feeds = feeds
        self._sources = Sources(Choices(store, "news source"), known_sources)

    def tools(self) -> Sequence[Tool[Any]]:
        return [NewsTool(self._sources, self._feeds)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("tell", "the news")]
