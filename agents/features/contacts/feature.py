"""Joins the contacts feature to the rest of Warden."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.contracts.events import ContentChanged, Emit
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.contacts.tool import ContactTool
from agents.gate.places import Places
from agents.services.accounts.imports import Imported
from agents.services.accounts.mirror import Mirror
from agents.services.people.book import Book, Contact


class ContactsFeature(Feature):
    """Looks up and changes the user's contacts."""

    def __init__(self, *, mirror: Mirror, book: Book, places: Places, emit: Emit) -> None:
        self._mirror = mirror
        self._book = book
        self._places = places
        self._emit = emit

    def tools(self) -> Sequence[Tool[Any]]:
        return [ContactTool(self._mirror, self._book, self._places)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("keep your", "contacts")]

    async def names(self) -> Sequence[str]:
        return [word for each in await self._book.find("") for word in each.name.split()]

    async def find(self, words: str) -> list[Contact]:
        return await self._book.find(words)

    async def caveat(self) -> str:
        """Says which address books may be out of date, if any may."""
        return await self._mirror.accounts.caveat("dav")

    async def import_file(self, path: Path) -> Imported:
        done = await self._book.import_file(path)
        self._emit(ContentChanged())
        return done
