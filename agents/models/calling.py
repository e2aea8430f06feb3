"""Decides whether a model is asked the guided way, or makes the server's own tool calls."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

Calls = Literal["auto", "guided", "native"]
SMALL, LARGE = 6e9, 20e9
"""Parameters. Between the two, speed decides."""
QUICK = 150
"""Tokens read a second. Any slower, and each native turn's schemas and results keep the user waiting."""


class Speeds(Protocol):
    """Keeps what was measured, since measuring costs the server its cached prompt."""

    async def get(self, name: str) -> str: ...

    async def set(self, name: str, value: str) -> None: ...


async def is_guided(
    calls: Calls, *, has_tools: bool, parameters: float, speed: Callable[[], Awaitable[float]]
) -> bool:
    """Whether to ask the model the guided way.

    `parameters` and `speed` are 0 where the server doesn't say. Such a model is taken for a large one.
    """
    if not has_tools:
        return True
    if calls != "auto":
        return calls == "guided"
    if not parameters or parameters >= LARGE:
        return False
    return parameters < SMALL or 0 < await speed() < QUICK
