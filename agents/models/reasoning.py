"""Separates reasoning that a model writes into its answer, between tags, from the answer."""

from collections.abc import Iterator

from agents.contracts.messages import Thought

_NAMES = (
    "think",
    "thinking",
    "thought",
    "thoughts",
    "reasoning",
    "reflection",
    "analysis",
    "scratchpad",
    "seed:think",
)
_TAGS = {f"<{name}>": f"</{name}>" for name in _NAMES} | {
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
"""Each opening tag with its closing one, in lower case."""


class ReasoningFilter:
    """Splits a stream of text into the answer and `Thought`s, even where a tag arrives in pieces."""

    def __init__(self) -> None:
        self._held = ""
        self._closing = ""

    def feed(self, piece: str) -> Iterator[str | Thought]:
        self._held += piece
        while True:
            # A template may open the reasoning itself, so a closing tag can come alone.
            tags = [self._closing] if self._closing else [*_TAGS, *_TAGS.values()]
            lower = "".join(char.lower() if char.isascii() else char for char in self._held)
            found = [(lower.find(tag), tag) for tag in tags if tag in lower]
            if not found:
                break
            at, tag = min(found)
            before, self._held = self._held[:at], self._held[at + len(tag) :]
            if before:
                yield before if tag in _TAGS else Thought(before)
            self._closing = _TAGS.get(tag, "")
        # A tag may arrive in pieces: hold back whatever could be its start.
        keep = max((size for tag in tags for size in range(1, len(tag)) if lower.endswith(tag[:size])), default=0)
        cut = len(self._held) - keep
        ready, self._held = self._held[:cut], self._held[cut:]
        yield from self._out(ready)

    def finish(self) -> Iterator[str | Thought]:
        yield from self._out(self._held)

    def _out(self, text: str) -> Iterator[str | Thought]:
        if text:
            yield Thought(text) if self._closing else text
