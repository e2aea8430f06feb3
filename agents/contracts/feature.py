"""A feature is all that Warden does with one noun, such as notes or timers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from agents.contracts.events import Event
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool


@dataclass(frozen=True)
class Ability:
    """A part of the answer to "what can you do?". Those with the same verb are said together."""

    verb: str
    what: str
    lacks: str = ""
    """What the ability needs and this computer doesn't have just now."""
    needs_model: bool = False


@dataclass(frozen=True)
class Background:
    """What a feature knows that may help the model with a request."""

    text: str
    source: str = ""
    """Where the text came from, if a stranger may have written it."""
    tools: tuple[str, ...] = ()
    """The tools that the text speaks of, which must then be on offer."""


class Feature:
    """A feature overrides the methods that it needs, and gets all that it works with through its constructor.

    Its settings and its reflexes are declared in files of their own, since commands read those without starting it.
    """

    def tools(self) -> Sequence[Tool[Any]]:
        """Makes its tools."""
        return ()

    @contextmanager
    def tools_for_a_job(self) -> Iterator[Sequence[Tool[Any]]]:
        """Makes tools for one specialist's job.

        The job then shares neither its folder nor what "it" refers to with the seat.
        """
        yield self.tools()

    def changing_tools(self) -> Mapping[str, Tool[Any]]:
        """Tools that come and go while Warden runs, by name."""
        return {}

    async def abilities(self) -> Sequence[Ability]:
        return ()

    async def names(self) -> Sequence[str]:
        """The names of the user's things, which speech recognition should know how to spell."""
        return ()

    def instructions(self) -> str:
        """Words for the start of the model's prompt. Any change to them costs the server its cache."""
        return ""

    async def take_up(self, settings: FeatureSettings) -> None:
        """Is called at the start, and whenever the settings have changed."""

    async def load(self) -> None:
        """Is called once before the first request, in the app and in a command alike."""

    async def run(self) -> None:
        """Its background work. Only the app calls this, and cancels it on quitting."""

    def follow(self, event: Event) -> None:
        """Gets every event. It must return at once."""

    async def before_turn(self) -> None:
        """Is called when a request's turn has come, before anything is done about it."""

    async def background(self, request: str, first_shown: int) -> Background | None:
        """For a request that goes to the model. The turns from `first_shown` on are in its prompt already."""
        return None

    async def after_turn(self, number: int) -> None:
        """Is called when a turn has ended, however it ended."""

    async def stop(self) -> None:
        """Ends its work that uses other features. It is called before any feature is closed."""

    async def close(self) -> None:
        """Ends the programs and connections that it has started."""
