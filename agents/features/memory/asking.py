"""A question to the chat model that must be answered with a list, under a schema."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from agents.contracts.errors import ModelError
from agents.models.answers import json_in

Ask = Callable[[str, dict[str, Any]], Awaitable[str]]
"""Takes the question and the schema. Raises ModelError."""
TEXT = {"type": "string"}


class GarbledError(ModelError):
    """The model has answered, but not in the shape that was asked for."""

    def __init__(self) -> None:
        super().__init__(
            "Memory learns nothing from conversations, because the model doesn't answer in JSON. Try another model."
        )


@dataclass(frozen=True)
class Prompts:
    """The instructions with which the model picks out facts, finds their relations, and summarises."""

    distil: str
    relate: str
    summarise: str


def record(**fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields)}


async def ask_for(ask: Ask, question: str, name: str, item: dict[str, Any], most: int) -> list[Any]:
    """Asks for a list, and returns the items of the right shape, since not every server enforces the schema."""
    answer = await ask(question, record(**{name: {"type": "array", "items": item, "maxItems": most}}))
    try:
        items = json_in(answer)[name]
        json.dumps(items, ensure_ascii=False).encode()
    except (ValueError, KeyError, TypeError, RecursionError):
        raise GarbledError from None
    if not isinstance(items, list):
        raise GarbledError
    return [each for each in items if _fits(each, item)][:most]


def _fits(value: Any, schema: dict[str, Any]) -> bool:
    if schema["type"] == "object":
        fields = schema["properties"].items()
        return isinstance(value, dict) and all(_fits(value.get(name), each) for name, each in fields)
    if schema["type"] == "array":
        return isinstance(value, list) and all(_fits(each, schema["items"]) for each in value)
    return type(value) is {"string": str, "integer": int}[schema["type"]]
