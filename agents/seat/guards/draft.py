"""One message from the model, read through the guards as it streams."""

from collections.abc import Callable, Sequence

from agents.contracts.calls import Call
from agents.contracts.messages import CutShort, Piece, Thought
from agents.seat.guards.honesty import Honesty
from agents.seat.guards.stray import Stray


class Draft:
    def __init__(self, honesty: Honesty, tools: Sequence[str] | None, say: Callable[[str], None] | None) -> None:
        """Without `tools`, nothing stray is looked for. Without `say`, the words are held back."""
        self.held = say is None
        self.cut_short = False
        self.raw = self.text = self.thinking = ""
        """All that it wrote, what of that passed, and its reasoning."""
        self.calls: list[Call] = []
        self._honesty = honesty
        self._stray = Stray(tools or ())
        self._sifts = tools is not None
        self._say = say

    @property
    def garbled(self) -> bool:
        return self._stray.garbled

    @property
    def false_claim(self) -> bool:
        return self._honesty.false_claim

    @property
    def promised(self) -> bool:
        return bool(self._honesty.promise)

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Call):
            self.calls.append(piece)
        elif isinstance(piece, CutShort):
            self.cut_short = True
        elif isinstance(piece, Thought):
            self.thinking += piece.text
        else:
            self.raw += piece
            self._give(self._honesty.feed(self._stray.feed(piece) if self._sifts else piece))

    def finish(self) -> None:
        text, written = self._stray.finish()
        self.calls = self.calls or written
        self._give(self._honesty.feed(text))
        self._give("" if self.garbled else self._honesty.finish())
        if self.calls and not self.false_claim:
            self._give(self._honesty.promise)

    def _give(self, text: str) -> None:
        if text:
            self.text += text
            if self._say:
                self._say(text)
