"""A message's text. It is only ever plain text, so nothing in it can load or run."""

import html
import re

from PySide6.QtWidgets import QTextBrowser

from agents.language.translation import tr
from app.windows.links import offer_to_open

_LINK = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,;:!?)\]'])""")
_MOST_SHOWN = 60_000


class LetterText(QTextBrowser):
    """Each address in the text is a link, which shows where it leads before it opens."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setAccessibleName(tr("The message"))
        self.setProperty("role", "letter")
        self.setOpenLinks(False)
        self.setMinimumHeight(360)
        if len(text) > _MOST_SHOWN:
            text = f"{text[:_MOST_SHOWN]}…\n\n{tr('The rest is too long to show here.')}"
        self.setHtml(
            "".join(f'<div style="white-space: pre-wrap">{_linked(line) or " "}</div>' for line in text.split("\n"))
        )
        self.anchorClicked.connect(lambda url: offer_to_open(self, url))


def _linked(line: str) -> str:
    parts = map(html.escape, _LINK.split(line))
    return "".join(f'<a href="{part}">{part}</a>' if at % 2 else part for at, part in enumerate(parts))
