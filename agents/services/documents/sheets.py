"""CSV and XLSX, in and out. A cell's text never becomes a formula."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.platform.disk.reading import open_text
from agents.services.documents.blocks import Table

MAX_LINE = 1_000_000
_DELIMITERS = ",;\t|"
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{0,14}[1-9])?")
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d., ]*$)")


def _tidy(rows: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    for row in rows:
        cells = [cell.replace("\0", "").strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield cells


def _delimiter(lines: list[str]) -> str:
    """The delimiter that gives the most rows the same width. A title above the table doesn't affect that."""

    def evenness(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_DELIMITERS, key=evenness)


def read_csv(path: Path) -> Iterator[Table]:
    csv.field_size_limit(MAX_LINE)
    with open_text(path) as file:

        def lines() -> Iterator[str]:
            while line := file.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise ToolError(f"{path} has a line of over {MAX_LINE:,} characters. Read it as a plain file.")
                yield line

        rest = lines()
        first = list(itertools.islice(rest, 50))
        stated = re.fullmatch(r'"?sep=(.)"?\s*', first[0]) if first else None
        delimiter = stated[1] if stated else _delimiter(first)
        rows = itertools.chain(first[1:] if stated else first, rest)
        yield Table(_tidy(csv.reader(rows, delimiter=delimiter, skipinitialspace=True)))


def read_xlsx(path: Path) -> Iterator[Table]:
    import openpyxl

    with path.open("rb") as one, path.open("rb") as other:
        values = openpyxl.load_workbook(one, read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(other, read_only=True)
        for sheet in values.worksheets:
            formula_sheet: Any = formulas[sheet.title]
            for each in (sheet, formula_sheet):  # Some programs state a wrong size.
                each.reset_dimensions()
            pairs = zip(sheet.iter_rows(), formula_sheet.iter_rows(values_only=True), strict=False)
            rows = ([_shown(*cell) for cell in zip(*pair, strict=False)] for pair in pairs)
            hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
            yield Table(_tidy(rows), sheet.title + hidden if len(values.worksheets) > 1 else "")


def _shown(cell: Any, formula: Any) -> str:
    """A cell as text. A formula that no spreadsheet program has worked out yet is shown as itself."""
    value = cell.value
    style = cell.number_format or ""
    if value is None:
        return formula if isinstance(formula, str) else ""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if re.fullmatch("0{2,}", style) and value == int(value):
            return str(int(value)).zfill(len(style))
        return _with_units(value, style)
    return str(value)


def _with_units(value: float, style: str) -> str:
    """A number with the currency, unit or percent sign of its format, but without that format's rounding."""
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', style.partition(";")[0])
    tokens = re.findall(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.', style.replace("General", "0"))
    digits = [at for at, token in enumerate(tokens) if token in "0#?"] or [len(tokens)]

    def words(part: list[str]) -> str:
        literal = (each.strip('"\\') for each in part if each[0] in '"\\' or each in " %$€£¥₹₩₽₺")
        return "".join(literal).replace("(", "").replace(")", "")

    before, after = words(tokens[: digits[0]]).lstrip(" -+"), words(tokens[digits[-1] + 1 :]).rstrip()
    number = abs(value) * 100 if "%" in tokens else abs(value)
    return f"{'-' if value < 0 else ''}{before}{number:.15g}{after}"


def as_csv(tables: Sequence[Table]) -> bytes:
    if len(tables) > 1:
        raise ToolError(f"A CSV file holds one table, and this has {len(tables)}. Give page: which one, from 1.")
    out = io.StringIO()
    rows = [[f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in tables[0].rows]
    width = max(map(len, rows), default=0)
    csv.writer(out).writerows(row + [""] * (width - len(row)) for row in rows)
    # Without the mark, Excel takes the file for a legacy encoding.
    return out.getvalue().encode("utf-8" if out.getvalue().isascii() else "utf-8-sig")


def as_xlsx(tables: Sequence[Table]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for number, table in enumerate(tables, 1):
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", table.name)[:31] or f"Sheet {number}")
        for line, row in enumerate(table.rows, 1):
            for place, words in enumerate(row, 1):
                cell = sheet.cell(line, place)
                column = sheet.column_dimensions[get_column_letter(place)]
                if _NUMBER.fullmatch(words) and len(words) <= 16:
                    cell.value = float(words) if "." in words else int(words)
                elif words:
                    cell.value = ILLEGAL_CHARACTERS_RE.sub("", words)
                    cell.data_type = "s"
                if line == 1:
                    cell.font = Font(bold=True)
                column.width = max(column.width, min(len(words) + 2, 60))
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
