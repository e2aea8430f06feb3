"""The `vocabulary` tool and its arguments."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool
from agents.features.vocabulary.settings import MOST_CHARACTERS
from agents.language.words import one_line


class VocabularyArguments(Arguments):
    """The arguments of a call to the `vocabulary` tool."""

    action: Literal["add"] = "add"
    word: str = Field(min_length=2, max_length=60, description="as it is rightly spelt")
    heard_as: str = Field(default="", max_length=60, description="how it was misspelt")


class VocabularyTool(Tool[VocabularyArguments]):
    """Adds a word to the setting, where the user can see it and take it out."""

    name = "vocabulary"
    description = "Teach speech recognition how a name or a term is spelt."
    cues = r"spel[lt]|vocabulary"
    arguments = VocabularyArguments
    is_rarely_used = True

    def __init__(self, save: Callable[[str], Awaitable[None]]) -> None:
        self.entries: list[str] = []
        self._save = save

    async def plan(self, args: VocabularyArguments, caller: Caller) -> Action:
        word, heard_as = one_line(args.word), one_line(args.heard_as)
        if re.search(r"[,()]", word + heard_as):
            raise RefusedError("Give one word or name, without commas or brackets.")
        return Action(
            Tier.REVERSIBLE, f"Learn the spelling {word}", partial(self._add, word, heard_as), reaches=True
        )

    async def undo(self, data: Any) -> None:
        await self._keep([each for each in self.entries if each != data])

    async def _add(self, word: str, heard_as: str) -> Result:
        entry = f"{word} ({heard_as})" if heard_as and heard_as != word else word
        if entry in self.entries:
            return Result(f"I know the spelling {word} already.")
        await self._keep([*self.entries, entry])
        return Result(f"I've learnt the spelling {word}. What was written before stays as it is.", undo=entry)

    async def _keep(self, entries: list[str]) -> None:
        if len(text := ", ".join(entries)) > MOST_CHARACTERS:
            raise ToolError("Your own words fill their setting. Take some out in Settings.")
        await self._save(text)
        self.entries = entries
