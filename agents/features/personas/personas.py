"""Personas, also called driving forces: Markdown files that set the tone in which the seat answers.

The user's own replace the shipped ones of the same name.
"""

from collections.abc import Sequence
from pathlib import Path

from agents.platform.shared_file import SharedFile

_LONGEST = 3000


class Personas:
    """Finds and reads the personas' files. Its methods block."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders

    def names(self) -> list[str]:
        return sorted(self._files())

    def text(self, name: str) -> str:
        """The persona's text, or "" if there is no such persona. Raises ToolError if it can't be read."""
        file = self._files().get(name)
        return "\n".join(SharedFile(file).lines() or ()).strip()[:_LONGEST] if file else ""

    def _files(self) -> dict[str, Path]:
        files = (path for folder in self._folders for path in folder.glob("[!.]*.[mM][dD]"))
        return {path.stem.casefold().encode(errors="replace").decode(): path for path in files if path.is_file()}
