"""The Extensions page: MCP servers and their tools, skills, patterns and trusted projects."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from agents.features.mcp.feature import McpFeature
from agents.features.shell.feature import ShellFeature
from agents.features.skills.feature import SkillsFeature
from agents.features.skills.skills import Skill
from agents.language.wording import counted
from app.paths import Home
from app.windows.form import Form, text_box
from app.windows.link import Link
from app.windows.page import Page, action, field, line, section
from app.windows.parts import button, column, label, picture, row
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
    detail: str
    tools: tuple[tuple[str, str, str, str, str], ...]
    """Each one's name, title, description and digest, and the digest that was trusted."""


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
        if not link:
            detail = "Off"
        elif link.is_up:
            detail = f"Running · {counted(len(tools), 'tool')}"
        elif link.wants_sign_in:
            detail = "It wants you to sign in, which opens your browser."
        elif link.problem:
            see_log = f"; see {link.log}" if config.command else ""
            detail = f"{link.problem} Warden keeps trying{see_log}."
        else:
            detail = "Starting…"
        servers.append(
            _Server(
                config.name,
                on=link is not None,
                up=bool(link and link.is_up),
                wants_sign_in=bool(link and link.wants_sign_in),
                detail=detail,
                tools=tools,
            )
        )
    skills = await asyncio.to_thread(extensions.skills.library.all)
    off = frozenset(await extensions.skills.switched_off.all())
    return _Shown(servers, skills, off, list(await extensions.shell.trusted_projects.all()), opened)


class ExtensionsPage(Page[Extensions]):
    """Lists the extensions, and lets the user add, switch, trust and remove them."""

    def __init__(self, theme: Theme, feature: Link[Extensions], home: Home) -> None:
        self._json = text_box("The server’s mcpServers JSON", 150)
        warning = label("A server runs with your rights. Its keys and tokens are moved to the keyring.", "dim")
        self._server = Form([("", self._json), ("", warning)], button("Add", self._add_server, "primary"))
        self._source = field("From", "A folder, or a git address")
        self._patterns = Form([("From", self._source)], button("Import", self._import, "primary"))
        super().__init__(
            feature,
            "Extensions",
            self._server,
            self._patterns,
            tools=[button("Add MCP server", partial(self._server.open, "New MCP server"), "primary")],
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
        switch = QCheckBox()
        switch.setAccessibleName(name)
        switch.setChecked(on)
        # The switch springs back at a click, and is redrawn once the stored value has changed.
        switch.clicked.connect(lambda: switch.setChecked(on))
        switch.clicked.connect(lambda: self._change(lambda each: change(each, not on)))
        return switch

    def _drawn(self, shown: _Shown) -> QVBoxLayout:
        body = column()
        for server in (each for each in shown.servers if each.name == shown.opened):
            body.addLayout(row(button("Back", partial(self._open, "")), None))
            body.addWidget(
                label("A tool that you switch on here runs without asking, until its definition changes.", "dim")
            )
            section(
                body, f"Trusted tools of {server.name}", [self._tool(*each) for each in server.tools[:_MOST_TOOLS]]
            )
            return body
        section(
            body,
            "MCP servers",
            [*map(self._line, shown.servers)] or [line(None, "", "None yet. A server gives Warden more tools.")],
        )
        skills = [self._skill(each, each.key not in shown.off) for each in shown.skills if each.kind == "skill"]
        section(
            body,
            "Skills",
            [
                *skills[:_MOST_TOOLS],
                line(None, "", f"Your own go in {self._folder}, each in a folder with a SKILL.md."),
            ],
        )
        patterns = [each.name for each in shown.skills if each.kind == "pattern"]
        fetch = action("Import", "patterns", partial(self._patterns.open, "Import Fabric patterns"))
        section(body, "Patterns", [line(None, counted(len(patterns), "pattern"), ", ".join(patterns), fetch)])
        section(
            body,
            "Projects whose tools you trust",
            [
                line(
                    None, each, "", self._remover(each, lambda own, name: own.shell.trusted_projects.set(name, ""))
                )
                for each in shown.projects
            ],
        )
        return body

    def _remover(self, name: str, remove: Callable[[Extensions, str], Awaitable[object]]) -> QWidget:
        return action("Remove", name, partial(self._change, lambda each: remove(each, name)))

    def _line(self, server: _Server) -> QWidget:
        if server.up:
            icon = ("ok", "good")
        elif server.on:
            icon = ("warning", "warn")
        else:
            icon = ("no", "faint")
        controls = [action("Tools", f"of {server.name}", partial(self._open, server.name))] if server.tools else []
        if server.wants_sign_in:
            doing = "Waiting for you to sign in, in your browser…"
            sign_in = partial(self._change, lambda each: each.mcp.hub.sign_in(server.name), doing=doing)
            controls.append(action("Sign in", f"to {server.name}", sign_in))
        switch = self._switch(
            f"Run {server.name}",
            server.on,
            lambda each, on: asyncio.to_thread(each.mcp.hub.file.switch, server.name, on),
        )
        return line(
            picture(self._theme, *icon),
            server.name,
            server.detail,
            *controls,
            self._remover(server.name, lambda own, name: own.mcp.hub.file.remove(name)),
            switch,
        )

    def _tool(self, name: str, title: str, description: str, digest: str, trusted: str) -> QWidget:
        changed = " (changed since you trusted it)" if trusted not in ("", digest) else ""
        return line(
            None,
            title + changed,
            description,
            self._switch(
                f"Trust {title}",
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
                f"Use {skill.name}",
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
            "Importing…",
        )

    def _done(self, form: Form) -> None:
        self._json.clear()
        form.hide()
