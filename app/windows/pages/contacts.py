"""The Contacts page."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.contacts.feature import ContactsFeature
from agents.services.people.book import Contact
from app.windows.form import Form
from app.windows.link import Link
from app.windows.page import Page, action, card, field, line, nothing
from app.windows.parts import button, column, label

_MOST_SHOWN = 60
_FIELDS = {
    "name": ("Name", "First and last name"),
    "email": ("Email", "Commas between several"),
    "phone": ("Phone", "Commas between several"),
    "company": ("Company", "Optional"),
    "birthday": ("Birthday", "YYYY-MM-DD"),
    "address": ("Address", "Optional"),
}


class ContactsPage(Page[ContactsFeature]):
    """Lists and searches contacts, with a form to add, change or delete one."""

    def __init__(self, feature: Link[ContactsFeature]) -> None:
        self._search = field("Search the contacts")
        self._fields = {name: field(*words) for name, words in _FIELDS.items()}
        self._delete = button("Delete", self._remove, "quiet_danger")
        self._form = Form(
            [(_FIELDS[name][0], each) for name, each in self._fields.items()],
            self._delete,
            button("Save", self._submit, "primary"),
        )
        tools = [
            button(
                "Import",
                lambda: self.import_file("Contacts (*.vcf *.vcard *.csv)", ContactsFeature.import_file),
                "quiet",
            ),
            button("New contact", partial(self._edit, None), "primary"),
        ]
        super().__init__(feature, "Contacts", self._form, self._search, tools=tools)
        self._editing: Contact | None = None
        self.follow(self._search)

    def load(self) -> None:
        words = self._search.text().strip()

        async def query(feature: ContactsFeature) -> tuple[list[Contact], str, str]:
            return await feature.find(words), words, await feature.caveat()

        self.fetch(query, self._drawn)

    def _drawn(self, shown: tuple[list[Contact], str, str]) -> QVBoxLayout:
        contacts, words, caveat = shown
        lines = [*map(self._line, contacts[:_MOST_SHOWN])]
        if more := len(contacts[_MOST_SHOWN:]):
            lines.append(line(None, "", f"And {more:,} more. Search to find them."))
        empty = (
            "Nobody is called that."
            if words
            else "No contacts yet. Add one, import a vCard or CSV file, or add an account in Settings."
        )
        body = column()
        if caveat:
            body.addWidget(label(caveat.strip(), "error"))
        body.addWidget(card(lines) if lines else nothing(empty))
        return body

    def _line(self, contact: Contact) -> QWidget:
        details = " · ".join(filter(None, (contact.company, *contact.emails[:2], *contact.phones[:2])))
        return line(None, contact.name, details, action("Edit", contact.name, partial(self._edit, contact)))

    def _edit(self, contact: Contact | None) -> None:
        self._editing = contact
        self._delete.setVisible(contact is not None)
        if contact:
            self._form.open(
                "Edit contact",
                contact.name,
                ", ".join(contact.emails),
                ", ".join(contact.phones),
                contact.company,
                contact.birthday,
                contact.address,
            )
        else:
            self._form.open("New contact")

    def _submit(self) -> None:
        texts = {name: each.text() for name, each in self._fields.items()}
        if not texts["name"].strip():
            self.complain("Give the contact a name.")
        elif self._editing:
            texts["new_name"] = texts["name"] if texts["name"] != self._editing.name else ""
            self.order(
                "Change a contact", "contact", self._form.hide, action="update", id=self._editing.id, **texts
            )
        else:
            self.order(f"Add {texts['name']} to my contacts", "contact", self._form.hide, action="create", **texts)

    def _remove(self) -> None:
        if self._editing:
            self.order("Delete a contact", "contact", self._form.hide, action="delete", id=self._editing.id)
