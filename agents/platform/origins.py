"""Marks a file that holds a stranger's text. The sandbox's keeper imports this, so it stays light.

The mark is an extended attribute, so it stays with the file through a restart, a new name or a move.
"""

import errno
import os

_ATTRIBUTE = "user.warden.origin"
_UNKNOWN = "a disk that can't keep where a file came from"
_LONGEST = 500

Place = str | os.PathLike[str]


def of(path: Place) -> str:
    """Where the file's text came from, or "" for the user's own.

    On a disk that can't keep the mark, no file counts as the user's own.
    """
    try:
        return os.getxattr(path, _ATTRIBUTE).decode(errors="replace")
    except OSError as error:
        return _UNKNOWN if error.errno == errno.ENOTSUP else ""


def mark(path: Place, origin: str) -> None:
    """Records where the file's text came from. A disk that can't keep the mark needs none: see `of`."""
    try:
        mode = os.stat(path).st_mode
        if read_only := not os.access(path, os.W_OK):  # Only who may write a file may mark it.
            os.chmod(path, mode | 0o200)
        os.setxattr(path, _ATTRIBUTE, origin[:_LONGEST].encode(errors="replace"))
        if read_only:
            os.chmod(path, mode)
    except OSError as error:
        if error.errno not in (errno.ENOTSUP, errno.ENOENT):
            raise


def pass_on(source: Place, target: Place) -> None:
    if (origin := of(source)) not in ("", _UNKNOWN):
        mark(target, origin)
