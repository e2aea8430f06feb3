"""The `media` tool, which controls media players over MPRIS and plays from YouTube."""

import asyncio
import contextlib
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool, needed
from agents.language.wording import duration_text
from agents.platform.bus import PROPERTIES, Bus, BusError
from agents.platform.programs import start_program
from agents.services.web.web import Web

_PREFIX = "org.mpris.MediaPlayer2."
_PATH = "/org/mpris/MediaPlayer2"
_PLAYER = "org.mpris.MediaPlayer2.Player"
_SETTLE_SECONDS = 2.0
START_SECONDS = 8


class MediaArguments(Arguments):
    """The arguments of the `media` tool."""

    action: Literal["play", "pause", "next", "previous", "status", "seek", "youtube"]
    seconds: int = Field(default=0, ge=-86400, le=86400, description="seek: negative goes back")
    query: str = Field(default="", max_length=300, description="youtube: what to play")


@dataclass(frozen=True)
class _Player:
    name: str
    status: str
    track: str
    """Tells one track from the next, even when they have one title."""
    title: str


class MediaTool(Tool[MediaArguments]):
    """Controls the open media players, and checks that each command took effect."""

    name = "media"
    description = "Control the music or video player that is open, or play from YouTube."
    cues = r"music|song|track|play|pause|resume|skip|video|podcast|listening|youtube|rewind"
    time_limit = 60
    arguments = MediaArguments
    works_while_locked = True
    reads = ("status",)
    overtakes = True

    def __init__(self, bus: Bus, web: Web) -> None:
        self._web = web
        self._bus = bus
        self._last = ""

    async def plan(self, args: MediaArguments, caller: Caller) -> Action:
        match args.action:
            case "status":
                return Action(Tier.READ, "Check what is playing", self._status)
            case "pause":
                return Action(Tier.REVERSIBLE, "Pause playback", self._pause)
            case "play":
                return Action(Tier.REVERSIBLE, "Resume playback", self._play)
            case "seek":
                seconds = needed(args.seconds or None, "Give seconds: how far.")
                return Action(Tier.REVERSIBLE, "Seek in the track", partial(self._seek, seconds))
            case "youtube":
                query = needed(args.query.strip() or None, "Give query: what to play.")
                return Action(
                    Tier.REVERSIBLE, f"Play “{query[:60]}” on YouTube", partial(self._youtube, query), sends=query
                )
            case _:
                return Action(Tier.REVERSIBLE, f"Go to the {args.action} track", partial(self._skip, args.action))

    async def undo(self, data: Any) -> None:
        for name, method, track in data:
            player = await self._look(name)
            if player is None or player.track != track:
                raise ToolError("The player has moved on since, so I left it as it is.")
            already = method == {"Playing": "Play", "Paused": "Pause"}.get(player.status)
            if not already and await self._command(player, method) == player:
                raise ToolError("The player didn't go back.")

    async def _status(self) -> str:
        player = (await self._players())[0]
        if player.status == "Playing":
            return f"Playing {player.title or 'something without a title'}."
        return f"{player.title} is paused." if player.status == "Paused" and player.title else "Nothing is playing."

    async def _pause(self) -> Result:
        playing = [player for player in await self._players() if player.status == "Playing"]
        for player in reversed(playing):
            if (await self._command(player, "Pause")).status == "Playing":
                raise ToolError("The player didn't pause.")
        undo = [[player.name, "Play", player.track] for player in playing]
        return Result("Paused." if playing else "Nothing is playing.", undo=undo or None)

    async def _play(self) -> Result:
        player = (await self._players())[0]
        if player.status != "Playing" and (await self._command(player, "Play")).status != "Playing":
            raise ToolError("The player has nothing to play.")
        return Result(
            "Playing.", undo=None if player.status == "Playing" else [[player.name, "Pause", player.track]]
        )

    async def _skip(self, direction: str) -> Result:
        before = (await self._players())[0]
        after = await self._command(before, direction.title())
        if after.track == before.track:
            raise ToolError("The player stayed on this track.")
        back = [after.name, "Previous" if direction == "next" else "Next", after.track]
        return Result(f"Now on {after.title}." if after.title else "Skipped.", undo=[back])

    async def _seek(self, seconds: int) -> Result:
        async def position() -> int:
            reply = await self._bus.call(name, _PATH, f"{PROPERTIES}.Get", "ss", _PLAYER, "Position")
            return int(reply[0].value)

        player = (await self._players())[0]
        clock = asyncio.get_running_loop().time
        name = player.name
        began = clock()
        before = await position()
        await self._bus.call(name, _PATH, f"{_PLAYER}.Seek", "x", seconds * 1_000_000)
        deadline = clock() + _SETTLE_SECONDS
        # A seek past the end starts the next track, and so lowers the position too.
        while (moved := (await position() - before) / 1e6) >= 0:
            played = clock() - began if player.status == "Playing" else 0
            if seconds > 0 and moved - played >= min(seconds / 2, 2):
                break
            if clock() > deadline:
                raise ToolError("The player stayed where it was.")
            await asyncio.sleep(0.04)
        return Result(f"Went {'ahead' if seconds > 0 else 'back'} {duration_text(abs(seconds))}.", undo=FOR_GOOD)

    async def _youtube(self, query: str) -> Result:
        """Opens the first hit in the user's own browser, which tells MPRIS what it plays."""
        if not (hits := await self._web.search(query, "youtube")):
            raise ToolError(f"YouTube showed no video for {query[:80]}.")
        title, url, _ = hits[0]
        await start_program(("xdg-open", url), "Your browser")
        for _ in range(4 * START_SECONDS):
            with contextlib.suppress(ToolError):
                if any(each.status == "Playing" and title[:20] in each.title for each in await self._players()):
                    return Result(f"Playing {title}.", undo=FOR_GOOD, source="YouTube")
            await asyncio.sleep(0.25)
        return Result(
            f"I opened {title}, but I can't see that it has started. You may need to press play.",
            undo=FOR_GOOD,
            source="YouTube",
        )

    async def _command(self, player: _Player, method: str) -> _Player:
        """Sends a command, and returns the player's new state. Players answer before they act, so it waits."""
        await self._bus.call(player.name, _PATH, f"{_PLAYER}.{method}")
        self._last = player.name
        watched = "track" if method in ("Next", "Previous") else "status"
        clock = asyncio.get_running_loop().time
        deadline = clock() + _SETTLE_SECONDS
        while True:
            now = await self._look(player.name)
            late = clock() > deadline
            if now:
                between_tracks = player.title and not now.title
                if late or (getattr(now, watched) != getattr(player, watched) and not between_tracks):
                    return now
            elif not (await self._bus.daemon("NameHasOwner", "s", player.name))[0]:
                return _Player(player.name, "Stopped", track="", title="")
            elif late:
                raise ToolError("The player stopped answering, so I can't tell what it did.")
            await asyncio.sleep(0.02)

    async def _players(self) -> list[_Player]:
        """The open players, the one that the user most likely means first."""
        (names,) = await self._bus.daemon("ListNames")
        found = await asyncio.gather(*(self._look(name) for name in names if name.startswith(_PREFIX)))
        players = [player for player in found if player]
        if not players:
            raise ToolError("No media player is open.")
        return sorted(players, key=lambda p: (p.status != "Playing", p.name != self._last, p.status != "Paused"))

    async def _look(self, name: str) -> _Player | None:
        try:
            (properties,) = await self._bus.call(name, _PATH, f"{PROPERTIES}.GetAll", "s", _PLAYER, seconds=1)
            status = properties["PlaybackStatus"].value
        except (BusError, KeyError):
            return None
        about = (
            {key: item.value for key, item in properties["Metadata"].value.items()}
            if "Metadata" in properties
            else {}
        )
        title = str(about.get("xesam:title", ""))[:200]
        artists = about.get("xesam:artist") or []
        artist = (artists if isinstance(artists, str) else ", ".join(artists))[:200]
        track = f"{about.get('mpris:trackid')} {about.get('xesam:url')} {title}"
        return _Player(name, status, track, f"{title} by {artist}" if title and artist else title)
