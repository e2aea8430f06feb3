"""Rings for a timer: a notification, the words once, and a bell until someone stops it."""

import asyncio
from collections.abc import Callable

from app.assistant.notifications import Notifications
from voice import chimes
from voice.mouth import Mouth

RING_FOR = 30
_PAUSE = 1.5


class Ringer:
    def __init__(self, mouth: Mouth, notifications: Notifications, changed: Callable[[bool], None]) -> None:
        self._mouth = mouth
        self._notifications = notifications
        self._changed = changed
        self._rings: set[asyncio.Task[None]] = set()

    @property
    def ringing(self) -> bool:
        return bool(self._rings)

    def ring(self, text: str) -> None:
        self._mouth.say(chimes.ring())
        self._mouth.say(text)
        task = asyncio.create_task(self._keep_ringing(text))
        self._rings.add(task)
        task.add_done_callback(self._ended)
        self._changed(True)

    def silence(self) -> None:
        for task in self._rings:
            task.cancel()

    async def _keep_ringing(self, text: str) -> None:
        note = await self._notifications.show(text, {"Stop": self._dismiss}, urgent=True)
        clock = asyncio.get_running_loop().time
        until, quiet_since = clock() + RING_FOR, clock()
        try:
            while clock() < until:
                await asyncio.sleep(0.1)
                if self._mouth.busy:
                    quiet_since = clock()
                elif clock() - quiet_since > _PAUSE:
                    self._mouth.say(chimes.ring())
        except asyncio.CancelledError:
            # A ring that nobody stopped leaves its notification behind.
            await self._notifications.withdraw(note)
            raise

    def _dismiss(self) -> None:
        self.silence()
        self._mouth.hush()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._rings.discard(task)
        self._changed(self.ringing)
