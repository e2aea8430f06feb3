"""The Extensions page: MCP servers and their tools, skills, patterns and trusted projects."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain

from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.mcp.feature import McpFeature
from agents.features.shell.feature import ShellFeature
from agents.features.skills.feature import SkillsFeature
from agents.features.skills.skills import Skill
from agents.language.translation import tr, tr_count
from app.paths import Home
from app.windows.form import Form, text_box
from app.windows.lines import action, field, line, section
from app.windows.link import Link
from app.windows.page import Page
from app.windows.parts import button, column, label, picture, row, switch
from app.windows.theme import Theme

_MOST_TOOLS = 100


@dataclass(frozen=True)
class Extensions:
    """The three features that this page shows."""

    mcp: McpFeature
    skills: SkillsFeature
    shell: ShellFeature


Change = Callable[[Extensions], Awaitable[object]]


@dataclass(frozen=True)
class _Server:
    name: str
    on: bool
    up: bool
    wants_sign_in: bool
    problem: str
    log: str
    tools: tuple[tuple[str, str, str, str, str], ...]
    """Each one's name, title, description and digest, and the digest that was trusted."""

    @property
    def detail(self) -> str:
        if not self.on:
            return tr("Off")
        if self.up:
            return f"{tr('Running')} · {tr_count('{count} tool', '{count} tools', len(self.tools))}"
        if self.wants_sign_in:
            return tr("It wants you to sign in, which opens your browser.")
        return f"{self.problem} {tr('Warden keeps trying.')} {self.log}" if self.problem else tr("Starting…")


@dataclass(frozen=True)
class _Shown:
    servers: list[_Server]
    skills: list[Skill]
    off: frozenset[str]
    projects: list[str]
    opened: str


async def _gathered(extensions: Extensions, opened: str) -> _Shown:
    hub = extensions.mcp.hub
    servers = []
    trusted = await extensions.mcp.hub.trust.all()
    for config in hub.configs:
        link = hub.connections.get(config.name)
        tools = tuple(
            (each.name, each.title, each.description, each.digest, trusted.get(each.name, ""))
            for each in hub.tools.values()
            if each.server == config.name
        )
        servers.append(
            _Server(
                config.name,
                on=link is not None,
                up=bool(link and link.is_up),
                wants_sign_in=bool(link and link.wants_sign_in),
                problem=link.problem if link else "",
                log=str(link.log) if link and config.command else "",
                tools=tools,
            )
        )
    skills = await asyncio.to_thread(extensions.skills.library.all)
    off = frozenset(await extensions.skills.switched_off.all())
    return _Shown(servers, skills, off, list(await extensions.shell.trusted_projects.all()), opened)


class ExtensionsPage(Page[Extensions]):
    """Lists the extensions, and lets the user add, switch, trust and remove them."""

    def __init__(self, theme: Theme, feature: Link[Extensions], home: Home) -> None:
        self._json = text_box(tr("The server’s mcpServers JSON"), 150)
        warning = label(tr("A server runs with your rights. Its keys and tokens are moved to the keyring."), "dim")
        self._server = Form([("", self._json), ("", warning)], button(tr("Add"), self._add_server, "primary"))
        self._source = field(tr("From"), tr("A folder, or a git address"))
        self._patterns = Form([(tr("From"), self._source)], button(tr("Import"), self._import, "primary"))
        super().__init__(
            feature,
            tr("Extensions"),
            self._server,
            self._patterns,
            tools=[button(tr("Add MCP server"), partial(self._server.open, tr("New MCP server")), "primary")],
        )
        self._theme = theme
        self._folder = home.config / "skills"
        self._opened = ""

    def load(self) -> None:
        opened = self._opened
        self.fetch(lambda each: _gathered(each, opened), self._drawn)

    def _open(self, name: str) -> None:
        self._opened = name
        self.load()

    def _change(self, change: Change, then: Callable[[object], object] = lambda _: None, doing: str = "") -> None:
        async def work(feature: Extensions) -> object:
            try:
                return await change(feature)
            finally:
                await feature.mcp.reload()

        self.ask(work, then, doing)

    def _switch(self, name: str, on: bool, change: Callable[[Extensions, bool], Awaitable[object]]) -> QWidget:
        return switch(name, on, lambda wanted: self._change(lambda each: change(each, wanted)))

    def _drawn(self, shown: _Shown) -> QVBoxLayout:
        body = column()
        for server in (each for each in shown.servers if each.name == shown.opened):
            body.addLayout(row(button(tr("Back"), partial(self._open, "")), None))
            body.addWidget(
                label(
                    tr("A tool that you switch on here runs without asking, until its definition changes."), "dim"
                )
            )
            section(
                body,
                tr("Trusted tools of {name}", name=server.name),
                (self._tool(*each) for each in server.tools[:_MOST_TOOLS]),
            )
            return body
        section(
            body,
            tr("MCP servers"),
            [*map(self._line, shown.servers)]
            or [line(None, "", tr("None yet. A server gives Warden more tools."))],
        )
        skills = [each for each in shown.skills if each.kind == "skill"][:_MOST_TOOLS]
        section(
            body,
            tr("Skills"),
            chain(
                (self._skill(each, each.key not in shown.off) for each in skills),
                [
                    line(
                        None,
                        "",
                        tr("Your own go in {folder}, each in a folder with a SKILL.md.", folder=self._folder),
                    )
                ],
            ),
        )
        patterns = [each.name for each in shown.skills if each.kind == "pattern"]
        fetch = action(tr("Import"), tr("Patterns"), partial(self._patterns.open, tr("Import Fabric patterns")))
        section(
            body,
            tr("Patterns"),
            [
                line(
                    None, tr_count("{count} pattern", "{count} patterns", len(patterns)), ", ".join(patterns), fetch
                )
            ],
        )
        section(
            body,
            tr("Projects whose tools you trust"),
            [
                line(
                    None, each, "", self._remover(each, lambda own, name: own.shell.trusted_projects.set(name, ""))
                )
                for each in shown.projects
            ],
        )
        return body

    def _remover(self, name: str, remove: Callable[[Extensions, str], Awaitable[object]]) -> QWidget:
        return action(tr("Remove"), name, partial(self._change, lambda each: remove(each, name)))

    def _line(self, server: _Server) -> QWidget:
        if server.up:
            icon = ("ok", "good")
        elif server.on:
            icon = ("warning", "warn")
        else:
            icon = ("no", "faint")
        controls = [action(tr("Tools"), server.name, partial(self._open, server.name))] if server.tools else []
        if server.wants_sign_in:
            doing = tr("Waiting for you to sign in, in your browser…")
            sign_in = partial(self._change, lambda each: each.mcp.hub.sign_in(server.name), doing=doing)
            controls.append(action(tr("Sign in"), server.name, sign_in))
        running = self._switch(
            tr("Run {name}", name=server.name),
            server.on,
            lambda each, on: asyncio.to_thread(each.mcp.hub.file.switch, server.name, on),
        )
        return line(
            picture(self._theme, *icon),
            server.name,
            server.detail,
            *controls,
            self._remover(server.name, lambda own, name: own.mcp.hub.file.remove(name)),
            running,
        )

    def _tool(self, name: str, title: str, description: str, digest: str, trusted: str) -> QWidget:
        changed = f" ({tr('changed since you trusted it')})" if trusted not in ("", digest) else ""
        return line(
            None,
            title + changed,
            description,
            self._switch(
                tr("Trust {name}", name=title),
                trusted == digest,
                lambda each, on: each.mcp.hub.trust.set(name, digest if on else ""),
            ),
        )

    def _skill(self, skill: Skill, on: bool) -> QWidget:
        if skill.problem:
            return line(picture(self._theme, "warning", "warn"), skill.name, skill.problem)
        return line(
            None,
            skill.name,
            skill.description,
            self._switch(
                tr("Use {name}", name=skill.name),
                on,
                lambda each, on: each.skills.switched_off.set(skill.key, "" if on else "off"),
            ),
        )

    def _add_server(self) -> None:
        text = self._json.toPlainText()
        self._change(lambda each: each.mcp.hub.file.add(text), lambda _: self._done(self._server))

    def _import(self) -> None:
        source = self._source.text().strip()
        self._change(
            lambda each: asyncio.to_thread(each.skills.library.import_patterns, source),
            lambda _: self._done(self._patterns),
            tr("Importing…"),
        )

    def _done(self, form: Form) -> None:
        self._json.clear()
        form.hide()
