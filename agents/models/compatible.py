"""The wire format of OpenAI-compatible servers, such as llama.cpp, TabbyAPI and Ollama's own /v1."""

import base64
import contextlib
import json
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import Any

import httpx

from agents.contracts.messages import CutShort, Message, Piece, Thought
from agents.models.budget import answer_room
from agents.models.ollama import profile_of
from agents.models.served import Profile, Request, ServedModel, call_of, lines_of, tool_json

_OLLAMA_CONTEXT = 4096
"""Ollama's default context, which can't be changed through this API. A longer prompt is cut without a word."""


class CompatibleModel(ServedModel):
    """A model on a server with an OpenAI-compatible API."""

    server = "the model server"
    advice = "Start it, or check its address."

    async def _describe(self) -> Profile:
        """The API says nothing of a model's abilities, so Ollama's and llama.cpp's own endpoints are tried."""
        listed = await self._fetch("/models")
        choice = self.choice
        root = choice.url.removesuffix("/v1")
        shown = await self._optional(f"{root}/api/show", {"model": choice.name})
        if "capabilities" in shown:
            return profile_of(shown, replace(choice, context=min(choice.context, _OLLAMA_CONTEXT)))
        properties = await self._optional(f"{root}/props")
        size = properties.get("default_generation_settings", {}).get("n_ctx") or choice.context
        tools = properties.get("chat_template_caps", {}).get("supports_tool_calls", True)
        vision = properties.get("modalities", {}).get("vision", not properties)
        models = (listed.get("data") or []) if isinstance(listed, dict) else []
        own = [each for each in models if each.get("id") == choice.name or len(models) == 1]
        parameters = (own[0].get("meta") or {}).get("n_params", 0) if own else 0  # Only llama.cpp says.
        return Profile(
            tools=tools,
            thinking=False,
            vision=vision,
            context=min(choice.context, size),
            remote=choice.looks_remote,
            parameters=parameters,
        )

    async def _optional(self, url: str, body: object = None) -> dict[str, Any]:
        async with self._open(url, body, seconds=10) as response:
            with contextlib.suppress(ValueError, TypeError):
                return {} if response.is_error else dict(json.loads(await response.aread()))
        return {}

    def _body(self, request: Request, profile: Profile) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self.choice.name,
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_tokens": request.most or answer_room(profile.context),
            "messages": [_message(message) for message in request.messages],
        }
        if profile.thinking:
            body["reasoning_effort"] = "medium" if self.choice.thinking else "none"
        elif not profile.remote:
            body["chat_template_kwargs"] = {"enable_thinking": self.choice.thinking}
        if request.schema:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": request.schema},
            }
            body["temperature"] = 0
        elif request.tools:
            body["tools"] = [tool_json(tool) for tool in request.tools]
        if request.image:
            kind = "png" if request.image.startswith(b"\x89PNG") else "jpeg"
            image = {"url": f"data:image/{kind};base64,{base64.b64encode(request.image).decode()}"}
            last = body["messages"][-1]
            last["content"] = [{"type": "text", "text": last["content"]}, {"type": "image_url", "image_url": image}]
        return body

    async def _stream(self, request: Request, profile: Profile) -> AsyncGenerator[Piece, None]:
        calls: dict[int, dict[str, Any]] = {}
        ended = False
        async with self._open("/chat/completions", self._body(request, profile)) as response:
            self._check(response)
            async for line in lines_of(response):
                data = line.removeprefix("data:").strip() if line.startswith(("data:", "{")) else ""
                chunk = json.loads(data) if data not in ("", "[DONE]") else {}
                if "error" in chunk:
                    raise self._failure(chunk["error"])
                if chunk.get("usage"):
                    tokens = chunk["usage"].get("prompt_tokens", 0)
                    seconds = chunk.get("timings", {}).get("prompt_ms", 0) / 1000
                    self.readings.append((tokens, seconds))
                for choice in chunk.get("choices", ())[:1]:
                    delta = choice.get("delta") or {}
                    ended = ended or bool(choice.get("finish_reason"))
                    if thought := delta.get("reasoning_content") or delta.get("reasoning"):
                        yield Thought(thought)
                    if delta.get("content"):
                        yield str(delta["content"])
                    for part in delta.get("tool_calls") or ():
                        _gather(calls, part)
                    if choice.get("finish_reason") == "length":
                        calls.clear()  # Their arguments may be cut too.
                        yield CutShort()
        if not ended:
            raise httpx.ReadError("the stream ended early")
        for call in calls.values():
            yield call_of(call)


def _gather(calls: dict[int, dict[str, Any]], part: dict[str, Any]) -> None:
    """Adds a streamed piece to its call. A call's arguments come as pieces of text."""
    call = calls.setdefault(
        part.get("index", len(calls)), {"id": part.get("id") or "", "function": {"name": "", "arguments": ""}}
    )
    for name, value in (part.get("function") or {}).items():
        if name in call["function"] and value:
            call["function"][name] += value if isinstance(value, str) else json.dumps(value)


def _message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.tool, "arguments": json.dumps(dict(call.args))},
            }
            for call in message.calls
        ]
    if message.receipt:
        wire["tool_call_id"] = message.receipt.call.id
    return wire
