"""Tool calls for a model that has no `tools` capability: every reply is one JSON object, under a schema."""

import json
import re
from collections.abc import Sequence
from typing import Any

from agents.calls import Call
from agents.errors import ModelError
from agents.models.messages import Message, ToolSpec

_SAY = re.compile(r'\s*\{\s*"say"\s*:\s*"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*)')
_REFERS_BACK = re.compile(r"\b(?:again|another|instead|(?:make|do|change|undo|cancel) (?:it|that))\b", re.I)


def schema(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> dict[str, Any]:
    """What the next reply may be.

    Under a grammar a small model picks any branch that it is given, so a tool is a branch only
    when the request has a word to do with it.
    """
    asked = _request(messages)
    calls = [
        _object({"tool": {"const": tool.name}, "args": {**tool.schema, "additionalProperties": False}})
        for tool in tools
        if not tool.cues or re.search(rf"\b(?:{tool.cues})", asked, re.IGNORECASE)
    ]
    return {"anyOf": [_object({"say": {"type": "string", "minLength": 2}}), *calls]}


def _request(messages: Sequence[Message]) -> str:
    """The newest request, and the one before it where it answers a question or refers back."""
    places = [index for index, message in enumerate(messages) if message.role == "user" and message.text][-2:]
    if len(places) == 2:
        newest = messages[places[1]].text
        if not (messages[places[1] - 1].text.endswith("?") or _REFERS_BACK.search(newest)):
            return newest
    return " ".join(messages[place].text for place in places)


def rewritten(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> list[Message]:
    """The conversation as such a model sees it: its own turns as JSON, and results as the user's."""
    plain = []
    for message in messages:
        if message.role == "system":
            plain.append(Message("system", f"{message.text}\n\n{_instructions(tools)}"))
        elif message.role == "tool":
            plain.append(Message("user", f"Tool result: {message.text}"))
        elif message.role == "assistant":
            objects = [{"tool": call.tool, "args": dict(call.args)} for call in message.calls]
            text = "\n".join(json.dumps(each, ensure_ascii=False) for each in objects or [{"say": message.text}])
            plain.append(Message("assistant", text))
        else:
            plain.append(message)
    return plain


class Reader:
    """Reads such a reply as it streams, so that its words can be spoken before the object closes."""

    def __init__(self) -> None:
        self._raw = ""
        self._given = 0

    def feed(self, piece: str) -> str:
        self._raw += piece
        if match := _SAY.match(self._raw):
            # Half of a surrogate pair waits for its other half.
            said = re.sub("[\ud800-\udbff]$", "", json.loads(f'"{match[1]}"', strict=False))
        elif self._raw.lstrip().startswith("{") or not self._raw.strip():
            return ""
        else:
            said = self._raw  # Some servers ignore the schema for some models.
        fresh, self._given = said[self._given :], len(said)
        return fresh

    def call(self) -> Call | None:
        """The call, once the reply has ended, if it was one."""
        if _SAY.match(self._raw) or self._given or not self._raw.strip():
            return None
        try:
            found = json.loads(self._raw, strict=False)
            return Call(str(found["tool"]), dict(found.get("args") or {}))
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError("The model's reply was garbled. Ask again, or choose a larger model.") from error


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def _instructions(tools: Sequence[ToolSpec]) -> str:
    lines = ["Tools:"]
    for tool in tools:
        arguments = [
            f"{name}: {'|'.join(field.get('enum', [])) or field.get('description', field.get('type'))}"
            for name, field in tool.schema["properties"].items()
        ]
        lines.append(f"- {tool.name}: {tool.description} ({'; '.join(arguments)})")
    lines.append('Reply with one JSON object: {"tool": NAME, "args": {...}} to act, {"say": TEXT} to answer.')
    return "\n".join(lines)
