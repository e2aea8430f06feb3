"""A text file that Warden and the user both edit."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.platform.files import encoding_of, write_atomically

_TRIES = 20
_LINE_END = re.compile(r"\r\n|\r|\n")


class SharedFile:
    """Reads and edits a text file by lines, keeping its encoding, its line ends and the user's own saves."""

    def __init__(self, path: Path, megabytes: int = 1) -> None:
        self.path = path
        self._megabytes = megabytes

    def lines(self) -> list[str] | None:
        """The file's lines, or None if there is no such file."""
        with self._explained():
            return _split(self._decoded(self._read())[0]) if self.path.exists() else None

    def edit(self, change: Callable[[list[str]], list[str]]) -> None:
        """Saves what `change` makes of the lines. It is called again if the user saves meanwhile."""
        with self._explained():
            for _ in range(_TRIES):
                old = self._read()
                text, encoding = self._decoded(old)
                if (lines := change(_split(text))) == _split(text):
                    return
                found = _LINE_END.search(text)
                end = found[0] if found else "\n"
                new = _encoded("".join(line + end for line in lines), encoding)
                if old.endswith(b"\n") and new.startswith(old):
                    self._append(new[len(old) :])
                    return
                if write_atomically(self.path, new, expected=old):
                    return
        raise ToolError(f"Another program keeps changing {self.path}. Close it, and try again.")

    def _append(self, data: bytes) -> None:
        """Unlike a replacement, this can't overwrite a save that comes at the same moment."""
        with self.path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def _read(self) -> bytes:
        if not self.path.exists():
            return b""
        if not self.path.is_file() or self.path.stat().st_size > self._megabytes * 1_000_000:
            raise ToolError(
                f"{self.path} must be a text file of at most {self._megabytes} MB. Shorten it, or move it away."
            )
        return self.path.read_bytes()

    def _decoded(self, data: bytes) -> tuple[str, str]:
        if encoding := encoding_of(data):
            with contextlib.suppress(UnicodeDecodeError):
                return data.decode(encoding), encoding
        raise ToolError(f"{self.path} isn't readable text. Save it as UTF-8, or move it away.")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ToolError(
                f"{self.path} can't be used: {error.strerror or error}. Check the disk and permissions."
            ) from error


def _split(text: str) -> list[str]:
    *lines, last = _LINE_END.split(text)
    return [*lines, last] if last else lines


def _encoded(text: str, encoding: str) -> bytes:
    """Encodes `text` in the file's own encoding, or as UTF-8 if that lacks one of the characters."""
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return text.encode(errors="replace")
