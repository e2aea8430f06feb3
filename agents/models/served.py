"""What a model is to Warden, whichever server has it. Each wire format is a subclass."""

import asyncio
import contextlib
import json
import math
import secrets
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import httpx

from agents.contracts.calls import Call
from agents.contracts.errors import ContextFullError, ModelError
from agents.contracts.messages import CutShort, Message, Piece, Thought, ToolSpec
from agents.models import calling
from agents.models.address import is_compatible, is_local
from agents.models.link import BUSY, TIMEOUT, Keys, Link, reason_in, wanted_pause
from agents.models.reasoning import ReasoningFilter

LONGEST_PAUSE = 120
"""Seconds between two pieces of a reply, once it has begun."""
LONGEST_REPLY = 1200
"""Seconds for a whole reply, once it has begun."""
LARGEST_REPLY = 1_000_000
"""Characters."""
_PROBE = "Say nothing about these numbers: {}"
_SHAPE = "Reply with nothing but one JSON object that fits this schema:"


@dataclass(frozen=True)
class ModelChoice:
    """Which model the settings choose, on which server, and how it is to be run."""

    url: str
    name: str
    context: int = 8192
    thinking: bool = False
    keep_alive_minutes: int = 5
    local_only: bool = False
    calls: calling.Calls = "auto"

    @property
    def looks_remote(self) -> bool:
        return self.name.endswith((":cloud", "-cloud")) or not is_local(self.url)


@dataclass(frozen=True)
class Profile:
    """What the server says that a model can do."""

    tools: bool
    thinking: bool
    vision: bool
    context: int
    remote: bool
    """Whether what is sent to this model leaves the machine."""
    parameters: float = 0
    """0 where the server doesn't say."""


@dataclass(frozen=True)
class Request:
    """One request to a model, before it is put into a server's wire format."""

    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    schema: object = None
    image: bytes = b""
    most: int = 0
    """The most tokens to write. With 0, the limit follows from the context."""


class ServedModel(ABC):
    """The base of the models on a server. It keeps the connection, limits replies, and explains failures."""

    server: ClassVar[str]
    advice: ClassVar[str]
    """What to tell the user when the server can't be reached."""

    def __init__(self, choice: ModelChoice, keys: Keys | None = None, speeds: calling.Speeds | None = None) -> None:
        self.choice = choice
        self._speeds = speeds
        self._speed: float | None = None
        self._keys = keys
        self._link = Link(choice.url, keys)
        self._profile: Profile | None = None
        self._used = False
        self.read_seconds = 0.0
        """How long the server took to read the last prompt, if it says."""
        self.readings: deque[tuple[int, float]] = deque(maxlen=1000)
        """The tokens and seconds of each recent prompt, as far as the server says."""

    @property
    def remote(self) -> bool:
        """As far as is known without asking."""
        return self.choice.looks_remote or bool(self._profile and self._profile.remote)

    @property
    def has_key(self) -> bool:
        return bool(self._link.key)

    async def profile(self, *, fresh: bool = False) -> Profile:
        self._require_allowed(self.choice.looks_remote)
        if self._profile is None or fresh:
            with self._explained():
                self._profile = await self._describe()
        self._require_allowed(self._profile.remote)
        return self._profile

    def sibling(self, name: str, keep_alive_minutes: int) -> Self:
        """Another model on the same server."""
        return type(self)(replace(self.choice, name=name, keep_alive_minutes=keep_alive_minutes), self._keys)

    async def context_size(self) -> int:
        return (await self.profile()).context

    async def is_loaded(self) -> bool:
        """True unless the server says otherwise."""
        return True

    async def is_guided(self) -> bool:
        profile = await self.profile()
        return await calling.is_guided(
            self.choice.calls, has_tools=profile.tools, parameters=profile.parameters, speed=self.reading_speed
        )

    async def reading_speed(self) -> float:
        """Tokens a second, or 0 if the server doesn't say. It is measured once a month, as hardware may change."""
        name = f"{self.choice.url} {self.choice.name} {time.strftime('%Y-%m')}"
        if self._speed is None and self._speeds and (kept := await self._speeds.get(name)):
            self._speed = float(kept)
        if self._speed is None:
            before = len(self.readings)
            await self.warm([Message("system", _PROBE.format(secrets.token_hex(40)))], ())
            tokens, seconds = self.readings[-1] if len(self.readings) > before else (0, 0)
            self._speed = tokens / seconds if seconds else 0
            if self._speeds:
                await self._speeds.set(name, str(self._speed))
        return self._speed

    def choose(self, messages: Sequence[Message], schema: Mapping[str, Any]) -> AsyncGenerator[Piece, None]:
        return self._reply(Request(messages, schema=schema))

    async def chat(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], *, may_call: bool = True
    ) -> AsyncGenerator[Piece, None]:
        spoke = False
        tried_to_call = False
        async with contextlib.aclosing(self._reply(Request(messages, tools))) as stream:
            async for piece in stream:
                if isinstance(piece, Call) and not may_call:
                    tried_to_call = True
                    continue
                spoke = spoke or (isinstance(piece, str) and bool(piece.strip()))
                yield piece
        if tried_to_call and tools and not spoke:
            async with contextlib.aclosing(self.chat(messages, (), may_call=False)) as stream:
                async for piece in stream:
                    yield piece

    async def answer(
        self,
        question: str,
        *,
        image: bytes = b"",
        schema: object = None,
        head: Message | None = None,
        tools: Sequence[ToolSpec] = (),
    ) -> str:
        # Only an Ollama on this computer is sure to enforce a schema. Others may accept it and ignore it.
        if schema and ((await self.profile()).remote or is_compatible(self.choice.url)):
            question = f"{question}\n{_SHAPE} {json.dumps(schema)}"
        request = Request([*filter(None, [head]), Message("user", question)], tools, schema, image)
        return "".join([piece async for piece in self._reply(request) if isinstance(piece, str)]).strip()

    async def try_out(self) -> None:
        """Raises ModelError unless the model really answers."""
        async for _ in self._pieces(Request([Message("user", "Say hello.")], most=16)):
            pass

    async def warm(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
        async for _ in self._pieces(Request([*messages, Message("user", ".")], tools, most=1)):
            pass

    async def warm_beside(self, messages: Sequence[Message], tools: Sequence[ToolSpec], other: Message) -> None:
        """Have `other` read into a second cache slot, if the server has one and needs the help."""
        return

    async def close(self, *, let_go: bool = True) -> None:
        """`let_go` also unloads a model that was being kept for good."""
        await self._link.close()

    @abstractmethod
    async def _describe(self) -> Profile: ...

    @abstractmethod
    def _stream(self, request: Request, profile: Profile) -> AsyncGenerator[Piece, None]:
        """Raises httpx.ReadError if the reply ends early."""

    async def _reply(self, request: Request) -> AsyncGenerator[Piece, None]:
        reasoning = ReasoningFilter()
        async with contextlib.aclosing(self._pieces(request)) as stream:
            async for piece in stream:
                for each in reasoning.feed(piece) if isinstance(piece, str) else [piece]:
                    yield each
        for piece in reasoning.finish():
            yield piece

    async def _pieces(self, request: Request) -> AsyncGenerator[Piece, None]:
        # A name on this computer can be pointed at the cloud at any time.
        profile = await self.profile(fresh=self.choice.local_only)
        size = 0
        ends = math.inf
        with self._explained():
            async with contextlib.aclosing(self._stream(request, profile)) as stream:
                while True:
                    async with asyncio.timeout(LONGEST_PAUSE if size else TIMEOUT.read):
                        piece = await anext(stream, None)
                    if piece is None:
                        return
                    yield piece
                    size += _size_of(piece)
                    ends = min(ends, time.monotonic() + LONGEST_REPLY)
                    if size > LARGEST_REPLY or time.monotonic() > ends:
                        yield CutShort()
                        return

    def _require_allowed(self, remote: bool) -> None:
        if remote and self.choice.local_only:
            raise ModelError(
                f"{self.choice.name} runs on another computer, and Warden is set to local only. "
                "Choose a local model, or turn off models.local_only."
            )

    async def _fetch(self, path: str, body: object = None) -> Any:
        async with self._link.open(path, body, seconds=10) as response:
            self._check(response)
            return json.loads(await response.aread())

    def _check(self, response: httpx.Response) -> None:
        if not response.is_error:
            return
        self._profile = None
        if response.status_code == httpx.codes.UNAUTHORIZED:
            if "signin_url" in response.text:
                raise ModelError("Ollama's cloud wants you to sign in. Run `ollama signin`.")
            lack = "wants another API key" if self.has_key else "wants an API key"
            raise ModelError(f"{self.choice.url} {lack}. Give it under Specialists in Settings.")
        if response.status_code == httpx.codes.NOT_FOUND:
            raise ModelError(self._missing())
        reason = reason_in(response)
        if response.status_code in BUSY:
            when = f"in {math.ceil(pause / 60)} min" if (pause := wanted_pause(response)) else "later"
            raise ModelError(f"{self._named} is busy, or you are over its limit: {reason[:200]} Ask again {when}.")
        raise self._failure(reason)

    def _missing(self) -> str:
        return f"{self.choice.url} doesn't have the model {self.choice.name}. Check both in Settings."

    def _failure(self, error: Any) -> ModelError:
        reason = str(error.get("message", error) if isinstance(error, dict) else error)
        is_too_long = "context" in reason and any(word in reason for word in ("exceed", "longer", "maximum"))
        if is_too_long or "prompt is too long" in reason:
            return ContextFullError()
        return ModelError(f"{self._named} couldn't answer: {reason[:300]}")

    @property
    def _named(self) -> str:
        return self.server[0].upper() + self.server[1:]

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        url = self.choice.url
        server = self._named
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ModelError(f"I can't reach {self.server} at {url}. {self.advice}") from error
        except (httpx.TimeoutException, TimeoutError) as error:
            raise ModelError(f"{server} took too long to answer. Ask again, or choose a smaller model.") from error
        except httpx.HTTPError:
            raise ModelError(f"{server} stopped before it finished answering. Ask again once it is back.") from None
        except (ValueError, AttributeError, TypeError, LookupError) as error:
            raise ModelError(f"{url} doesn't answer as {self.server} does. Check models.server.") from error


def _size_of(piece: Piece) -> int:
    if isinstance(piece, str):
        return len(piece)
    if isinstance(piece, Thought):
        return len(piece.text)
    return 1


async def lines_of(response: httpx.Response) -> AsyncIterator[str]:
    """Raises ValueError for a line without end, and stops a stream that sends much and says little."""
    waiting = b""
    size = 0
    async for data in response.aiter_bytes():
        *lines, waiting = (waiting + data).split(b"\n")
        size += len(data)
        if len(waiting) > 4 * LARGEST_REPLY or size > 100 * LARGEST_REPLY:
            raise ValueError("the stream is too large")
        for line in lines:
            yield line.decode(errors="replace")
    yield waiting.decode(errors="replace")


def tool_json(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def call_of(wire: dict[str, Any]) -> Call:
    function = wire.get("function") or {}
    arguments = function.get("arguments") or {}
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError):
            arguments = json.loads(arguments)
    # Anything but an object goes on under a name that no tool has, and the gate says what is wrong.
    arguments = arguments if isinstance(arguments, dict) else {"arguments": arguments}
    return Call(str(function.get("name", "")), arguments, str(wire.get("id", "")))
