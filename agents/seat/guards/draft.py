"""One message from the model, read through the guards as it streams."""

from collections.abc import Callable, Sequence

from agents.contracts.calls import Call
from agents.contracts.messages import CutShort, Piece, Thought
from agents.seat.guards.filter import Filter


class Draft:
    """The text and the calls of one message, and what the filters found wrong with it."""

    def __init__(self, filters: Sequence[Filter], say: Callable[[str], None] | None) -> None:
        """Without `say`, the words are held back until the whole message has been read."""
        self.held = say is None
        self.cut_short = False
        self.raw = ""
        """All that the model wrote."""
        self.text = ""
        """What has passed the filters."""
        self.thinking = ""
        self.calls: list[Call] = []
        self._filters = filters
        self._say = say

    @property
    def garbled(self) -> bool:
        return any(each.garbled for each in self._filters)

    @property
    def false_claim(self) -> bool:
        return any(each.false_claim for each in self._filters)

    @property
    def promised(self) -> bool:
        return any(each.promise for each in self._filters)

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Call):
            self.calls.append(piece)
        elif isinstance(piece, CutShort):
            self.cut_short = True
        elif isinstance(piece, Thought):
            self.thinking += piece.text
        else:
            self.raw += piece
            for each in self._filters:
                piece = each.feed(piece)
            self._give(piece)

    def finish(self) -> None:
        text = ""
        for each in self._filters:
            if text:
                text = each.feed(text)
            if not self.garbled:
                text += each.finish()
            self.calls = self.calls or list(each.calls)
        self._give(text)
        if self.calls and not self.false_claim:
            self._give("".join(each.promise for each in self._filters))

    def _give(self, text: str) -> None:
        if text:
            self.text += text
            if self._say:
                self._say(text)
