"""Separates reasoning that a model writes into its answer, between think tags, from the answer."""

from collections.abc import Iterator

from agents.models.messages import Thought

_OPEN, _CLOSE = "<think>", "</think>"


class ReasoningFilter:
    def __init__(self) -> None:
        self._held = ""
        self._inside = False

    def feed(self, piece: str) -> Iterator[str | Thought]:
        self._held += piece
        while True:
            tag = _CLOSE if self._inside else _OPEN
            before, found, after = self._held.partition(tag)
            if not found:
                break
            yield from self._out(before)
            self._held, self._inside = after, not self._inside
        # A tag may arrive in pieces: hold back whatever could be its start.
        keep = next((size for size in range(len(tag) - 1, 0, -1) if self._held.endswith(tag[:size])), 0)
        cut = len(self._held) - keep
        ready, self._held = self._held[:cut], self._held[cut:]
        yield from self._out(ready)

    def finish(self) -> Iterator[str | Thought]:
        yield from self._out(self._held)

    def _out(self, text: str) -> Iterator[str | Thought]:
        if text:
            yield Thought(text) if self._inside else text
