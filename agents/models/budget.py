"""Keeps a prompt inside the model's context, so that the server never cuts it unseen."""

import json
from collections.abc import Sequence
from dataclasses import replace

from agents.contracts.errors import ContextFullError
from agents.contracts.messages import Message, ToolSpec

_PER_MESSAGE = 8
_SHORTEST_RESULT = 200


def tokens(text: str) -> int:
    """An estimate that errs high: English runs near four bytes a token, code and other scripts near three."""
    return len(text.encode(errors="replace")) // 3


def cost(messages: Sequence[Message]) -> int:
    return sum(
        _PER_MESSAGE + tokens(m.content + m.thinking + "".join(json.dumps(dict(c.args)) for c in m.calls))
        for m in messages
    )


def answer_room(context: int) -> int:
    return min(context // 4, 4096)


def schema_cost(tools: Sequence[ToolSpec]) -> int:
    return sum(tokens(tool.description + json.dumps(dict(tool.schema), separators=(",", ":"))) for tool in tools)


def prompt_room(context: int, system: Message, tools: Sequence[ToolSpec]) -> int:
    return context - answer_room(context) - cost([system]) - schema_cost(tools)


def turns_to_drop(earlier: Sequence[Sequence[Message]], current: Sequence[Message], room: int) -> int:
    """How many of the oldest turns must go from a prompt that has outgrown its room.

    Any cut costs the server its cached prefix, so one cut frees half the room and the next is far off.
    """
    costs = [cost(turn) for turn in earlier]
    total = sum(costs) + cost(current)
    dropped = 0
    while dropped < len(costs) and total > room // 2:
        total -= costs[dropped]
        dropped += 1
    return dropped


def shortened(current: Sequence[Message], room: int) -> list[Message]:
    """The turn in hand, with its tool results cut, oldest first, until it fits. The request is never cut."""
    fitted = list(current)
    for index, message in enumerate(fitted):
        excess = cost(fitted) - room
        if excess > 0 and message.role == "tool" and len(message.text) > _SHORTEST_RESULT:
            keep = max(_SHORTEST_RESULT, len(message.text) - excess * 3 - 60)
            fitted[index] = replace(message, text=f"{message.text[:keep]}\n[The rest didn't fit.]")
    if cost(fitted) > room:
        raise ContextFullError()
    return fitted
