"""Adds up a column of a table, exactly. It runs in a child process."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.language import words
from agents.language.wording import counted, listed
from agents.services.documents import formats

MOST_ROWS = 500_000
_AMOUNT = re.compile(r"(\(|[-−]\s*)?(?:[$€£¥]|[A-Z]{3} )?\s*([-−])?(\d[\d.,' \u00a0]*?)\s*(?:[$€£¥]| [A-Z]{3})?\)?")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][+-]\d\d?")
_OWN_TOTAL = re.compile(r"(?i)(?:grand |sub-?)?totals?:?|sum:?")
_NOT_AMOUNTS = re.compile(r"(?i)\b(?:id|no|nr|number|year|date|code|zip|phone)\b|#")


def _written_out(cell: str) -> str:
    """With ordinary digits for full-width ones, and with "1300" for "1.3E+03"."""
    cell = unicodedata.normalize("NFKC", cell)
    return f"{Decimal(cell):f}" if _EXPONENT.fullmatch(cell) else cell


def _numbers(cells: Sequence[str]) -> list[Decimal | None]:
    """Each cell's number, or None. The column as a whole decides whether a comma is the decimal mark."""
    found = [_AMOUNT.fullmatch(_written_out(cell)) for cell in cells]
    comma = any(each and re.search(r",(?:\d{1,2}|\d{4,})$|\.\d{3},", each[3]) for each in found)
    numbers: list[Decimal | None] = []
    for each in found:
        digits = re.sub(r"[^\d,]" if comma else r"[^\d.]", "", each[3]).replace(",", ".") if each else ""
        if each and re.fullmatch(r"\d+(?:\.\d+)?", digits):
            numbers.append(-Decimal(digits) if each[1] or each[2] else Decimal(digits))
        else:
            numbers.append(None)
    return numbers


def total(name: str, wanted: str) -> str:
    """Adds up a column, and words the result. `wanted` may name the column, and a cell that the rows must have."""
    rows = formats.table_of(Path(name), MOST_ROWS)
    width = max(map(len, rows))
    start = next(at for at, row in enumerate(rows) if len(row) == width)  # A title may stand above.
    rows = [[*row, *[""] * (width - len(row))] for row in rows[start:]]
    headed = not any(_numbers(rows[0]))
    head = rows.pop(0) if headed else [f"column {at + 1}" for at in range(width)]
    rows = [row for row in rows if not any(map(_OWN_TOTAL.fullmatch, row))]
    if not rows:
        raise ToolError(f"{Path(name).name} has no rows to add up.")
    columns = {title: _numbers([row[at] for row in rows]) for at, title in enumerate(head)}
    amounts = [title for title, cells in columns.items() if 2 * cells.count(None) < len(cells)]
    asked = words.content(wanted)
    fitting = [title for title in amounts if words.content(title) & asked]
    fitting = fitting or [title for title in amounts if not _NOT_AMOUNTS.search(title)]
    if len(fitting) != 1:
        raise ToolError(f"Which column: {listed(fitting, 'or')}?" if fitting else "It has no column of amounts.")
    (title,) = fitting
    labels = {cell for row in rows for cell in row if (own := words.content(cell)) and own <= asked}
    pairs = [pair for pair in zip(rows, columns[title], strict=True) if not labels or labels & set(pair[0])]
    numbers = [number for _, number in pairs if number is not None]
    left_out = sum(number is None and bool(row[head.index(title)]) for row, number in pairs)
    which = f"the {counted(len(numbers), 'row')} with {listed(sorted(labels), 'or')}"
    text = f"The {title} in {Path(name).name} adds up to {sum(numbers):,}, over "
    text += f"{which}." if labels else f"all {counted(len(numbers), 'row')}."
    return f"{text} I left out {counted(left_out, 'cell')} that I couldn't read as a number." if left_out else text
