"""A page's accessibility tree, made short enough for a small model. Its text may be cut; no control is."""

import contextlib
import json
import re
from dataclasses import dataclass
from urllib.parse import urljoin

_NODE = re.compile(
    r"\s*- '?(?P<role>[\w/]+)"
    r'(?: (?P<name>"(?:[^"\\]|\\.)*"|/.*/))?'
    r"(?P<marks>(?: \[[^\]]*\])*)'?(?::\s*(?P<text>.*))?"
)
_CONTROLS = (
    "link", "button", "textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "slider", "spinbutton",
    "listbox", "menuitem", "menuitemcheckbox", "menuitemradio", "tab", "treeitem",
)  # fmt: skip
TEXT_AT_FIRST = 1800


@dataclass(frozen=True)
class Outline:
    """A page as lines of text and controls, with the addresses of its links."""

    lines: tuple[tuple[bool, str], ...]
    """Pairs of whether the line is a control, and its text."""
    links: tuple[str, ...]

    @property
    def is_blank(self) -> bool:
        return not any(control for control, _ in self.lines) and sum(len(text) for _, text in self.lines) < 20

    def text(self, room: float = float("inf")) -> str:
        """The outline with every control, and at most `room` characters of other text."""
        kept = []
        cut = 0.0
        for control, line in self.lines:
            if control or room > 0:
                kept.append(line if control or len(line) <= room else f"{line[: int(room)]}…")
            if not control:
                cut += max(0, len(line) - max(0, room))
                room -= len(line)
        if cut:
            kept.append(f'[{cut:,.0f} characters of text left out. Action "read" has all.]')
        return "\n".join(kept)


def _unquoted(text: str | None) -> str:
    with contextlib.suppress(ValueError):
        if text and text.startswith('"'):
            return str(json.loads(text))
    return text or ""


def outline_of(snapshot: str, url: str) -> Outline:
    lines: list[tuple[bool, str]] = []
    links = []
    control_depth = -1  # The indentation of the control that holds the current node, or -1 outside any.
    for raw in snapshot.splitlines():
        if not (node := _NODE.fullmatch(raw)):
            continue
        role = node["role"]
        name = _unquoted(node["name"])
        text = _unquoted(node["text"])
        depth = len(raw) - len(raw.lstrip())
        ref = re.search(r"\[ref=(\w+)\]", node["marks"])
        states = re.findall(r"\[(checked|disabled|selected|expanded)\]", node["marks"])
        control_depth = control_depth if depth > control_depth else -1
        if role == "/url":
            with contextlib.suppress(ValueError):
                links.append(urljoin(url, text))
        elif ref and (role in _CONTROLS or ("cursor=pointer" in node["marks"] and control_depth < 0)):
            value = text[:100] if text != name else ""
            words = " = ".join(filter(None, (name[:100], value)))
            lines.append((True, f"[{ref[1]}] {role} {words}{''.join(f' ({each})' for each in states)}".strip()))
            control_depth = depth
        elif control_depth >= 0 and lines and role in ("option", "/placeholder"):
            selected = " (selected)" if states else ""
            lines[-1] = True, f"{lines[-1][1]} | {name or text}{selected}"
        elif control_depth >= 0 and lines and len(lines[-1][1].split()) == 2:
            # A control without a name is named by what it holds.
            lines[-1] = True, f"{lines[-1][1]} {(name or text)[:100]}".strip()
        elif (
            control_depth < 0
            and role[0] != "/"
            and (words := text or (name if not raw.endswith(":") or role == "heading" else ""))
        ):
            lines.append((False, f"# {words}" if role == "heading" else words))
    return Outline(tuple(lines), tuple(links))
