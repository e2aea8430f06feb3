"""The freedesktop.org trash, which file managers show and restore from."""

import errno
import itertools
import os
import shutil
import time
from pathlib import Path
from urllib.parse import quote

from agents.contracts.errors import ToolError
from agents.platform import flatpak


def _can_for(path: Path) -> Path:
    """The trash folder on the same disk as `path`, so that nothing is copied."""
    home = Path(flatpak.user_base("DATA"), "Trash")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    device = path.parent.stat().st_dev
    if home.stat().st_dev == device:
        return home.resolve()
    top = list(itertools.takewhile(lambda folder: folder.stat().st_dev == device, path.parents))[-1]
    can = top / f".Trash-{os.getuid()}"
    try:
        can.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ToolError(f"The disk of {path} has no trash ({error.strerror}), so nothing was deleted.") from error
    if can.is_symlink() or can.stat().st_uid != os.getuid():
        raise ToolError(f"{can} isn't your own trash folder, so nothing was deleted.")
    return can


def throw_away(path: Path) -> tuple[Path, Path]:
    """Moves `path` to the trash. Returns where it now lies, and the note that says where it came from."""
    can = _can_for(path)
    for part in ("files", "info"):
        (can / part).mkdir(mode=0o700, exist_ok=True)
    stem = os.fsdecode(os.fsencode(path.name)[-200:])
    names = (f"{number}-{stem}" if number else stem for number in itertools.count())
    pairs = ((can / "files" / name, can / "info" / f"{name}.trashinfo") for name in names)
    place, note = next(pair for pair in pairs if not any(map(os.path.lexists, pair)))
    with note.open("x") as file:
        file.write(f"[Trash Info]\nPath={quote(os.fsencode(path))}\nDeletionDate={time.strftime('%FT%T')}\n")
    try:
        path.rename(place)
    except OSError as error:
        if error.errno == errno.EXDEV:  # One disk, mounted twice, as a Flatpak's own folder is.
            return Path(shutil.move(path, place)), note
        note.unlink()
        raise
    return place, note
