"""Text files as people really save them, and writes that never leave half a file."""

import os
import secrets
import stat
from pathlib import Path

import chardet
import webencodings

from agents.platform import origins

_IN_USE = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "cp1251", "cp1252",
    "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r", "cp932", "euc_jp", "gb18030",
    "big5hkscs", "cp949",
)  # fmt: skip
"""The encodings that are tried. If DOS's and other rare ones were too, a short text would often match those."""


def encoding_of(data: bytes) -> str | None:
    """The encoding of a file that starts with `data`, or None if it isn't text."""
    sample = data.replace(b"\x1b[", b" [")  # A log with colours is text too.
    found = chardet.detect(sample, max_bytes=len(data) + 1, compat_names=False, include_encodings=_IN_USE)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def decode(data: bytes, label: str | None = None) -> str | None:
    """`data` as text with plain line ends, or None if it isn't text. `label` is the charset that it came with."""
    stated = webencodings.lookup(label) if label and "ascii" not in label.lower() else None
    encoding = stated.codec_info.name if stated else encoding_of(data)
    if not encoding:
        return None
    return data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def decode_page(data: bytes, label: str | None = None) -> str | None:
    """As `decode`, for HTML, which may name its own charset. A page in Unicode may carry an outdated name."""
    from bs4.dammit import EncodingDetector

    is_unicode = not label and (encoding_of(data) or "").startswith("utf")
    return decode(
        data, label if label or is_unicode else EncodingDetector.find_declared_encoding(data, is_html=True)
    )


def write_atomically(path: Path, data: bytes, *, expected: bytes | None = None) -> bool:
    """Replace the file that `path` leads to, keeping its permissions and its origin.

    False if it no longer holds `expected`.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".warden-{secrets.token_hex(6)}.tmp")
    try:
        with scratch.open("xb") as file:
            if path.exists():
                os.fchmod(file.fileno(), stat.S_IMODE(path.stat().st_mode))
                origins.pass_on(path, scratch)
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
    """Deletes what `write_atomically` left in `folder` when its process was killed."""
    for path in folder.glob(f".warden-{'[0-9a-f]' * 12}.tmp"):
        path.unlink(missing_ok=True)


def stamp(path: Path) -> tuple[int, int] | None:
    """A value that differs after each save. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
