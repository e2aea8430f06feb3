"""The open media players, over MPRIS. Each command is checked, since players answer before they act."""

import asyncio
import contextlib
from dataclasses import dataclass, field
from urllib.parse import unquote

from dbus_next.signature import Variant

from agents.contracts.errors import ToolError
from agents.language.translation import tr
from agents.platform.bus import PROPERTIES, Bus, BusError
from agents.platform.waiting import comes_true

PREFIX = "org.mpris.MediaPlayer2."
PATH = "/org/mpris/MediaPlayer2"
ROOT = "org.mpris.MediaPlayer2"
PLAYER = f"{ROOT}.Player"
_SETTLE_SECONDS = 2.0


@dataclass(frozen=True)
class Player:
    """One player, as it was when it was looked at."""

    name: str
    status: str
    track: str
    """Tells one track from the next, even when they have one title."""
    title: str
    url: str = ""
    seconds: float = field(default=0, compare=False)
    length: float = field(default=0, compare=False)

    def is_on(self, url: str) -> bool:
        return unquote(self.url) == unquote(url)


class Players:
    """Finds the players on the session bus, and gives them commands."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._last = ""

    async def all(self) -> list[Player]:
        """The open players, the one that the user most likely means first."""
        (names,) = await self._bus.daemon("ListNames")
        found = await asyncio.gather(*(self.look(name) for name in names if name.startswith(PREFIX)))
        players = [player for player in found if player]
        return sorted(players, key=lambda p: (p.status != "Playing", p.name != self._last, p.status != "Paused"))

    async def meant(self) -> Player:
        if not (players := await self.all()):
            raise ToolError(tr("No media player is open."))
        return players[0]

    async def can_open(self, player: Player, scheme: str) -> bool:
        """A browser or a streaming service's app plays only its own things."""
        with contextlib.suppress(BusError):
            schemes = await self._bus.get(player.name, PATH, f"{ROOT}.SupportedUriSchemes")
            # mpv plays files, and lists only the schemes of networks, such as FTP.
            return ("file" in schemes or "ftp" in schemes) and scheme in ("file", *schemes)
        return False

    async def open(self, name: str, uri: str) -> None:
        await self._bus.call(name, PATH, f"{PLAYER}.OpenUri", "s", uri)
        self._last = name

    async def quit(self, name: str) -> None:
        with contextlib.suppress(BusError):
            await self._bus.call(name, PATH, f"{ROOT}.Quit", seconds=1)

    async def change(self, name: str, setting: str, value: bool | str) -> bool | str:
        """Sets Shuffle or LoopStatus, and returns what it was."""

        async def has_changed() -> bool:
            return bool(await self._bus.get(name, PATH, f"{PLAYER}.{setting}") == value)

        with contextlib.suppress(BusError):
            was: bool | str = await self._bus.get(name, PATH, f"{PLAYER}.{setting}")
            await self._bus.set(
                name, PATH, f"{PLAYER}.{setting}", Variant("s" if isinstance(value, str) else "b", value)
            )
            if await comes_true(has_changed, _SETTLE_SECONDS):
                return was
        raise ToolError("The player doesn't let me change that.")

    async def seek(self, player: Player, seconds: int) -> None:
        async def position() -> int:
            return int(await self._bus.get(name, PATH, f"{PLAYER}.Position"))

        clock = asyncio.get_running_loop().time
        name = player.name
        began = clock()
        before = await position()
        await self._bus.call(name, PATH, f"{PLAYER}.Seek", "x", seconds * 1_000_000)
        deadline = clock() + _SETTLE_SECONDS
        # A seek past the end starts the next track, and so lowers the position too.
        while (moved := (await position() - before) / 1e6) >= 0:
            played = clock() - began if player.status == "Playing" else 0
            if seconds > 0 and moved - played >= min(seconds / 2, 2):
                break
            if clock() > deadline:
                raise ToolError("The player stayed where it was.")
            await asyncio.sleep(0.04)

    async def command(self, player: Player, method: str) -> Player:
        """Sends a command, and returns the player's new state. Players answer before they act, so it waits."""
        await self._bus.call(player.name, PATH, f"{PLAYER}.{method}")
        self._last = player.name
        watched = "track" if method in ("Next", "Previous") else "status"
        clock = asyncio.get_running_loop().time
        deadline = clock() + _SETTLE_SECONDS
        while True:
            now = await self.look(player.name)
            late = clock() > deadline
            if now:
                between_tracks = player.title and not now.title
                if late or (getattr(now, watched) != getattr(player, watched) and not between_tracks):
                    return now
            elif not await self._bus.has(player.name):
                return Player(player.name, "Stopped", track="", title="")
            elif late:
                raise ToolError("The player stopped answering, so I can't tell what it did.")
            await asyncio.sleep(0.02)

    async def look(self, name: str) -> Player | None:
        try:
            (properties,) = await self._bus.call(name, PATH, f"{PROPERTIES}.GetAll", "s", PLAYER, seconds=1)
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
        position = properties["Position"].value if "Position" in properties else 0
        return Player(
            name,
            status,
            track,
            title=f"{title} by {artist}" if title and artist else title,
            url=str(about.get("xesam:url", "")),
            seconds=position / 1e6,
            length=about.get("mpris:length", 0) / 1e6,
        )
