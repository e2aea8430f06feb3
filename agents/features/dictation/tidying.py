"""Has the model mend a dictated sentence. Its version is used only if it still says the same."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable

from rapidfuzz import fuzz

from agents.contracts.errors import AgentError

_SECONDS = 20
_LEAST_LIKENESS = 75
_FEWEST_WORDS = 4
_WHAT_MATTERS = re.compile(r"(?i)\d+|\bnot\b|n['’]t\b|\bnever\b")


async def tidied(heard: str, write: Callable[[str], Awaitable[str]], prompt: str) -> str:
    if len(heard.split()) >= _FEWEST_WORDS:
        with contextlib.suppress(AgentError, TimeoutError):
            answer = await asyncio.wait_for(write(prompt.format(text=heard)), _SECONDS)
            answer = answer.strip().strip('"“”')
            if "\n" not in answer and _says_the_same(heard, answer):
                return answer
    return heard


def _says_the_same(heard: str, answer: str) -> bool:
    def marks(text: str) -> list[str]:
        return [each if each.isdecimal() else "not" for each in _WHAT_MATTERS.findall(text)]

    return marks(heard) == marks(answer) and fuzz.ratio(heard.casefold(), answer.casefold()) >= _LEAST_LIKENESS
