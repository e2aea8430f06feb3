"""The Keys page: web services, and all else that Warden has in the keyring. No secret is ever shown."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QVBoxLayout

from agents.contracts.errors import ToolError
from agents.features.apis.apis import Service
from agents.features.apis.feature import ApisFeature
from agents.features.home import server
from agents.features.memory import kept_secrets
from agents.language.translation import tr
from agents.platform import keys
from app.paths import Home
from app.windows.form import Form
from app.windows.lines import action, field, line, section
from app.windows.link import Link
from app.windows.page import Page
from app.windows.parts import button, column, label

_Shown = tuple[list[Service], list[list[str]], str]
"""The services, each other key with its name, and why those can't be listed."""


def _kind(key: str) -> str:
    if key.startswith(kept_secrets.PREFIX):
        return tr("You asked Warden to remember it. Ask it to forget it.")
    if key == server.KEY:
        return tr("Its token. Change it under Accounts.")
    if key.startswith("mcp "):
        return tr("For an MCP server")
    return tr("For a model server") if "://" in key else tr("An account’s password. Change it under Accounts.")


class KeysPage(Page[ApisFeature]):
    """Lists the keys by name, with a form to add a web service."""

    def __init__(self, feature: Link[ApisFeature], home: Home) -> None:
        self._fields = [
            field(tr("Name")),
            field(tr("Address"), "https://api.example.org/v1"),
            field(tr("Sent as"), tr("A header, or ?parameter")),
            field(tr("Key"), tr("Kept in the keyring")),
        ]
        self._form = Form(
            [(each.accessibleName(), each) for each in self._fields], button(tr("Add"), self._add, "primary")
        )
        add = button(
            tr("Add web service"),
            partial(self._form.open, tr("New web service"), "", "", Service.sent_as),
            "primary",
        )
        about = label(tr("Keys stay in the desktop’s keyring. No model and no log sees one."), "dim")
        super().__init__(feature, tr("Keys"), about, self._form, tools=[add])
        self._home = home.bus_name
        self._fields[-1].setEchoMode(QLineEdit.EchoMode.Password)

    def load(self) -> None:
        async def gather(feature: ApisFeature) -> _Shown:
            services = await feature.services.all()
            try:
                return (
                    services,
                    [each for each in await keys.names(self._home) if not each[0].startswith("api ")],
                    "",
                )
            except ToolError as error:
                return services, [], str(error)

        self.fetch(gather, self._drawn)

    def _drawn(self, shown: _Shown) -> QVBoxLayout:
        services, others, problem = shown
        body = column()
        lines = [
            line(
                None, each.name, each.url, action(tr("Remove"), each.name, partial(self._remove_service, each.name))
            )
            for each in services
        ]
        section(
            body,
            tr("Web services"),
            lines or [line(None, "", tr("None yet. Add one, and Warden can call it for you."))],
        )
        lines = []
        for key, name in others:
            remove = [action(tr("Remove"), name, partial(self._remove, key))] if "://" in key else []
            lines.append(line(None, name, _kind(key), *remove))
        hint = tr("None yet. They come from your accounts, model servers and MCP servers.")
        section(body, tr("Other keys and passwords"), lines or [line(None, "", problem or hint)])
        return body

    def _change(self, work: Callable[[ApisFeature], Awaitable[None]]) -> None:
        def changed(_: None) -> None:
            self._fields[-1].clear()
            self._form.hide()
            self.load()

        self.ask(work, changed, tr("Asking the keyring…"))

    def _add(self) -> None:
        name, url, sent_as, key = (each.text().strip() for each in self._fields)
        self._change(lambda each: each.services.add(name, url, sent_as, key))

    def _remove_service(self, name: str) -> None:
        self._change(lambda each: each.services.remove(name))

    def _remove(self, key: str) -> None:
        self._change(lambda _: keys.drop(self._home, key))
