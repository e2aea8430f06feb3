"""Chooses a chat model that fits the computer, and times its first word."""

import asyncio
import os
import secrets
import time
from contextlib import aclosing
from dataclasses import dataclass

from agents.contracts.errors import ModelError
from agents.contracts.messages import Message
from agents.models.served import ServedModel
from app.errors import WardenError
from app.install.download import size_text

SLOW_SECONDS = 3.0
_TOO_QUICK_TO_TELL = 1.0
_SPARE_MEMORY = 5e9
"""The bytes of memory that are left for the desktop, the speech models and the model's context."""


@dataclass(frozen=True)
class Offer:
    """A chat model that set-up can suggest, with its size in bytes."""

    name: str
    size: float
    score: float = 0
    """The share of Home Assistant's published assist tasks that it gets right. 0 where none is published."""

    def __str__(self) -> str:
        score = f", {self.score:.0%} on a tool-use test" if self.score else ""
        return f"{self.name} (about {size_text(self.size)}{score})"


OFFERS = (
    Offer("qwen3.5:4b", 3.4e9, 0.811),
    Offer("gemma4:e4b", 9.6e9, 0.670),
    Offer("qwen3.5:2b", 2.7e9),
    Offer("gemma4:e2b", 7.2e9, 0.452),
)
"""The best first. gemma4:e2b is last, since it scores far below a model of half its size."""


@dataclass(frozen=True)
class Timing:
    """How quickly a chat model begins to answer."""

    first_word: float
    """Seconds, with the model loaded and the system prompt read, as it is in everyday use."""
    caches: bool
    """Whether a second request was spared reading the same prompt again."""


def memory() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def fitting(total: float) -> Offer:
    smallest = min(OFFERS, key=lambda offer: offer.size)
    return next((offer for offer in OFFERS if offer.size + _SPARE_MEMORY <= total), smallest)


def verdict(name: str, timing: Timing) -> str:
    timed = f"{name} gives its first word in {timing.first_word:.1f} s."
    if not timing.caches:
        other = next(offer for offer in OFFERS if offer.name[:4] != name[:4])
        return (
            f"{timed} The server reads its whole prompt again for each request, so answers will be slow: "
            f"update the server, or try another model, such as {other.name}."
        )
    if timing.first_word <= SLOW_SECONDS:
        return timed
    size = next((offer.size for offer in OFFERS if offer.name == name), OFFERS[0].size)
    smaller = next((offer for offer in OFFERS if offer.size < size), None)
    choice = f"a smaller model, such as {smaller.name}, or " if smaller else ""
    return f"{timed} That is slow for a conversation: try {choice}Ollama on a faster computer (models.server)."


def timed(model: ServedModel, prompt: str) -> Timing:
    async def first_word(system: Message, request: str) -> float:
        started = time.monotonic()
        async with aclosing(model.chat([system, Message("user", request)], ())) as stream:
            async for piece in stream:
                if isinstance(piece, str):
                    break
        return time.monotonic() - started

    async def measure() -> Timing:
        # The prompt's first line is random, so that none of the prompt is cached to begin with.
        system = Message("system", f"{secrets.token_hex(4)}\n{prompt}")
        try:
            await model.warm([Message("system", "Load.")], ())
            started = time.monotonic()
            await model.warm([system], ())
            whole = time.monotonic() - started
            second = await first_word(system, "Name three colours.")
            return Timing(second, caches=second < max(whole / 2, _TOO_QUICK_TO_TELL))
        except ModelError as error:
            raise WardenError(str(error)) from error
        finally:
            await model.close()

    return asyncio.run(measure())
