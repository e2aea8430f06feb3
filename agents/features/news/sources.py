"""The sources that the user follows, and those that can be named without an address."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field

from agents.language.naming import called
from agents.platform.choices import Choices

MOST_FOLLOWED = 20
_TOPICS = {
    "world": "world|international|global|foreign",
    "politics": "politic(?:s|al)",
    "business": "business|financ(?:e|ial)|econom(?:y|ic|ics)|markets?",
    "technology": "tech|technology",
    "science": "science|scientific",
    "health": "health|medical",
    "entertainment": "entertainment|culture|arts|celebrity|showbiz",
    "sport": "sports?",
}


@dataclass(frozen=True)
class Source:
    """A feed, by the name that it is said with."""

    name: str
    feed: str
    by_topic: Mapping[str, str] = field(default_factory=dict)


def section_for(topic: str) -> str:
    """The section of a newspaper that a topic is, such as "technology" for "tech". Empty for any other."""
    return next((name for name, pattern in _TOPICS.items() if re.fullmatch(pattern, topic.casefold())), "")


class Sources:
    """Stores which sources the user follows."""

    def __init__(self, choices: Choices, known: str) -> None:
        """`known` is the text of resources/news.toml."""
        self._choices = choices
        self._known: dict[str, Source] = {}
        for name, fields in tomllib.loads(known).items():
            pattern = rf"(?:the )?(?:{fields.pop('called')})(?: news)?"
            self._known[pattern] = Source(name, fields.pop("feed"), fields)

    def known(self, words: str) -> Source | None:
        return next(
            (each for pattern, each in self._known.items() if re.fullmatch(pattern, words.casefold())), None
        )

    async def followed(self) -> list[Source]:
        """A well-known source is stored by its name alone, so that it gets the addresses of later versions."""
        stored = await self._choices.all()
        found = (
            Source(name, feed) if (feed := json.loads(value)) else self.known(name)
            for name, value in stored.items()
        )
        return [*filter(None, found)]

    async def called(self, words: str) -> Source | None:
        own = called(re.sub(r"(?i) news$", "", words), await self.followed(), lambda each: each.name)
        return own[0] if own else self.known(words)

    async def follow(self, source: Source) -> None:
        await self._choices.set(source.name, json.dumps("" if source == self.known(source.name) else source.feed))

    async def unfollow(self, name: str) -> None:
        await self._choices.set(name, "")
