"""What a request is after: a change, something of the user's looked up, or only words."""

import json
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from agents.language import parts
from agents.seat.guided.forms import CANNOT, TALK, Form
from agents.seat.guided.router import Router

Ask = Callable[[str, dict[str, Any]], Awaitable[str]]
"""Puts one question to the model, with a schema for its answer."""
NO_AREA = "none"
_SURE = 0.8
_LIKELY = 0.5
_SORT = (
    "Sort this request, and don't answer it: {request}\n"
    "Which area of the user's computer does it need: {areas}? Say none if words are enough, as for general "
    "knowledge, chat, a draft or a translation. Does it ask to change, add, send, start or remove something?"
)


@dataclass(frozen=True)
class Intent:
    """Whether a request `acts` (orders a change) or `looks` (asks about something of the user's).

    Both are false for a request that needs only words, and wherever there is doubt.
    """

    acts: bool = False
    looks: bool = False
    sure: bool = True
    """If this is false, the model is asked for the intent too, before any of its words are held back for good."""
    area: str = ""
    """The tool that the request needs, where the model has said which."""


def shares(chances: Mapping[str, float], forms: Mapping[str, Form]) -> tuple[float, float]:
    """Returns the chances that a request is an order, and that it is a question about something of the user's."""
    looks = sum(chance for name, chance in chances.items() if name in forms and forms[name].reads)
    return sum(chances.values()) - looks - chances.get(TALK, 0), looks


async def by_router(router: Router, request: str) -> Intent:
    forms = router.catalogue.forms
    acts = False
    looks = False
    for part in parts.parts_of(request):
        chances = await router.chances(part.text)
        if parts.only_looks(part.text):
            chances = {
                name: chance
                for name, chance in chances.items()
                if name == TALK or (name in forms and forms[name].reads)
            }
            chances = {name: chance / sum(chances.values()) for name, chance in chances.items()}
        order, question = shares(chances, forms)
        acts |= order >= _SURE and part.if_found is None
        # What is on the web or in memory, the model may know already.
        own = sum(chance for name, chance in chances.items() if name in forms and forms[name].tells)
        looks |= question >= _SURE and own >= _LIKELY
    return Intent(acts, looks, sure=not acts or bool(parts.orders_in(request)))


async def by_model(ask: Ask, request: str, areas: Iterable[str]) -> Intent | None:
    """Asks the model for the intent, as for a language that the router doesn't know.

    Under a schema, the model can only choose. Returns None if the server ignores schemas.
    """
    names = [*areas, NO_AREA]
    properties = {"area": {"enum": names}, "changes": {"type": "boolean"}}
    schema = {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}
    answer = await ask(
        _SORT.format(request=json.dumps(request[:1000], ensure_ascii=False), areas=", ".join(names)), schema
    )
    try:
        verdict = json.loads(answer)
        area = verdict["area"] if verdict["area"] in names else NO_AREA
        changes = verdict["changes"] is True
    except (ValueError, KeyError, TypeError):
        return None
    return Intent() if area == NO_AREA else Intent(acts=changes, looks=not changes, area=area)


async def is_small(router: Router, request: str, hand_off: Form) -> bool:
    """Whether a step or two will plainly do the request, and the user hasn't asked for it to be handed off."""
    pieces = parts.parts_of(request)
    if len(pieces) > 2 or re.search(hand_off.needs, request, re.IGNORECASE) or not await router.is_english(request):
        return False
    for part in pieces:
        chances = await router.chances(part.text)
        best = max(chances, key=chances.__getitem__)
        if best in (TALK, CANNOT, hand_off.name) or chances[best] < _LIKELY:
            return False
    return True
