"""The accounts in Settings. A password goes from its field to the keyring, and through no conversation."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from agents.contracts.events import ContentChanged
from agents.features.accounts.feature import AccountsFeature
from agents.language.mail_addresses import ADDRESS
from agents.language.translation import tr
from agents.platform.child import within
from agents.services.accounts.account import Account
from agents.services.accounts.providers import provider_of
from app.assistant.events import Event
from app.windows.form import Form, choice, switch_field
from app.windows.lines import action, card, field, line
from app.windows.link import Link
from app.windows.moments import moment_text
from app.windows.parts import announce, boxed, breakable, button, column, label, picture, reveal, row
from app.windows.theme import Theme

_KINDS = {"mail": tr("Mail"), "dav": tr("Calendar and contacts"), "feed": tr("Calendar subscription")}
_FIELDS = {
    "name": (tr("Address"), "", ("mail", "dav", "feed")),
    "password": (tr("Password"), tr("Kept in the keyring"), ("mail", "dav", "feed")),
    "server": (tr("Server"), tr("Leave it empty to look it up"), ("mail", "dav")),
    "smtp": (tr("Outgoing server"), tr("Leave it empty to look it up"), ("mail",)),
    "user": (tr("User name"), tr("Only if it isn’t the address"), ("mail", "dav")),
    "sender": (tr("Your name"), tr("As others see it"), ("mail",)),
    "certificate": (tr("Certificate"), tr("A PEM file, only for a private authority"), ("mail", "dav", "feed")),
}


class AccountsCard(QWidget):
    """Lists the mail and calendar accounts, with a form that tests and adds one."""

    def __init__(self, theme: Theme, feature: Link[AccountsFeature]) -> None:
        super().__init__()
        self._theme = theme
        self._feature = feature
        self._kind = choice(tr("Kind of account"), _KINDS)
        self._lists = switch_field(tr("Sync my lists"))
        self._fields = {name: field(title, hint) for name, (title, hint, _) in _FIELDS.items()}
        self._advice = label("", "dim", selectable=True)
        self._problem = label("", "error")
        self._save = button(tr("Test and add"), self._submit, "primary")
        fields = [
            (tr("Kind"), self._kind),
            *((_FIELDS[name][0], each) for name, each in self._fields.items()),
            (tr("Sync my lists"), self._lists),
            ("", self._advice),
        ]
        self._form = Form(fields, self._save)
        self._body = boxed(column())
        self._add = button(tr("Add account"), partial(self._edit, None))
        self._layout = column(self._body, self._form, self._problem, row(self._add, None))
        self.setLayout(self._layout)
        self._kind.currentIndexChanged.connect(self._show_fields_for_kind)
        self._fields["name"].textChanged.connect(self._advise)
        self._shown: object = None
        self._complain("")
        feature.happened.connect(self.on_event)

    def on_event(self, event: Event) -> None:
        if isinstance(event, ContentChanged) and self.isVisible():
            self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _ask(
        self, work: Callable[[AccountsFeature], Awaitable[Any]], then: Callable[[Any], object] = lambda _: None
    ) -> None:
        self._feature.fetch(work, then, self._complain)

    def _load(self) -> None:
        async def query(feature: AccountsFeature) -> tuple[list[Account], list[Account]]:
            return await feature.accounts.all(), await feature.offered()

        self._ask(query, self._draw)

    def _draw(self, shown: tuple[list[Account], list[Account]]) -> None:
        state = repr(shown)
        if self._shown == state:
            return
        self._shown = state
        accounts, offered = shown
        lines = [*map(self._line, accounts)]
        for each in offered:
            if not any((each.kind, each.name) == (had.kind, had.name) for had in accounts):
                use = action(tr("Use"), each.name, partial(self._connect, each, ""))
                lines.append(
                    line(
                        picture(self._theme, "setup", "dim"),
                        each.name,
                        f"{_KINDS[each.kind]} · {tr('In GNOME Online Accounts')}",
                        use,
                    )
                )
        body = card(lines or [line(None, "", tr("None yet. The calendar and the contacts work without one."))])
        self._layout.replaceWidget(self._body, body)
        self._body.hide()
        self._body.deleteLater()
        self._body = body

    def _line(self, account: Account) -> QWidget:
        if account.problem:
            state = account.problem
            icon = ("warning", "danger")
        elif account.synced:
            state = tr("Synced at {when}", when=moment_text(account.synced))
            icon = ("ok", "good")
        else:
            state = tr("Fetching…")
            icon = ("waiting", "dim")
        edit = [] if account.online else [action(tr("Edit"), account.name, partial(self._edit, account))]
        remove = action(tr("Remove"), account.name, partial(self._ask, lambda each: each.remove(account)))
        return line(picture(self._theme, *icon), account.name, f"{_KINDS[account.kind]} · {state}", *edit, remove)

    def _edit(self, account: Account | None) -> None:
        self._kind.setCurrentIndex(self._kind.findData(account.kind) if account else 0)
        self._lists.setChecked(account.lists if account else True)
        self._form.open(
            tr("Edit account") if account else tr("New account"), *(getattr(account, name, "") for name in _FIELDS)
        )
        self._complain("")
        self._show_fields_for_kind()

    def _show_fields_for_kind(self) -> None:
        kind = self._kind.currentData()
        for name, each in self._fields.items():
            self._form.rows.setRowVisible(each, kind in _FIELDS[name][2])
        if kind == "feed":
            words = {
                "name": (tr("Name"), tr("Such as Holidays")),
                "password": (tr("Link"), "https://… or webcal://…"),
            }
        else:
            name_hint = tr("Your email address, or user name") if kind == "dav" else tr("Your email address")
            words = {"name": (tr("Address"), name_hint), "password": _FIELDS["password"][:2]}
        for name, (title, hint) in words.items():
            self._form.retitle(self._fields[name], title)
            self._fields[name].setPlaceholderText(hint)
        self._fields["password"].setEchoMode(
            QLineEdit.EchoMode.Normal if kind == "feed" else QLineEdit.EchoMode.Password
        )
        self._advise()

    def _advise(self) -> None:
        provider = provider_of(self._fields["name"].text())
        self._advice.setText(provider.advice if provider else "")
        self._form.rows.setRowVisible(self._advice, provider is not None)
        self._form.rows.setRowVisible(self._lists, self._can_sync_lists())

    def _can_sync_lists(self) -> bool:
        provider = provider_of(self._fields["name"].text())
        return self._kind.currentData() == "dav" and (provider is None or provider.has_lists)

    def _submit(self) -> None:
        kind = self._kind.currentData()
        texts: dict[str, Any] = {
            name: each.text().strip()
            for name, each in self._fields.items()
            if kind in _FIELDS[name][2] and name != "password"
        }
        account = Account(kind, lists=self._can_sync_lists() and self._lists.isChecked(), **texts)
        password = self._fields["password"].text()
        if not account.name or (kind == "mail" and not ADDRESS.fullmatch(account.name)):
            self._complain(
                tr("Give the subscription a name.") if kind == "feed" else tr("Write the address in full.")
            )
        elif kind != "feed" and not (account.server and (account.smtp or kind == "dav")):
            self._working(tr("Looking it up…"))
            late = tr("The servers couldn't be looked up in time. Write them in.")
            self._ask(
                lambda _: within(40, late, "agents.services.accounts.discovery:discover", kind, account.name),
                self._discovered,
            )
        elif not password:
            self._complain(tr("Give the link.") if kind == "feed" else tr("Give the password."))
        else:
            self._connect(
                replace(account, certificate=account.certificate and str(Path(account.certificate).absolute())),
                password,
            )

    def _discovered(self, found: dict[str, str]) -> None:
        self._complain("")
        for name, text in found.items():
            self._fields[name].setText(self._fields[name].text() or text)
        check = tr("Check these servers, since they will get your password. Then press Test and add.")
        self._advice.setText(f"{self._advice.text()} {check}".strip())
        self._form.rows.setRowVisible(self._advice, True)

    def _connect(self, account: Account, password: str) -> None:
        def added(_: None) -> None:
            self._complain("")
            self._fields["password"].clear()
            self._form.hide()

        self._working(tr("Testing…"))
        self._ask(lambda each: each.add(account, password), added)

    def _working(self, doing: str) -> None:
        self._complain("")
        self._save.setText(doing)
        self._save.setEnabled(False)

    def _complain(self, problem: str) -> None:
        self._save.setText(tr("Test and add"))
        self._save.setEnabled(True)
        self._problem.setText(breakable(problem))
        self._problem.setVisible(bool(problem))
        if problem:
            announce(self, problem)
            QTimer.singleShot(0, self._problem, lambda: reveal(self._problem))
