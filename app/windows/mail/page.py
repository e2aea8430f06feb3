"""The Mail page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from agents.contracts.errors import ToolError
from agents.features.accounts.feature import AccountsFeature
from agents.features.mail.cache import Letter, Query
from agents.features.mail.feature import MailFeature
from agents.language.translation import tr, tr_count
from app.windows.form import choice
from app.windows.kit import Kit
from app.windows.lines import action, card, field, line, more, nothing
from app.windows.mail.rows import letter_row, subject_of
from app.windows.mail.text import LetterText
from app.windows.mail.writing import WritingForm
from app.windows.moments import moment_text
from app.windows.page import Page
from app.windows.parts import boxed, breakable, button, column, icon_button, label, picture, row
from app.windows.places import Place

_MORE = 40
_UNREAD = "unread"
_FOLDERS = {
    "inbox": tr("Inbox"),
    _UNREAD: tr("Unread"),
    "archive": tr("Archived"),
    "sent": tr("Sent"),
    "drafts": tr("Drafts"),
}


@dataclass(frozen=True)
class _Listing:
    letters: list[Letter]
    total: int
    caveat: str
    accounts: list[str]


class MailPage(Page[MailFeature]):
    """Lists a folder's messages or shows one, with a form to write, reply and forward."""

    def __init__(self, kit: Kit) -> None:
        self._folder = choice(tr("Folder"), _FOLDERS)
        self._search = field(tr("Search the mail"))
        self._form = WritingForm(self._submit, lambda: self.choose_file(tr("Attach"), "", self._form.attach))
        self._bar = boxed(row(self._folder, self._search))
        self._write = button(tr("Write"), partial(self._form.begin, "send", None), "primary")
        accounts = kit.link(AccountsFeature)
        self._refresh = button(
            tr("Refresh"),
            lambda: self.ask_of(accounts, lambda each: each.refresh("mail"), doing=tr("Refreshing…")),
            "quiet",
        )
        super().__init__(
            kit.link(MailFeature), tr("Mail"), self._form, self._bar, tools=[self._refresh, self._write]
        )
        self._kit = kit
        self._most = _MORE
        self._reading: Letter | None = None
        self._folder.currentIndexChanged.connect(self._back_to_the_list)
        self.follow(self._search)

    def load(self) -> None:
        reading = self._reading
        most = self._most
        folder = self._folder.currentData()
        query = Query(
            self._search.text(), roles=("inbox" if folder == _UNREAD else folder,), unread=folder == _UNREAD
        )

        async def listing(feature: MailFeature) -> _Listing:
            accounts = feature.mailbox.accounts
            letters, total = await feature.mailbox.search(query, most)
            return _Listing(
                letters, total, await accounts.caveat("mail"), [each.name for each in await accounts.all("mail")]
            )

        async def message(feature: MailFeature) -> tuple[Letter, str]:
            """It is given as read, so that marking it doesn't draw it a second time."""
            assert reading
            try:
                return replace(await feature.mailbox.whole(await feature.mailbox.letter(reading.id)), seen=True), ""
            except ToolError as error:
                return reading, str(error)

        self._bar.setVisible(reading is None)
        if reading:
            self.fetch(message, self._message)
        else:
            self.fetch(listing, self._listing)

    def open_letter(self, letter: Letter) -> None:
        self._reading = letter
        self.load()
        self.verticalScrollBar().setValue(0)
        if not letter.seen:
            self.order(tr("Mark a message as read"), "email", action="mark_read", id=letter.id)

    def _back_to_the_list(self) -> None:
        self._reading = None
        self._most = _MORE
        self.load()

    def _show_more(self) -> None:
        self._most += _MORE
        self.load()

    def _listing(self, shown: _Listing) -> QVBoxLayout:
        def lines() -> Iterator[QWidget]:
            yield from (letter_row(self._kit.theme, each, self.open_letter) for each in shown.letters)
            if shown.total > len(shown.letters):
                yield more(shown.total - len(shown.letters), self._show_more)

        self._form.set_accounts(shown.accounts)
        for each in (self._write, self._refresh, self._bar):
            each.setVisible(bool(shown.accounts))
        if not shown.accounts:
            add = button(tr("Add an account"), partial(self._kit.go, Place.ACCOUNTS), "primary")
            return column(nothing(tr("Add a mail account, and your mail shows here."), add))
        caveat = [label(shown.caveat.strip(), "error")] if shown.caveat else []
        return column(*caveat, card(lines()) if shown.letters else nothing(tr("There are no messages here.")))

    def _message(self, shown: tuple[Letter, str]) -> QVBoxLayout:
        letter, problem = shown
        names = {"from": tr("From"), "to": tr("To"), "cc": tr("Cc")}
        head = [f"{name}: {people[:400]}" for key, name in names.items() if (people := letter.people(key))]
        body = column(self._buttons(letter))
        if problem:
            body.addWidget(label(f"{tr('This may be only the start of the message.')} {problem}", "error"))
        body.addWidget(label(breakable(subject_of(letter)), "heading", selectable=True))
        body.addWidget(label(breakable("\n".join([*head, moment_text(letter.at)])), "dim", selectable=True))
        if files := [name for name, *_ in letter.facts["files"]]:
            title = tr_count("{count} attachment", "{count} attachments", len(files))
            save = partial(
                self.order, tr("Save the attachments"), "email", self._saved, action="attachments", id=letter.id
            )
            lead = picture(self._kit.theme, "file", "dim")
            body.addWidget(card([line(lead, title, ", ".join(files), action(tr("Save"), title, save))]))
        body.addWidget(LetterText(letter.text))
        return body

    def _buttons(self, letter: Letter) -> QHBoxLayout:
        def filing(request: str, verb: str) -> partial[None]:
            return partial(self.order, request, "email", self._back_to_the_list, action=verb, id=letter.id)

        verbs = {"reply": tr("Reply"), "reply_all": tr("Reply to all"), "forward": tr("Forward")}
        if letter.role == "drafts":
            verbs = {"send": tr("Edit")}
        theme = self._kit.theme
        buttons = [button(text, partial(self._form.begin, verb, letter), "quiet") for verb, text in verbs.items()]
        if letter.role == "inbox":
            buttons.append(icon_button(theme, "archive", tr("Archive"), filing(tr("Archive a message"), "archive")))
        buttons.append(icon_button(theme, "trash", tr("Delete"), filing(tr("Delete a message"), "delete")))
        return row(icon_button(theme, "back", tr("Back"), self._back_to_the_list), None, *buttons, spacing=2)

    def _saved(self) -> None:
        self.tell(tr("Saved in {folder}.", folder=self._kit.home.downloads))
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._kit.home.downloads))

    def _submit(self, is_a_draft: bool) -> None:
        def done() -> None:
            self._form.hide()
            self._back_to_the_list()
            self.tell(tr("The draft is saved.") if is_a_draft else tr("It is sent."))

        if problem := self._form.problem(is_a_draft=is_a_draft):
            self.complain(problem)
        else:
            request = tr("Save draft") if is_a_draft else tr("Send a message")
            self.order(request, "email", done, keep=is_a_draft, **self._form.arguments())
