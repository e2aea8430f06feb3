"""Takes the sentences about a forgotten thing out of a long turn, so that the rest of it stays."""

from dataclasses import replace

from agents.contracts.messages import Message
from agents.features.memory.trace import Trace
from agents.gate.audit import ERASED
from agents.language import words

_SHORT = 400
"""Characters. A turn of up to so many is about one thing, and goes whole."""


def without(text: str, trace: Trace) -> str:
    for sentence in words.sentences(text):
        if trace.is_in(sentence):
            text = text.replace(sentence, ERASED)
    return text


def remainder(text: str, trace: Trace) -> str | None:
    """None if it can't be kept, because the thing is what it is about, or can't be cut out of it."""
    left = without(text, trace)
    return left if len(left) > _SHORT and not trace.is_in(left) else None


def remainder_of_turn(messages: list[Message], trace: Trace) -> list[Message] | None:
    """Only what was said is kept. A call's arguments and results go."""
    spoken = [each for each in messages if each.role != "tool" and each.text]
    is_its_subject = without(messages[0].text, trace) == ERASED
    if is_its_subject or remainder("\n".join(each.text for each in spoken), trace) is None:
        return None
    return [replace(each, text=without(each.text, trace), thinking="", calls=(), chosen="") for each in spoken]
