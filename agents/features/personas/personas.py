"""Driving forces: Markdown files that colour how the seat answers. The user's own replace shipped ones."""

from collections.abc import Sequence
from pathlib import Path

from agents.platform.shared_file import SharedFile

_LONGEST = 3000


class Personas:
    """Its methods block."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders

    def names(self) -> list[str]:
        return sorted(self._files())

    def text(self, name: str) -> str:
        """Empty for none, or for one that is gone. Raises ToolError for one that can't be read."""
        file = self._files().get(name)
        return "\n".join(SharedFile(file).lines() or ()).strip()[:_LONGEST] if file else ""

    def _files(self) -> dict[str, Path]:
        files = (path for folder in self._folders for path in folder.glob("[!.]*.[mM][dD]"))
        return {path.stem.casefold().encode(errors="replace").decode(): path for path in files if path.is_file()}
