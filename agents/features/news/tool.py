"""The `news` tool and its arguments."""

import asyncio
import re
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Option, Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool, needed
from agents.features.news.sources import MOST_FOLLOWED, Source, Sources, section_for
from agents.language import words
from agents.language.wording import listed
from agents.services.web.addresses import site_of, web_address
from agents.services.web.feeds import Feeds, Item

SOURCE = "the news"
WHICH = "Whose news shall I follow? Name one such as the BBC, NPR or the Guardian, or give me a feed's address."
_TOLD = 4


class NewsArguments(Arguments):
    """The arguments of a call to the `news` tool."""

    action: Literal["headlines", "more", "next", "sources", "follow", "unfollow"] = "headlines"
    source: str = Field(default="", max_length=1000, description="a name; follow: or a feed's address")
    topic: str = Field(default="", max_length=100)
    number: int = Field(default=0, ge=0, le=_TOLD, description="more: which headline")
    follow: str = Field(default="", max_length=1000, description="leave out")


class NewsTool(Tool[NewsArguments]):
    """Reads headlines and their summaries, and keeps the list of sources."""

    name = "news"
    description = "Headlines from the user's news sources."
    cues = r"news|headline|happening|feed\b"
    time_limit = 40
    arguments = NewsArguments
    reads = ("headlines", "more", "next", "sources")
    deletes = ("unfollow",)
    overtakes = True
    is_rarely_used = True

    def __init__(self, sources: Sources, feeds: Feeds) -> None:
        self._sources = sources
        self._feeds = feeds
        self._told: list[tuple[str, Item]] = []
        """The headlines that were last read out, each with its source's name."""
        self._untold: list[tuple[str, Item]] = []

    async def plan(self, args: NewsArguments, caller: Caller) -> Action:
        if args.action == "follow" or args.follow:
            return self._following(
                needed(args.follow or args.source or None, "Give source: whose news."), args, caller
            )
        match args.action:
            case "unfollow":
                name = needed(args.source or None, "Give source: whose news.")
                return Action(
                    Tier.REVERSIBLE, f"Stop following {name}", partial(self._unfollow, name), reaches=True
                )
            case "sources":
                return Action(Tier.READ, "List the news sources", self._list)
            case "more":
                return Action(Tier.READ, "Read a story", partial(self._more, args.number))
            case "next":
                return Action(Tier.READ, "Read more headlines", self._next)
        return Action(Tier.READ, "Get the headlines", partial(self._headlines, args))

    async def undo(self, data: Any) -> None:
        if "followed" in data:
            await self._sources.unfollow(data["followed"])
        else:
            await self._sources.follow(self._sources.known(data["name"]) or Source(data["name"], data["feed"]))

    def _following(self, said: str, args: NewsArguments, caller: Caller) -> Action:
        known = self._sources.known(said)
        if not known and ("." not in said or " " in said):
            raise ToolError(f"I don't know the feed of {said[:80]}. Type “Follow” and its address in the chat.")
        source = known or Source(site_of(web_address(said)).rpartition(":")[0], web_address(said))
        run = partial(self._follow, source, args)
        action = Action(Tier.REVERSIBLE, f"Follow {source.name}", run, detail=source.feed, reaches=True)
        if known or said in caller.request:
            return action
        return replace(action, tier=Tier.SENSITIVE, reason="You didn't give this address yourself.")

    async def _follow(self, source: Source, args: NewsArguments) -> Result:
        followed = await self._sources.followed()
        if same := next((each for each in followed if each.feed == source.feed), None):
            return Result(f"You follow {same.name} already.")
        if len(followed) >= MOST_FOLLOWED:
            raise ToolError(f"You follow {MOST_FOLLOWED} sources already. Drop one first.")
        feed = await self._feeds.get(source.name, source.feed, is_chosen=True)
        if not self._sources.known(source.name):
            name = feed.title or source.name
            is_taken = self._sources.known(name) or name in [each.name for each in followed]
            source = replace(source, name=f"{name} {len(followed) + 1}" if is_taken else name)
        await self._sources.follow(source)
        result = await self._headlines(args) if args.follow else Result("", source=SOURCE)
        text = f"You now follow {source.name}. {result.text}".strip()
        return replace(result, text=text, account=text, undo={"followed": source.name})

    async def _unfollow(self, name: str) -> Result:
        source = await self._sources.called(name)
        if source is None or source not in await self._sources.followed():
            raise ToolError(f"You don't follow {name[:80]}.")
        await self._sources.unfollow(source.name)
        return Result(
            f"You no longer follow {source.name}.", undo={"name": source.name, "feed": source.feed}, source=SOURCE
        )

    async def _list(self) -> Result:
        names = [each.name for each in await self._sources.followed()]
        return Result(
            f"You follow {listed(names)}." if names else "You follow no news yet.", source=SOURCE if names else ""
        )

    async def _headlines(self, args: NewsArguments) -> Result:
        topic = args.topic
        named = await self._sources.called(args.source) if args.source else None
        # "The news from Syria" names a topic, and "BBC news" a source.
        if not (named or args.source) and topic and (named := await self._sources.called(topic)):
            topic = ""
        elif args.source and not named:
            topic = f"{args.source} {topic}".strip()
        sources = [named] if named else await self._sources.followed()
        if not sources:
            return Result(WHICH, account=WHICH, last=True, asks_for="follow")
        gathered = await asyncio.gather(*(self._stories(each, topic) for each in sources))
        stories = (story for row in zip_longest(*(own for own, _ in gathered)) for story in row if story)
        self._untold = list({words.key(item.title): (name, item) for name, item in stories}.values())
        problems = "".join(problem for _, problem in gathered)
        if not self._untold:
            self._told = []
            if all(problem for _, problem in gathered):
                raise ToolError(problems.strip())
            about = f" about {topic}" if topic else ""
            names = listed([each.name for each in sources], "or")
            return Result(f"I see nothing{about} from {names}.{problems}", source=SOURCE, found=False)
        return await self._next(problems)

    async def _stories(self, source: Source, topic: str) -> tuple[list[tuple[str, Item]], str]:
        """A source's stories on the topic, and what the user should know of its state."""
        section = source.by_topic.get(section_for(topic))
        try:
            feed = await self._feeds.get(source.name, section or source.feed, is_chosen=True)
        except ToolError as error:
            return [], f" {error}"
        wanted = [] if section or not topic else [words.content(topic), words.content(section_for(topic) or topic)]
        items = [
            each
            for each in feed.items
            if not wanted
            or any(one <= words.content(f"{each.title} {each.summary} {each.topics}") for one in wanted)
        ]
        return [(source.name, each) for each in items], feed.caveat

    async def _next(self, caveat: str = "") -> Result:
        if not self._untold:
            raise ToolError("I have no more headlines.")
        self._told, self._untold = self._untold[:_TOLD], self._untold[_TOLD:]
        lines = []
        for at, (name, item) in enumerate(self._told):
            lead = "" if at and self._told[at - 1][0] == name else f"From {name}: "
            lines.append(f"{lead}{_sentence(item.title)}")
        return self._result("\n\n".join(lines) + caveat)

    async def _more(self, number: int) -> Result:
        if not self._told or number > len(self._told):
            raise ToolError("I haven't read you such a headline. Ask for the news first.")
        if not number and len(self._told) > 1:
            question = "Which story? Say “the first”, “the second” and so on, or a word of its headline."
            raise ToolError(question, options=self._options())
        name, item = self._told[max(number, 1) - 1]
        summary = _sentence(item.summary) if item.summary else f"{name} gives no more than the headline."
        result = self._result(f"{_sentence(item.title)} {summary}")
        return replace(result, text=f"{result.text}\n{item.link}".strip())

    def _result(self, text: str) -> Result:
        return Result(text, account=text, source=SOURCE, found=True, options=self._options())

    def _options(self) -> tuple[Option, ...]:
        return tuple(Option(item.title, {"number": at}) for at, (_, item) in enumerate(self._told, 1))


def _sentence(text: str) -> str:
    """A stranger's words, in which the chat finds no link, picture or emphasis."""
    plain = words.one_line(re.sub(r"\b(?:https?://|www\.)\S+|[\[\]<>*_`#]", " ", text))
    return plain if plain.endswith((".", "!", "?", "”", '"')) else f"{plain}."
