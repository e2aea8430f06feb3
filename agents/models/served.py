"""What a model is to Warden, whichever server has it. Each wire format is a subclass."""

import asyncio
import contextlib
import json
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import httpx

from agents.calls import Call
from agents.errors import ContextFullError, ModelError
from agents.models import constrained
from agents.models.address import is_local
from agents.models.messages import Message, Piece, ToolSpec
from agents.models.reasoning import ReasoningFilter

# Loading a large model from a slow disk takes minutes, and nothing is sent meanwhile.
_TIMEOUT = httpx.Timeout(300, connect=3)
Keys = Callable[[str], Awaitable[str]]
"""Gives a server's API key, or nothing."""


@dataclass(frozen=True)
class ModelChoice:
    url: str
    name: str
    context: int = 8192
    thinking: bool = False
    keep_alive_minutes: int = 5
    local_only: bool = False
    strict: bool = False
    """Every reply is held to a schema, at temperature 0, even if the model has tool calls of its own."""

    constrained: bool = True
    """Otherwise a model without tool calls of its own is only asked for JSON."""

    @property
    def looks_remote(self) -> bool:
        return self.name.endswith((":cloud", "-cloud")) or not is_local(self.url)


@dataclass(frozen=True)
class Profile:
    tools: bool
    thinking: bool
    vision: bool
    context: int
    remote: bool
    """Whether what is sent to this model leaves the machine."""


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    schema: object = None
    image: bytes = b""
    most: int = 0
    """Tokens, where not as many as the context allows."""
    in_json: bool = False


class ServedModel(ABC):
    server: ClassVar[str]
    advice: ClassVar[str]
    """For when it can't be reached."""

    def __init__(self, choice: ModelChoice, keys: Keys | None = None) -> None:
        self.choice = choice
        self._keys = keys
        self._http: httpx.AsyncClient | None = None
        self._profile: Profile | None = None
        self._used = self._keyed = False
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
        return self._keyed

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

    async def chat(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], *, may_call: bool = True
    ) -> AsyncGenerator[Piece, None]:
        spoke = insists = False
        async with contextlib.aclosing(self._reply(await self._request(messages, tools, may_call))) as stream:
            async for piece in stream:
                if isinstance(piece, Call) and not may_call:
                    insists = True
                    continue
                spoke = spoke or (isinstance(piece, str) and bool(piece.strip()))
                yield piece
        if insists and tools and not spoke:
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
        request = await self._request([*filter(None, [head]), Message("user", question)], tools)
        request = replace(request, schema=schema or request.schema, image=image)
        text = "".join([piece async for piece in self._pieces(request) if isinstance(piece, str)])
        reasoning = ReasoningFilter()
        return "".join(
            each for each in (*reasoning.feed(text), *reasoning.finish()) if isinstance(each, str)
        ).strip()

    async def warm(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
        async for _ in self._pieces(replace(await self._request([*messages, Message("user", ".")], tools), most=1)):
            pass

    async def warm_beside(self, messages: Sequence[Message], tools: Sequence[ToolSpec], other: Message) -> None:
        """Have `other` read into a second cache slot, if the server has one and needs the help."""
        return

    async def close(self, *, let_go: bool = True) -> None:
        """`let_go` also unloads a model that was being kept for good."""
        if self._http is not None:
            await self._http.aclose()
            self._http = None

    @abstractmethod
    async def _describe(self) -> Profile: ...

    @abstractmethod
    def _stream(self, request: Request, profile: Profile) -> AsyncGenerator[Piece, None]:
        """Raises httpx.ReadError if the reply ends early."""

    async def _reply(self, request: Request) -> AsyncGenerator[Piece, None]:
        reader, reasoning = constrained.Reader() if request.in_json else None, ReasoningFilter()
        async with contextlib.aclosing(self._pieces(request)) as stream:
            async for piece in stream:
                for each in (
                    reasoning.feed(reader.feed(piece) if reader else piece) if isinstance(piece, str) else [piece]
                ):
                    yield each
        for piece in reasoning.finish():
            yield piece
        if reader and (call := reader.call()):
            yield call

    async def _pieces(self, request: Request) -> AsyncGenerator[Piece, None]:
        # A name on this computer can be pointed at the cloud at any time.
        profile = await self.profile(fresh=self.choice.local_only)
        with self._explained():
            async with contextlib.aclosing(self._stream(request, profile)) as stream:
                async for piece in stream:
                    yield piece

    async def _request(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], may_call: bool = True
    ) -> Request:
        if not tools or ((await self.profile()).tools and not self.choice.strict):
            return Request(messages, tools)
        schema = constrained.schema(messages, tools if may_call else ()) if self.choice.constrained else None
        return Request(constrained.rewritten(messages, tools), schema=schema, in_json=True)

    def _require_allowed(self, remote: bool) -> None:
        if remote and self.choice.local_only:
            raise ModelError(
                f"{self.choice.name} runs on another computer, and Warden is set to local only. "
                "Choose a local model, or turn off models.local_only."
            )

    @contextlib.asynccontextmanager
    async def _open(
        self, path: str, body: object = None, seconds: float | None = None
    ) -> AsyncIterator[httpx.Response]:
        """The keyring is asked only by a server that wants a key."""
        client, method = await self._client(), "GET" if body is None else "POST"
        for last in (False, True):
            async with client.stream(method, path, json=body, timeout=seconds or _TIMEOUT) as response:
                if response.is_error:
                    await response.aread()
                key = (
                    await self._keys(self.choice.url)
                    if response.status_code == 401 and self._keys and not last
                    else ""
                )
                if not key:
                    yield response
                    return
                client.headers["Authorization"], self._keyed = f"Bearer {key}", True

    async def _fetch(self, path: str, body: object = None) -> Any:
        async with self._open(path, body, 10) as response:
            self._check(response)
            return json.loads(await response.aread())

    async def _client(self) -> httpx.AsyncClient:
        if self._http is None:
            # Making a client reads the system's certificates. A proxy must not get local traffic.
            made = await asyncio.to_thread(
                httpx.AsyncClient,
                base_url=self.choice.url,
                timeout=_TIMEOUT,
                trust_env=not is_local(self.choice.url),
            )
            self._http = self._http or made
        return self._http

    def _check(self, response: httpx.Response) -> None:
        if not response.is_error:
            return
        self._profile = None
        if response.status_code == httpx.codes.UNAUTHORIZED:
            if "signin_url" in response.text:
                raise ModelError("Ollama's cloud wants you to sign in. Run `ollama signin`.")
            raise ModelError(f"{self.choice.url} wants another API key. Give it on the Agents page.")
        if response.status_code == httpx.codes.NOT_FOUND:
            raise ModelError(self._missing())
        try:
            reason = response.json()["error"]
        except (ValueError, KeyError, TypeError):
            reason = f"HTTP {response.status_code}"
        raise self._failure(reason)

    def _missing(self) -> str:
        return f"{self.choice.url} doesn't have the model {self.choice.name}. Check both in Settings."

    def _failure(self, error: Any) -> ModelError:
        reason = str(error.get("message", error) if isinstance(error, dict) else error)
        if "context" in reason and ("exceed" in reason or "longer" in reason or "maximum" in reason):
            return ContextFullError()
        return ModelError(f"{self._named} couldn't answer: {reason[:300]}")

    @property
    def _named(self) -> str:
        return self.server[0].upper() + self.server[1:]

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        url, server = self.choice.url, self._named
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ModelError(f"I can't reach {self.server} at {url}. {self.advice}") from error
        except httpx.TimeoutException as error:
            raise ModelError(f"{server} took too long to answer. Ask again, or choose a smaller model.") from error
        except httpx.HTTPError:
            raise ModelError(f"{server} stopped before it finished answering. Ask again once it is back.") from None
        except (ValueError, AttributeError, TypeError, LookupError) as error:
            raise ModelError(f"{url} doesn't answer as {self.server} does. Check models.server.") from error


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
