"""The list of MCP servers, as the usual `mcpServers` JSON. An added one's secrets move to the keyring."""

import contextlib
import hashlib
import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.platform import keys
from agents.platform.files import write_atomically
from agents.platform.shared_file import SharedFile
from agents.services.accounts.network import secure_host

MAX_SERVERS = 100
_SECRET = re.compile(r"(?i)key|token|secret|passw|authorization|credential|cookie")
_VARIABLE = re.compile(r"\$\{(?:(keyring):|env:)?([^}:]+)(:-[^}]*)?\}")
_COMMENT_OR_COMMA = re.compile(
    r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])|^\s*```\w*$', re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class ServerConfig:
    """How to reach one server: by a command that starts it, or at a URL."""

    name: str
    command: str = ""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: str = ""
    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    is_sse: bool = False
    timeout: float = 60
    disabled: bool = False

    @property
    def address(self) -> str:
        return self.url or " ".join([self.command, *self.args])

    @property
    def sign_in_key(self) -> str:
        """Where the keyring has its OAuth tokens. That goes by the address, so no other server gets them."""
        return f"mcp sign-in {hashlib.sha256(self.url.encode()).hexdigest()[:32]}"


def _entries(text: str, source: str) -> dict[str, Any]:
    """Parses the JSON as people paste it: with comments, trailing commas, a code fence, or no outer braces."""
    for _ in range(2):
        text = _COMMENT_OR_COMMA.sub(lambda found: found[1] or "", text).strip()
    try:
        whole = json.loads(f"{{{text.rstrip(',')}}}" if text[:1] in ('"', "") else text)
    except (ValueError, RecursionError) as error:
        raise ToolError(f"{source} isn't valid JSON: {error}.") from None
    entries = whole.get("mcpServers", whole.get("servers", whole)) if isinstance(whole, dict) else None
    if (
        not isinstance(entries, dict)
        or len(entries) > MAX_SERVERS
        or not all(isinstance(each, dict) for each in entries.values())
    ):
        raise ToolError(
            f'{source} must look like {{"mcpServers": {{"name": {{"command": …}}}}}}, '
            f"with {MAX_SERVERS} servers at most."
        )
    return entries


def _config(name: str, entry: dict[str, Any]) -> ServerConfig:
    try:
        texts = {key: {str(k): str(v) for k, v in (entry.get(key) or {}).items()} for key in ("env", "headers")}
        args = entry.get("args") or []
        timeout = float(entry.get("timeout") or 60)
        url = str(entry.get("url") or entry.get("serverUrl") or "")
        command = entry.get("command") or ""
        if (
            not isinstance(args, list)
            or not isinstance(command, str)
            or bool(url) == bool(command)
            or not name.strip()
            or math.isnan(timeout)
        ):
            raise ValueError
    except (AttributeError, TypeError, ValueError):
        raise ToolError(
            f"The server “{name[:40]}” needs either a command, with a list of args, or a url."
        ) from None
    if url:
        secure_host(url)
    seconds = timeout / 1000 if timeout > 3600 else timeout
    disabled = str(entry.get("disabled")).lower() == "true"
    return ServerConfig(
        name=name,
        command=command,
        args=tuple(map(str, args)),
        env=texts["env"],
        cwd=str(entry.get("cwd") or ""),
        url=url,
        headers=texts["headers"],
        is_sse=entry.get("type") == "sse",
        timeout=min(max(seconds, 1), 3600),
        disabled=disabled,
    )


async def filled(text: str, home: str) -> str:
    """`text` with the values of ${NAME}, ${NAME:-default} and ${keyring:NAME} put in."""
    if "${input:" in text:
        raise ToolError(
            "It has an ${input:…}, which only VS Code fills in. Add it again with the value in its place."
        )
    values = {}
    for found in _VARIABLE.finditer(text):
        if found[1]:
            values[found[0]] = await keys.fetch(home, f"mcp {found[2]}")
        elif found[2] in os.environ or found[3]:
            values[found[0]] = os.environ.get(found[2], (found[3] or "")[2:])
        else:
            raise ToolError(f"It needs the variable {found[2][:40]}, which isn't set.")
    return _VARIABLE.sub(lambda found: values[found[0]], text)


class ServerFile:
    """Reads and changes the JSON file that lists the servers."""

    def __init__(self, path: Path, home: str) -> None:
        self.path = path
        self._home = home

    def read(self) -> tuple[list[ServerConfig], str]:
        """The servers that can be used, and what is wrong with the rest. This blocks while it reads the file."""
        configs = []
        problems = []
        for name, entry in self._entries().items():
            try:
                configs.append(_config(name, entry))
            except ToolError as error:
                problems.append(str(error))
        return configs, " ".join(problems)

    async def add(self, text: str) -> None:
        if not (new := _entries(text, "That")):
            raise ToolError("That names no server.")
        configs = [_config(name, entry) for name, entry in new.items()]
        for config in configs:
            for part, values in (("env", config.env), ("headers", config.headers)):
                for name, value in values.items():
                    if _SECRET.search(name) and value and "${" not in value:
                        key = re.sub("[}:]", "_", f"{config.name}/{name}")
                        await keys.keep(self._home, f"mcp {key}", key, value)
                        new[config.name][part][name] = f"${{keyring:{key}}}"
        self._write(self._entries() | new)

    def switch(self, name: str, on: bool) -> None:
        self._write(
            {key: entry | {"disabled": not on} if key == name else entry for key, entry in self._entries().items()}
        )

    async def remove(self, name: str) -> None:
        entries = self._entries()
        gone = entries.pop(name, {})
        self._write(entries)
        for kind, key, _ in _VARIABLE.findall(json.dumps(gone, ensure_ascii=False)):
            if kind:
                await keys.drop(self._home, f"mcp {key}")
        with contextlib.suppress(ToolError):  # It never signed in.
            if (config := _config(name, gone)).url and await keys.fetch(self._home, config.sign_in_key):
                await keys.drop(self._home, config.sign_in_key)

    def _entries(self) -> dict[str, Any]:
        return _entries("\n".join(SharedFile(self.path).lines() or ()), str(self.path))

    def _write(self, entries: dict[str, Any]) -> None:
        try:
            write_atomically(self.path, json.dumps({"mcpServers": entries}, indent=2).encode())
        except OSError as error:
            raise ToolError(f"{self.path} can't be written: {error.strerror}.") from None
