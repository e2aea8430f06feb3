"""Announces what has fallen due: a notification, the words once, and a bell until someone stops it."""

import asyncio
from collections.abc import Callable

from agents.contracts.events import Due
from agents.language.translation import UserLanguage, speaking, tr
from app.assistant.notifications import Notifications
from app.assistant.surroundings import Surroundings
from voice import chimes
from voice.mouth import Mouth
from voice.sentences import Sentences

_PAUSE = 1.5
_MOST_SHOWN = 1200


class Ringer:
    """Announces timers, alarms, reminders and news, each in a task of its own, until it ends or is silenced."""

    def __init__(
        self,
        mouth: Mouth,
        notifications: Notifications,
        around: Surroundings,
        snooze: Callable[[], None],
        language: UserLanguage,
        changed: Callable[[bool], None],
    ) -> None:
        self._mouth = mouth
        self._notifications = notifications
        self._around = around
        self._snooze = snooze
        self._language = language
        self._changed = changed
        self._rings: set[asyncio.Task[None]] = set()

    @property
    def ringing(self) -> bool:
        return bool(self._rings)

    def ring(self, due: Due) -> None:
        task = asyncio.create_task(self._announce(due))
        self._rings.add(task)
        task.add_done_callback(self._ended)
        self._changed(True)

    def silence(self) -> None:
        for task in self._rings:
            task.cancel()

    async def _announce(self, due: Due) -> None:
        around = self._around
        await around.look()
        text = due.discreet if around.locked and due.discreet else due.text
        # People sleep under Do Not Disturb, and any recorder looks like a call, so an alarm's bell still sounds.
        aloud = due.aloud and not around.wants_quiet
        if due.rings_for or aloud:
            self._mouth.say(chimes.prompt() if due.gentle else chimes.ring())
        if aloud:
            sentences = Sentences()
            pieces = [*sentences.feed(text), *sentences.flush()] if due.gentle else [text]
            for piece in pieces:
                self._mouth.say(piece)
        with speaking(self._language()):
            dismiss, snooze = tr("Stop") if due.rings_for else "OK", tr("Snooze")
        actions: dict[str, Callable[[], None]] = {dismiss: self._dismiss}
        if due.snoozes:
            actions[snooze] = self._snooze
        note = await self._notifications.show(text[:_MOST_SHOWN], actions, urgent=not due.gentle)
        try:
            await self._keep_ringing(due.rings_for)
        except asyncio.CancelledError:
            # Only a ring that someone stopped takes its notification away. Any other leaves it behind.
            await self._notifications.withdraw(note)
            raise

    async def _keep_ringing(self, seconds: float) -> None:
        clock = asyncio.get_running_loop().time
        until = clock() + seconds
        quiet_since = clock()
        while clock() < until or self._mouth.busy:
            await asyncio.sleep(0.1)
            if self._mouth.busy:
                quiet_since = clock()
            elif clock() - quiet_since > _PAUSE:
                self._mouth.say(chimes.ring())

    def _dismiss(self) -> None:
        self.silence()
        self._mouth.hush()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._rings.discard(task)
        self._changed(self.ringing)
