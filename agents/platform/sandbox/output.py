"""What a command prints, in bounded memory."""

import asyncio
import codecs
import re
from collections.abc import Callable

KEPT = 1_000_000
_TAIL = 2000
_SHOW_EVERY = 0.15
_COLOURS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


class Output(asyncio.Protocol):
    """Keeps the start and the end, and shows the newest part a few times a second."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self.ended = asyncio.Event()
        self._show = show
        self._head = bytearray()
        self._tail = b""
        self._size = 0
        self._showing: asyncio.TimerHandle | None = None

    def data_received(self, data: bytes) -> None:
        self._head += data[: KEPT - len(self._head)]
        self._tail = (self._tail + data[-_TAIL:])[-_TAIL:]
        self._size += len(data)
        self._showing = self._showing or asyncio.get_running_loop().call_later(_SHOW_EVERY, self._show_tail)

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended.set()
        if self._showing:
            self._showing.cancel()

    def text(self) -> str:
        beyond = self._size - len(self._head)
        gap = f"\n[{beyond - _TAIL:,} bytes weren't kept]\n".encode() if beyond > _TAIL else b""
        return _readable(bytes(self._head) + gap + (self._tail[-beyond:] if beyond else b""))

    def _show_tail(self) -> None:
        self._showing = None
        self._show(_readable(self._tail))


def _readable(data: bytes) -> str:
    return _COLOURS.sub("", codecs.decode(data, "utf-8", "replace")).replace("\0", "").strip("\n")
