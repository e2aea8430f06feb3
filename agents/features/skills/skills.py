"""Skills (folders with a SKILL.md) and Fabric patterns (folders with a system.md). The methods block."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import yaml

from agents.contracts.errors import ToolError
from agents.platform import flatpak
from agents.platform.content_lines import one_line
from agents.platform.files import write_atomically
from agents.platform.shared_file import SharedFile

MAX_EACH = 2000
_MOST_FILES = 20_000
_MOST_BYTES = 200_000_000
_MOST_LISTED = 30
_BLANK = re.compile(r"\{\{\w+\}\}")
_FILES = {"skill": "SKILL.md", "pattern": "system.md"}
_HEAD = re.compile(r"(?s)\A\s*---[ \t]*\n(.{0,20000}?)\n---[ \t]*(?:\n|\Z)")


@dataclass(frozen=True)
class Skill:
    """A skill or a pattern: its name, its description, and the folder that holds its instructions."""

    kind: str
    name: str
    description: str
    folder: Path
    problem: str = ""

    @property
    def key(self) -> str:
        return f"{self.kind} {self.name}"

    def instructions(self, copies: Path) -> str:
        """Its main file, and where the others are.

        No command may read Warden's settings, among which the user's skills lie. So their files are copied to a
        folder in `copies`, where their scripts can run.
        """
        main = _FILES[self.kind]
        text = self.file(main)
        if others := self._files() - {main}:
            listed = ", ".join(sorted(others, key=lambda each: (each.count("/"), each))[:_MOST_LISTED])
            folder = self._copied(copies, others | {main})
            text += f"\n\nIts folder is {folder}, and its paths start there. Its other files: {listed}"
        if blanks := sorted({*_BLANK.findall(text)}) if self.kind == "pattern" else ():
            text += f"\n\nTake {', '.join(blanks)} from the request, or ask the user."
        return text

    def file(self, name: str) -> str:
        """One of the files that it came with, by its path in the skill's folder or in the copy."""
        wanted = os.path.normpath(name).rpartition(f"/{self._name_of_the_copy}/")[2]
        # Instructions often name a file in capitals that is saved in lower case.
        alike = sorted(each for each in {_FILES[self.kind], *self._files()} if each.casefold() == wanted.casefold())
        if not alike:
            raise ToolError(f"{self.name} has no file {name[:80]}.")
        return _HEAD.sub("", _read(self.folder / (wanted if wanted in alike else alike[0]))).strip()

    @property
    def _name_of_the_copy(self) -> str:
        return f"{self.folder.name}-{zlib.crc32(bytes(self.folder)):08x}"

    def _copied(self, copies: Path, files: set[str]) -> Path:
        copy = copies / self._name_of_the_copy
        try:
            if sum((self.folder / each).stat().st_size for each in files) > _MOST_BYTES:
                raise ToolError(f"{self.name} has over {_MOST_BYTES // 10**6} MB of files. Take the largest out.")
            shutil.rmtree(copy, ignore_errors=True)
            copy.mkdir(mode=0o700, parents=True, exist_ok=True)
            for each in files:
                (copy / each).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.folder / each, copy / each)
        except OSError as error:
            raise ToolError(f"The files of {self.name} can't be copied to {copies}: {error.strerror}.") from error
        return copy

    def _files(self) -> set[str]:
        """Their paths within its folder. Hidden ones, and links that lead out of it, are left out."""
        root = self.folder.resolve()
        found = (each for each in islice(self.folder.rglob("*"), _MOST_FILES) if each.is_file())
        paths = (each.relative_to(self.folder) for each in found if each.resolve().is_relative_to(root))
        return {str(each) for each in paths if not any(part.startswith(".") for part in each.parts)}


def _read(path: Path) -> str:
    return "\n".join(SharedFile(path).lines() or ())


def _described(kind: str, file: Path) -> Skill:
    name = file.parent.name.encode(errors="replace").decode()
    try:
        text = _read(file)
    except ToolError as error:
        return Skill(kind, name, description="", folder=file.parent, problem=str(error))
    if kind == "pattern":
        prose = (line for line in text.splitlines() if line.strip() and not line.startswith("#"))
        return Skill(kind, name, one_line(" ".join(prose), 300), file.parent)
    found = _HEAD.match(text)
    head = found[1] if found else ""
    fields = None
    with contextlib.suppress(yaml.YAMLError, RecursionError):
        fields = yaml.load(head, yaml.BaseLoader)
    # Many have a colon in their description, which isn't YAML.
    fields = fields if isinstance(fields, dict) else dict(re.findall(r"(?m)^(\w+): *(.*)", head))
    description = one_line(fields.get("description"), 1024)
    problem = "" if description else f"{file} needs a name and a description between two lines of ---."
    return Skill(kind, one_line(fields.get("name"), 64) or name, description, file.parent, problem)


class Library:
    """Finds the skills and patterns on disk, and imports patterns."""

    def __init__(self, roots: Sequence[Path]) -> None:
        """Each root has `skills` and `patterns`. Later ones win, and imports go to the last."""
        self._roots = roots
        self._known: dict[tuple[Path, int], Skill] = {}

    def all(self) -> list[Skill]:
        known = self._known
        found = {}
        for kind, name in _FILES.items():
            for file in (
                each for root in self._roots for each in sorted((root / f"{kind}s").glob(f"*/{name}"))[:MAX_EACH]
            ):
                with contextlib.suppress(OSError):
                    stamp = file, file.stat().st_mtime_ns
                    found[stamp] = known.get(stamp) or _described(kind, file)
        self._known = found
        return list({each.key: each for each in found.values()}.values())

    def import_patterns(self, source: str) -> int:
        """Imports patterns from a folder or a git address, and returns how many there were.

        Only each system.md is taken, and nothing is run.
        """
        if (folder := Path(source).expanduser()).is_dir() and source:
            return self._take(folder, source)
        if not re.match(r"https://|file://|ssh://|git@", source):
            raise ToolError(f"{source[:100]!r} is neither a folder nor a git address.")
        flatpak.require_host("Importing from an address")
        if not flatpak.which("git"):
            raise ToolError("Importing from an address needs git. Install it.")
        with tempfile.TemporaryDirectory(prefix="warden-") as scratch:
            command = ["git", "-c", "core.symlinks=false", "clone", "--depth=1", "--", source, scratch]
            try:
                subprocess.run(
                    flatpak.on_host(command),
                    check=True,
                    capture_output=True,
                    timeout=300,
                    stdin=subprocess.DEVNULL,
                    start_new_session=True,
                )
            except subprocess.SubprocessError:
                raise ToolError(f"{source[:100]} couldn't be cloned. Check the address and the network.") from None
            return self._take(Path(scratch), source)

    def _take(self, folder: Path, source: str) -> int:
        files = [
            file for depth in range(4) for file in folder.glob(f"{'*/' * depth}system.md") if not file.is_symlink()
        ]
        if not 0 < len(files) <= MAX_EACH:
            raise ToolError(f"{source[:100]} must hold between 1 and {MAX_EACH:,} folders with a system.md.")
        texts = {file.parent.name: _read(file) for file in files}
        for name, text in texts.items():
            write_atomically(self._roots[-1] / "patterns" / name / "system.md", text.encode())
        return len(texts)
