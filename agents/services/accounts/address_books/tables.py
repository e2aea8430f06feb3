"""Contacts in a CSV file, as Google, Outlook and Thunderbird write them or as people keep them."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.language.naming import folded
from agents.services.documents.sheets import read_csv

_COLUMNS = {
    "name": r"(?:full|display|contact)? ?name|anzeigename|nom (?:complet|a afficher)",
    "given": r"(?:first|given) ?name|vorname|prenom",
    "middle": r"(?:middle|additional) ?name|weitere vornamen|deuxieme prenom",
    "family": r"(?:last|family) ?name|surname|nachname|familienname|nom(?: de famille)?",
    "NICKNAME": r"nickname|spitzname|surnom",
    "ORG": r"company|organi[sz]ation(?: \d)?(?: name)?|firma|unternehmen|societe|entreprise",
    "EMAIL": (
        r"(?:(?:primary|secondary|work|home|business|personal|other|primare|sekundare|adresse) )?"
        r"(?:e ?mail|courriel|de messagerie)(?: \d+)?(?: ?(?:address|value|adresse))?(?: \d+)?"
    ),
    "TEL": (
        r"phone \d+ value|(?!assistant)(?:\w+ ){0,2}(?:tele|cell)?phone(?: ?number)?(?: \d)?"
        r"|(?:mobile|cell|cellular)(?: number| no)?|(?:mobil)?telefon(?:nummer)?(?: \w+)*|mobil|handy(?:nummer)?"
        r"|(?:tel|telephone)(?: (?!de l assistant)\w+)?(?: \d)?|portable|numero de telephone"
    ),
    "BDAY": r"birthday|date of birth|geburtstag|geburtsdatum|anniversaire|date de naissance",
    "ADR": r"address \d+ formatted",
    "NOTE": r"notes?|notizen|remarques",
}
"""A pattern for the column titles of each field. Titles are in lower case, without accents and punctuation."""
_OF_AN_ADDRESS = re.compile(
    r"\b(?:street|(?<!web )(?<!mail )address|city|town|state|province|county|region|postal code|post ?code"
    r"|zip ?code|zip|country|po box|strasse|adresse|anschrift|ort|stadt|plz|postleitzahl|bundesland|land|rue|ville"
    r"|code postal|pays|dep)\b"
)
_WHICH_ADDRESS = re.compile(
    r"home|privat|domicile|business|work|geschaftlich|bureau|other|weitere|autre|(?<=address )\d(?= )"
)
_LABEL = re.compile(r".* \d+ (?:label|type)")
"""A column that only says what kind of number or address the next one has."""
_UNKNOWN = "?"


def _meaning(title: str) -> str:
    """What a column holds: a key of `_COLUMNS`, a part of an address, or `_UNKNOWN`. Empty for a mere label."""
    title = " ".join(re.findall(r"[^\W_]+", folded(title)))
    if _LABEL.fullmatch(title):
        return ""
    if known := next((name for name, form in _COLUMNS.items() if re.fullmatch(form, title)), ""):
        return known
    if _OF_AN_ADDRESS.search(title):
        return f"address {''.join(_WHICH_ADDRESS.findall(title)[:1])}"
    return _UNKNOWN


def _meanings(row: Sequence[str]) -> list[str]:
    meanings = [*map(_meaning, row)]
    # Beside a column for first names, "Name" is the rest of the name, as it is in German.
    if "given" in meanings and "family" not in meanings:
        meanings = [
            "family" if title.casefold() == "name" else each for title, each in zip(row, meanings, strict=True)
        ]
    return meanings


def read(path: Path) -> tuple[list[dict[str, list[str]]], list[str]]:
    """Each contact's texts, by the names of vCard's properties; and the columns that went into their notes."""
    head: Sequence[str] = ()
    columns: list[str] = []
    contacts = []
    unknown: dict[str, None] = {}
    try:
        for row in (row for table in read_csv(path) for row in table.rows):
            if not columns:
                if len({*_meanings(row)} & {*_COLUMNS}) > 1:
                    head, columns = row, _meanings(row)
            elif [each.casefold() for each in row[:3]] != [each.casefold() for each in head[:3]]:
                cells = _cells(head, columns, row)
                unknown |= {title: None for title, meaning, _ in cells if meaning == _UNKNOWN}
                contacts.append(_fields(cells, path))
    except csv.Error as error:
        raise ToolError(f"{path} is damaged ({error}). Export it again.") from None
    if not columns:
        raise ToolError(
            f"{path} is neither a vCard file nor a table with columns for names, mail or phones. "
            "Export the contacts as vCard."
        )
    return contacts, list(unknown)


def _cells(head: Sequence[str], columns: list[str], row: Sequence[str]) -> list[tuple[str, str, str]]:
    """The row's cells that hold something, each after its column's title and meaning."""
    cells = []
    for at, cell in enumerate(row):
        title, meaning = (head[at], columns[at]) if at < len(head) else ("", _UNKNOWN)
        if meaning and cell.strip("`") and cell not in ("0/0/00", "0.0.00", "N/A", "NULL", "NA", "-"):
            cells.append((title or f"Column {at + 1}", meaning, re.sub(r"""^'(?=[+\d])|^="(.*)"$""", r"\1", cell)))
    return cells


def _fields(cells: list[tuple[str, str, str]], path: Path) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for title, meaning, cell in cells:
        if meaning == _UNKNOWN:
            fields.setdefault("NOTE", []).append(f"{title}: {cell}")
        else:
            fields.setdefault(meaning, []).extend(each.strip() for each in cell.split(":::"))
    for phone in fields.get("TEL", ()):
        if re.fullmatch(r"(?i)\d[.,]\d+E\+?\d+", phone):
            raise ToolError(
                f"A spreadsheet has turned a phone number in {path} into {phone}. Export it again, "
                "and import it unopened."
            )
    whole, *parts = (fields.pop(each, []) for each in ("name", "given", "middle", "family"))
    full = whole[:1] or [" ".join(word for part in parts for word in part)]
    addresses = [", ".join(fields.pop(name)) for name in list(fields) if name.startswith("address ")]
    return {"FN": list(filter(None, full)), "ADR": addresses} | fields
