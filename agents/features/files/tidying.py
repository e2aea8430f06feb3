"""Sorts a folder's loose files into folders by their kind."""

import mimetypes
import os
from pathlib import Path

from agents.contracts.errors import RefusedError, ToolError

MOST_MOVED = 2000
_BY_TYPE = {"image": "Pictures", "audio": "Music", "video": "Videos", "text": "Documents"}
_BY_ENDING = {
    "Documents": (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".epub", ".ppt", ".pptx", ".odp"),
    "Spreadsheets": (".csv", ".tsv", ".xls", ".xlsx", ".ods"),
    "Archives": (".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".zst", ".7z", ".rar"),
    "Installers": (".deb", ".rpm", ".appimage", ".flatpakref", ".iso"),
}
_UNFINISHED = (".part", ".crdownload", ".tmp")


def _kind(path: Path) -> str:
    by_ending = (kind for kind, endings in _BY_ENDING.items() if path.suffix.lower() in endings)
    return next(by_ending, _BY_TYPE.get((mimetypes.guess_type(path.name)[0] or "").partition("/")[0], "Other"))


def moves(folder: Path) -> list[tuple[Path, Path]]:
    """Each loose file, and where it would go.

    Hidden files, links, downloads under way and files whose place is taken stay where they are.
    """
    if not folder.is_dir():
        raise ToolError(f"There is no folder {folder}.")
    if (folder / ".git").exists():
        raise RefusedError(f"{folder} is a repository, and moving its files would break it.")
    loose = [
        path
        for path in sorted(folder.iterdir())
        if path.is_file() and not (path.is_symlink() or path.name.startswith(".") or path.suffix in _UNFINISHED)
    ]
    if len(loose) > MOST_MOVED:
        raise RefusedError(f"{folder} has over {MOST_MOVED:,} loose files. Move some of them by hand first.")
    planned = [(path, folder / _kind(path) / path.name) for path in loose]
    return [
        (path, to)
        for path, to in planned
        if not os.path.lexists(to) and not to.parent.is_symlink() and not to.parent.is_file()
    ]
