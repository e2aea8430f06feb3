"""The tools that one gate lets calls through to."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from agents.contracts.tool import Tool


class ToolSet:
    """Warden's own tools, and those that come and go, such as an MCP server's."""

    def __init__(self, changing: Callable[[], Mapping[str, Tool[Any]]] = dict) -> None:
        self.own: dict[str, Tool[Any]] = {}
        self.changing = changing

    def add(self, tools: Iterable[Tool[Any]]) -> None:
        self.own |= {tool.name: tool for tool in tools}

    def all(self) -> dict[str, Tool[Any]]:
        """Returns all the tools by name. No other tool can take the name of one of Warden's own."""
        return {**self.changing(), **self.own}
