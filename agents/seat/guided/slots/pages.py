"""Slots for web pages: an address that the user or a result gave, and a control of the page."""

import re

from agents.language import spans
from agents.seat.guided.forms import Slot
from agents.seat.guided.scene import Choice, Choices, Scene, labelled

LINK = re.compile(r"\[([^\]\n]{1,80})\]\((https?://[^)\s]+)\)")
_HIT = re.compile(r"(?m)^(.{1,80})\n(https?://\S+)$")
_CONTROL = re.compile(r"(?m)^\[(\w+)\] (\w+) ?(.{0,60})")
_FIELDS = ("textbox", "searchbox", "combobox", "spinbutton", "listbox")
_MOST_LINKS = 40


def address(scene: Scene, slot: Slot) -> Choices:
    """The addresses in the request and the results.

    A link is chosen by its words. A page that has been read isn't offered again.
    """
    given = scene.whole.matches(spans.URL) or scene.whole.matches(
        r"(?<![\w@.])[\w-]+\.(?:com|org|net)\b[^\s,?]*(?<!\.)"
    )
    choices = labelled(given)
    for text in reversed(scene.results):
        for label, url in (*LINK.findall(text), *_HIT.findall(text))[:_MOST_LINKS]:
            choices.setdefault(label, Choice(url))
    read = {text.partition("\n")[0].rstrip("/") for text in scene.results}
    return {label: each for label, each in choices.items() if each.value.rstrip("/") not in read}


def control(scene: Scene, slot: Slot) -> Choices:
    """The controls of the newest page.

    A slot of the kind `field` gets those that take text, and others the rest.
    """
    controls: list[tuple[str, str, str]] = next(filter(None, map(_CONTROL.findall, reversed(scene.results))), [])
    wanted = [(mark, name) for mark, role, name in controls if (role in _FIELDS) == (slot.kind == "field")]
    return {name.strip() or mark: Choice(mark) for mark, name in wanted}
