"""Data to stdout, messages to stderr, and questions to the person at the terminal."""

import argparse
import asyncio
import io
import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from agents.contracts.approval import Decision, Question, visible
from agents.contracts.calls import Tier
from agents.platform.files import encoding_of
from app.paths import Home
from app.settings import Settings
from app.settings_file import SettingsFile


def put(args: argparse.Namespace, record: Mapping[str, object] | str | float, text: str) -> None:
    print(json.dumps(record) if args.json else visible(text), flush=True)


def tell(message: str) -> None:
    print(visible(message), file=sys.stderr, flush=True)


def complain(_part: str, problem: str) -> None:
    if problem:
        tell(f"warden: {problem}")


def settings_of(home: Home) -> Settings:
    loaded = SettingsFile(home).load()
    complain("settings", loaded.problem)
    return loaded.settings


def input_lines(*, verbatim: bool = False) -> Iterator[str]:
    """Standard input, a line as soon as it comes, in whatever encoding it was saved."""
    assert isinstance(sys.stdin.buffer, io.BufferedReader)
    encoding = encoding_of(sys.stdin.buffer.peek(4096)) or "utf-8"
    for line in io.TextIOWrapper(sys.stdin.buffer, encoding, errors="replace"):
        text = line.replace("\0", "")
        yield text.removesuffix("\n") if verbatim else text.strip()


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def agrees(question: str) -> bool:
    if not is_interactive():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


async def approve(question: Question) -> Decision:
    if question.tier is Tier.NEVER_GRANTABLE or not is_interactive():
        where = "a click in the app" if question.tier is Tier.NEVER_GRANTABLE else "a terminal or the app"
        tell(f"warden: Denied, because approval needs {where}: {question.summary}")
        return Decision.NO
    session = f", s for {question.scope} until this ends" if question.scope else ""
    why = f"{question.reason} {question.caution}".strip()
    tell(f"\n{question.summary}\n{why}\n\n{question.detail}\n\nAllow it? y for once{session}, N for no:")
    answer = (await _fresh_line()).strip().lower()
    if answer in ("y", "yes"):
        return Decision.ONCE
    return Decision.SESSION if answer == "s" and question.scope else Decision.NO


async def _fresh_line() -> str:
    """What is typed from now on. Keys pressed before the question was shown are no answer to it."""
    import termios

    loop, typed = asyncio.get_running_loop(), asyncio.Event()
    with Path("/dev/stdin").open("rb", buffering=0) as terminal:  # noqa: ASYNC230
        termios.tcflush(terminal, termios.TCIFLUSH)
        loop.add_reader(terminal, typed.set)
        try:
            await typed.wait()
        finally:
            loop.remove_reader(terminal)
        return terminal.read(200).decode(errors="replace")
