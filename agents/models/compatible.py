"""The wire format of OpenAI-compatible servers, such as llama.cpp, TabbyAPI and Ollama's own /v1."""

import base64
import contextlib
import json
import re
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import httpx

from agents.contracts.messages import CutShort, Message, Piece, Thought
from agents.models.budget import answer_room
from agents.models.calling import Speeds
from agents.models.link import Keys, reason_in
from agents.models.ollama import profile_of
from agents.models.served import ModelChoice, Profile, Request, ServedModel, call_of, lines_of, tool_json

_OLLAMA_CONTEXT = 4096
"""Ollama's default context, which can't be changed through this API. A longer prompt is cut without a word."""
_DISPENSABLE = {
    "max_tokens": r"(?is)unsupported.*max_completion_tokens",
    "temperature": "temperature",
    "stream_options": "stream_options",
    "chat_template_kwargs": "chat_template_kwargs",
    "reasoning_effort": "reasoning_effort",
    "response_format": "response_format|json_schema",
}
"""Parameters, each with a pattern for the error that turns it down."""
_KEPT_SIGNATURES = 100


class CompatibleModel(ServedModel):
    """A model on a server with an OpenAI-compatible API."""

    server = "the model server"
    advice = "Start it, or check its address."

    def __init__(self, choice: ModelChoice, keys: Keys | None = None, speeds: Speeds | None = None) -> None:
        super().__init__(choice, keys, speeds)
        self._refused: set[str] = set()
        """The parameters that this server has turned down."""
        self._signatures: dict[str, object] = {}
        """What Gemini wants back with each of its recent calls, by the call's id."""

    async def _describe(self) -> Profile:
        """The API says nothing of a model's abilities, so Ollama's and llama.cpp's own endpoints are tried.

        Each of these requests may fail. Anthropic's list of models turns down the key that its chat takes.
        """
        listed = await self._optional("/models")
        choice = self.choice
        root = choice.url.removesuffix("/v1")
        shown = await self._optional(f"{root}/api/show", {"model": choice.name})
        if "capabilities" in shown:
            return profile_of(shown, replace(choice, context=min(choice.context, _OLLAMA_CONTEXT)))
        properties = await self._optional(f"{root}/props?model={quote(choice.name)}")
        size = properties.get("default_generation_settings", {}).get("n_ctx") or choice.context
        tools = properties.get("chat_template_caps", {}).get("supports_tool_calls", True)
        vision = properties.get("modalities", {}).get("vision", True)  # If it can't, the server will say so.
        models = listed.get("data") or []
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
        with contextlib.suppress(ValueError, TypeError, httpx.ReadTimeout):
            async with self._link.open(url, body, seconds=10) as response:
                return {} if response.is_error else dict(json.loads(await response.aread()))
        return {}

    def _body(self, request: Request, profile: Profile) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self.choice.name,
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_tokens": request.most or answer_room(profile.context),
            "messages": [_message(message, self._signatures) for message in request.messages],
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

    @contextlib.asynccontextmanager
    async def _completion(self, request: Request, profile: Profile) -> AsyncIterator[httpx.Response]:
        """Asks again without any parameter that the server turns down and that Warden can do without.

        A refusal is remembered only if that helps, since an error about something else may quote the request.
        """
        left_out = set(self._refused)
        while True:
            body = self._body(request, profile)
            if "max_tokens" in left_out:
                body["max_completion_tokens"] = body["max_tokens"]
            body = {name: value for name, value in body.items() if name not in left_out}
            async with self._link.open("/chat/completions", body) as response:
                reason = reason_in(response) if response.status_code in (400, 422) else ""
                refused = {name for name, sign in _DISPENSABLE.items() if name in body and re.search(sign, reason)}
                if not refused:
                    self._check(response)
                    self._refused |= left_out
                    yield response
                    return
            left_out |= refused

    async def _stream(self, request: Request, profile: Profile) -> AsyncGenerator[Piece, None]:
        calls: list[dict[str, Any]] = []
        ended = False
        async with self._completion(request, profile) as response:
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
        for call in calls:
            if "extra_content" in call:
                call["id"] = call["id"] or f"call_{secrets.token_hex(8)}"
                recent = [*self._signatures.items(), (call["id"], call["extra_content"])]
                self._signatures = dict(recent[-_KEPT_SIGNATURES:])
            yield call_of(call)


def _gather(calls: list[dict[str, Any]], part: dict[str, Any]) -> None:
    """Adds a streamed piece to its call. A call's arguments come as pieces of text.

    Gemini gives its calls no index, or all the same one.
    """
    index, name = part.get("index"), part.get("id") or ""
    fitting = [each for each in calls if index is not None and each["index"] == index and name in ("", each["id"])]
    if not fitting:
        calls.append({"index": index, "id": name, "function": {"name": "", "arguments": ""}})
    call = (fitting or calls)[-1]
    if "extra_content" in part:
        call["extra_content"] = part["extra_content"]
    for field, value in (part.get("function") or {}).items():
        if field in call["function"] and value:
            call["function"][field] += value if isinstance(value, str) else json.dumps(value)


def _message(message: Message, signatures: Mapping[str, object]) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.tool, "arguments": json.dumps(dict(call.args))},
            }
            | ({"extra_content": signatures[call.id]} if call.id in signatures else {})
            for call in message.calls
        ]
    if message.receipt:
        wire["tool_call_id"] = message.receipt.call.id
    return wire
