"""Data to stdout, messages to stderr, and questions to the person at the terminal."""

import argparse
import io
import json
import sys
from collections.abc import Iterator, Mapping

from agents.contracts.approval import visible
from agents.platform.files import encoding_of
from app.paths import Home
from app.settings import Settings
from app.settings_file import SettingsFile
from app.terminal import is_interactive, tell


def put(args: argparse.Namespace, record: Mapping[str, object] | str | float, text: str) -> None:
    print(json.dumps(record) if args.json else visible(text), flush=True)


def complain(_part: str, problem: str) -> None:
    if problem:
        tell(f"warden: {problem}")


def settings_of(home: Home) -> Settings:
    loaded = SettingsFile(home).load()
    complain("settings", loaded.problem)
    return loaded.settings


def input_lines(*, verbatim: bool = False) -> Iterator[str]:
    """Yields each line of standard input as soon as it comes, in whatever encoding it was saved."""
    assert isinstance(sys.stdin.buffer, io.BufferedReader)
    encoding = encoding_of(sys.stdin.buffer.peek(4096)) or "utf-8"
    for line in io.TextIOWrapper(sys.stdin.buffer, encoding, errors="replace"):
        text = line.replace("\0", "")
        yield text.removesuffix("\n") if verbatim else text.strip()


def agrees(question: str) -> bool:
    if not is_interactive():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
