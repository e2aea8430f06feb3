"""Chooses safe names for downloaded files and attachments."""

import itertools
import re
from pathlib import Path


def free_path(folder: Path, name: str) -> Path:
    """A path for a file that a stranger has named: inside `folder`, not hidden, and not taken."""
    plain = Path(re.sub(r"[^\w .,()+-]", "_", name).strip(". ") or "download")
    stem = plain.stem.encode()[:180].decode(errors="ignore")
    ending = plain.suffix[:12]
    names = (f"{stem} ({count}){ending}" if count > 1 else f"{stem}{ending}" for count in itertools.count(1))
    paths = (folder / each for each in names)
    return next(path for path in paths if not path.exists())
