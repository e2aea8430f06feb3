"""Whether a person is at the terminal, and messages for them."""

import sys

from agents.contracts.approval import visible


def tell(message: str) -> None:
    print(visible(message), file=sys.stderr, flush=True)


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
