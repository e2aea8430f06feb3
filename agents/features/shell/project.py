"""A repository's own tools, in .warden/tools.

Nothing here runs a tool's code unless its docstring says so. All of it blocks.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.features.shell import project_host
from agents.platform import flatpak
from agents.platform.shared_file import SharedFile

FOLDER = Path(".warden", "tools")
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
_MOST_FILES = 500
_MOST_BYTES = 5_000_000
_BEFORE_A_PROGRAM = re.compile(r"\w+=.*|time|env|exec|nohup|nice|sudo|then|do|else|if|while|!|\{")


def programs_in(command: str) -> Iterator[list[str]]:
    """The words of each simple command, from its program on."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars="();&|\n")
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        for token in [*lexer, ";"]:
            if token and not token.strip("();&|\n"):
                if words:
                    yield words
                words = []
            elif words or not _BEFORE_A_PROGRAM.fullmatch(token):
                words.append(token if words else token.rpartition("/")[2])
    except ValueError:
        return


@dataclass(frozen=True)
class Project:
    """A checkout, and the tools, roles and replaced commands that its .warden/tools folder declares."""

    root: Path

    @classmethod
    def around(cls, path: Path) -> "Project":
        """The checkout that `path` is in, or outside a repository, `path` itself."""
        path = path.resolve()
        return cls(next((each for each in (path, *path.parents) if (each / ".git").exists()), path))

    @property
    def folder(self) -> Path:
        return self.root / FOLDER

    @property
    def exists(self) -> bool:
        return (self.folder / "index.json").is_file()

    @property
    def main(self) -> "Project":
        """For a worktree, the checkout that it belongs to."""
        link = self.root / ".git"
        text = "".join(SharedFile(link).lines() or ()) if link.is_file() else ""
        common = (self.root / text.removeprefix("gitdir:").strip()).resolve().parent.parent
        return Project(common.parent) if text and "/worktrees/" in text and common.name == ".git" else self

    def names(self) -> list[str]:
        if not self.exists:
            raise ToolError(f"{self.root} has no project tools. `warden tools --init` starts them.")
        names = self._json("index.json", [])
        if not isinstance(names, list) or not all(isinstance(each, str) and NAME.fullmatch(each) for each in names):
            raise ToolError(f'{self.folder / "index.json"} must be a list of names, such as ["verify"].')
        return list(dict.fromkeys(names))

    def roles(self) -> dict[str, str]:
        roles = self._json("roles.json", {})
        if not isinstance(roles, dict) or not all(isinstance(each, str) for each in roles.values()):
            raise ToolError(
                f'{self.folder / "roles.json"} must give each role one tool, such as {{"verify": "tests"}}.'
            )
        return roles

    def replaces(self) -> dict[str, list[str]]:
        covered = self._json("replaces.json", {})
        fits = isinstance(covered, dict) and all(
            NAME.fullmatch(name)
            and isinstance(each, list)
            and all(isinstance(one, str) and one.strip() for one in each)
            for name, each in covered.items()
        )
        if not fits:
            raise ToolError(
                f"{self.folder / 'replaces.json'} must give each tool a list of commands, "
                f'such as {{"tests": ["pytest"]}}.'
            )
        return dict(covered)

    def tool_for(self, name: str) -> str | None:
        """The tool that `name` means, as its own name or as a role. A tool wins over a role of its name."""
        if name in (names := self.names()):
            return name
        if (tool := self.roles().get(name)) is not None and tool not in names:
            is_role = "is a role and " if tool in self.roles() else ""
            raise ToolError(f"The role {name} names {tool[:40]}, which {is_role}isn't a tool in the index.")
        return tool

    def covering(self, command: str) -> Iterator[tuple[str, str]]:
        """Each tool that covers a program which `command` runs, with that raw command."""
        run = list(programs_in(command))
        for tool, commands in self.replaces().items():
            for raw in commands:
                start = next(programs_in(raw), [""])
                if any(words[: len(start)] == start for words in run):
                    yield tool, raw

    def sources(self) -> dict[str, bytes]:
        """Every file of the folder, since a tool may import any of them. This is what the user trusts."""
        found: dict[str, bytes] = {}
        left = _MOST_BYTES
        for folder, inner, names in os.walk(self.folder):
            for path in (Path(folder, name) for name in sorted([*names, *inner])):
                is_link = path.is_symlink()
                if not is_link and path.is_file():
                    left -= path.stat().st_size
                if is_link or left < 0 or len(found) >= _MOST_FILES:
                    raise ToolError(f"{self.folder} must hold no links, and {_MOST_FILES} files and 5 MB at most.")
                if path.is_file():
                    found[str(path.relative_to(self.folder))] = path.read_bytes()
        return dict(sorted(found.items()))

    def digest(self) -> str:
        return hashlib.sha256(repr(self.sources()).encode()).hexdigest()

    def command(self, verb: str, name: str, *args: str) -> list[str]:
        """The command line that has project_host.py describe, probe or run a tool. It is to be run on the host."""
        flatpak.require_host("A project's tool")
        return [
            flatpak.python(),
            "-I",
            "-B",
            flatpak.host_path(project_host.__file__),
            str(self.folder),
            verb,
            name,
            *args,
        ]

    def ask(self, verb: str, name: str) -> Any:
        """Runs the tool's code, to `describe` or `probe` it."""
        try:
            done = subprocess.run(
                flatpak.on_host(self.command(verb, name), ["WARDEN_MAIN_ROOT"]),
                cwd=self.root,
                env=os.environ | {"WARDEN_MAIN_ROOT": str(self.main.root)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=30,
            )
            if done.returncode:
                raise ToolError(
                    done.stderr.strip().rpartition("\n")[2][:300] or f"It ended with status {done.returncode}."
                )
            return json.loads(done.stdout.strip().rpartition("\n")[2])
        except subprocess.TimeoutExpired:
            raise ToolError("It gave no answer within 30 seconds.") from None
        except ValueError:
            raise ToolError(
                "Its answer can't be read. It may exit, or print something, while it is loaded."
            ) from None

    def listing(self) -> list[dict[str, Any]]:
        """Describes every tool, which runs their code. One that is broken has a `problem`."""
        roles = self.roles()
        found = []
        for name in self.names():
            try:
                tool = self.ask("describe", name)
            except ToolError as error:
                tool = {
                    "name": name,
                    "summary": f"Broken: {error}",
                    "usage": name,
                    "commands": [],
                    "problem": str(error),
                }
            found.append(tool | {"roles": [role for role, each in roles.items() if each == name]})
        return found

    def _json(self, name: str, absent: object) -> Any:
        lines = SharedFile(self.folder / name).lines()
        try:
            return absent if lines is None else json.loads("\n".join(lines))
        except (ValueError, RecursionError) as error:
            raise ToolError(f"{self.folder / name} isn't valid JSON: {error}.") from None
