"""Contacts in a CSV file from Google or Outlook."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from agents.documents.sheets import read_csv
from agents.errors import ToolError

_COLUMNS = {
    "name": r"(?:full|display)? ?name",
    "given": r"(?:first|given) ?name|vorname",
    "middle": r"(?:middle|additional) ?name|weitere vornamen",
    "family": r"(?:last|family) ?name|surname|nachname",
    "NICKNAME": r"nickname",
    "ORG": r"company|organi[sz]ation(?: \d)?(?: name)?|firma",
    "EMAIL": r"(?:primary |secondary )?e ?mail(?: \d+)?(?: ?(?:address|value|adresse))?(?: \d+)?",
    "TEL": (
        r"phone \d+ value|(?!assistant)(?:\w+ ){0,2}(?:tele)?phone(?: ?number)?(?: \d)?|mobile(?: number)?"
        r"|mobiltelefon|telefon(?: \w+)*"
    ),
    "BDAY": r"birthday",
    "ADR": r"address \d+ formatted|(?:home|business) address",
    "street": r"home (?:street|city|state|postal code|country(?: region)?)",
    "NOTE": r"notes?",
}


def _meanings(row: list[str]) -> list[str]:
    titles = (" ".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in row)
    return [next((name for name, form in _COLUMNS.items() if re.fullmatch(form, title)), "") for title in titles]


def read(path: Path) -> Iterator[dict[str, list[str]]]:
    """Each contact's texts, by the names of vCard's properties."""
    columns: list[str] = []
    try:
        for row in (row for table in read_csv(path) for row in table.rows):
            if not columns:
                columns = meanings if len({*(meanings := _meanings(list(row)))} - {""}) > 1 else []
            elif not (set(row[:3]) - {""} and _meanings(list(row[:3])) == columns[:3] and any(columns[:3])):
                yield _fields(columns, list(row), path)
    except csv.Error as error:
        raise ToolError(f"{path} is damaged ({error}). Export it again.") from None
    if not columns:
        raise ToolError(
            f"{path} is neither a vCard file nor a table with columns for names, mail or phones. "
            "Export the contacts as vCard."
        )


def _fields(columns: list[str], row: list[str], path: Path) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, cell in zip(columns, row, strict=False):
        if name and cell.strip("`") and cell not in ("0/0/00", "N/A", "NULL", "NA", "-"):
            cell = re.sub(r"""^'(?=[+\d])|^="(.*)"$""", r"\1", cell)
            fields.setdefault(name, []).extend(each.strip() for each in cell.split(":::"))
    if spoilt := next(
        (each for each in fields.get("TEL", ()) if re.fullmatch(r"\d[.,]\d+E\+?\d+", each, re.IGNORECASE)), None
    ):
        raise ToolError(
            f"A spreadsheet has turned a phone number in {path} into {spoilt}. Export it again, "
            "and import it unopened."
        )
    whole, *parts, street = (fields.pop(each, []) for each in ("name", "given", "middle", "family", "street"))
    full = whole[:1] or [" ".join(word for part in parts for word in part)]
    return {"FN": list(filter(None, full)), "ADR": [", ".join(street)]} | fields
