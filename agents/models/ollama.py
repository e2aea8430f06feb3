"""Ollama's wire format.

Chat requests go out through httpx, because the `ollama` package drops parts of tool schemas, call ids
and `truncate`.
"""

import asyncio
import base64
import contextlib
import json
from collections.abc import AsyncGenerator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import httpx

from agents.contracts.errors import ModelError
from agents.contracts.messages import CutShort, Message, Piece, Thought, ToolSpec
from agents.models.budget import answer_room
from agents.models.served import ModelChoice, Profile, Request, ServedModel, call_of, lines_of, tool_json
from agents.models.slots import Slot

_BUSY_TOKENS = 24


def profile_of(shown: dict[str, Any], choice: ModelChoice) -> Profile:
    capabilities = shown.get("capabilities") or []
    info = shown.get("model_info") or {}
    return Profile(
        tools="tools" in capabilities,
        thinking="thinking" in capabilities,
        vision="vision" in capabilities,
        context=min([choice.context, *(size for key, size in info.items() if key.endswith(".context_length"))]),
        remote=bool(shown.get("remote_host")) or choice.looks_remote,
        parameters=info.get("general.parameter_count") or 0,
    )


class OllamaModel(ServedModel):
    """A model that is reached through Ollama's own API."""

    server = "Ollama"
    advice = "Start it, or run `warden setup`."

    @cached_property
    def _slot(self) -> Slot:
        return Slot()

    async def is_loaded(self) -> bool:
        with contextlib.suppress(ModelError), self._explained():
            loaded = {
                each["name"].removesuffix(":latest").casefold() for each in (await self._fetch("/api/ps"))["models"]
            }
            return self.choice.name.removesuffix(":latest").casefold() in loaded
        return True

    async def warm_beside(self, messages: Sequence[Message], tools: Sequence[ToolSpec], other: Message) -> None:
        """Has `other` read into a second cache slot.

        Ollama gives a prompt the free slot that shares most of its start, however little: never an empty one. So
        the slot that has `messages` is kept busy while `other` arrives.
        """
        request = Request([*messages, Message("user", "Count to twenty.")], tools)
        async with (
            asyncio.TaskGroup() as group,
            contextlib.aclosing(self._pieces(replace(request, most=_BUSY_TOKENS))) as busy,
        ):
            await anext(busy, None)
            group.create_task(self.warm([other], ()))
            async for _ in busy:  # To its end, so that its slot is certainly free for the next request.
                pass

    async def close(self, *, let_go: bool = True) -> None:
        if let_go and self._used and self.choice.keep_alive_minutes < 0:
            self._used = False
            unload = {"model": self.choice.name, "keep_alive": 0}
            with contextlib.suppress(httpx.HTTPError):
                async with self._link.open("/api/generate", unload, seconds=1) as response:
                    await response.aread()
        await super().close()

    async def _describe(self) -> Profile:
        return profile_of(await self._fetch("/api/show", {"model": self.choice.name}), self.choice)

    def _missing(self) -> str:
        return (
            f"Ollama doesn't have the model {self.choice.name}. "
            f"Get it with `warden setup --model {self.choice.name}`."
        )

    def _body(self, request: Request, profile: Profile) -> dict[str, Any]:
        minutes = self.choice.keep_alive_minutes
        body: dict[str, Any] = {
            "model": self.choice.name,
            "stream": True,
            "think": self._think(profile),
            "truncate": False,
            "shift": False,
            "keep_alive": -1 if minutes < 0 else minutes * 60,
            # One context size for every request: another would reload the model.
            "options": {"num_ctx": profile.context, "num_predict": request.most or answer_room(profile.context)},
            "messages": [_message(message) for message in request.messages],
        }
        if request.tools:
            body["tools"] = [tool_json(tool) for tool in request.tools]
        if request.schema:
            body["format"] = request.schema
            body["options"]["temperature"] = 0
        if request.image:
            body["messages"][-1]["images"] = [base64.b64encode(request.image).decode()]
        return body

    def _think(self, profile: Profile) -> bool | str:
        if profile.thinking and "gpt-oss" in self.choice.name:  # This model always thinks, and wants a level.
            return "medium" if self.choice.thinking else "low"
        return profile.thinking and self.choice.thinking

    async def _stream(self, request: Request, profile: Profile) -> AsyncGenerator[Piece, None]:
        await asyncio.sleep(self._slot.free_in)
        with self._slot.replying() as token:
            async with self._link.open("/api/chat", self._body(request, profile)) as response:
                self._check(response)
                self._used = True
                async for line in lines_of(response):
                    chunk = json.loads(line) if line.strip() else {}
                    if "error" in chunk:
                        raise self._failure(chunk["error"])
                    if message := chunk.get("message") or {}:
                        token()
                    if message.get("thinking"):
                        yield Thought(message["thinking"])
                    if message.get("content"):
                        yield str(message["content"])
                    for call in message.get("tool_calls") or []:
                        yield call_of(call)
                    if chunk.get("done"):
                        self.read_seconds = chunk.get("prompt_eval_duration", 0) / 1e9
                        self.readings.append((chunk.get("prompt_eval_count", 0), self.read_seconds))
                        if chunk.get("done_reason") == "length":
                            yield CutShort()
                        return
        raise httpx.ReadError("the stream ended early")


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
