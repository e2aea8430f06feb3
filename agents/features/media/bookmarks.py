"""Where the user has stopped in each podcast and audiobook."""

import contextlib
import json
import time
from dataclasses import replace

from agents.contracts.errors import AgentError
from agents.features.media.players import Players
from agents.features.media.programme import Programme
from agents.platform.choices import Choices
from agents.platform.waiting import Wakeup

_LOOK_EVERY = 10
_NEARLY_OVER = 30
_GOES_BACK = 5
"""Seconds that are heard again, to pick up the thread."""


class Bookmarks:
    """Follows the programme that is playing, in whichever player, and stores its place."""

    def __init__(self, choices: Choices, players: Players) -> None:
        self._choices = choices
        self._players = players
        self._playing: Programme | None = None
        self._began = Wakeup()

    async def latest(self, kind: str) -> str:
        """The name of the podcast or audiobook that was last listened to, if it isn't finished."""
        marks = {key: json.loads(each)["at"] for key, each in (await self._choices.all()).items()}
        own = [key for key in sorted(marks, key=marks.__getitem__) if key.startswith(f"{kind} ")]
        return own[-1].removeprefix(f"{kind} ") if own else ""

    async def resumed(self, programme: Programme) -> Programme:
        """The programme from where it was stopped."""
        mark = json.loads(await self._choices.get(programme.bookmark) or "{}")
        for at, track in enumerate(programme.tracks):
            if track.url == mark.get("url"):
                return replace(programme, tracks=programme.tracks[at:], start=max(0, mark["seconds"] - _GOES_BACK))
        return programme

    def follow(self, programme: Programme) -> None:
        self._playing = programme if programme.bookmark else None
        self._began.set()

    async def note(self) -> None:
        if not (programme := self._playing):
            return
        for player in await self._players.all():
            if track := next((each for each in programme.tracks if player.is_on(each.url)), None):
                is_over = track == programme.tracks[-1] and 0 < player.length < player.seconds + _NEARLY_OVER
                mark = {"url": track.url, "seconds": int(player.seconds), "at": time.time()}
                if player.status != "Stopped":
                    await self._choices.set(programme.bookmark, "" if is_over else json.dumps(mark))
                    return
        self._playing = None

    async def keep_up(self) -> None:
        while True:
            await self._began.sleep(_LOOK_EVERY if self._playing else None)
            with contextlib.suppress(AgentError):
                await self.note()
