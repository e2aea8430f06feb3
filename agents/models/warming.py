"""Cuts a prompt into growing pieces. A server that caches reads only what each adds, which shows the progress."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.contracts.messages import Message, ToolSpec
from agents.models import budget

_STEP = 200
"""Tokens, by the estimate."""


def pieces(
    messages: Sequence[Message], tools: Sequence[ToolSpec]
) -> Iterator[tuple[float, Sequence[Message], Sequence[ToolSpec]]]:
    """Yields each piece with the share of the prompt that comes before it. The last is the whole prompt."""
    head = messages[0]
    lines = messages[0].text.splitlines(keepends=True)
    growing: list[tuple[Sequence[Message], Sequence[ToolSpec]]] = [
        *(([replace(head, text="".join(lines[:count]))], ()) for count in range(1, len(lines))),
        *(([head], tools[:count]) for count in range(1, len(tools) + 1)),
        *((messages[:at], tools) for at, each in enumerate(messages) if at and each.role == "user"),
    ]
    whole = budget.cost(messages) + budget.schema_cost(tools)
    read = 0
    for some_messages, some_tools in growing:
        size = budget.cost(some_messages) + budget.schema_cost(some_tools)
        if size - read >= _STEP and whole - size >= _STEP / 2:
            yield read / whole, some_messages, some_tools
            read = size
    yield read / whole, messages, tools
