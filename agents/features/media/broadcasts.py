"""Finds radio stations and podcasts."""

import asyncio
import json
import re

from rapidfuzz import fuzz

from agents.contracts.errors import ToolError
from agents.features.media.indexing import spelling_of
from agents.features.media.programme import Programme, Track
from agents.features.media.settings import MediaServices
from agents.language.naming import called
from agents.language.words import one_line
from agents.platform.choices import Choices
from agents.services.web.addresses import is_allowed, resolved, site_of, web_address
from agents.services.web.feeds import Feeds
from agents.services.web.outside import Outside, read_as_json
from agents.services.web.web import Web

STATIONS = "Radio Browser"
DIRECTORY = "Apple's podcast directory"
_FRESH_FOR = 86400
_ALIKE = 80


class Broadcasts:
    """Turns a station's or a podcast's name into something to play, and keeps the podcasts once played."""

    def __init__(self, web: Web, outside: Outside, feeds: Feeds, followed: Choices) -> None:
        self.addresses = MediaServices()
        self.followed = followed
        """Each podcast's feed, by its name."""
        self._web = web
        self._outside = outside
        self._feeds = feeds

    async def station(self, words: str) -> Programme:
        """The station with just that name; or else the most listened to with that tag, or with those words."""
        wanted = spelling_of(words)
        named = await self._stations(name=words)
        if not named and wanted != words.casefold():
            named = await self._stations(name=wanted)
        exact = [each for each in named if spelling_of(each.title) == wanted]
        for station in (exact or await self._stations(tag=words.casefold(), tagExact="true") or named)[:1]:
            await self._require_public(station.url, [])
            return Programme(station.title, (station,), STATIONS)
        raise ToolError(f"I can't find a station called {words[:80]}.")

    async def own_podcast(self, words: str) -> str:
        """The name of the followed podcast that the words mean, if there is one."""
        return next(iter(called(words, list(await self.followed.all()), str)), "")

    async def podcast(self, words: str) -> Programme:
        """Its episodes, the newest first. `words` are its name, or its feed's address."""
        if name := await self.own_podcast(words):
            url, is_chosen = json.loads(await self.followed.get(name))
        elif "://" in words:
            url, is_chosen = web_address(words), True
        else:
            url, is_chosen = await self._look_up(words), False
        feed = await self._feeds.get(name or "that podcast", url, is_chosen=is_chosen)
        name = name or feed.title or site_of(url)
        episodes = sorted((each for each in feed.items if each.sound), key=lambda each: -each.at)
        if not episodes:
            raise ToolError(f"{name} has no episodes.", "a podcast's feed")
        await self.followed.set(name, json.dumps([url, is_chosen]))
        tracks = tuple(Track(each.sound, each.title) for each in episodes)
        return Programme(name, tracks, "a podcast's feed", bookmark=f"podcast {name}")

    async def checked(self, podcast: str, episode: Track) -> Track:
        """An episode may be on the user's own network only if its feed is, and the user gave that feed."""
        url, is_chosen = json.loads(await self.followed.get(podcast))
        address = web_address(episode.url)
        await self._require_public(address, [site_of(url)] if is_chosen else [])
        return Track(address, episode.title)

    async def _stations(self, **search: str) -> list[Track]:
        query = {**search, "hidebroken": "true", "order": "clickcount", "reverse": "true", "limit": 30}
        fetched = await self._outside.get(STATIONS, self.addresses.stations, query, fresh_for=_FRESH_FOR)
        with read_as_json(STATIONS, fetched) as answer:
            found = ((each["url_resolved"] or each["url"], one_line(each["name"])[:80]) for each in answer)
            return [Track(url, name) for url, name in found if re.fullmatch(r"https?://[!-~]+", url)]

    async def _look_up(self, words: str) -> str:
        query = {"media": "podcast", "term": words, "limit": 10}
        fetched = await self._outside.get(DIRECTORY, self.addresses.podcasts, query, fresh_for=_FRESH_FOR)
        with read_as_json(DIRECTORY, fetched) as answer:
            for each in answer["results"]:
                names = spelling_of(f"{each['collectionName']} {each.get('artistName', '')}")
                if each.get("feedUrl") and fuzz.partial_ratio(spelling_of(words), names) >= _ALIKE:
                    return web_address(each["feedUrl"])
        raise ToolError(
            f"I can't find a podcast called {words[:80]}. Type “Play the podcast” and its feed's address."
        )

    async def _require_public(self, url: str, also_allowed: list[str]) -> None:
        if is_allowed(web_address(url), [*self._web.private_sites, *also_allowed]):
            return
        if self._web.offline or (await asyncio.to_thread(resolved, url))[1]:
            raise ToolError("Its address leads to your own network, so I didn't play it.")
