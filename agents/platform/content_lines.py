"""The folded lines that iCalendar and vCard files are made of."""

import re
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.platform.disk.reading import require_file
from agents.platform.files import decode

MAX_BYTES = 50_000_000
_FOLD_IN_A_LETTER = re.compile(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])")


def text_of(data: bytes, name: str) -> str:
    text = decode(_FOLD_IN_A_LETTER.sub(b"", data))
    if text is None or not text.strip():
        cause = "isn't a text file. If it is an archive, unpack it" if text is None else "is empty. Export it again"
        raise ToolError(f"{name} {cause}.")
    return text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")


def read(path: Path) -> str:
    require_file(path)
    if path.stat().st_size > MAX_BYTES:
        raise ToolError(f"{path} is over 50 MB. Split it.")
    return text_of(path.read_bytes(), str(path))


def unfolded(text: str) -> list[str]:
    return [line for line in re.sub(r"(?:\r?\n)+[ \t]", "", text).replace("\r", "").split("\n") if line.strip()]


def joined(lines: list[str]) -> str:
    """Joins the lines into a file's text, with long ones folded as servers want them."""
    return "".join(f"{_folded(line)}\r\n" for line in lines)


def _folded(line: str) -> str:
    width = 74 if line.isascii() else 18
    return (
        line
        if len(line.encode()) <= 75
        else "\r\n ".join(line[at : at + width] for at in range(0, len(line), width))
    )


def one_line(text: object, most: int = 500) -> str:
    return " ".join(str(text or "").split())[:most]
