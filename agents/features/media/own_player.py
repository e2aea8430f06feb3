"""Warden's own player, for a desktop that has none open. It is a process of its own, and speaks MPRIS.

So the desktop's media keys work on it, and the `media` tool needs no second way of pausing or skipping.
"""

import asyncio
import os
import random
import sys
from collections.abc import Callable
from typing import Any

from dbus_next.aio.message_bus import MessageBus
from dbus_next.constants import MessageType, NameFlag, RequestNameReply
from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.features.media.library import path_of
from agents.features.media.playback import Playback
from agents.features.media.players import PATH, PLAYER, ROOT
from agents.features.media.programme import Track, tracks_in
from agents.platform.bus import PROPERTIES, Bus

_LEAVES_AFTER = 1800
"""It leaves when it has been found silent twice in a row, this many seconds apart."""
_MOST_FAILURES = 10
_ABILITIES = ("CanGoNext", "CanGoPrevious", "CanPlay", "CanPause", "CanSeek", "CanControl")


class Queue:
    """The tracks to play, and which of them is playing."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.playback: Playback | None = None
        self.at = 0
        self.is_shuffled = False
        self.loop = "None"
        self._tracks: list[Track] = []
        self._in_order: list[Track] = []
        self._failures = 0
        self._changed = changed
        self._event_loop = asyncio.get_running_loop()

    @property
    def status(self) -> str:
        if not self.playback:
            return "Stopped"
        return "Playing" if self.playback.goes_on.is_set() else "Paused"

    def load(self, tracks: list[Track]) -> None:
        self._tracks = list(tracks)
        self._in_order = tracks
        self.is_shuffled = False
        self.loop = "None"
        self._failures = 0
        self.go_to(0)

    def go_to(self, at: int) -> None:
        """Past the last track, it stops."""
        self.stop()
        self.at = at % len(self._tracks) if self.loop == "Playlist" and self._tracks else max(0, at)
        if self.at < len(self._tracks):
            self.playback = Playback(self._tracks[self.at], self._ended_on_its_thread)
            self.playback.start()

    def skip(self) -> None:
        if self.at + 1 < len(self._tracks) or self.loop == "Playlist":
            self.go_to(self.at + 1)

    def hold(self, *, pause: bool) -> None:
        if self.playback and pause:
            self.playback.goes_on.clear()
        elif self.playback:
            self.playback.goes_on.set()
        elif not pause:
            self.go_to(0)

    def stop(self) -> None:
        if playback := self.playback:
            self.playback = None
            playback.stop()

    def shuffle(self, wanted: bool) -> None:
        """Shuffles the tracks that are still to come, or puts them back in order."""
        heard = self._tracks[: self.at + 1]
        coming = [each for each in self._in_order if each not in heard]
        self._tracks = heard + (random.sample(coming, len(coming)) if wanted else coming)
        self.is_shuffled = wanted

    def _ended_on_its_thread(self, playback: Playback) -> None:
        self._event_loop.call_soon_threadsafe(self._ended, playback)

    def _ended(self, playback: Playback) -> None:
        if playback is not self.playback:
            return
        self._failures = 0 if playback.seconds else self._failures + 1
        if self._failures >= _MOST_FAILURES:
            self.stop()
        else:
            self.go_to(self.at if self.loop == "Track" and playback.seconds else self.at + 1)
        self._changed()


class Service:
    """Answers MPRIS calls for a queue."""

    def __init__(self, connection: MessageBus) -> None:
        self.queue = Queue(self._announce)
        self.quits = asyncio.Event()
        self._connection = connection

    def answer(self, message: Message) -> Message | None:
        if message.message_type is not MessageType.METHOD_CALL or message.path != PATH:
            return None
        if message.member == "GetAll":
            return Message.new_method_return(message, "a{sv}", [self._properties(message.body[0])])
        if message.member == "Get":
            value = self._properties(message.body[0]).get(message.body[1])
            return Message.new_method_return(message, "v", [value]) if value else None
        if not self._obey(message.member, message.body):
            return None
        self._announce()
        return Message.new_method_return(message)

    def _obey(self, member: str, body: list[Any]) -> bool:
        queue = self.queue
        match member, body:
            case "OpenUri", [uri]:
                queue.load(tracks_in(path_of(uri).read_text(encoding="utf-8")))
            case "Play" | "Pause" | "PlayPause", _:
                queue.hold(pause=member == "Pause" or (member == "PlayPause" and queue.status == "Playing"))
            case "Next", _:
                queue.skip()
            case "Previous", _:
                queue.go_to(queue.at - 1)
            case "Stop", _:
                queue.stop()
            case "Seek" | "SetPosition", [*_, microseconds] if queue.playback:
                queue.playback.seek(microseconds / 1e6 + (queue.playback.seconds if member == "Seek" else 0))
            case "Set", [_, "Shuffle", wanted]:
                queue.shuffle(bool(wanted.value))
            case "Set", [_, "LoopStatus", wanted]:
                queue.loop = str(wanted.value)
            case "Quit", _:
                self.quits.set()
            case _:
                return False
        return True

    def _properties(self, interface: str) -> dict[str, Variant]:
        if interface == ROOT:
            lacks = dict.fromkeys(("CanRaise", "HasTrackList"), Variant("b", False))
            lists = dict.fromkeys(("SupportedUriSchemes", "SupportedMimeTypes"), Variant("as", []))
            return {"Identity": Variant("s", "Warden"), "CanQuit": Variant("b", True), **lacks, **lists}
        queue = self.queue
        about = {}
        if playback := queue.playback:
            about = {
                "mpris:trackid": Variant("o", f"/track/{queue.at}"),
                "mpris:length": Variant("x", int(playback.length * 1e6)),
                "xesam:title": Variant("s", playback.track.title),
                "xesam:url": Variant("s", playback.track.url),
            }
        return {
            "PlaybackStatus": Variant("s", queue.status),
            "Metadata": Variant("a{sv}", about),
            "Position": Variant("x", int(playback.seconds * 1e6) if playback else 0),
            "Shuffle": Variant("b", queue.is_shuffled),
            "LoopStatus": Variant("s", queue.loop),
            **dict.fromkeys(("Rate", "MinimumRate", "MaximumRate", "Volume"), Variant("d", 1.0)),
            **dict.fromkeys(_ABILITIES, Variant("b", True)),
        }

    def _announce(self) -> None:
        body = [PLAYER, self._properties(PLAYER), []]
        self._connection.send(Message.new_signal(PATH, PROPERTIES, "PropertiesChanged", "sa{sv}as", body))


async def serve(name: str) -> None:
    """Runs until it is told to quit, the session ends, or it has long been silent."""
    connection = await Bus().connection()
    service = Service(connection)
    connection.add_message_handler(service.answer)
    if await connection.request_name(name, NameFlag.DO_NOT_QUEUE) is not RequestNameReply.PRIMARY_OWNER:
        return
    endings = [asyncio.create_task(service.quits.wait()), asyncio.ensure_future(connection.wait_for_disconnect())]  # type: ignore[no-untyped-call]
    was_silent = False
    while not (await asyncio.wait(endings, timeout=_LEAVES_AFTER, return_when=asyncio.FIRST_COMPLETED))[0]:
        is_silent = service.queue.status != "Playing"
        if is_silent and was_silent:
            break
        was_silent = is_silent
    service.queue.stop()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1]))
    os._exit(0)  # PortAudio's own clean-up would wait for a stream that is still being written to.
