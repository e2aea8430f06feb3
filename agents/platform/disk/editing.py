"""Makes a file's new bytes from text, in the encoding and with the line ends that it already has."""

import codecs
import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.platform.files import decode, encoding_of

MAX_COMPARED = 1_000_000
_LINE_END = r"\r\n|\r|\n"


@dataclass(frozen=True)
class _Text:
    body: str
    mark: str
    codec: str

    @classmethod
    def of(cls, data: bytes) -> "_Text | None":
        codec = encoding_of(data)
        if codec is None:
            return None
        big = data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        if codec in ("utf-16", "utf-32"):
            codec += "-be" if big else "-le"
        else:
            codec = codec.removesuffix("-sig")
        try:
            text = data.decode(codec, _errors(codec))
        except UnicodeError:
            return None
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        return cls(text.removeprefix(mark), mark, codec)

    def styled(self, text: str) -> str:
        ends = re.findall(_LINE_END, self.body[:100_000])
        return re.sub(_LINE_END, max(("\n", "\r\n", "\r"), key=ends.count), text) if ends else text

    def holding(self, body: str) -> bytes:
        try:
            return (self.mark + body).encode(self.codec, _errors(self.codec))
        except UnicodeEncodeError as error:
            raise ToolError(
                f"The file is in the encoding {self.codec}, which has no “{error.object[error.start]}”. "
                "Leave that out, or write a new file."
            ) from None


def _errors(codec: str) -> str:
    """The error handler with which bytes that mean nothing in the encoding come out as they went in."""
    return "surrogatepass" if codec.startswith(("utf-16", "utf-32")) else "surrogateescape"


def rewritten(before: bytes, content: str) -> bytes:
    text = _Text.of(before)
    return text.holding(text.styled(content)) if text else content.encode()


def edited(before: bytes, old: str, new: str) -> bytes:
    text = _Text.of(before)
    if text is None:
        raise ToolError("That isn't a text file, so it can't be edited.")
    pattern = re.compile(f"(?:{_LINE_END})".join(map(re.escape, re.split(_LINE_END, old))))
    found = pattern.search(text.body)
    if found is None:
        raise ToolError("The file doesn't hold the text given as old. Read it, and copy that part exactly.")
    step = 2 if found[0].startswith("\r\n") else 1
    if pattern.search(text.body, found.start() + step):
        raise ToolError("The text given as old is in the file more than once. Give more of what is around it.")
    return text.holding(text.body[: found.start()] + text.styled(new) + text.body[found.end() :])


def diff(before: str, after: str, heading: str, path: Path) -> str:
    lines = difflib.unified_diff(_lines(before), _lines(after), heading, str(path), lineterm="")
    return "\n".join(lines) or f"{path}\n(no line changes)"


def diff_from_disk(path: Path, after: str) -> str:
    if not path.is_file():
        return diff("", after, "(a new file)", path)
    size = path.stat().st_size
    text = decode(path.read_bytes()) if size <= MAX_COMPARED else None
    return diff(text or "", after, str(path) if text is not None else f"{path} (all of its {size:,} bytes)", path)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
