"""Text files as people really save them, and writes that never leave half a file."""

import codecs
import os
import re
import secrets
import stat
from pathlib import Path

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


def encoding_of(data: bytes) -> str | None:
    """The encoding of a file that starts with `data`, or None if it isn't text."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # An export can have a stray NUL in a field. A binary file has other control bytes too.
    if b"\0" in data and (data.count(0) > 1 + len(data) // 100 or len(data) < 16 or _CONTROL.search(data)):
        return _unmarked_utf16(data)
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def _unmarked_utf16(data: bytes) -> str | None:
    for encoding, high, low in (("utf-16-le", data[1::2], data[::2]), ("utf-16-be", data[::2], data[1::2])):
        if high.count(0) > 0.8 * len(high) and low.count(0) < 0.01 * len(low):
            return encoding
    return None


def decode(data: bytes) -> str | None:
    """`data` as text with plain line ends, or None if it isn't text."""
    encoding = encoding_of(data)
    if encoding is None:
        return None
    return data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, data: bytes, *, expected: bytes | None = None) -> bool:
    """Replace the file that `path` leads to, keeping its permissions. False if it no longer holds `expected`."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".warden-{secrets.token_hex(6)}.tmp")
    try:
        with scratch.open("xb") as file:
            if path.exists():
                os.fchmod(file.fileno(), stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if expected is not None and expected != (path.read_bytes() if path.exists() else b""):
            return False
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
    return True


def remove_scratch(folder: Path) -> None:
    """What `write_atomically` left in `folder` when its process was killed."""
    for path in folder.glob(f".warden-{'[0-9a-f]' * 12}.tmp"):
        path.unlink(missing_ok=True)
