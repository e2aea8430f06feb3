"""A PDF's text, or a page as a picture."""

from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium

from agents.documents.blocks import Block, Scan, text
from agents.documents.pictures import LONGEST_SIDE, as_jpeg
from agents.errors import ToolError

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
    if only > len(document):
        raise ToolError(f"{path} has only {len(document)} pages.")
    for number in [only] if only else range(1, len(document) + 1):
        page = document[number - 1]
        words = page.get_textpage().get_text_bounded().replace("\r\n", "\n").replace("\x02", "").strip()
        # A scanner may stamp a few words on the picture.
        if len(words) < _FEW_CHARACTERS and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
            yield Scan(number)
        elif words:
            yield text(f"[Page {number}]\n{words}" if numbered and len(document) > 1 else words)
        page.close()


def page_picture(path: Path, number: int) -> tuple[bytes, int]:
    """With the number of pages."""
    document = _opened(path)
    page = document[number - 1]
    return as_jpeg(page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()), len(document)
