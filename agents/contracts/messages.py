"""Warden's own vocabulary for talking to a model. Each server's wire format stays in its adapter."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from agents.contracts.calls import Call, Receipt


@dataclass(frozen=True)
class Message:
    """One message of the conversation: the instructions, a request, a reply or a tool's result."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str
    note: str = ""
    """Background for the model alone, such as the time."""
    thinking: str = ""
    calls: tuple[Call, ...] = ()
    receipt: Receipt | None = None
    background: str = ""
    """What memory has to say about a request. It is never stored."""
    by_reflex: bool = False
    """For a request: no model took part in answering it."""
    scheduled: bool = False
    """For a request: it came from the scheduler or the crew, and not from the user."""
    from_crew: bool = False
    tools: tuple[str, ...] = ()
    """For a request: those that its background speaks of, which must be on offer."""
    source: str = ""
    """Where a stranger's text came from that is in a request's background, or that a reply was made from."""
    by_code: bool = False
    """For a reply: code wrote it, and no model."""
    chosen: str = ""
    """For calls: what a guided model wrote to choose them."""

    @property
    def content(self) -> str:
        return "".join(f"[{each}]\n" for each in (self.note, self.background) if each) + self.text


@dataclass(frozen=True)
class ToolSpec:
    """A tool as a model is shown it: its name, its description and the schema of its arguments."""

    name: str
    description: str
    schema: Mapping[str, Any]
    cues: str = ""
    """A pattern for the words of a request that this tool could serve."""
    is_always_shown: bool = False


@dataclass(frozen=True)
class Thought:
    """A piece of a model's reasoning, which is kept apart from its reply."""

    text: str


@dataclass(frozen=True)
class CutShort:
    """The reply has reached a limit, and ends here."""


Piece = str | Thought | Call | CutShort


class Model(Protocol):
    """A language model, as the seat uses it."""

    async def context_size(self) -> int: ...

    async def is_guided(self) -> bool:
        """Whether it is to be asked with `choose`, and not with `chat`."""

    def choose(self, messages: Sequence[Message], schema: Mapping[str, Any]) -> AsyncGenerator[Piece, None]:
        """Stream one reply that is held to `schema`."""

    def chat(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], *, may_call: bool = True
    ) -> AsyncGenerator[Piece, None]:
        """Stream one reply. Closing the stream stops the model.

        Even when `may_call` is false the tools stay in the prompt: without them, the server's cached prompt is
        lost.
        """

    async def warm(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
        """Load the model and have it read `messages`, so that a prompt that starts with them is quick."""

    async def answer(
        self, question: str, *, schema: object = None, head: Message | None = None, tools: Sequence[ToolSpec] = ()
    ) -> str:
        """One question, outside the conversation."""
