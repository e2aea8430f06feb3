"""Tells what a file is, and reads or converts it. A format's library is imported only when it is needed."""

import contextlib
import csv
import itertools
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.platform.disk.reading import open_text, page, paged, require_file
from agents.services.documents import markup, sheets
from agents.services.documents.blocks import Block, Scan, Table, text

MAX_BYTES = 50_000_000
"""The limit for what must be held whole: HTML, any file to convert, and an office file's unpacked text."""
_BY_ENDING = {".csv": "csv", ".tsv": "csv", ".html": "html", ".htm": "html", ".xhtml": "html", ".txt": "txt"}
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")


def kind_of(path: Path) -> str:
    """A file's format. Its content counts first, since a download often has the wrong ending."""
    require_file(path)
    with path.open("rb") as file:
        start = file.read(1024)
    if start.lstrip().startswith(b"%PDF-") or (b"%PDF-" in start and path.suffix.lower() == ".pdf"):
        return "pdf"
    if start.startswith(_PICTURES) or start[8:12] == b"WEBP" or (start[:2] == b"BM" and b"\0" in start):
        return "picture"
    if start.startswith(b"PK\x03\x04"):
        return _office_kind(path)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise ToolError(f"{path} is in an old Office format, or needs a password. Save it as plain DOCX or XLSX.")
    if path.suffix.lower() in (".pdf", ".docx") or not start:
        raise ToolError(f"{path} is empty." if not start else f"{path} isn't what its name says. Get a whole copy.")
    if path.suffix.lower() == ".eml":
        return "eml"
    if start.lower().lstrip(b"\xef\xbb\xbf \r\n\t").startswith((b"<!doctype html", b"<html")):
        return "html"
    return _BY_ENDING.get(path.suffix.lower(), "md")


def _office_kind(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        sizes = {each.filename: each.file_size for each in archive.infolist()}
    kind = next(
        (kind for kind, part in (("docx", "word/"), ("xlsx", "xl/")) if any(n.startswith(part) for n in sizes)), ""
    )
    if not kind:
        raise ToolError(f"{path} is neither DOCX nor XLSX. Save it as one of those, or as PDF.")
    if (
        sum(size for name, size in sizes.items() if name.endswith(".xml") and "/worksheets/" not in name)
        > MAX_BYTES
    ):
        raise ToolError(f"{path} unpacks to over 50 MB of text. Split it into smaller files.")
    return kind


def _require_within_limit(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise ToolError(f"{path} is over 50 MB. Split it, or read it in pages with the file tool.")


def _blocks(path: Path, kind: str, only: int, *, numbered: bool) -> Iterable[Block]:
    if kind == "pdf":
        from agents.services.documents import pdf_reading

        return pdf_reading.read(path, only, numbered=numbered)
    if kind == "docx":
        from agents.services.documents import word

        return word.read(path)
    if kind in ("csv", "xlsx"):
        tables = sheets.read_csv(path) if kind == "csv" else sheets.read_xlsx(path)
        return (table for number, table in enumerate(tables, 1) if only in (0, number))
    _require_within_limit(path)
    if kind == "eml":
        from agents.services.documents import saved_mail

        return saved_mail.read(path)
    if kind == "html":
        return markup.read_html(path)
    with open_text(path) as file:
        source = file.read()
    return (
        markup.from_markdown(source)
        if kind == "md"
        else [text(part) for part in source.split("\n\n") if part.strip()]
    )


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise ToolError(f"{path} is nested too deeply to be read. Read it as a plain file.") from None
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, EOFError, csv.Error) as error:
        raise ToolError(f"{path} is damaged ({str(error)[:100]}). Get a whole copy of it.") from error


def read(name: str, start: int, size: int, only: int) -> tuple[str, bytes]:
    """A page of text; or a picture for a vision model, and a note to go with what it sees."""
    path = Path(name)
    with _explained(path):
        kind = kind_of(path)
        if kind in ("md", "txt"):
            return page(path, start, size), b""
        if kind == "picture":
            from agents.services.documents import pictures

            return "", pictures.of_file(name)
        blocks = iter(_blocks(path, kind, only=only, numbered=True))
        first = next(blocks, None)
        if isinstance(first, Scan) and not start and (only or _is_all_scans(path)):
            from agents.services.documents import pdf_reading

            image, pages = pdf_reading.page_picture(path, first.page)
            read_on = f" Read on with page={first.page + 1}." if first.page < pages else ""
            return f"[Page {first.page} of {pages}.{read_on}]", image
        if first is None:
            return "The document has no text there.", b""
        window = ""
        passed = 0
        for piece in markup.as_markdown(itertools.chain([first], blocks), exact=False):
            window += piece[max(0, start - passed) :]
            passed += len(piece)
            if len(window) > size:
                break
        return paged(window, start, size), b""


def whole(name: str) -> str:
    """All of a file's text. Raises ToolError for a picture, which only a model can read."""
    path = Path(name)
    with _explained(path):
        if (kind := kind_of(path)) == "picture":
            raise ToolError(f"{path} is a picture. Ask Warden about it in the chat, with a model that can see.")
        _require_within_limit(path)
        if kind in ("md", "txt"):
            with open_text(path) as file:
                return file.read()
        return "".join(markup.as_markdown(_blocks(path, kind, only=0, numbered=True), exact=False))


def table_of(path: Path, most: int) -> list[Sequence[str]]:
    """The rows of a file's first table."""
    with _explained(path):
        kind = kind_of(path)
        blocks = (
            () if kind == "picture" else _blocks(path, "csv" if kind == "txt" else kind, only=0, numbered=False)
        )
        for block in blocks:
            if isinstance(block, Table) and (rows := list(itertools.islice(block.rows, most + 1))):
                if len(rows) > most:
                    raise ToolError(f"{path} has over {most:,} rows. Split it.")
                return rows
    raise ToolError(f"{path} has no table.")


def _is_all_scans(path: Path) -> bool:
    return all(isinstance(block, Scan) for block in _blocks(path, "pdf", only=0, numbered=False))


def convert(name: str, ending: str, title: str, only: int) -> bytes:
    path = Path(name)
    with _explained(path):
        if (kind := kind_of(path)) == "picture":
            raise ToolError(f"{path} is a picture. Read it, and create a document from what it says.")
        _require_within_limit(path)
        blocks = [
            replace(block, rows=list(block.rows)) if isinstance(block, Table) else block
            for block in _blocks(path, kind, only=only, numbered=False)
        ]
    if scan := next((block for block in blocks if isinstance(block, Scan)), None):
        raise ToolError(
            f"Page {scan.page} of {path} is a picture. Read it, and create a document from what it says."
        )
    if only and kind not in ("pdf", "xlsx") and ending == ".csv":
        blocks = [*[block for block in blocks if isinstance(block, Table)][only - 1 : only]]
    return _written(blocks, ending, title)


def create(source: str, ending: str, title: str) -> bytes:
    return source.encode() if ending == ".md" else _written(markup.from_markdown(source), ending, title)


def _written(blocks: list[Block], ending: str, title: str) -> bytes:
    if not blocks:
        raise ToolError("There is no text to put in the document.")
    if ending in (".csv", ".xlsx"):
        if not (tables := [block for block in blocks if isinstance(block, Table)]):
            raise ToolError("A sheet is made from a table, and this has none. Choose PDF, DOCX, HTML or Markdown.")
        return sheets.as_csv(tables) if ending == ".csv" else sheets.as_xlsx(tables)
    if ending == ".pdf":
        from agents.services.documents import pdf_writing

        return pdf_writing.write(blocks, title)
    if ending == ".docx":
        from agents.services.documents import word

        return word.write(blocks, title)
    if ending == ".html":
        return markup.as_html(blocks, title).encode()
    return f"{''.join(markup.as_markdown(blocks, exact=ending == '.md'))}\n".encode()
