"""Ollama's wire format.

Chat requests go out through httpx, because the `ollama` package drops parts of tool schemas, call ids
and `truncate`.
"""

import asyncio
import base64
import contextlib
import json
from collections.abc import AsyncGenerator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from agents.calls import Call
from agents.errors import ContextFullError, ModelError
from agents.models import constrained
from agents.models.address import is_local
from agents.models.budget import answer_room
from agents.models.messages import Message, Piece, Thought, ToolSpec
from agents.models.reasoning import ReasoningFilter

# Loading a large model from a slow disk takes minutes, and nothing is sent meanwhile.
_TIMEOUT = httpx.Timeout(300, connect=3)


@dataclass(frozen=True)
class ModelChoice:
    url: str
    name: str
    context: int = 8192
    thinking: bool = False
    keep_alive_minutes: int = 5


@dataclass(frozen=True)
class Profile:
    tools: bool
    thinking: bool
    vision: bool
    context: int
    remote: bool
    """Whether what is sent to this model leaves the machine."""


class OllamaModel:
    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice
        self._http: httpx.AsyncClient | None = None
        self._profile: Profile | None = None
        self._used = False
        self.read_seconds = 0.0
        """How long the server took to read the last prompt."""

    async def profile(self, *, fresh: bool = False) -> Profile:
        if self._profile is None or fresh:
            with self._explained():
                client = await self._client()
                response = await client.post("/api/show", json={"model": self.choice.name}, timeout=10)
                self._check(response)
                shown = response.json()
                capabilities = shown.get("capabilities") or []
                info = shown.get("model_info") or {}
                trained = [size for key, size in info.items() if key.endswith(".context_length")]
                self._profile = Profile(
                    tools="tools" in capabilities,
                    thinking="thinking" in capabilities,
                    vision="vision" in capabilities,
                    context=min([self.choice.context, *trained]),
                    remote=bool(shown.get("remote_host"))
                    or self.choice.name.endswith((":cloud", "-cloud"))
                    or not is_local(self.choice.url),
                )
        return self._profile

    async def context_size(self) -> int:
        return (await self.profile()).context

    async def chat(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> AsyncGenerator[Piece, None]:
        body = await self._body(messages, tools)
        reader = constrained.Reader() if "format" in body else None
        reasoning = ReasoningFilter()
        async with contextlib.aclosing(self._stream(body)) as stream:
            async for message in stream:
                if message.get("thinking"):
                    yield Thought(message["thinking"])
                text = message.get("content") or ""
                for piece in reasoning.feed(reader.feed(text) if reader else text):
                    yield piece
                for call in message.get("tool_calls") or []:
                    yield _call(call)
        for piece in reasoning.finish():
            yield piece
        if reader and (call := reader.call()):
            yield call

    async def answer(
        self,
        question: str,
        *,
        image: bytes = b"",
        schema: object = None,
        head: Message | None = None,
        tools: Sequence[ToolSpec] = (),
    ) -> str:
        body = await self._body([*filter(None, [head]), Message("user", question)], tools)
        if image:
            body["messages"][-1]["images"] = [base64.b64encode(image).decode()]
        if schema:
            body["format"] = schema
            body["options"]["temperature"] = 0
        text = "".join([message.get("content") or "" async for message in self._stream(body)])
        reasoning = ReasoningFilter()
        return "".join(
            each for each in (*reasoning.feed(text), *reasoning.finish()) if isinstance(each, str)
        ).strip()

    async def warm(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
        body = await self._body([*messages, Message("user", ".")], tools)
        body["options"]["num_predict"] = 1
        async for _ in self._stream(body):
            pass

    async def close(self) -> None:
        """Also lets go of a model that was being kept loaded for good."""
        if self._http is None:
            return
        if self._used and self.choice.keep_alive_minutes < 0:
            with contextlib.suppress(httpx.HTTPError):
                await self._http.post("/api/generate", json={"model": self.choice.name, "keep_alive": 0}, timeout=1)
        await self._http.aclose()
        self._http = None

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

    async def _body(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> dict[str, Any]:
        profile, minutes = await self.profile(), self.choice.keep_alive_minutes
        body: dict[str, Any] = {
            "model": self.choice.name,
            "stream": True,
            "think": self._think(profile),
            "truncate": False,
            "shift": False,
            "keep_alive": -1 if minutes < 0 else minutes * 60,
            # One context size for every request: another would reload the model.
            "options": {"num_ctx": profile.context, "num_predict": answer_room(profile.context)},
        }
        if tools and profile.tools:
            body["tools"] = [_tool(tool) for tool in tools]
        elif tools:
            body["format"] = constrained.schema(messages, tools)
            body["options"]["temperature"] = 0
            messages = constrained.rewritten(messages, tools)
        return body | {"messages": [_message(message) for message in messages]}

    def _think(self, profile: Profile) -> bool | str:
        if profile.thinking and "gpt-oss" in self.choice.name:  # It can't stop, and wants a level.
            return "medium" if self.choice.thinking else "low"
        return profile.thinking and self.choice.thinking

    async def _stream(self, body: dict[str, Any]) -> AsyncGenerator[dict[str, Any], None]:
        with self._explained():
            async with (await self._client()).stream("POST", "/api/chat", json=body) as response:
                if response.is_error:
                    await response.aread()
                self._check(response)
                self._used = True
                async for line in response.aiter_lines():
                    chunk = json.loads(line) if line.strip() else {}
                    if "error" in chunk:
                        raise _failure(str(chunk["error"]))
                    yield chunk.get("message") or {}
                    if chunk.get("done"):
                        self.read_seconds = chunk.get("prompt_eval_duration", 0) / 1e9
                        return
            raise httpx.ReadError("the stream ended early")

    def _check(self, response: httpx.Response) -> None:
        if not response.is_error:
            return
        self._profile = None
        name = self.choice.name
        if response.status_code == httpx.codes.NOT_FOUND:
            raise ModelError(f"Ollama doesn't have the model {name}. Get it with `warden setup --model {name}`.")
        try:
            reason = str(response.json()["error"])
        except (ValueError, KeyError, TypeError):
            reason = f"HTTP {response.status_code}"
        raise _failure(reason)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        url = self.choice.url
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ModelError(f"I can't reach Ollama at {url}. Start it, or run `warden setup`.") from error
        except httpx.TimeoutException as error:
            raise ModelError("Ollama took too long to answer. Ask again, or choose a smaller model.") from error
        except httpx.HTTPError as error:
            raise ModelError("Ollama stopped before it finished answering. Ask again once it is back.") from error
        except (ValueError, AttributeError, TypeError) as error:
            raise ModelError(f"{url} doesn't answer as Ollama does. Check models.server.") from error


def _failure(reason: str) -> ModelError:
    if "context" in reason and ("exceed" in reason or "longer" in reason):
        return ContextFullError()
    return ModelError(f"Ollama couldn't answer: {reason[:300]}")


def _tool(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def _message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.thinking:
        wire["thinking"] = message.thinking
    if message.calls:
        wire["tool_calls"] = [
            {"id": call.id, "function": {"name": call.tool, "arguments": dict(call.args)}} for call in message.calls
        ]
    if message.receipt:
        wire |= {"tool_name": message.receipt.call.tool, "tool_call_id": message.receipt.call.id}
    return wire


def _call(wire: dict[str, Any]) -> Call:
    function = wire.get("function") or {}
    arguments = function.get("arguments") or {}
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError):
            arguments = json.loads(arguments)
    # Anything but an object goes on under a name that no tool has, and the gate says what is wrong.
    arguments = arguments if isinstance(arguments, dict) else {"arguments": arguments}
    return Call(str(function.get("name", "")), arguments, str(wire.get("id", "")))
