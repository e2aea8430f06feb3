"""The blocks into which every format is read: text, tables and scanned pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Span:
    """A run of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""


@dataclass(frozen=True)
class Text:
    """A paragraph, a heading, a list item or a piece of code."""

    spans: Sequence[Span]
    kind: Literal["paragraph", "heading", "bullet", "number", "code"] = "paragraph"
    level: int = 0
    """A heading's rank from 1, or how deep a list item is from 0."""
    number: int = 1

    @property
    def plain(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class Table:
    """A table or a sheet, as rows of text."""

    rows: Iterable[Sequence[str]]
    """The rows may be read only once, since a sheet can be larger than the memory."""
    name: str = ""


@dataclass(frozen=True)
class Scan:
    """A page that is only a picture."""

    page: int


Block = Text | Table | Scan


def text(words: str, kind: Literal["paragraph", "heading", "code"] = "paragraph", level: int = 0) -> Text:
    return Text([Span(words)], kind, level)


def squared(table: Table) -> list[list[str]]:
    rows = [list(row) for row in table.rows]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]
