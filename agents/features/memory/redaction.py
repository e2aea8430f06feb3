"""Takes the sentences about a forgotten thing out of a long turn, so that the rest of it stays."""

from dataclasses import replace

from agents.contracts.messages import Message
from agents.features.memory.trace import Trace
from agents.gate.audit import ERASED
from agents.language import words

_SHORT = 400
"""A turn of up to this many characters is taken to be about one thing, and is erased whole."""


def without(text: str, trace: Trace) -> str:
    for sentence in words.sentences(text):
        if trace.is_in(sentence):
            text = text.replace(sentence, ERASED)
    return text


def remainder(text: str, trace: Trace) -> str | None:
    """`text` without the thing. None if the text is about that thing, or the thing can't be cut out of it."""
    left = without(text, trace)
    return left if len(left) > _SHORT and not trace.is_in(left) else None


def remainder_of_turn(messages: list[Message], trace: Trace) -> list[Message] | None:
    """What is left of a turn without the thing, if anything. Calls and their results are never kept."""
    spoken = [each for each in messages if each.role != "tool" and each.text]
    is_its_subject = without(messages[0].text, trace) == ERASED
    if is_its_subject or remainder("\n".join(each.text for each in spoken), trace) is None:
        return None
    return [replace(each, text=without(each.text, trace), thinking="", calls=(), chosen="") for each in spoken]
