"""DOCX, in and out."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import docx
from docx.oxml.parser import parse_xml
from docx.shared import Pt
from docx.table import Table as WordTable
from docx.text.run import Run

from agents.services.documents import word_text
from agents.services.documents.blocks import Block, Span, Table, Text, squared, text

_W = word_text.W
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Inserted text and form fields count. Deleted text doesn't, nor the second copy that a text box has.
_RUNS = (
    ".//*[self::w:r or self::m:oMath]"
    "[not(ancestor::w:del) and not(ancestor::w:moveFrom) and not(ancestor::*[local-name()='Fallback'])]"
)
_MARGINS = {
    "header": "Header",
    "footer": "Footer",
    "footnotes": "Footnote",
    "endnotes": "Endnote",
    "comments": "Comment",
}
"""The parts of a file beside its body."""


def read(path: Path) -> Iterator[Block]:
    with path.open("rb") as file:
        document: Any = docx.Document(file)
    counts: Counter[tuple[str, int]] = Counter()
    yield from _margins(document, "header")
    for element in document.element.body.xpath(
        ".//*[self::w:p or self::w:tbl][not(ancestor::w:tbl | ancestor::w:p)]"
    ):
        if element.tag == f"{_W}tbl":
            yield Table([_cells(row, document) for row in WordTable(element, document)._tbl.tr_lst])
        elif (spans := _spans(element, document)) and "".join(span.text for span in spans).strip():
            yield _paragraph(element, spans, document, counts)
    for kind in ("footnotes", "endnotes", "comments", "footer"):
        yield from _margins(document, kind)


def _margins(document: Any, kind: str) -> Iterator[Block]:
    """The text of the headers, footers, notes or comments. A line that several sections repeat comes once."""
    parts = [each.target_part for each in document.part.rels.values() if each.reltype.endswith(f"/{kind}")]
    paragraphs = (each for part in parts for each in parse_xml(part.blob).iter(f"{_W}p"))
    lines = ("".join(map(word_text.of_run, each.xpath(_RUNS))).strip() for each in paragraphs)
    yield from (text(f"{_MARGINS[kind]}: {line}") for line in dict.fromkeys(lines) if line)


def _cells(row: Any, document: Any) -> list[str]:
    cells: list[str] = []
    for cell in row.tc_lst:
        lines = ("".join(span.text for span in _spans(each, document)) for each in cell.xpath(".//w:p"))
        cells += [" ".join(filter(None, lines))] + [""] * (min(cell.grid_span, 100) - 1)
    return cells


def _spans(paragraph: Any, document: Any) -> list[Span]:
    def style(element: Any) -> tuple[bool, bool, bool, str]:
        if element.tag != f"{_W}r":
            return False, False, False, ""
        run = Run(element, document)
        relation = document.part.rels.get(element.getparent().get(_LINK))
        return bool(run.bold), bool(run.italic), False, relation.target_ref if relation else ""

    spans = (
        Span("".join(map(word_text.of_run, runs)), *how) for how, runs in groupby(paragraph.xpath(_RUNS), key=style)
    )
    return [span for span in spans if span.text]


def _paragraph(element: Any, spans: list[Span], document: Any, counts: Counter[tuple[str, int]]) -> Text:
    style = document.styles.get_by_id(element.style, 1)
    name = (style.name or "") if style is not None else ""
    if heading := re.fullmatch(r"Title|Heading (\d)", name):
        return Text(spans, "heading", min(int(heading[1] or 1), 6))
    numbering = element.xpath("w:pPr/w:numPr/w:numId/@w:val")
    listed = re.fullmatch(r"List (Bullet|Number) ?(\d?)", name)
    if not listed and numbering in ([], ["0"]):
        counts[name, 0] = counts["List Number", 0] = 0
        return Text(spans)
    style_level = int(listed[2] or 1) - 1 if listed else 0
    level = style_level + int(next(iter(element.xpath("w:pPr/w:numPr/w:ilvl/@w:val")), 0))
    is_bullet = listed[1] == "Bullet" if listed else _is_bulleted(document, numbering[0], level)
    if is_bullet:
        return Text(spans, "bullet", level)
    key = (numbering[0] if numbering else name, level)
    counts[key] += 1
    counts[key[0], level + 1] = 0
    return Text(spans, "number", level, counts[key])


def _is_bulleted(document: Any, number: str, level: int) -> bool:
    try:
        root = document.part.numbering_part.element
        (kind,) = root.xpath(f"w:num[@w:numId='{int(number)}']/w:abstractNumId/@w:val")
        path = f"w:abstractNum[@w:abstractNumId='{int(kind)}']/w:lvl[@w:ilvl='{level}']/w:numFmt/@w:val"
        return list(root.xpath(path)) in ([], ["bullet"])
    except (NotImplementedError, KeyError, ValueError):
        return True


def _new_list(document: Any, paragraph: Any, start: int) -> int:
    """Starts a new numbering, and returns its id. Otherwise each list would count on from the one before."""
    root = document.part.numbering_part.element
    made = root.add_num(root.num_having_numId(paragraph.style.element.pPr.numPr.numId.val).abstractNumId.val)
    made.add_lvlOverride(0).add_startOverride(start)
    return int(made.numId)


def write(blocks: Sequence[Block], title: str) -> bytes:
    document = docx.Document()
    document.core_properties.title = title[:200]
    document.core_properties.author = ""
    document.core_properties.comments = ""
    lists: dict[int, int] = {}
    expected: dict[int, int] = {}
    for block in blocks:
        if isinstance(block, Table) and (rows := squared(block)):
            if block.name:
                document.add_heading(_NOT_XML.sub("", block.name), 2)
            table = document.add_table(0, len(rows[0]), "Table Grid")
            for index, row in enumerate(rows):
                for cell, words in zip(table.add_row().cells, row, strict=True):
                    cell.paragraphs[0].add_run(_NOT_XML.sub("", words)).bold = not index or None
            document.add_paragraph()
        elif isinstance(block, Text):
            depth = f" {min(block.level + 1, 3)}" if block.level else ""
            style = {
                "heading": f"Heading {block.level}",
                "bullet": f"List Bullet{depth}",
                "number": f"List Number{depth}",
            }
            paragraph = document.add_paragraph(style=style.get(block.kind))
            if block.kind == "number":
                if expected.get(block.level) != block.number:
                    lists[block.level] = _new_list(document, paragraph, block.number)
                paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = lists[block.level]
                expected[block.level] = block.number + 1
            for span in block.spans:
                address = f" ({span.link})" if span.link and span.link != span.text else ""
                run = paragraph.add_run(_NOT_XML.sub("", span.text + address))
                run.bold, run.italic = span.bold or None, span.italic or None
                if span.code or block.kind == "code":
                    run.font.name = "Courier New"
                    run.font.size = Pt(9.5)
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()
