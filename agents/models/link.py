"""The HTTP connection to one model server: its API key, and patience while it is busy."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable

import httpx

from agents.models.address import is_compatible, is_local
from agents.platform.retrying import seconds_in

# Nothing is sent while a model is loaded and its prompt is read, which on a slow computer takes many minutes.
TIMEOUT = httpx.Timeout(1800, connect=3)
BUSY = (429, 502, 503, 504, 529)
LONGEST_WAIT = 15
"""The most seconds that a request waits for a busy server, in all."""
_PAUSES = (0.5, 2)

Keys = Callable[[str], Awaitable[str]]
"""Gives a server's API key, or nothing."""


class Link:
    """Sends requests to a model server. The keyring is asked only once the server has turned one down."""

    def __init__(self, url: str, keys: Keys | None) -> None:
        self.key = ""
        self._url = url
        self._keys = keys
        self._http: httpx.AsyncClient | None = None

    @contextlib.asynccontextmanager
    async def open(
        self, path: str, body: object = None, seconds: float | None = None
    ) -> AsyncIterator[httpx.Response]:
        """Yields the last response. If that is an error, its body has been read."""
        client = await self._client()
        pauses = list(_PAUSES)
        waited = 0.0
        while True:
            key = self.key
            async with client.stream(
                "GET" if body is None else "POST",
                path,
                json=body,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=seconds or TIMEOUT,
            ) as response:
                if not response.is_error:
                    yield response
                    return
                await response.aread()
            if await self._has_another_key(response, key):
                continue
            pause = max(wanted_pause(response), pauses.pop(0)) if response.status_code in BUSY and pauses else 0
            waited += pause
            if not pause or waited > LONGEST_WAIT:
                yield response
                return
            await asyncio.sleep(pause)

    async def close(self) -> None:
        if self._http is not None:
            await self._http.aclose()
            self._http = None

    async def _has_another_key(self, response: httpx.Response, sent: str) -> bool:
        # Google answers a request that has no key with 400 or 403.
        lacks_one = response.status_code in (400, 403) and not sent and is_compatible(self._url)
        if self._keys and (response.status_code == httpx.codes.UNAUTHORIZED or lacks_one):
            self.key = await self._keys(self._url)
        return self.key not in ("", sent)

    async def _client(self) -> httpx.AsyncClient:
        if self._http is None:
            # Making a client reads the system's certificates. A proxy must not get local traffic.
            made = await asyncio.to_thread(httpx.AsyncClient, base_url=self._url, trust_env=not is_local(self._url))
            self._http = self._http or made
        return self._http


def wanted_pause(response: httpx.Response) -> float:
    return seconds_in(response.headers.get("retry-after", ""), time.time())


def reason_in(response: httpx.Response) -> str:
    """The server's own words for an error. Each kind of server puts them somewhere else."""
    with contextlib.suppress(ValueError, LookupError, AttributeError):
        body = response.json()
        body = body[0] if isinstance(body, list) else body
        error = body.get("error") or body.get("message") or body["detail"]
        return str(error.get("message", error) if isinstance(error, dict) else error)
    return f"HTTP {response.status_code}"
