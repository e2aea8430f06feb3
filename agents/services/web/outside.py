"""Asks the keyless services behind the weather, exchange rates, news, radio and podcasts."""

import asyncio
import contextlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from agents.contracts.errors import ToolError
from agents.language.translation import tr
from agents.language.wording import ago_text, duration_text
from agents.platform.retrying import seconds_in
from agents.services.web import http
from agents.services.web.addresses import is_allowed, site_of
from agents.services.web.web import Web

SECONDS = 8
"""The time limit for one answer, with all its tries."""
_TRIES = 3
_BUSY = (429, 500, 502, 503, 504)
_FIRST_PAUSE = 0.3
_LONGEST_PAUSE = 3
"""A service that asks for a longer wait is left alone for that long, and the user is told."""
_LONGEST_HEEDED = 3600
_MOST_BYTES_KEPT = 8_000_000


@dataclass(frozen=True)
class Fetched:
    """A service's answer, and when it was given."""

    data: bytes
    at: float
    caveat: str = ""
    """If the service can't be reached and this is an old answer, a sentence that says so."""


class Outside:
    """Fetches with a time limit and retries, and keeps recent answers in memory."""

    def __init__(self, web: Web, now: Callable[[], datetime]) -> None:
        self._web = web
        self._now = now
        self._kept: dict[str, Fetched] = {}
        self._left_alone_until: dict[str, float] = {}

    async def get(
        self,
        name: str,
        address: str,
        query: Mapping[str, object] | None = None,
        *,
        fresh_for: float,
        usable_for: float = 0,
        is_chosen: bool = True,
    ) -> Fetched:
        """`name` is the service's, as it is said. An answer that is no longer fresh is used only in an outage.

        An address that a stranger has given isn't `is_chosen`, and mustn't be on the user's own network.
        """
        url = f"{address}{'&' if '?' in address else '?'}{urlencode(query)}" if query else address
        kept = self._kept.get(url)
        age = self._now().timestamp() - kept.at if kept else -1
        if kept and 0 <= age < fresh_for:
            return kept
        try:
            fetched = Fetched(await self._in_time(name, url, is_chosen), self._now().timestamp())
        except ToolError:
            if kept and 0 <= age < usable_for:
                return replace(
                    kept,
                    caveat=" " + tr("I can't reach {name}, so that is from {ago}.", name=name, ago=ago_text(age)),
                )
            raise
        self._keep(url, fetched)
        return fetched

    def _keep(self, url: str, fetched: Fetched) -> None:
        self._kept.pop(url, None)
        self._kept[url] = fetched
        while sum(len(each.data) for each in self._kept.values()) > _MOST_BYTES_KEPT:
            del self._kept[next(iter(self._kept))]

    async def _in_time(self, name: str, url: str, is_chosen: bool) -> bytes:
        if self._web.offline and not is_allowed(url, self._web.private_sites):
            raise ToolError(tr("I can't reach {name}. Check the network.", name=name))
        allowed = [*self._web.private_sites, *([site_of(url)] if is_chosen else [])]
        try:
            async with asyncio.timeout(SECONDS):
                return await self._with_retries(name, url, allowed)
        except TimeoutError:
            raise ToolError(tr("I got no answer from {name} in time. Try again in a moment.", name=name)) from None

    async def _with_retries(self, name: str, url: str, allowed: list[str]) -> bytes:
        site = site_of(url)
        problem = ""
        for attempt in range(_TRIES):
            wait = self._left_alone_until.get(site, 0) - self._now().timestamp()
            if wait > _LONGEST_PAUSE:
                raise ToolError(
                    tr(
                        "I can't ask {name} for another {length}, since it is busy.",
                        name=name,
                        length=duration_text(wait),
                    )
                )
            await asyncio.sleep(max(wait, attempt * _FIRST_PAUSE))
            try:
                reply = await asyncio.to_thread(http.request, url, allowed, seconds=SECONDS)
            except http.PrivateError:
                raise ToolError(f"The address of {name} leads to your own network, so I left it alone.") from None
            except ToolError as error:
                problem = tr("I can't reach {name}. {cause}", name=name, cause=error)
                continue
            if reply.status == 200:
                return reply.data
            if reply.status not in _BUSY:
                raise ToolError(f"I was turned away by {name}, with the status {reply.status}.")
            problem = tr("I can't ask {name} just now, since it is busy. Try again in a moment.", name=name)
            self._left_alone_until[site] = self._now().timestamp() + self._seconds_in(reply.retry_after)
        raise ToolError(problem)

    def _seconds_in(self, retry_after: str) -> float:
        return min(seconds_in(retry_after, self._now().timestamp()), _LONGEST_HEEDED)


@contextlib.contextmanager
def read_as_json(name: str, fetched: Fetched) -> Iterator[Any]:
    """Yields the answer as JSON. Whatever is then missing from it, or of the wrong kind, becomes a ToolError."""
    try:
        yield json.loads(fetched.data)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise ToolError(f"I can't read what {name} answered. Try again later.") from None
