"""The `api` tool and its arguments."""

import json
from functools import partial
from typing import Any, Literal
from urllib.parse import unquote

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool
from agents.features.apis.apis import Apis, Service
from agents.language.naming import called
from agents.language.wording import listed
from agents.services.web.addresses import web_address


class ApiArguments(Arguments):
    """The arguments of a call to the `api` tool."""

    action: Literal["list", "get", "post", "put", "patch", "delete"]
    service: str = Field(default="", max_length=80)
    path: str = Field(default="", max_length=4000, description="with its query")
    body: dict[str, Any] | list[Any] | str = ""


class ApiTool(Tool[ApiArguments]):
    """Lists the user's web services, and sends requests to them."""

    name = "api"
    description = "Call a web service that the user has set up. Its key is added for you."
    cues = r"endpoint|service|rest\b"
    time_limit = 70
    arguments = ApiArguments
    is_rarely_used = True
    reads = ("list", "get")
    runs = ("post", "put", "patch", "delete")

    def __init__(self, services: Apis) -> None:
        self._services = services

    async def plan(self, args: ApiArguments, caller: Caller) -> Action:
        services = await self._services.all()
        known = (
            f"The services are {listed([f'{each.name} ({each.url})' for each in services])}."
            if services
            else "No service is set up. The user can add one under Keys in Settings."
        )

        async def tell() -> str:
            return known

        if args.action == "list":
            return Action(Tier.READ, "List the web services", tell)
        if len(found := called(args.service, services, lambda each: each.name)) != 1:
            raise ToolError(known)
        service = found[0]
        method = args.action.upper()
        path = args.path.removeprefix(service.url).partition("#")[0]
        if "://" in path.partition("?")[0] or ".." in unquote(path).partition("?")[0].split("/"):
            raise RefusedError(f"Give a path under {service.url}. Its key goes nowhere else.")
        url = web_address(f"{service.url}/{path.lstrip('/')}")
        body = args.body if isinstance(args.body, str) else json.dumps(args.body, ensure_ascii=False)
        tier = Tier.READ if method == "GET" else Tier.SENSITIVE
        detail = f"{method} {url}\n\n{body}".strip()
        own = f"the service {service.name}"
        run = partial(self._call, service, method, url, body, own)
        reason = "This may change something there, in your name."
        return Action(
            tier,
            f"Call {service.name}: {method} {path[:60]}",
            run,
            reason=reason,
            detail=detail,
            target=detail,
            reaches=bool(set(caller.sources) - {own}),
        )

    async def _call(self, service: Service, method: str, url: str, body: str, source: str) -> Result:
        status, text = await self._services.call(service, method, url, body)
        return Result(
            f"HTTP {status}\n{text}",
            failed=status >= 300,
            undo=None if method == "GET" else FOR_GOOD,
            source=source,
        )
