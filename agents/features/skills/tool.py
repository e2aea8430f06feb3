"""The `skill` tool, which lists and loads skills and patterns."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Arguments, Caller, Tool
from agents.features.skills.skills import Library, Skill
from agents.language import words
from agents.language.naming import called
from agents.models.ranking import Ranker
from agents.platform.choices import Choices

_MOST = {"skill": 2, "pattern": 2}
_NEAR = {"skill": 0.45, "pattern": 0.45}


class SkillArguments(Arguments):
    """The arguments of the `skill` tool."""

    action: Literal["list", "load"]
    name: str = Field(default="", max_length=200, description="for list, a topic")
    file: str = Field(default="", max_length=500, description="another of its files")


class SkillTool(Tool[SkillArguments]):
    """Gives the model a skill's instructions, and ranks the skills by how well they fit a request."""

    name = "skill"
    description = "Load a skill or a pattern: instructions for one kind of task."
    cues = r"pattern|fabric"
    time_limit = 60
    arguments = SkillArguments
    is_rarely_used = True
    reads = ("list", "load")

    def __init__(self, library: Library, off: Choices, ranker: Ranker, copies: Path) -> None:
        self._copies = copies
        self._library = library
        self._off = off
        self._ranker = ranker

    async def plan(self, args: SkillArguments, caller: Caller) -> Action:
        async def tell() -> str:
            found = [each for _, each in await self._ranked(args.name or caller.request)][:20]
            return (
                "\n".join(f"{each.name} ({each.kind}): {each.description[:120]}" for each in found)
                or "There are none."
            )

        if args.action == "list":
            return Action(Tier.READ, "List the skills", tell)
        usable = await self._usable()
        found = [each for each in usable if each.name == args.name] or called(
            args.name.replace("_", " "), usable, lambda each: each.name.replace("_", " "), alike=85
        )
        if not (found and args.name):
            raise ToolError(f"There is no skill or pattern called {args.name[:80]!r}. List them.")
        load = partial(found[0].file, args.file) if args.file else partial(found[0].instructions, self._copies)
        return Action(Tier.READ, f"Load the {found[0].key}", lambda: asyncio.to_thread(load))

    async def suggestion(self, request: str) -> str:
        """Names the few skills and patterns that fit a request, as background for the model."""
        ranked = await self._ranked(request)
        skills, patterns = (
            [each for near, each in ranked if each.kind == kind and near >= _NEAR[kind]][:most]
            for kind, most in _MOST.items()
        )
        lines = [f"Skill {each.name}: {each.description[:200]}" for each in skills]
        if patterns:
            lines.append(f"Patterns: {', '.join(each.name for each in patterns)}")
        if not lines:
            return ""
        return "\n".join(["If one of these fits, load it with skill first:", *lines])

    async def _usable(self) -> list[Skill]:
        off = await self._off.all()
        return [
            each for each in await asyncio.to_thread(self._library.all) if not each.problem and each.key not in off
        ]

    async def _ranked(self, request: str) -> list[tuple[float, Skill]]:
        usable = await self._usable()
        asked = words.content(request[:2000])
        names = [each.name.replace("_", " ").replace("-", " ") for each in usable]
        nearness = await self._ranker.nearness(
            request, [f"{name}: {each.description}" for name, each in zip(names, usable, strict=True)]
        )
        # One word of a name says little: a budget review has nothing to do with review_code.
        named = [len(asked & own) / max(1, len(own)) for own in map(words.content, names)]
        return sorted(
            ((near + 0.35 * share**3, each) for near, share, each in zip(nearness, named, usable, strict=True)),
            key=lambda pair: -pair[0],
        )
