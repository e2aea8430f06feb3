"""A message's line in a list."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QWidget

from agents.features.mail.cache import Letter
from agents.language.translation import tr
from app import local_time
from app.windows.lines import Row
from app.windows.moments import briefly
from app.windows.parts import picture, word
from app.windows.theme import Theme


def subject_of(letter: Letter) -> str:
    return letter.subject or tr("No subject")


def letter_row(theme: Theme, letter: Letter, clicked: Callable[[Letter], None]) -> QWidget:
    """An unread message is bold, and a screen reader is told so."""
    if letter.role in ("sent", "drafts"):
        who = f"{tr('To')}: {', '.join(name or address for name, address in letter.facts['to'][:3])}"
    else:
        who = letter.sender
    when = briefly(datetime.fromtimestamp(letter.at, local_time.now().tzinfo))
    lead = picture(theme, "mail", "faint" if letter.seen else "accent")
    made = Row(
        lead, subject_of(letter), who, partial(clicked, letter), word(when, "dim"), is_strong=not letter.seen
    )
    made.setAccessibleDescription(", ".join(filter(None, ("" if letter.seen else tr("Unread"), who, when))))
    return made
