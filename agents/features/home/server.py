"""The user's Home Assistant, over its REST interface. Its token is in the keyring."""

import asyncio
import contextlib
import json
from collections.abc import Mapping
from typing import Any

from agents.contracts.errors import ToolError
from agents.features.home.things import DOMAINS, Thing
from agents.language.words import one_line
from agents.platform import keys
from agents.platform.choices import Choices
from agents.services.web import http
from agents.services.web.addresses import resolved, site_of, web_address

NOT_ADDED = "To control your home, add your Home Assistant in Settings."
KEY = "home assistant"
_ADDRESS = "address"
_SECONDS = 8
_AREAS = (
    "{% for area in areas() %}{% for each in area_entities(area) %}"
    "{{ each }} {{ area_name(area) }}\n{% endfor %}{% endfor %}"
)


class Server:
    """Adds and removes the server, lists its things and calls its services."""

    def __init__(self, choices: Choices, keyring_name: str) -> None:
        self._choices = choices
        self._keyring_name = keyring_name
        self._token = ""

    async def address(self) -> str:
        return await self._choices.get(_ADDRESS)

    async def add(self, address: str, token: str) -> int:
        """Tries the server first. Returns how many things it has."""
        url = web_address(address if "://" in address else f"http://{address.strip()}").rstrip("/")
        if not (token and token.isascii() and token.isprintable()):
            raise ToolError("That isn't a token. Make a long-lived one on the Security tab of your profile there.")
        things = _things(await _ask(url, token, "states"), {})
        await keys.keep(self._keyring_name, KEY, "Home Assistant", token)
        await self._choices.set(_ADDRESS, url)
        self._token = token
        return len(things)

    async def remove(self) -> None:
        await self._choices.set(_ADDRESS, "")
        self._token = ""
        await keys.drop(self._keyring_name, KEY)

    async def things(self) -> list[Thing]:
        states = await self._ask("states")
        areas = {}
        with contextlib.suppress(ToolError):  # Only an administrator's token may ask for the areas.
            lines = (await self._ask("template", {"template": _AREAS})).splitlines()
            areas = {line.partition(" ")[0]: line.partition(" ")[2] for line in lines}
        return _things(states, areas)

    async def again(self, thing: Thing) -> Thing:
        """The thing as it is now."""
        (found,) = _things(f"[{await self._ask(f'states/{thing.id}')}]", {thing.id: thing.area})
        return found

    async def call(self, thing: str, service: str, data: Mapping[str, Any]) -> None:
        await self._ask(f"services/{thing.partition('.')[0]}/{service}", {"entity_id": thing, **data})

    async def _ask(self, path: str, body: Mapping[str, Any] | None = None) -> str:
        if not (url := await self.address()):
            raise ToolError(NOT_ADDED)
        gone = "The keyring no longer has Home Assistant's token. Add it again in Settings."
        self._token = self._token or await keys.fetch(self._keyring_name, KEY, gone)
        return await _ask(url, self._token, path, body)


async def _ask(url: str, token: str, path: str, body: Mapping[str, Any] | None = None) -> str:
    """Nothing is tried twice, since a service that didn't answer may still have acted."""

    def ask() -> http.Reply:
        if url.startswith("http:") and not resolved(url)[1]:
            raise ToolError("Outside your own network, Home Assistant's address must start with https://.")
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        data = json.dumps(body).encode() if body else b""
        method = "POST" if body else "GET"
        return http.request(f"{url}/api/{path}", [site_of(url)], method, headers, data, stay=True, seconds=_SECONDS)

    reply = await asyncio.to_thread(ask)
    if reply.status in (401, 403):
        raise ToolError("Home Assistant refuses the token. Make a new one, and add it in Settings.")
    if reply.status == 404 and path == "states":
        raise ToolError(f"There is no Home Assistant at {url}. Its port is usually 8123.")
    if reply.status != 200:
        raise ToolError(f"Home Assistant wouldn't do that. It answered with the status {reply.status}.")
    return reply.data.decode(errors="replace")


def _things(states: str, areas: Mapping[str, str]) -> list[Thing]:
    try:
        return [
            Thing(
                each["entity_id"],
                one_line(str(each["attributes"].get("friendly_name", each["entity_id"])))[:80],
                areas.get(each["entity_id"], ""),
                str(each["state"])[:80],
                each["attributes"],
            )
            for each in json.loads(states)
            if each["entity_id"].partition(".")[0] in DOMAINS
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ToolError("I can't read what that server answered. Check Home Assistant's address.") from None
