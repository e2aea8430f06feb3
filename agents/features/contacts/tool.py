"""The `contact` tool and its arguments."""

import re
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Caller, Numbered, Result, Tool, needed
from agents.gate.places import Places
from agents.language.mail_addresses import ADDRESS
from agents.language.wording import MONTHS, counted, listed
from agents.platform.content_lines import one_line
from agents.services.accounts import item_store
from agents.services.accounts.address_books import cards
from agents.services.accounts.imports import importing
from agents.services.accounts.mirror import Mirror
from agents.services.people.book import Book, Contact

_MOST_TOLD = 20
_FIELDS = {"email": "EMAIL", "phone": "TEL", "company": "ORG", "birthday": "BDAY", "address": "ADR"}


class ContactArguments(Numbered):
    """The arguments of a call to the `contact` tool."""

    action: Literal["search", "create", "update", "delete", "import"]
    name: str = Field(default="", max_length=200, description="who")
    detail: Literal["", "phone", "email", "birthday", "address"] = Field(default="", description="what to look up")
    email: str | None = Field(default=None, max_length=2000)
    phone: str | None = Field(default=None, max_length=2000)
    company: str | None = Field(default=None, max_length=200)
    birthday: str | None = Field(default=None, max_length=20, description="YYYY-MM-DD")
    address: str | None = Field(default=None, max_length=500)
    new_name: str = Field(default="", max_length=200)
    path: str = Field(default="", max_length=4096, description="a vCard or CSV file")


class ContactTool(Tool[ContactArguments]):
    """Looks up, adds, changes, deletes and imports contacts."""

    name = "contact"
    description = "The address book: people's numbers and addresses."
    cues = r"phone|number|address|birthday|vcard|\.?vcf\b"
    time_limit = 180
    arguments = ContactArguments
    deletes = ("delete",)
    reads = ("search",)
    overtakes = True

    def __init__(self, mirror: Mirror, book: Book, places: Places) -> None:
        self._mirror = mirror
        self._book = book
        self._places = places

    async def plan(self, args: ContactArguments, caller: Caller) -> Action:
        if args.action == "search":
            return Action(Tier.READ, "Look in the contacts", partial(self._search, args))
        if args.action == "import":
            return importing(
                self._places, needed(args.path or None, "Give path: the file."), "contacts", self._book.import_file
            )
        number = args.number(caller)
        name = needed(one_line(args.name) or (number and "it") or None, "Give name: who it is.")
        fields = _fields(args, clears=number is not None)
        if args.action == "create":
            return Action(
                Tier.REVERSIBLE, f"Add {name} to the contacts", partial(self._create, name, fields), reaches=True
            )
        number = number or (await self._book.one(name)).id
        found = await self._mirror.store.run(lambda db: item_store.items(db, "id = ?", number))
        if not found or found[0].collection.kind != "card":
            raise ToolError("That contact is gone.")
        if args.action == "update":
            needed(fields or None, "Give what to change: email, phone, company, birthday, address or new_name.")
        run = (
            partial(self._update, found[0], fields, adds=args.id is None)
            if args.action == "update"
            else partial(self._delete, found[0])
        )
        return Action(
            Tier.REVERSIBLE,
            f"{args.action.title()} the contact {found[0].facts['name']}",
            run,
            target=found[0].href,
            reaches=True,
        )

    async def knows(self, args: ContactArguments) -> bool:
        found = await self._book.find(args.name)
        return any(_details(each)[args.detail] for each in found) if args.detail else bool(found)

    async def undo(self, data: Any) -> None:
        await self._mirror.undo(data)

    async def _search(self, args: ContactArguments) -> str:
        caveat = await self._mirror.accounts.caveat("dav")
        if not args.name.strip():
            names = [each.name for each in await self._book.find("")]
            more = [f"{len(names) - _MOST_TOLD} more"] if len(names) > _MOST_TOLD else []
            colon = ": " if names else ""
            return f"You have {counted(len(names), 'contact')}{colon}{listed(names[:_MOST_TOLD] + more)}.{caveat}"
        contact = await self._book.one(args.name)
        details = _details(contact)
        if args.detail:
            noun = {"phone": "number", "email": "email address"}.get(args.detail, args.detail)
            value = details[args.detail]
            return (
                f"{contact.name}'s {noun} is {value}.{caveat}"
                if value
                else f"I have no {noun} for {contact.name}.{caveat}"
            )
        known = [f"{name} {value}" for name, value in details.items() if value]
        return f"{'; '.join([contact.name, *known])}.{caveat}"

    async def _create(self, name: str, fields: dict[str, list[str]]) -> Result:
        if any(each.name.casefold() == name.casefold() for each in await self._book.find(name)):
            raise ToolError(f"You have a contact called {name} already. Update that one, or use a fuller name.")
        books = [
            each
            for each in await self._mirror.store.run(partial(item_store.collections, kind="card"))
            if each.writable
        ]
        # The first address book is this computer's own. An account's is preferred.
        book = books[1] if len(books) > 1 else books[0]
        change = await self._mirror.create(book, cards.changed("", fields | {"FN": [name]}))
        return Result(f"Added {name} to your contacts.", undo=change)

    async def _update(self, item: item_store.Item, fields: dict[str, list[str]], *, adds: bool) -> Result:
        """Changes a contact's fields.

        With `adds`, a new number or email address is added where the contact has several, because nobody can tell
        which one it would replace.
        """
        joins = {
            name: [*item.facts[key], *fields[name]]
            for name, key in (("EMAIL", "emails"), ("TEL", "phones"))
            if adds and len(fields.get(name, ())) == 1 and len(item.facts[key]) > 1
        }
        if "ADR" in fields and fields["ADR"] == [item.facts["address"]][: len(item.facts["address"])]:
            del fields["ADR"]
        if "ORG" in fields and fields["ORG"] == [item.facts["company"]]:
            del fields["ORG"]
        new = cards.changed(item.data, fields | joins)
        change = await self._mirror.replace(item, new)
        given = listed([value for name, values in fields.items() if name != "FN" for value in values])
        text = f"Updated {new['facts']['name']}{f' with {given}' if given and adds else ''}"
        return Result(f"{text}, and kept what was there too." if joins else f"{text}.", undo=change)

    async def _delete(self, item: item_store.Item) -> Result:
        return Result(f"Deleted the contact {item.facts['name']}.", undo=await self._mirror.replace(item, None))


def _fields(args: ContactArguments, *, clears: bool) -> dict[str, list[str]]:
    """The vCard fields that the call sets.

    With `clears`, an empty argument clears its field. That is only for calls from a page, because a model leaves
    the fields empty that it doesn't mean to change.
    """
    fields = {"FN": [one_line(args.new_name)]} if args.new_name.strip() else {}
    for argument, name in _FIELDS.items():
        if (text := getattr(args, argument)) is not None and (text.strip() or clears):
            texts = re.split(r",\s*|;\s+", text) if name in ("EMAIL", "TEL") else [text]
            fields[name] = list(filter(None, map(one_line, texts)))

    for address in fields.get("EMAIL", ()):
        if not clears and not ADDRESS.fullmatch(address):
            raise RefusedError(f"{address[:80]!r} isn't an email address.")
    if any(not re.fullmatch(r"(?:\d{4}|-)-?\d\d-?\d\d", each) for each in fields.get("BDAY", ())) and not clears:
        raise RefusedError("Give birthday as YYYY-MM-DD, or --MM-DD without the year.")
    return fields


def _details(contact: Contact) -> dict[str, str]:
    born = re.match(r"(?:(\d{4})|-)-?(0[1-9]|1[0-2])-?(\d\d)", contact.birthday)
    # Apple writes 1604 for a year that isn't known.
    birthday = contact.birthday
    if born:
        year = f", {born[1]}" if born[1] not in (None, "1604") else ""
        birthday = f"{MONTHS[int(born[2]) - 1].title()} {int(born[3])}{year}"
    return {
        "phone": listed(contact.phones, "or"),
        "email": listed(contact.emails, "or"),
        "company": contact.company,
        "birthday": birthday,
        "address": contact.address,
    }
