"""Everyone in every address book."""

import json
import re
import sqlite3
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agents.contracts.calls import Option
from agents.contracts.errors import ToolError
from agents.language.naming import folded
from agents.language.wording import listed
from agents.services.accounts import item_store
from agents.services.accounts.address_books.cards import identity, is_another_person
from agents.services.accounts.imports import Imported, sort_out
from agents.services.accounts.mirror import Mirror
from agents.services.people.sounds import sounding_like

_MOST_NAMED = 6


@dataclass(frozen=True)
class Contact:
    """One person in an address book."""

    id: int
    name: str
    emails: tuple[str, ...]
    phones: tuple[str, ...]
    company: str
    birthday: str
    address: str
    aliases: tuple[str, ...]


def everyone(db: sqlite3.Connection) -> list[Contact]:
    sql = "SELECT id, facts FROM items WHERE collection IN (SELECT id FROM collections WHERE kind = 'card')"
    contacts = (
        Contact(
            id=number,
            name=facts["name"],
            emails=tuple(facts["emails"]),
            phones=tuple(facts["phones"]),
            company=facts["company"],
            birthday=facts["birthday"],
            address=facts["address"],
            aliases=tuple(facts["aliases"]),
        )
        for number, text in db.execute(sql)
        if (facts := json.loads(text))["name"]
    )
    return sorted(contacts, key=lambda each: (folded(each.name), each.emails, each.phones))


def matching(words: str, contacts: list[Contact]) -> list[Contact]:
    """The contacts that `words` mean, by phone number or name, or else by email address or company."""
    wanted = folded(words.strip())
    digits = re.sub(r"[\s()+./-]", "", words)
    if digits.isdecimal():
        return [
            each
            for each in contacts
            if any(digits.lstrip("0") in re.sub(r"\D", "", phone) for phone in each.phones)
        ]
    named = [] if "@" in words else sounding_like(words, contacts, lambda each: (each.name, *each.aliases))
    return named or [
        each for each in contacts if wanted in folded(" ".join([each.name, each.company, *each.emails]))
    ]


def which(contacts: list[Contact], said: str) -> ToolError:
    names = [each.name for each in contacts]
    told = []
    for each in contacts[:_MOST_NAMED]:
        detail = next(filter(None, (*each.emails, *each.phones, each.company)), "")
        told.append(f"{each.name} ({detail})" if detail and names.count(each.name) > 1 else each.name)
    if len(contacts) > _MOST_NAMED:
        told.append("someone else")
    options = (Option(name, instead_of=said) for name in names[:_MOST_NAMED])
    return ToolError(f"Which one: {listed(told, 'or')}?", options=options)


class Book:
    """Finds and imports contacts, across all address books."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror

    async def find(self, words: str) -> list[Contact]:
        """The contacts that `words` mean, or all of them if there are no words."""
        return await self._mirror.store.run(
            lambda db: matching(words, everyone(db)) if words.strip() else everyone(db)
        )

    async def one(self, words: str) -> Contact:
        if not (found := await self.find(words)):
            raise ToolError(f"You have no contact like {words[:80]}.")
        if len(found) > 1:
            raise which(found, words)
        return found[0]

    async def import_file(self, path: Path) -> Imported:
        cards, problems, noted = await self._mirror.work(
            "agents.services.accounts.address_books.cards:of_file", str(path)
        )
        local = await self._mirror.store.run(partial(item_store.local, kind="card"))
        new, differing = await self._mirror.store.run(partial(sort_out, local.id, cards))
        others = [each for old, each in differing if is_another_person(old.facts, each)]
        new += [each | {"uid": identity(each["facts"])} for each in others]
        known = await self._mirror.store.run(lambda db: {identity(vars(each)) for each in everyone(db)})
        new = [each for each in new if identity(each["facts"]) not in known]
        changed = [
            each
            for old, each in differing
            if each["facts"]["revised"] >= old.facts["revised"]
            and each["facts"] != old.facts
            and each not in others
        ]
        await self._mirror.store_items(local.id, [(each["uid"], "", each) for each in (*new, *changed)])
        unchanged = len(cards) - len(new) - len(changed)
        return Imported("contact", len(new), len(changed), unchanged, tuple(problems), noted_columns=noted)
