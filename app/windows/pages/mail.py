"""The Mail page. A message is only ever shown as plain text, so nothing in it can load or run."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.contracts.errors import ToolError
from agents.features.accounts.feature import AccountsFeature
from agents.features.mail import wording
from agents.features.mail.cache import Letter, Query
from agents.features.mail.feature import MailFeature
from agents.language.wording import counted
from app import local_time
from app.paths import Home
from app.windows.form import Form, choice, text_box
from app.windows.link import Link
from app.windows.page import Page, action, card, field, line, nothing
from app.windows.parts import boxed, button, column, label, picture, row
from app.windows.receipt import breakable
from app.windows.theme import Theme

_MOST_SHOWN = 40
_FOLDERS = {"inbox": "Inbox", "archive": "Archive", "sent": "Sent", "drafts": "Drafts"}
_Listing = tuple[list[Letter], int, str, list[str]]


class MailPage(Page[MailFeature]):
    """Lists a folder's messages or shows one, with a form to write, reply and forward."""

    def __init__(
        self, theme: Theme, feature: Link[MailFeature], accounts: Link[AccountsFeature], home: Home
    ) -> None:
        self._folder = choice("Folder", _FOLDERS)
        self._search = field("Search the mail")
        self._from = choice("From", {})
        self._to = field("To", "Addresses, or contacts’ names")
        self._cc = field("Cc", "Optional")
        self._subject = field("Subject")
        self._text = text_box("Write your message", 180)
        self._attach = button("Attach", self._choose, "quiet")
        fields = [
            ("From", self._from),
            ("To", self._to),
            ("Cc", self._cc),
            ("Subject", self._subject),
            ("", self._text),
        ]
        self._form = Form(
            fields,
            self._attach,
            button("Save draft", partial(self._submit, draft=True)),
            button("Send…", partial(self._submit, draft=False), "primary"),
        )
        self._bar = boxed(row(self._folder, self._search))
        self._write = button("Write", partial(self._compose, "send", None), "primary")
        refresh = button(
            "Refresh",
            lambda: self.ask_of(accounts, lambda each: each.refresh("mail"), doing="Refreshing…"),
            "quiet",
        )
        super().__init__(feature, "Mail", self._form, self._bar, tools=[refresh, self._write])
        self._theme = theme
        self._downloads = home.downloads
        self._most = _MOST_SHOWN
        self._verb = "send"
        self._reading: Letter | None = None
        self._about: Letter | None = None
        self._files: list[str] = []
        self._folder.currentIndexChanged.connect(lambda: self._open(None))
        self.follow(self._search)

    def load(self) -> None:
        reading = self._reading
        most = self._most
        query = Query(self._search.text(), roles=(self._folder.currentData(),))

        async def listing(feature: MailFeature) -> _Listing:
            accounts = feature.mailbox.accounts
            return (
                *await feature.mailbox.search(query, most),
                await accounts.caveat("mail"),
                [each.name for each in await accounts.all("mail")],
            )

        async def message(feature: MailFeature) -> tuple[Letter, str]:
            assert reading
            try:
                return await feature.mailbox.whole(await feature.mailbox.letter(reading.id)), ""
            except ToolError as error:
                return reading, f"This is the copy on this computer, which may be only the start. {error}"

        self._bar.setVisible(reading is None)
        if reading:
            self.fetch(message, self._message)
        else:
            self.fetch(listing, self._listing)

    def _open(self, letter: Letter | None, more: int = 0) -> None:
        self._reading = letter
        self._most = self._most + more if more else _MOST_SHOWN
        self.load()

    def _listing(self, shown: _Listing) -> QVBoxLayout:
        letters, total, caveat, accounts = shown
        body = column()
        if caveat:
            body.addWidget(label(caveat.strip(), "error"))
        self._write.setEnabled(bool(accounts))
        if accounts != [self._from.itemText(at) for at in range(self._from.count())]:
            self._from.clear()
            self._from.addItems(accounts)
        empty = (
            "There are no messages here."
            if accounts
            else "Add a mail account in Settings, and your mail shows here."
        )
        body.addWidget(card([*map(self._line, letters)]) if letters else nothing(empty))
        if total > len(letters):
            body.addLayout(
                row(button(f"Show more of {total:,}", partial(self._open, None, _MOST_SHOWN), "quiet"), None)
            )
        return body

    def _line(self, letter: Letter) -> QWidget:
        who = wording.party(letter).removeprefix("from ")
        state = "" if letter.seen else " · Unread"
        detail = f"{who} · {wording.arrival(letter, local_time.now()).removeprefix('on ')}{state}"
        return line(
            picture(self._theme, "mail", "faint" if letter.seen else "accent"),
            letter.title,
            detail,
            action("Open", letter.title, partial(self._open, letter)),
        )

    def _message(self, shown: tuple[Letter, str]) -> QVBoxLayout:
        letter, caveat = shown
        verbs = (
            {"send": "Edit"}
            if letter.role == "drafts"
            else {"reply": "Reply", "reply_all": "Reply to all", "forward": "Forward"}
        )
        buttons = [button(text, partial(self._compose, verb, letter), "quiet") for verb, text in verbs.items()]
        if not letter.seen:
            buttons.append(
                button(
                    "Mark read",
                    partial(self.order, "Mark a message as read", "email", action="mark_read", id=letter.id),
                    "quiet",
                )
            )
        if letter.role == "inbox":
            buttons.append(
                button(
                    "Archive",
                    partial(
                        self.order,
                        "Archive a message",
                        "email",
                        partial(self._open, None),
                        action="archive",
                        id=letter.id,
                    ),
                    "quiet",
                )
            )
        head = [
            f"{name.title()}: {people[:400]}" for name in ("from", "to", "cc") if (people := letter.people(name))
        ]
        head.append(f"Date: {wording.arrival(letter, local_time.now()).removeprefix('on ')}")
        text = text_box("The message", 360)
        text.setReadOnly(True)
        text.setPlainText(letter.text or " ")
        body = column(row(button("Back", partial(self._open, None)), None, *buttons, spacing=2))
        if caveat:
            body.addWidget(label(caveat, "error"))
        body.addWidget(label(breakable(letter.title), "heading", selectable=True))
        body.addWidget(label(breakable("\n".join(head)), "dim", selectable=True))
        if names := [name for name, *_ in letter.facts["files"]]:
            save = partial(
                self.order, "Save a message’s attachments", "email", self._saved, action="attachments", id=letter.id
            )
            body.addWidget(
                card(
                    [
                        line(
                            picture(self._theme, "file", "dim"),
                            counted(len(names), "attachment"),
                            ", ".join(names),
                            action("Save", "the attachments", save),
                        )
                    ]
                )
            )
        body.addWidget(text)
        return body

    def _saved(self) -> None:
        self.tell(f"Saved in {self._downloads}.")
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._downloads))

    def _compose(self, verb: str, about: Letter | None) -> None:
        self._verb = verb
        self._about = about
        self._files = []
        self._attach.setText("Attach")
        hidden: list[QWidget] = []
        if about is not None or self._from.count() < 2:
            hidden.append(self._from)
        if about and about.role == "drafts":
            to, cc = (", ".join(address for _, address in about.facts[name]) for name in ("to", "cc"))
            self._form.open("Draft", to, cc, about.subject, about.text, hidden=hidden)
        elif about:
            hidden.append(self._subject)
            if verb == "forward":
                title = "Forward"
            else:
                hidden += [self._to, self._cc]
                others = " and all others" if verb == "reply_all" else ""
                title = f"Reply to {about.sender}{others}"
            self._form.open(title, hidden=hidden)
        else:
            self._form.open("New message", hidden=hidden)

    def _choose(self) -> None:
        def add(path: str) -> None:
            self._files.append(path)
            self._attach.setText(
                f"Attached: {Path(path).name[:24].replace('&', '&&')}"
                if len(self._files) == 1
                else f"Attached: {len(self._files)} files"
            )

        self.choose_file("Attach", "Any file (*)", add)

    def _submit(self, *, draft: bool) -> None:
        def done() -> None:
            self._form.hide()
            self._open(None)
            self.tell("The draft is saved." if draft else "It is sent.")

        fields = {
            "to": self._to.text(),
            "cc": self._cc.text(),
            "subject": self._subject.text(),
            "body": self._text.toPlainText(),
        }
        more = {
            "id": self._about.id if self._about else None,
            "attach": self._files,
            "account": self._from.currentText(),
        }
        self.order(
            "Save a draft" if draft else "Send an email",
            "email",
            done,
            action=self._verb,
            keep=draft,
            **fields,
            **more,
        )
