"""A PDF's text, or a page as a picture."""

import ctypes
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from agents.contracts.errors import ToolError
from agents.services.documents.blocks import Block, Scan, text
from agents.services.documents.pictures import LONGEST_SIDE, as_jpeg

_FEW_CHARACTERS = 20


def _opened(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise ToolError(f"{path} needs a password. Save a copy without one.") from error
        raise ToolError(f"{path} is a damaged PDF. Get a whole copy of it.") from error


def read(path: Path, only: int, *, numbered: bool) -> Iterator[Block]:
    document = _opened(path)
    document.init_forms()
    if only > len(document):
        raise ToolError(f"{path} has only {len(document)} pages.")
    for number in [only] if only else range(1, len(document) + 1):
        page = document[number - 1]
        words = page.get_textpage().get_text_bounded().replace("\r\n", "\n").replace("\x02", "").strip()
        words = "\n".join(filter(None, (words, *_filled_in(document, page))))
        # A scanner may stamp a few words on the picture.
        if len(words) < _FEW_CHARACTERS and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
            yield Scan(number)
        elif words:
            yield text(f"[Page {number}]\n{words}" if numbered and len(document) > 1 else words)
        page.close()


def _filled_in(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> list[str]:
    """The values of a page's form fields, each after its field's name. They aren't part of the page's text."""
    raw = pdfium.raw
    lines: dict[str, None] = {}

    def text_of(getter: Any, widget: Any) -> str:
        size = getter(document.formenv, widget, None, 0)
        buffer = ctypes.create_string_buffer(size)
        getter(document.formenv, widget, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
        return buffer.raw.decode("utf-16-le", "replace").strip("\0 ")

    for index in range(raw.FPDFPage_GetAnnotCount(page) if document.formenv else 0):
        widget = raw.FPDFPage_GetAnnot(page, index)
        if value := text_of(raw.FPDFAnnot_GetFormFieldValue, widget):
            name = text_of(raw.FPDFAnnot_GetFormFieldAlternateName, widget)
            if raw.FPDFAnnot_GetFormFieldType(document.formenv, widget) == raw.FPDF_FORMFIELD_CHECKBOX:
                value = "not ticked" if value == "Off" else "ticked"
            lines[f"{name or text_of(raw.FPDFAnnot_GetFormFieldName, widget)}: {value}"] = None
        raw.FPDFPage_CloseAnnot(widget)
    return list(lines)


def page_picture(path: Path, number: int) -> tuple[bytes, int]:
    """A page as a JPEG, and the number of pages in the file."""
    document = _opened(path)
    document.init_forms()
    page = document[number - 1]
    return as_jpeg(page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()), len(document)
