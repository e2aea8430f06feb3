"""Gets a programme playing: in the user's own player if one is open that can, and otherwise in Warden's."""

import asyncio
import contextlib
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from agents.contracts.errors import ToolError
from agents.features.media.players import PREFIX, Player, Players
from agents.features.media.programme import Programme
from agents.platform.bus import BusError
from agents.platform.files import write_atomically
from agents.platform.programs import start_program
from agents.platform.waiting import comes_true

_A_FILE_STARTS_WITHIN = 4
_A_STREAM_STARTS_WITHIN = 12


class Starter:
    """Hands a playlist to a player, and waits until it is heard."""

    def __init__(self, players: Players, playlist: Path, own_name: str) -> None:
        self._players = players
        self._playlist = playlist
        self._own = PREFIX + own_name

    async def start(self, programme: Programme) -> Player:
        await asyncio.to_thread(write_atomically, self._playlist, programme.as_playlist)
        scheme = urlsplit(programme.tracks[0].url).scheme
        before = await self._players.all()
        theirs = [
            each.name for each in before if each.name != self._own and await self._players.can_open(each, scheme)
        ]
        player = await self._started_in(theirs[0], programme) if theirs else None
        if player is None:
            await self._open_own()
            player = await self._started_in(self._own, programme)
        if player is None:
            cause = "Check the sound, and that the file is whole" if scheme == "file" else "It may be off the air"
            raise ToolError(f"I found {programme.name}, but it didn't start. {cause}.", programme.source)
        for other in await self._players.all():
            if other.status == "Playing" and other.name != player.name:
                with contextlib.suppress(ToolError):
                    await self._players.command(other, "Pause")
        return player

    async def end_own(self) -> None:
        await self._players.quit(self._own)

    async def _open_own(self) -> None:
        async def is_open() -> bool:
            return await self._players.look(self._own) is not None

        if not await is_open():
            await start_program(
                (sys.executable, "-P", "-m", "agents.features.media.own_player", self._own), "My player"
            )
            await comes_true(is_open, _A_STREAM_STARTS_WITHIN)

    async def _started_in(self, name: str, programme: Programme) -> Player | None:
        urls = {unquote(each.url) for each in programme.tracks}
        before = await self._players.look(name)
        began = asyncio.get_running_loop().time()

        async def is_heard() -> bool:
            player = await self._players.look(name)
            if not player or unquote(player.url) not in urls:
                return False
            # It may have been on one of these tracks already. It has begun anew once its position shows that.
            is_new = (
                not before
                or player.url != before.url
                or player.seconds <= asyncio.get_running_loop().time() - began + 1
            )
            if is_new and player.status == "Stopped" and player.seconds > 0:
                # An mpv that was idle goes on saying "Stopped" while it plays, until it has been paused once.
                player = await self._players.command(player, "Pause")
            if is_new and player.status == "Paused":
                await self._players.command(player, "Play")
            return is_new and player.status == "Playing" and player.seconds > 0

        is_local = programme.tracks[0].url.startswith("file:")
        with contextlib.suppress(BusError):
            await self._players.open(name, self._playlist.as_uri())
            if await comes_true(is_heard, _A_FILE_STARTS_WITHIN if is_local else _A_STREAM_STARTS_WITHIN):
                return await self._players.look(name)
        return None
