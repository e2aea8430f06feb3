"""Lays blocks out as a PDF."""

import io
import itertools
import os
import subprocess
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import reportlab
from reportlab import platypus
from reportlab.lib import colors, pagesizes
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from agents.contracts.errors import ToolError
from agents.services.documents.blocks import Block, Span, Table, Text, squared

_MARGIN = 56
_HEADINGS = (20, 15, 12.5, 11, 10.5, 10.5)
_FACES = {"": "Vera", ":bold": "VeraBd", ":italic": "VeraIt", ":bold:italic": "VeraBI"}
_LETTER = ("_US", "_CA", "_MX")


def _installed(pattern: str) -> list[str]:
    try:
        command = ["fc-match", "--sort", "--format=%{file}\n", pattern]
        found = subprocess.run(command, capture_output=True, text=True, timeout=20).stdout.splitlines()
    except (OSError, subprocess.TimeoutExpired):
        return []
    return [path for path in found if path.lower().endswith((".ttf", ".ttc"))]


class _Fonts:
    """Finds, for each character, a font that has it. A PDF with blanks for letters would pass for a good one."""

    def __init__(self) -> None:
        self._loaded: dict[str, Any] = {}
        self._lists: dict[str, list[str]] = {}

    def markup(self, span: Span) -> str:
        face = (":bold" if span.bold else "") + (":italic" if span.italic else "")
        words = "".join(
            char for char in span.text.expandtabs(4) if char == "\n" or unicodedata.category(char)[0] != "C"
        )
        words = unicodedata.normalize("NFC", words).replace("\ufe0f", "")
        pieces = (
            f'<font name="{font}">{escape("".join(chars))}</font>'
            for font, chars in itertools.groupby(words, lambda char: self._font(char, face, span.code))
        )
        marked = "".join(pieces).replace("\n", "<br/>")
        return f'<a href={quoteattr(span.link)} color="#2a44c0">{marked}</a>' if span.link else marked

    def _font(self, char: str, face: str, code: bool) -> str:
        if unicodedata.bidirectional(char) in ("R", "AL"):
            raise ToolError("A PDF can't be made of right-to-left text. Make a DOCX or HTML file instead.")
        pattern = ("monospace" if code else "sans-serif") + face
        if pattern not in self._lists:
            self._lists[pattern] = [
                *_installed(pattern),
                f"{Path(reportlab.__file__).parent}/fonts/{_FACES[face]}.ttf",
            ]
        for path in self._lists[pattern]:
            if path not in self._loaded:
                try:
                    self._loaded[path] = TTFont(f"f{len(self._loaded)}", path)
                    pdfmetrics.registerFont(self._loaded[path])
                except TTFError:
                    self._loaded[path] = None
            if (font := self._loaded[path]) and (char.isspace() or ord(char) in font.face.charToGlyph):
                return str(font.fontName)
        raise ToolError(
            f"No installed TrueType font has “{char}”. Install one, or make a DOCX or HTML file instead."
        )


def write(blocks: Sequence[Block], title: str) -> bytes:
    tables = {id(block): squared(block) for block in blocks if isinstance(block, Table)}
    size = pagesizes.LETTER if any(place in os.environ.get("LANG", "") for place in _LETTER) else pagesizes.A4
    if any(rows and len(rows[0]) > 7 for rows in tables.values()):
        size = pagesizes.landscape(size)
    margins: dict[str, Any] = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    out = io.BytesIO()
    document = platypus.SimpleDocTemplate(out, pagesize=size, title=title, author="", **margins)
    fonts = _Fonts()
    story = []
    for block in blocks:
        if isinstance(block, Table):
            story += [_paragraph(Text([Span(block.name)], "heading", 2), fonts)] if block.name else []
            story += _table(tables[id(block)], fonts, document.width - 12)
        elif isinstance(block, Text):
            story.append(_paragraph(block, fonts))
    document.build(story)
    return out.getvalue()


def _paragraph(block: Text, fonts: _Fonts) -> platypus.Flowable:
    style = ParagraphStyle("", fontSize=10.5, leading=15, spaceAfter=7)
    spans = block.spans
    bullet = ""
    if block.kind == "heading":
        size = _HEADINGS[block.level - 1]
        style = ParagraphStyle("", style, fontSize=size, leading=size * 1.3, spaceBefore=10, keepWithNext=True)
        spans = [Span(block.plain, bold=True)]
    elif block.kind == "code":
        style = ParagraphStyle("", style, fontSize=9, leading=12, backColor=colors.whitesmoke, borderPadding=4)
        spans = [Span(block.plain.expandtabs(4).replace("  ", "\xa0\xa0"), code=True)]
    elif block.kind != "paragraph":
        indent = 18 * min(block.level, 8)
        style = ParagraphStyle("", style, leftIndent=indent + 20, bulletIndent=indent + 4, spaceAfter=3)
        bullet = "•" if block.kind == "bullet" else f"{block.number}."
    return platypus.Paragraph("".join(map(fonts.markup, spans)), style, bullet or None)


def _table(rows: list[list[str]], fonts: _Fonts, width: float) -> Iterator[platypus.Flowable]:
    if not rows:
        return
    if len(rows[0]) > 30:
        raise ToolError("A table of over 30 columns doesn't fit a page. Make an XLSX or HTML file instead.")
    style = ParagraphStyle("", fontSize=9, leading=12)
    wanted = [min(max(map(len, column)), 40) * 6.5 + 16 for column in zip(*rows, strict=True)]
    cells = [
        [platypus.Paragraph(fonts.markup(Span(cell, bold=not index)), style) for cell in row]
        for index, row in enumerate(rows)
    ]
    everywhere = ((0, 0), (-1, -1))
    head = ((0, 0), (-1, 0))
    lines: list[Any] = [
        ("GRID", *everywhere, 0.5, colors.lightgrey),
        ("VALIGN", *everywhere, "TOP"),
        ("BACKGROUND", *head, colors.whitesmoke),
    ]
    widths = [max(14, each * min(1, width / sum(wanted))) for each in wanted]
    yield platypus.LongTable(cells, widths, style=lines, repeatRows=1, splitInRow=1, hAlign="LEFT", spaceBefore=4)
    yield platypus.Spacer(1, 10)
