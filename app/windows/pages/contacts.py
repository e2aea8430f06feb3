"""The Contacts page."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.contacts.feature import ContactsFeature
from agents.language.translation import tr
from agents.services.people.book import Contact
from app.windows.form import Form
from app.windows.kit import Kit
from app.windows.lines import Row, card, field, line, nothing
from app.windows.page import Page
from app.windows.parts import button, column, label
from app.windows.places import Place

_MOST_SHOWN = 60
_FIELDS = {
    "name": (tr("Name"), tr("First and last name")),
    "email": (tr("Email"), tr("Commas between several")),
    "phone": (tr("Phone"), tr("Commas between several")),
    "company": (tr("Company"), tr("Optional")),
    "birthday": (tr("Birthday"), "YYYY-MM-DD"),
    "address": (tr("Address"), tr("Optional")),
}


class ContactsPage(Page[ContactsFeature]):
    """Lists and searches contacts, with a form to add, change or delete one."""

    def __init__(self, kit: Kit) -> None:
        self._search = field(tr("Search the contacts"))
        self._fields = {name: field(*words) for name, words in _FIELDS.items()}
        self._delete = button(tr("Delete"), self._remove, "quiet_danger")
        self._form = Form(
            [(_FIELDS[name][0], each) for name, each in self._fields.items()],
            self._delete,
            button(tr("Save"), self._submit, "primary"),
        )
        tools = [
            button(
                tr("Import"),
                lambda: self.import_file(f"{tr('Contacts')} (*.vcf *.vcard *.csv)", ContactsFeature.import_file),
                "quiet",
            ),
            button(tr("New contact"), partial(self._edit, None), "primary"),
        ]
        self._kit = kit
        super().__init__(kit.link(ContactsFeature), tr("Contacts"), self._form, self._search, tools=tools)
        self._editing: Contact | None = None
        self.follow(self._search)

    def load(self) -> None:
        words = self._search.text().strip()

        async def query(feature: ContactsFeature) -> tuple[list[Contact], str, str]:
            return await feature.find(words), words, await feature.caveat()

        self.fetch(query, self._drawn)

    def _drawn(self, shown: tuple[list[Contact], str, str]) -> QVBoxLayout:
        contacts, words, caveat = shown
        body = column()
        if caveat:
            body.addWidget(label(caveat.strip(), "error"))
        if contacts:
            body.addWidget(card(self._lines(contacts)))
        elif words:
            body.addWidget(nothing(tr("Nobody is called that.")))
        else:
            new = button(tr("New contact"), partial(self._edit, None))
            add = button(tr("Add an account"), partial(self._kit.go, Place.ACCOUNTS))
            body.addWidget(nothing(tr("No contacts yet."), new, add))
        return body

    def _lines(self, contacts: list[Contact]) -> Iterator[QWidget]:
        for each in contacts[:_MOST_SHOWN]:
            details = " · ".join(filter(None, (each.company, *each.emails[:2], *each.phones[:2])))
            yield Row(None, each.name, details, partial(self._edit, each))
        if more := len(contacts[_MOST_SHOWN:]):
            yield line(None, "", tr("And {count} more. Search to find them.", count=more))

    def _edit(self, contact: Contact | None) -> None:
        self._editing = contact
        self._delete.setVisible(contact is not None)
        if contact:
            self._form.open(
                tr("Edit contact"),
                contact.name,
                ", ".join(contact.emails),
                ", ".join(contact.phones),
                contact.company,
                contact.birthday,
                contact.address,
            )
        else:
            self._form.open(tr("New contact"))

    def _submit(self) -> None:
        texts = {name: each.text() for name, each in self._fields.items()}
        if not texts["name"].strip():
            self.complain(tr("Give the contact a name."))
        elif self._editing:
            texts["new_name"] = texts["name"] if texts["name"] != self._editing.name else ""
            self.order(
                tr("Change a contact"), "contact", self._form.hide, action="update", id=self._editing.id, **texts
            )
        else:
            self.order(tr("Add a contact"), "contact", self._form.hide, action="create", **texts)

    def _remove(self) -> None:
        if self._editing:
            self.order(tr("Delete a contact"), "contact", self._form.hide, action="delete", id=self._editing.id)
