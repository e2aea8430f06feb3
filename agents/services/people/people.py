"""The people whom the user may mean: contacts first, then those who have sent mail or are guests of an event."""

import re
import sqlite3
from dataclasses import dataclass

from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Found
from agents.language.mail_addresses import ADDRESS, shown
from agents.language.naming import folded
from agents.language.wording import listed
from agents.language.words import STOP
from agents.platform.content_lines import unfolded
from agents.platform.store import Store
from agents.services.people import book

_PARTY = re.compile(r'(?i)(ATTENDEE|ORGANIZER)((?:;(?:"[^"]*"|[^:"])*)?):mailto:(.+)')
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS = 60
_MOST_MESSAGES = 2000


@dataclass(frozen=True)
class Person:
    """A name and an email address, of which either may be empty."""

    name: str
    address: str

    @property
    def words(self) -> set[str]:
        """The words of the name or, without a name, those of the address before its @."""
        return set(_WORD.findall(folded(self.name or self.address.partition("@")[0])))

    def is_called(self, words: str) -> bool:
        wanted = set(_WORD.findall(folded(words)))
        return self.address.casefold() == words.casefold() or (bool(wanted) and wanted <= self.words)

    def __str__(self) -> str:
        return self.name or self.address


def people_of_event(data: str) -> list[Person]:
    """An event's guests and its organizer, from its iCalendar text."""
    people = {}
    for found in filter(None, map(_PARTY.fullmatch, unfolded(data))):
        name = re.search(r'(?i);CN=(?:"([^"]*)"|([^;]*))', found[2])
        people[found[3].casefold()] = Person((name[1] or name[2] or "") if name else "", found[3].strip())
    return list(people.values())


def _acquaintances(db: sqlite3.Connection, words: list[str]) -> list[Person]:
    """The senders and guests who have one of these words in their name or address."""
    if not words:
        return []
    senders = db.execute(
        "SELECT DISTINCT sender FROM mail WHERE id IN "
        "(SELECT rowid FROM mail_words WHERE mail_words MATCH ? ORDER BY rowid DESC LIMIT ?)",
        ("sender : ({})".format(" OR ".join(f'"{word}"' for word in words)), _MOST_MESSAGES),
    )
    people = [Person(*sender.rpartition(" ")[::2]) for (sender,) in senders]
    mentions = " OR ".join(["data LIKE ?"] * len(words))
    sql = f"SELECT data FROM items WHERE instr(data, 'ATTENDEE') AND ({mentions})"
    for (data,) in db.execute(sql, [f"%{word}%" for word in words]):
        people += people_of_event(data)
    # Of those with one address, one with a name wins.
    return list({each.address.casefold(): each for each in sorted(people, key=lambda one: one.name)}.values())


class People:
    """Recognises people's names in a request, and finds their email addresses."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def named_in(self, text: str) -> list[Found]:
        """The words of `text` that are somebody's name, as the user wrote them."""

        def look(db: sqlite3.Connection) -> list[Found]:
            said = [each for each in _WORD.finditer(text) if folded(each[0]) not in STOP][:_MOST_WORDS]
            contacts = book.everyone(db)
            known = [Person(name, "") for each in contacts for name in (each.name, *each.aliases)]
            known += _acquaintances(db, [folded(each[0]) for each in said])
            names = [each.words for each in known]
            spans: list[tuple[int, int]] = []
            for word in said:
                longer = set(_WORD.findall(folded(text[spans[-1][0] : word.end()]))) if spans else set()
                if spans and spans[-1][1] + 1 == word.start() and any(longer <= name for name in names):
                    spans[-1] = spans[-1][0], word.end()
                elif any(folded(word[0]) in name for name in names) or (
                    word.start() and word[0].istitle() and book.matching(word[0], contacts)
                ):
                    spans.append(word.span())
            return [Found("person", text[start:end]) for start, end in spans]

        return await self._store.run(look)

    async def addresses(self, words: str) -> tuple[Person, ...]:
        """The people in a list of names and addresses. Raises ToolError if one is unknown or ambiguous."""
        parts = filter(None, map(str.strip, re.split(r"[,;]| and ", re.sub(r'"[^"]*"', "", words))))
        return tuple([await self._one(part) for part in parts])

    async def _one(self, words: str) -> Person:
        if "@" in words:
            if not ADDRESS.fullmatch(address := re.sub(r"^[^<]*<|>$", "", words)):
                raise RefusedError(f"{words[:80]!r} isn't an email address.")
            return Person("", address)

        def look(db: sqlite3.Connection) -> tuple[list[book.Contact], list[Person]]:
            others = _acquaintances(db, _WORD.findall(folded(words))[:_MOST_WORDS])
            return book.matching(words, book.everyone(db)), [each for each in others if each.is_called(words)]

        contacts, others = await self._store.run(look)
        if len(contacts) > 1:
            raise book.which(contacts, words)
        # A stranger can send mail under any name, so nobody stands in for a contact.
        if contacts:
            others = [Person(contacts[0].name, address) for address in contacts[0].emails]
        if len(others) > 1 and contacts:
            raise ToolError(f"Which address of {contacts[0].name}: {listed(contacts[0].emails, 'or')}?")
        if len(others) > 1:
            raise ToolError(f"Which one: {listed([shown(each.name, each.address) for each in others[:6]], 'or')}?")
        if not others:
            raise ToolError(f"I have no email address for {contacts[0].name if contacts else words[:80]}.")
        # The address is what shows who it really is.
        return others[0] if contacts else Person("", others[0].address)
