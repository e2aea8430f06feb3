"""What Warden takes from a card, and the cards that it makes."""

import hashlib
import re
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.language.naming import folded
from agents.platform import content_lines
from agents.services.accounts.address_books import vcard
from agents.services.accounts.address_books.vcard import Property, escaped
from agents.services.accounts.item_store import Prepared

MAX_CONTACTS = 50_000


def _all(card: list[Property], name: str) -> list[str]:
    texts = (re.sub(r"(?i)^(?:tel|mailto):", "", each.text) for each in card if each.name == name)
    return list(dict.fromkeys(filter(None, texts)))


def _parts(card: list[Property], name: str) -> list[str]:
    return next((each.parts for each in card if each.name == name and any(each.parts)), [])


def prepared(card: list[Property], data: str = "") -> Prepared:
    family, given, middle = [*_parts(card, "N"), "", "", ""][:3]
    emails = _all(card, "EMAIL")
    phones = _all(card, "TEL")
    company = ", ".join(filter(None, _parts(card, "ORG")))
    names = [*_all(card, "FN"), " ".join(filter(None, (given, middle, family))), *_all(card, "NICKNAME"), company]
    facts: dict[str, Any] = {
        "name": next(filter(None, [*names, *emails, *phones]), ""),
        "emails": emails,
        "phones": phones,
        "company": company,
        "birthday": "".join(_all(card, "BDAY")[:1]),
        "address": ", ".join(filter(None, _parts(card, "ADR"))),
        "aliases": list(filter(None, [f"{given} {family}".strip(), *",".join(_all(card, "NICKNAME")).split(",")])),
        "revised": re.sub(r"\D", "", "".join(_all(card, "REV")[:1])),
    }
    if {"GROUP"} & {each.upper() for name in ("KIND", "X-ADDRESSBOOKSERVER-KIND") for each in _all(card, name)}:
        facts["name"] = ""
    return {"uid": "".join(_all(card, "UID")[:1]), "data": data or vcard.written(card), "words": "", "facts": facts}


def prepare(texts: list[str], _today: str) -> list[Prepared]:
    return [prepared(next(vcard.cards(text), ([], False))[0], text) for text in texts]


def identity(facts: dict[str, Any]) -> str:
    """A hash that is the same for the same person, however a program writes their phone numbers."""
    reach = {each.casefold() for each in facts["emails"]} | {
        re.sub(r"\D", "", each) or each for each in facts["phones"]
    }
    marks = [folded(facts["name"]), *(sorted(reach) or [facts["company"], facts["address"]])]
    return hashlib.sha256("\n".join(marks).encode()).hexdigest()[:32]


def is_another_person(one: dict[str, Any], card: Prepared) -> bool:
    """Whether a card shares only its UID with a stored one. It doesn't if Warden made the UID from the card."""

    def marks(facts: dict[str, Any]) -> set[str]:
        phones = (re.sub(r"\D", "", each) for each in facts["phones"])
        return {folded(facts["name"]), *map(str.casefold, facts["emails"]), *phones}

    return card["uid"] != identity(card["facts"]) and marks(one).isdisjoint(marks(card["facts"]))


def lines_for(fields: dict[str, list[str]]) -> list[Property]:
    """The properties for `fields`, which holds plain texts by their property's name."""
    lines = [
        f"ADR:;;{escaped(text)};;;;" if name == "ADR" else f"{name}:{escaped(text)}"
        for name, texts in fields.items()
        for text in texts
        if text.strip()
    ]
    for name in fields.get("FN", ())[:1]:
        given, _, family = name.strip().rpartition(" ")
        lines.append(f"N:{escaped(family if given else '')};{escaped(given or family)};;;")
    return [Property.of(line) for line in lines]


def changed(data: str, fields: dict[str, list[str]]) -> Prepared:
    """The card `data` with `fields` replaced, or a new card without `data`. An unchanged value keeps its label."""
    card = next(vcard.cards(data))[0] if data else lines_for({"VERSION": ["3.0"], "UID": [str(uuid.uuid4())]})
    fields = {name: texts for name, texts in fields.items() if texts != _all(card, name)}
    fields["REV"] = [f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"]
    kept = [
        each
        for each in card
        if (each.name != "N" or "FN" not in fields)
        and (each.name not in fields or set(_all([each], each.name)) & set(fields[each.name]))
    ]
    new = {name: [text for text in texts if text not in _all(kept, name)] for name, texts in fields.items()}
    return prepared(kept + lines_for(new))


def of_file(path: str, _today: str) -> tuple[list[Prepared], list[str], list[str]]:
    """The contacts, what couldn't be read, and the columns of a table that were kept as notes."""
    text = content_lines.read(Path(path))
    problems = []
    noted: list[str] = []
    found: dict[str, Prepared] = {}
    if re.search(r"(?im)^\s*BEGIN:VCARD", text):
        cards = list(vcard.cards(text))
    else:
        from agents.services.accounts.address_books import tables

        rows, noted = tables.read(Path(path))
        cards = [(lines_for({"VERSION": ["3.0"]} | fields), True) for fields in rows]
    if len(cards) > MAX_CONTACTS:
        raise ToolError(f"{path} has over {MAX_CONTACTS:,} contacts. Split it.")
    for card, whole in cards:
        new = prepared(card)
        if not whole:
            problems.append(
                f"“{new['facts']['name'][:80] or 'A contact'}” was left out: its card is cut off. Export it again."
            )
        elif new["facts"]["name"]:
            # Some programs give no UID, and some give one to all.
            uid = new["uid"] if new["uid"] and new["uid"] not in found else identity(new["facts"])
            found.setdefault(uid, new | {"uid": uid})
    return list(found.values()), problems, noted
