"""The `media` tool, which plays things by name and controls the media players."""

import asyncio
import contextlib
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool, needed
from agents.features.media.bookmarks import Bookmarks
from agents.features.media.finding import Finder
from agents.features.media.players import Players
from agents.features.media.starting import Starter
from agents.language.translation import tr
from agents.language.wording import duration_text
from agents.platform.programs import start_program
from agents.services.web.web import Web

START_SECONDS = 8
_MODES: dict[str, tuple[str, dict[str, bool | str]]] = {
    "shuffle": ("Shuffle", {"": True, "on": True, "track": True, "off": False}),
    "repeat": ("LoopStatus", {"": "Playlist", "on": "Playlist", "track": "Track", "off": "None"}),
}


class MediaArguments(Arguments):
    """The arguments of the `media` tool."""

    action: Literal[
        "play", "pause", "next", "previous", "status", "seek", "restart", "shuffle", "repeat", "youtube"
    ]
    query: str = Field(default="", max_length=1000, description="what to play; empty resumes")
    kind: Literal[
        "", "artist", "album", "song", "genre", "playlist", "audiobook", "radio", "podcast", "anything"
    ] = ""
    shuffled: bool = False
    afresh: bool = Field(default=False, description="the newest episode, or a book from its start")
    chapter: int = Field(default=0, ge=0, le=1000, description="of an audiobook")
    mode: Literal["", "on", "off", "track"] = Field(default="", description="shuffle, repeat")
    seconds: int = Field(default=0, ge=-86400, le=86400, description="seek: negative goes back")


class MediaTool(Tool[MediaArguments]):
    """Plays music, radio and podcasts, controls the open players, and checks that each command took effect."""

    name = "media"
    description = "Play music, radio, podcasts, audiobooks or YouTube, and control the player."
    cues = r"music|song|track|play|pause|resume|skip|video|podcast|listening|youtube|rewind|radio|shuffle|album"
    time_limit = 60
    arguments = MediaArguments
    translated = ("play", "pause", "next", "previous", "status")
    works_while_locked = True
    reads = ("status",)
    overtakes = True

    def __init__(
        self, *, players: Players, finder: Finder, starter: Starter, bookmarks: Bookmarks, web: Web
    ) -> None:
        self._players = players
        self._finder = finder
        self._starter = starter
        self._bookmarks = bookmarks
        self._web = web

    async def knows(self, args: MediaArguments) -> bool:
        return await self._finder.has(args.query, args.kind)

    async def plan(self, args: MediaArguments, caller: Caller) -> Action:
        query = args.query.strip()
        match args.action:
            case "status":
                return Action(Tier.READ, tr("Check what is playing"), self._status)
            case "pause":
                return Action(Tier.REVERSIBLE, tr("Pause playback"), self._pause)
            case "play" if query or args.kind:
                if "://" in query and query not in caller.request:
                    raise RefusedError("Only the user can give a feed's address.")
                sends = query if args.kind in ("radio", "podcast") else ""
                unnamed = {"radio": tr("the radio"), "podcast": tr("a podcast"), "audiobook": tr("an audiobook")}
                summary = tr(
                    "Play {what}", what=f"“{query[:60]}”" if query else unnamed.get(args.kind, tr("music"))
                )
                return Action(Tier.REVERSIBLE, summary, partial(self._play_named, args), sends=sends)
            case "play":
                return Action(Tier.REVERSIBLE, tr("Resume playback"), partial(self._resume, args))
            case "seek":
                seconds = needed(args.seconds or None, "Give seconds: how far.")
                return Action(Tier.REVERSIBLE, "Seek in the track", partial(self._seek, seconds))
            case "restart":
                return Action(Tier.REVERSIBLE, "Start the track again", self._restart)
            case "shuffle" | "repeat":
                return Action(
                    Tier.REVERSIBLE,
                    f"Turn {args.action} {'off' if args.mode == 'off' else 'on'}",
                    partial(self._set_mode, args),
                )
            case "youtube":
                needed(query or None, "Give query: what to play.")
                return Action(
                    Tier.REVERSIBLE, f"Play “{query[:60]}” on YouTube", partial(self._youtube, query), sends=query
                )
            case _:
                summary = tr("Go to the next track") if args.action == "next" else tr("Go to the previous track")
                return Action(Tier.REVERSIBLE, summary, partial(self._skip, args.action))

    async def undo(self, data: Any) -> None:
        if "setting" in data:
            await self._players.change(data["player"], data["setting"], data["was"])
            return
        for name, method, track in data:
            player = await self._players.look(name)
            if player is None or player.track != track:
                raise ToolError("The player has moved on since, so I left it as it is.")
            already = method == {"Playing": "Play", "Paused": "Pause"}.get(player.status)
            if not already and await self._players.command(player, method) == player:
                raise ToolError("The player didn't go back.")

    async def _status(self) -> str:
        player = await self._players.meant()
        if player.status == "Playing":
            return tr("Playing {what}.", what=player.title or tr("something without a title"))
        return (
            tr("{title} is paused.", title=player.title)
            if player.status == "Paused" and player.title
            else tr("Nothing is playing.")
        )

    async def _pause(self) -> Result:
        await self._players.meant()
        playing = [player for player in await self._players.all() if player.status == "Playing"]
        for player in reversed(playing):
            if (await self._players.command(player, "Pause")).status == "Playing":
                raise ToolError(tr("The player didn't pause."))
        await self._bookmarks.note()
        undo = [[player.name, "Play", player.track] for player in playing]
        return Result(tr("Paused.") if playing else tr("Nothing is playing."), undo=undo or None)

    async def _play_named(self, args: MediaArguments) -> Result:
        await self._bookmarks.note()
        programme = await self._finder.find(args.query.strip(), args.kind, afresh=args.afresh or bool(args.chapter))
        if programme is None:
            question = tr("Which {kind}?", kind="station" if args.kind == "radio" else args.kind)
            return Result(question, account=question, last=True, asks_for="query")
        if args.chapter:
            programme = programme.from_chapter(args.chapter)
        player = await self._starter.start(programme.shuffled() if args.shuffled else programme)
        told = tr("Playing {what}.", what=programme.name)
        if programme.start:
            try:
                await self._players.seek(player, programme.start)
                told = tr("Playing {what}, from where you stopped.", what=programme.name)
            except ToolError:
                told += " The player wouldn't go to where you stopped."
        self._bookmarks.follow(programme)
        return Result(told, undo=[[player.name, "Pause", player.track]], source=programme.source)

    async def _resume(self, args: MediaArguments) -> Result:
        """With nothing to go on with, it plays the user's music."""
        players = await self._players.all()
        if not players or not (players[0].title or players[0].status != "Stopped"):
            return await self._play_named(args)
        player = players[0]
        if player.status != "Playing" and (await self._players.command(player, "Play")).status != "Playing":
            raise ToolError(tr("The player has nothing to play."))
        return Result(
            tr("Playing."), undo=None if player.status == "Playing" else [[player.name, "Pause", player.track]]
        )

    async def _skip(self, direction: str) -> Result:
        before = await self._players.meant()
        after = await self._players.command(before, direction.title())
        if after.track == before.track:
            raise ToolError(tr("The player stayed on this track."))
        back = [after.name, "Previous" if direction == "next" else "Next", after.track]
        return Result(tr("Now on {title}.", title=after.title) if after.title else tr("Skipped."), undo=[back])

    async def _seek(self, seconds: int) -> Result:
        await self._players.seek(await self._players.meant(), seconds)
        return Result(f"Went {'ahead' if seconds > 0 else 'back'} {duration_text(abs(seconds))}.", undo=FOR_GOOD)

    async def _restart(self) -> Result:
        player = await self._players.meant()
        if player.seconds >= 1:
            await self._players.seek(player, -int(player.seconds))
        return Result("It is back at the start.", undo=FOR_GOOD)

    async def _set_mode(self, args: MediaArguments) -> Result:
        player = await self._players.meant()
        setting, values = _MODES[args.action]
        was = await self._players.change(player.name, setting, values[args.mode])
        told = f"{args.action.title()} is {'off' if args.mode == 'off' else 'on'}."
        undo = {"player": player.name, "setting": setting, "was": was}
        return Result("This track will repeat." if values[args.mode] == "Track" else told, undo=undo)

    async def _youtube(self, query: str) -> Result:
        """Opens the first hit in the user's own browser, which tells MPRIS what it plays."""
        if not (hits := await self._web.search(query, "youtube")):
            raise ToolError(f"YouTube showed no video for {query[:80]}.")
        title, url, _ = hits[0]
        await start_program(("xdg-open", url), "Your browser")
        for _ in range(4 * START_SECONDS):
            with contextlib.suppress(ToolError):
                if any(each.status == "Playing" and title[:20] in each.title for each in await self._players.all()):
                    return Result(f"Playing {title}.", undo=FOR_GOOD, source="YouTube")
            await asyncio.sleep(0.25)
        return Result(
            f"I opened {title}, but I can't see that it has started. You may need to press play.",
            undo=FOR_GOOD,
            source="YouTube",
        )
