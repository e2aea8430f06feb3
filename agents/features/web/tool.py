"""The `web` tool, which searches the web and fetches pages as text."""

import contextlib
from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Arguments, BlockedError, Caller, Result, Tool, needed
from agents.platform.child import within
from agents.services.web.addresses import PRIVATE, is_allowed, site_of, web_address
from agents.services.web.web import Web


class WebArguments(Arguments):
    """The arguments of the `web` tool."""

    action: Literal["search", "fetch"]
    query: str = Field(default="", max_length=500)
    url: str = Field(default="", max_length=8000)


class WebTool(Tool[WebArguments]):
    """Searches and fetches, and asks the user before it follows an address into a private network."""

    name = "web"
    description = "Search the web, or fetch a page's text."
    cues = (
        r"search|look up|google|online|internet|news|weather|latest|price|https?:|www\.|site|page|who "
        r"|when (?:is|was|did)"
    )
    time_limit = 70
    arguments = WebArguments
    reads = ("search", "fetch")

    def __init__(self, web: Web) -> None:
        self._web = web

    async def plan(self, args: WebArguments, caller: Caller) -> Action:
        if args.action == "search":
            query = needed(" ".join(args.query.split()) or None, "Give query: what to search for.")
            return Action(
                Tier.READ,
                f"Search the web for “{query[:80]}”",
                partial(self._search, query),
                detail=query,
                sends=query,
            )
        url = web_address(needed(args.url or None, "Give url: the page's address."))
        # An address that nobody named can carry what the model has read.
        return Action(
            Tier.READ,
            f"Fetch {url[:90]}",
            partial(self._fetch, url, approved=""),
            detail=url,
            target=url,
            reaches=not self._web.trail.has(url),
        )

    async def _search(self, query: str) -> Result:
        note = ""
        try:
            hits = await self._web.search(query)
        except ToolError as refusal:
            # Whoever has chosen a SearXNG server wants their words to go nowhere else.
            if self._web.searxng or not (hits := await self._from_wikipedia(query)):
                raise
            note = f"{refusal} These results are from Wikipedia alone.\n\n"
        return Result(
            note + "\n\n".join("\n".join(filter(None, hit)) for hit in hits) or "The search found nothing.",
            source="a web search" if hits else "",
            is_public=True,
        )

    async def _from_wikipedia(self, query: str) -> list[tuple[str, str, str]]:
        with contextlib.suppress(ToolError):
            return await self._web.search(query, "wikipedia")
        return []

    async def _fetch(self, url: str, approved: str) -> Result:
        allowed = [*self._web.private_sites, approved]
        if self._web.offline and not is_allowed(url, allowed):
            raise ToolError(f"{site_of(url)} can't be reached.")
        final, text, links = await within(
            60, "The page took too long.", "agents.services.web.reading:fetch", url, allowed
        )
        if text is None:
            site = site_of(final)
            way = f"{url}\nleads to\n" if final != url else ""
            if approved:
                raise RefusedError(f"It leads on to {site}, another private address, so it wasn't followed.")
            run = partial(self._fetch, url, site)
            raise BlockedError(
                Action(Tier.SENSITIVE, f"Fetch from {site}", run, reason=PRIVATE, detail=way + final, target=final)
            )
        self._web.trail.add([final, *links])
        self._web.trail.read(text)
        return Result(f"{final}\n{text}", source=f"the web page {final[:120]}", is_public=not approved)
