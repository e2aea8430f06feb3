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
    lines: tuple[tuple[bool, str], ...]
    """Each with whether it is a control."""
    links: tuple[str, ...]

    @property
    def is_blank(self) -> bool:
        return not any(control for control, _ in self.lines) and sum(len(text) for _, text in self.lines) < 20

    def text(self, room: float = float("inf")) -> str:
        """With `room` characters of what isn't a control."""
        kept, cut = [], 0.0
        for control, line in self.lines:
            if control or room > 0:
                kept.append(line if control or len(line) <= room else f"{line[: int(room)]}…")
            if not control:
                cut, room = cut + max(0, len(line) - max(0, room)), room - len(line)
        return "\n".join(kept + [f'[{cut:,.0f} characters of text left out. Action "read" has all.]'] * bool(cut))


def _unquoted(text: str | None) -> str:
    with contextlib.suppress(ValueError):
        if text and text.startswith('"'):
            return str(json.loads(text))
    return text or ""


def outline_of(snapshot: str, url: str) -> Outline:
    lines: list[tuple[bool, str]] = []
    links, inside = [], -1
    for raw in snapshot.splitlines():
        if not (node := _NODE.fullmatch(raw)):
            continue
        role, name, text, depth = (
            node["role"],
            _unquoted(node["name"]),
            _unquoted(node["text"]),
            len(raw) - len(raw.lstrip()),
        )
        ref, states = (
            re.search(r"\[ref=(\w+)\]", node["marks"]),
            re.findall(r"\[(checked|disabled|selected|expanded)\]", node["marks"]),
        )
        inside = inside if depth > inside else -1
        if role == "/url":
            with contextlib.suppress(ValueError):
                links.append(urljoin(url, text))
        elif ref and (role in _CONTROLS or ("cursor=pointer" in node["marks"] and inside < 0)):
            words = " = ".join(filter(None, (name[:100], text[:100] * (text != name))))
            lines.append((True, f"[{ref[1]}] {role} {words}{''.join(f' ({each})' for each in states)}".strip()))
            inside = depth
        elif inside >= 0 and lines and role in ("option", "/placeholder"):
            lines[-1] = True, f"{lines[-1][1]} | {name or text}{' (selected)' * bool(states)}"
        elif inside >= 0 and lines and len(lines[-1][1].split()) == 2:  # A control that is named by what it holds.
            lines[-1] = True, f"{lines[-1][1]} {(name or text)[:100]}".strip()
        elif (
            inside < 0
            and role[0] != "/"
            and (words := text or (name if not raw.endswith(":") or role == "heading" else ""))
        ):
            lines.append((False, f"{'# ' * (role == 'heading')}{words}"))
    return Outline(tuple(lines), tuple(links))
