"""Joins the media feature to the rest of Warden."""

import asyncio
import contextlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from agents.contracts.events import Circumstances, Event
from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.media.bookmarks import Bookmarks
from agents.features.media.broadcasts import Broadcasts
from agents.features.media.finding import Finder
from agents.features.media.library import names_of
from agents.features.media.players import Player, Players
from agents.features.media.settings import MediaServices, MusicSettings
from agents.features.media.starting import Starter
from agents.features.media.tool import MediaTool
from agents.platform.bus import Bus, BusError
from agents.platform.choices import Choices
from agents.platform.index_file import IndexFile
from agents.platform.store import Store
from agents.platform.user_folders import user_folder
from agents.services.web.feeds import Feeds
from agents.services.web.outside import Outside
from agents.services.web.web import Web


class MediaFeature(Feature):
    """Plays music, radio and podcasts, and controls the media players on the session bus."""

    def __init__(
        self, *, bus: Bus, web: Web, outside: Outside, feeds: Feeds, store: Store, data: Path, player_name: str
    ) -> None:
        """`player_name` is what Warden's own player is called on the bus."""
        self._players = players = Players(bus)
        self.index = IndexFile(data / "music.db", "agents.features.media.indexing:build", self._what_to_index)
        self._folder = ""
        self._broadcasts = Broadcasts(web, outside, feeds, Choices(store, "podcast"))
        self._bookmarks = Bookmarks(Choices(store, "bookmark"), players)
        self._starter = Starter(players, data / "playing.m3u", player_name)
        finder = Finder(self.index, self._broadcasts, self._bookmarks)
        self._tool = MediaTool(
            players=players, finder=finder, starter=self._starter, bookmarks=self._bookmarks, web=web
        )

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("play", "music, radio and podcasts")]

    async def names(self) -> Sequence[str]:
        """Songs are left out. There are too many, and they are matched by their sound anyway."""
        return [
            name for kind in ("artist", "album") for name in await self.index.read(partial(names_of, kind)) or ()
        ]

    async def playing(self) -> Player | None:
        """The player that "pause" would mean."""
        with contextlib.suppress(BusError):
            return next(iter(await self._players.all()), None)
        return None

    async def has_music(self) -> bool:
        return bool(await self.index.read(partial(names_of, "artist")))

    async def take_up(self, settings: FeatureSettings) -> None:
        self._folder = settings.of(MusicSettings).folder
        self._broadcasts.addresses = settings.of(MediaServices)

    async def run(self) -> None:
        """Warden's own player ends with the app. After a one-off command it plays on."""
        try:
            await asyncio.gather(self.index.keep_fresh(), self._bookmarks.keep_up())
        finally:
            await self._starter.end_own()

    def follow(self, event: Event) -> None:
        if isinstance(event, Circumstances):
            self.index.waits = event.on_battery

    async def close(self) -> None:
        await self.index.close()

    def _what_to_index(self) -> tuple[list[str]]:
        usual = [user_folder("music"), Path.home() / "Audiobooks"]
        folders = [Path.home() / Path(self._folder).expanduser()] if self._folder else usual
        return ([str(each) for each in folders if each],)
