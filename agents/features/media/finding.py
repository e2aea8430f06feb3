"""Works out what a request to play something means."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from sqlite3 import Connection

from agents.contracts.errors import ToolError
from agents.features.media import library
from agents.features.media.bookmarks import Bookmarks
from agents.features.media.broadcasts import Broadcasts
from agents.features.media.programme import Programme
from agents.language.translation import tr
from agents.platform.index_file import IndexFile

_WAITS_FOR_THE_INDEX = 6


class Finder:
    """Looks in the user's music, their podcasts, and the directories of stations and podcasts."""

    def __init__(self, index: IndexFile, broadcasts: Broadcasts, bookmarks: Bookmarks) -> None:
        self._index = index
        self._broadcasts = broadcasts
        self._bookmarks = bookmarks
        self._last_station: Programme | None = None

    async def has(self, query: str, kind: str) -> bool:
        """Whether the user has something of that name. No directory is asked."""
        if kind == "podcast":
            return bool(await self._broadcasts.own_podcast(query))
        return bool(query) and kind != "radio" and bool(await self._index.read(partial(library.find, query, kind)))

    async def find(self, query: str, kind: str, *, afresh: bool) -> Programme | None:
        """Returns None if the user must say which one. `afresh` ignores where they had stopped."""
        if kind == "radio":
            self._last_station = await self._broadcasts.station(query) if query else self._last_station
            return self._last_station
        if kind == "podcast":
            names = list(await self._broadcasts.followed.all())
            name = query or await self._bookmarks.latest(kind) or _only(names)
            return await self._podcast(name, afresh=afresh) if name else None
        if kind == "anything" or not (query or kind):
            return await self._in_the_library(library.anything, tr("any music"))
        if not query and kind == "audiobook":
            query = await self._bookmarks.latest(kind)
        if not (query := query or _only(await self._index.read(partial(library.names_of, kind)) or [])):
            return None
        search = partial(library.find, query, kind)
        if not kind and await self._broadcasts.own_podcast(query) and not await self._index.read(search):
            return await self._podcast(query, afresh=afresh)
        programme = await self._in_the_library(search, query[:80])
        return programme if afresh or not programme.bookmark else await self._bookmarks.resumed(programme)

    async def _podcast(self, words: str, *, afresh: bool) -> Programme:
        podcast = await self._broadcasts.podcast(words)
        podcast = podcast if afresh else await self._bookmarks.resumed(podcast)
        episode = await self._broadcasts.checked(podcast.name, podcast.tracks[0])
        return replace(podcast, name=f"“{episode.title}” from {podcast.name}", tracks=(episode,))

    async def _in_the_library(self, search: Callable[[Connection], Programme | None], what: str) -> Programme:
        """Music that has come or gone since the index was made is found by making it again."""
        found = await self._index.read(search)
        if found and library.path_of(found.tracks[0].url).exists():
            return found
        is_fresh = await self._index.renew(_WAITS_FOR_THE_INDEX)
        if found := await self._index.read(search):
            return found
        if not is_fresh:
            raise ToolError(
                f"I haven't come across {what} yet, and am still reading your music folder. Ask again soon."
            )
        raise ToolError(
            tr(
                "I can't find {what} in your music folder. You can ask for it on the radio or on YouTube.",
                what=what,
            )
        )


def _only(names: list[str]) -> str:
    return names[0] if len(names) == 1 else ""
