"""The form in which a message is written, answered or forwarded."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from agents.features.mail.cache import Letter
from agents.language.translation import tr, tr_count
from app.windows.form import Form, choice, text_box
from app.windows.lines import field
from app.windows.parts import button


class WritingForm(Form):
    """Holds the fields, and gives the arguments of the call that sends them."""

    def __init__(self, submit: Callable[[bool], None], choose_a_file: Callable[[], None]) -> None:
        """`submit` is told whether to save the message as a draft."""
        self._from = choice(tr("From"), {})
        self._to = field(tr("To"), tr("Addresses, or contacts’ names"))
        self._cc = field(tr("Cc"), tr("Optional"))
        self._subject = field(tr("Subject"))
        self._text = text_box(tr("Write your message"), 180)
        self._attach = button(tr("Attach"), choose_a_file, "quiet")
        fields = [
            (tr("From"), self._from),
            (tr("To"), self._to),
            (tr("Cc"), self._cc),
            (tr("Subject"), self._subject),
            ("", self._text),
        ]
        keep = button(tr("Save draft"), partial(submit, True))
        super().__init__(fields, self._attach, keep, button(tr("Send…"), partial(submit, False), "primary"))
        self._verb = "send"
        self._about: Letter | None = None
        self._files: list[str] = []

    def set_accounts(self, accounts: list[str]) -> None:
        if accounts != [self._from.itemText(at) for at in range(self._from.count())]:
            self._from.clear()
            self._from.addItems(accounts)

    def begin(self, verb: str, about: Letter | None) -> None:
        self._verb = verb
        self._about = about
        self._files = []
        self._attach.setText(tr("Attach"))
        hidden: list[QWidget] = [self._from] if about or self._from.count() < 2 else []
        if not about:
            self.open(tr("New message"), hidden=hidden)
        elif about.role == "drafts":
            to, cc = (", ".join(address for _, address in about.facts[name]) for name in ("to", "cc"))
            self.open(tr("Draft"), to, cc, about.subject, about.text, hidden=hidden)
        elif verb == "forward":
            self.open(tr("Forward"), hidden=[*hidden, self._subject])
        else:
            title = tr("Reply to all") if verb == "reply_all" else tr("Reply to {name}", name=about.sender)
            self.open(title, hidden=[*hidden, self._subject, self._to, self._cc])

    def attach(self, path: str) -> None:
        self._files.append(path)
        name = Path(path).name[:24].replace("&", "&&")
        count = len(self._files)
        self._attach.setText(name if count == 1 else tr_count("{count} attachment", "{count} attachments", count))

    def problem(self, *, is_a_draft: bool) -> str:
        if not self._to.isHidden() and not self._to.text().strip() and not is_a_draft:
            return tr("Write whom it is for.")
        return "" if self._text.toPlainText().strip() or self._verb == "forward" else tr("Write the message first.")

    def arguments(self) -> dict[str, object]:
        return {
            "action": self._verb,
            "id": self._about.id if self._about else None,
            "account": self._from.currentText(),
            "to": self._to.text(),
            "cc": self._cc.text(),
            "subject": self._subject.text(),
            "body": self._text.toPlainText(),
            "attach": self._files,
        }
