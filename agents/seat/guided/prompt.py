"""The conversation as a guided model reads it: its own turns as JSON, and results as the user's."""

import json
import re
from collections.abc import Sequence

from agents.contracts.messages import Message
from agents.seat.guided.slots.pages import LINK

_HEAD_OF_A_MESSAGE = re.compile(r"\Aid \d+, (.*)")


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def rendered(messages: Sequence[Message], closing: str) -> list[Message]:
    """Rewrites the messages for a guided model, and ends the prompt with `closing`.

    What code told the user is left out, so that the model never learns to confirm.
    """
    shown: list[Message] = []
    for message in (*messages, Message("user", closing)):
        if not (text := _text(message)):
            continue
        role = "user" if message.role == "tool" else message.role
        if shown and shown[-1].role == role:
            text = f"{shown.pop().text}\n{text}"
        shown.append(Message(role, text))
    return shown


def _text(message: Message) -> str:
    if message.role == "tool":
        # A link is chosen by its words, so its address would only cost time.
        text = _HEAD_OF_A_MESSAGE.sub(r"An email (received \1)", message.text)
        return "Result: " + LINK.sub(r"[\1]", text)
    if message.role == "user":
        # The time goes with the offer, where it is of use. A remark has no text but its note.
        note = message.note if message.scheduled or not message.text else ""
        return "".join(f"[{each}]\n" for each in (note, message.background) if each) + message.text
    if message.role == "system":
        return message.text
    if message.calls:
        calls = (compact({"do": call.tool, **call.args}) for call in message.calls)
        return message.chosen or "\n".join(calls)
    if message.text.rstrip().endswith("?") and message.by_code:
        return compact({"ask": message.text})
    return "" if message.by_code or not message.text else compact({"say": message.text})
