"""Reads and works other programs' controls through AT-SPI, as a screen reader does."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dbus_next.signature import Variant

from agents.contracts.errors import RefusedError, ToolError
from agents.language.wording import listed
from agents.platform.bus import PROPERTIES, Bus, BusError
from agents.services.screen.windows import OWN, Window

MAX_CONTROLS = 2000
MAX_DEPTH = 50
SILENT = (
    "That program doesn't show its controls. Switch on the desktop's accessibility support and restart the "
    'program, or use "screenshot", "click" and "type".'
)
_ATSPI = "org.a11y.atspi"
_ROOT = (f"{_ATSPI}.Registry", "/org/a11y/atspi/accessible/root")
_ACTIVE, _CHECKED, _EDITABLE, _ENABLED, _FOCUSED, _SHOWING = (1 << bit for bit in (1, 4, 7, 8, 12, 25))
_MOST_SEARCHED = 300
_AROUND_THE_CURSOR = 200
_LABELLED_BY = 2
_IN_WINDOW = 1
_PASSWORD = "password text"
_PRESSES = ("press", "click", "toggle", "activate", "jump", "check", "uncheck", "select", "showmenu", "open")

Node = tuple[str, str]


@dataclass(frozen=True)
class Control:
    """A button, field, label or other element of a window. `state` holds AT-SPI's state bits."""

    node: Node
    role: str
    name: str
    text: str
    state: int

    @property
    def is_field(self) -> bool:
        return bool(self.state & _EDITABLE)

    def __str__(self) -> str:
        checked = " (checked)" if self.state & _CHECKED else ""
        disabled = "" if self.state & _ENABLED else " (disabled)"
        value = f" = {self.text!r}" if self.is_field or self.text not in ("", self.name) else ""
        return f"{self.role}: {self.name}{'' if self.role == _PASSWORD else value}{checked}{disabled}"


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("&", "").replace("_", "").split()).strip(" :.…*")


def named(name: str, controls: Sequence[Control]) -> Control:
    """The one enabled control with this whole name. A part isn't enough: "Delete" must not press "Delete all"."""
    found = [control for control in controls if _plain(control.name) == _plain(name)]
    found = [control for control in found if control.role not in ("label", "static")] or found
    if len(found) != 1:
        roles = listed([control.role for control in found[:5]]) if found else ""
        cause = f"Several controls ({roles}) are" if found else "No fitting control is"
        raise ToolError(f'{cause} called “{name[:80]}”. The action "controls" lists them.')
    if not found[0].state & _ENABLED:
        raise ToolError(f"“{name[:80]}” is disabled just now.")
    return found[0]


def _gap(label: Sequence[int], field: Sequence[int]) -> float | None:
    """How far a label is from a field that it could belong to. One on the same line always comes first."""
    left, top, width, height = label
    x, y, field_width, field_height = field
    if y <= top + height / 2 <= y + field_height and left + width <= x + 4:
        return (x - left - width) / 10_000
    if 0 <= y - top - height < field_height and left < x + field_width and x < left + width:
        return 1 + y - top - height
    return None


class Accessibility:
    """Lists windows and their controls over the accessibility bus, and presses and fills in the controls."""

    def __init__(self, session: Bus) -> None:
        self._session = session
        self._bus = Bus("unix:path=/dev/null")
        self._address = ""

    async def windows(self) -> list[Window]:
        """The windows on show. The list is empty if the desktop has no accessibility bus."""
        try:
            (address,) = await self._session.call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
            if address != self._address:
                self._bus.close()
                self._bus = Bus(address)
                self._address = address
            programs = await self._children(_ROOT)
        except BusError:
            return []
        return [window for found in await asyncio.gather(*map(self._windows_of, programs)) for window in found]

    async def controls(self, window: Window) -> list[Control]:
        """The window's visible controls, in reading order."""
        root = await self._node_of(window)
        left = MAX_CONTROLS

        async def visit(node: Node, depth: int) -> list[Control]:
            nonlocal left
            left -= 1
            with contextlib.suppress(BusError):  # It went away meanwhile.
                if left > 0 and depth < MAX_DEPTH and (state := await self._state(node)) & _SHOWING:
                    control = await self._control(node, state)
                    found = []
                    for child in (await self._children(node))[:left]:
                        found += await visit(child, depth + 1)
                    return (
                        [control, *found] if depth and (control.name or control.text or control.is_field) else found
                    )
            return []

        return await self._labelled(await visit(root, 0))

    async def press(self, control: Control) -> None:
        names: list[str] = []
        with contextlib.suppress(BusError):
            count = await self._property(control.node, "Action", "NActions")
            names = [(await self._ask(control.node, "Action.GetName", "i", each)).lower() for each in range(count)]
        index = next((names.index(name) for name in _PRESSES if name in names), None)
        if index is None or not await self._ask(control.node, "Action.DoAction", "i", index):
            raise ToolError(f'That {control.role} can\'t be pressed. Try "click" or "key".')

    async def fill(self, control: Control, text: str) -> None:
        """Sets a field's text and reads it back, since some programs report success and do nothing."""
        with contextlib.suppress(BusError):
            await self._ask(control.node, "EditableText.SetTextContents", "s", text)
            now = await self._ask(control.node, "Text.GetText", "ii", 0, -1)
            dots = len(now) == len(text) and set(now) <= set("●•*")
            if now == text or dots or (control.role == _PASSWORD and not now):
                return
        raise ToolError('The field didn\'t take that text. Try "click" on it, then "type".')

    async def text_at_the_cursor(self, window: Window) -> str | None:
        """The text around the cursor in the window's focused field. None where the program doesn't show it."""
        waiting = [window.handle] if isinstance(window.handle, tuple) else []
        with contextlib.suppress(BusError):
            for _ in range(_MOST_SEARCHED):
                if not waiting:
                    break
                state = await self._state(node := waiting.pop())
                if state & _FOCUSED and state & _EDITABLE:
                    if await self._ask(node, "Accessible.GetRoleName") in (_PASSWORD, "terminal"):
                        break
                    at = await self._property(node, "Text", "CaretOffset")
                    end = min(at + _AROUND_THE_CURSOR, await self._property(node, "Text", "CharacterCount"))
                    text = str(await self._ask(node, "Text.GetText", "ii", max(0, at - _AROUND_THE_CURSOR), end))
                    # These stand for an embedded paragraph, and for a password's characters.
                    return None if at < 0 or set(text) & set("\ufffc●•") else text
                if state & _SHOWING:
                    waiting += await self._children(node)
        return None

    async def grab_focus(self, window: Window) -> None:
        with contextlib.suppress(BusError):
            await self._ask(await self._node_of(window), "Component.GrabFocus")

    async def is_active(self, window: Window) -> bool:
        with contextlib.suppress(BusError):
            return isinstance(window.handle, tuple) and bool(await self._state(window.handle) & _ACTIVE)
        return False

    def close(self) -> None:
        self._bus.close()

    async def _labelled(self, controls: list[Control]) -> list[Control]:
        """Names each nameless field after the label beside or just above it.

        Many programs don't say which label belongs to a field.
        """
        nameless = [each for each in controls if each.is_field and not each.name]
        labels = [each for each in controls if each.role == "label"] if nameless else []
        try:
            boxes = {
                each: await self._ask(each.node, "Component.GetExtents", "u", _IN_WINDOW)
                for each in nameless + labels
            }
        except BusError:
            return controls
        names = {}
        for field in nameless:
            near = [(gap, label.name) for label in labels if (gap := _gap(boxes[label], boxes[field])) is not None]
            names[field] = min(near, default=(0, ""))[1]
        return [replace(each, name=names.get(each, each.name)) for each in controls]

    async def _node_of(self, window: Window) -> Node:
        if isinstance(window.handle, tuple):
            return window.handle
        known = await self.windows()
        # A program in a Flatpak reaches the bus through a proxy, and so under another process id.
        titled = [each for each in known if each.title == window.title]
        same_process = [each for each in known if each.pid == window.pid]
        found = [each for each in titled if each in same_process] or titled or same_process
        if len(found) != 1 or not isinstance(found[0].handle, tuple):
            raise ToolError(SILENT)
        if found[0].is_own:
            raise RefusedError(OWN)
        return found[0].handle

    async def _windows_of(self, program: Node) -> list[Window]:
        found = []
        with contextlib.suppress(BusError):
            (pid,) = await self._bus.daemon("GetConnectionUnixProcessID", "s", program[0])
            name = await self._property(program, "Accessible", "Name")
            for node in await self._children(program):
                if (state := await self._state(node)) & _SHOWING:
                    title = await self._property(node, "Accessible", "Name")
                    found.append(Window(title, name, pid, bool(state & _ACTIVE), node))
        return found

    async def _control(self, node: Node, state: int) -> Control:
        role, name, interfaces = await asyncio.gather(
            self._ask(node, "Accessible.GetRoleName"),
            self._property(node, "Accessible", "Name"),
            self._ask(node, "Accessible.GetInterfaces"),
        )
        text = ""
        if f"{_ATSPI}.Text" in interfaces and role != _PASSWORD:
            size = await self._property(node, "Text", "CharacterCount")
            text = (await self._ask(node, "Text.GetText", "ii", 0, min(size, 2000))).replace("\ufffc", "")
        if not name and state & _EDITABLE:
            relations = await self._ask(node, "Accessible.GetRelationSet")
            for label in [nodes[0] for kind, nodes in relations if kind == _LABELLED_BY and nodes][:1]:
                name = await self._property(tuple(label), "Accessible", "Name")
        return Control(node, role, " ".join(name.split())[:500], text, state)

    async def _children(self, node: Node) -> list[Node]:
        return [(owner, path) for owner, path in await self._ask(node, "Accessible.GetChildren")]

    async def _state(self, node: Node) -> int:
        return int((await self._ask(node, "Accessible.GetState"))[0])

    async def _property(self, node: Node, interface: str, name: str) -> Any:
        found: Variant = (await self._bus.call(*node, f"{PROPERTIES}.Get", "ss", f"{_ATSPI}.{interface}", name))[0]
        return found.value

    async def _ask(self, node: Node, method: str, signature: str = "", *body: object) -> Any:
        return (await self._bus.call(*node, f"{_ATSPI}.{method}", signature, *body))[0]
