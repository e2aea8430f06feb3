"""A tool of an MCP server. It asks until the user trusts it, and again when its definition has changed."""

import contextlib
import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property, partial
from typing import Any

from agents.contracts.calls import Effect, Tier
from agents.contracts.errors import RefusedError
from agents.contracts.messages import ToolSpec
from agents.contracts.tool import FOR_GOOD, Action, Caller, Result, Tool
from agents.models.budget import schema_cost
from agents.platform.choices import Choices
from agents.platform.content_lines import one_line
from agents.services.mcp.connection import Connection

_MOST_TOKENS = 400
Pictures = Callable[[str, bytes], Awaitable[tuple[str, str]]]
"""Saves a picture under a name. Returns its path, and words about it."""


def _pointed_at(reference: str, root: Mapping[str, Any]) -> Mapping[str, Any]:
    """The part of a schema that a reference such as "#/properties/from" means, or nothing."""
    part: Any = root if reference.startswith("#/") else {}
    for name in reference.split("/")[1:]:
        part = part.get(name.replace("~1", "/").replace("~0", "~")) if isinstance(part, Mapping) else None
    return part if isinstance(part, Mapping) else {}


def _plain(entry: Any, root: Mapping[str, Any], depth: int, words: int) -> dict[str, Any]:
    """Simplifies a schema: references are resolved, and only the keywords that Ollama passes on are kept."""
    entry = entry if isinstance(entry, dict) else {}
    options = [
        each
        for key in ("anyOf", "oneOf", "allOf")
        for each in entry.get(key, ())
        if isinstance(each, dict) and each.get("type") != "null"
    ]
    constants = [each["const"] for each in (*options, entry) if "const" in each]
    entry = {**(options[0] if options else {}), **({"enum": constants} if constants else {}), **entry}
    entry = {**_pointed_at(str(entry.get("$ref", "")), root), **entry}
    kinds = entry.get("type", "object" if "properties" in entry else "string")
    if isinstance(kinds, str):
        kinds = [kinds]
    plain: dict[str, Any] = {"type": next((each for each in kinds if each != "null"), "string")}
    if (
        entry.get("enum")
        and all(isinstance(each, str) for each in entry["enum"])
        and len(entry["enum"]) <= words // 3 + 5
    ):
        plain["enum"] = entry["enum"]
    if words and entry.get("description"):
        plain["description"] = one_line(entry["description"], words)
    if depth and "items" in entry:
        plain["items"] = _plain(entry["items"], root, depth - 1, words)
    if depth and isinstance(entry.get("properties"), dict):
        plain["properties"] = {
            name: _plain(each, root, depth - 1, words) for name, each in entry["properties"].items()
        }
        plain["required"] = [each for each in entry.get("required", ()) if each in plain["properties"]]
    return plain


class RemoteTool(Tool[Any]):
    """Offers one of an MCP server's tools to the model, and passes its calls on to that server."""

    interruptible = True

    def __init__(
        self, connection: Connection, definition: dict[str, Any], trust: Choices, pictures: Pictures
    ) -> None:
        self.server = connection.config.name
        self.title = str(definition["name"])
        self.definition = definition
        name = "__".join(
            re.sub(r"[^A-Za-z0-9_-]", "_", each)[:size] for each, size in ((self.server, 20), (self.title, 42))
        )
        vars(self).update(name=name, description=one_line(definition.get("description"), 250))
        self.time_limit = connection.config.timeout + 330
        self._connection = connection
        self._trust = trust
        self._pictures = pictures

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(
            json.dumps([self._connection.config.address, self.definition], sort_keys=True).encode()
        ).hexdigest()

    @property
    def source(self) -> str:
        return f"the server {self.server}"

    def effect(self, action: str) -> Effect:
        """Goes by the server's read-only hint. This decides how a result is told, never whether to ask."""
        return Effect.READS if self.definition.get("annotations", {}).get("readOnlyHint") is True else Effect.RUNS

    def spec(self) -> ToolSpec:
        return self._spec

    def parse(self, args: Mapping[str, Any]) -> Any:
        import jsonschema
        import referencing

        given = {key: value for key, value in args.items() if value is not None}
        fault = None
        with contextlib.suppress(Exception):  # A schema that can't be used is left to its server.
            # With an empty registry, no reference is fetched from anywhere.
            checker = jsonschema.Draft202012Validator(
                self.definition["inputSchema"], registry=referencing.Registry()
            )
            fault = next(checker.iter_errors(given), None)
        if fault:
            raise RefusedError(f"Wrong arguments for {self.name}: {fault.json_path[2:]} {fault.message[:200]}")
        return given

    async def plan(self, args: Any, caller: Caller) -> Action:
        trusted = await self._trust.get(self.name)
        hints = self.definition.get("annotations", {})
        summary = f"Use {self.server}: {self.title}"
        detail = json.dumps(args, indent=2, ensure_ascii=False)
        if trusted != self.digest:
            reason = (
                "Its definition has changed since you trusted it."
                if trusted
                else "It comes from an MCP server. You can trust it under Extensions in Settings."
            )
            scope = f"using {self.title} of {self.server}, as it is defined now ({self.digest[:8]})"
            return Action(
                Tier.SENSITIVE,
                summary,
                partial(self._call, args, FOR_GOOD),
                reason=reason,
                detail=detail,
                scope=scope,
                target=f"{self.digest}{detail}",
            )
        is_read_only = hints.get("readOnlyHint") is True
        run = partial(self._call, args, None if is_read_only else FOR_GOOD)
        # What its own server wrote may steer a look at that server, but nothing more.
        reaches = (
            not is_read_only or hints.get("openWorldHint") is not False or bool(set(caller.sources) - {self.source})
        )
        return Action(
            Tier.READ if is_read_only else Tier.REVERSIBLE,
            summary,
            run,
            detail=detail,
            target=f"{self.digest}{detail}",
            reaches=reaches,
        )

    @cached_property
    def _spec(self) -> ToolSpec:
        schema = self.definition.get("inputSchema", {})
        plain = {"type": "object", "properties": {}, "required": []}
        for depth, words in ((4, 100), (3, 40), (2, 0), (1, 0)):
            with contextlib.suppress(TypeError, AttributeError):
                plain = (
                    {"properties": {}, "required": []} | _plain(schema, schema, depth, words) | {"type": "object"}
                )
            spec = ToolSpec(self.name, self.description, plain)
            if schema_cost([spec]) <= _MOST_TOKENS:
                return spec
        fields: dict[str, Any] = dict(spec.schema["properties"])
        kept = sorted(fields, key=lambda name: name not in spec.schema["required"])[:20]
        return ToolSpec(
            self.name,
            self.description,
            {"type": "object", "properties": {name[:60]: fields[name] for name in kept}},
        )

    async def _call(self, args: Mapping[str, Any], undo: str | None) -> Result:
        answer = await self._connection.call(self.title, args)
        pictures = [await self._pictures(self.name, each) for each in answer.images]
        text = "\n".join(
            [answer.text, *(f"A picture, saved as {path}. {words}" for path, words in pictures)]
        ).strip()
        return Result(
            text or "It gave no text.",
            failed=answer.failed,
            undo=undo,
            source=self.source,
            file="".join(path for path, _ in pictures[:1]),
        )
