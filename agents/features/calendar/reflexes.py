"""Makes calls of what the phrases in resources/phrases/en/calendar.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.moments import parse_when
from agents.language.plain import as_written
from agents.reflex.doubts import is_doubtful_text
from agents.reflex.patterns import cuts
from agents.reflex.phrases import Heard

_NO_TITLE = re.compile(
    r"\d|\b(?:and|on|for|at|from|to|every|next|this)$|^(?:an? |the |this )?(?:new )?(?:meeting|appointment|event)$"
)
"""Matches a title that still holds part of a time, breaks off, or names nothing."""


def with_title_and_time(match: Match, heard: Heard) -> Match | None:
    """Splits the words into an event's title and its time.

    The title ends where all the remaining words are a time. A meeting with someone also needs a time of day.
    """
    is_a_meeting = "whole" in match.args
    for title, rest in cuts(match.args["whole" if is_a_meeting else "before"]):
        at = f"{rest} {match.args.get('after', '')}".strip()
        if title and (when := parse_when(at, heard.now)) and (when.at or (when.day and not is_a_meeting)):
            if is_doubtful_text(title) or _NO_TITLE.search(title):
                return None
            name = as_written(re.sub("^an? ", "", title), heard.text)
            moment = when.at.isoformat() if when.at and not when.repeat else at
            return replace(match, args={"action": "create", "title": name[0].upper() + name[1:], "at": moment})
    return None
