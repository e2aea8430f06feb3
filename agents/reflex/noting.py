"""Requests about notes, and dictation. A note keeps the words as they were said."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.plain import as_written, bare

MOST_DICTATED = 100
"""Utterances, so that a television can't dictate for ever."""
DICTATION = Match("note", {"action": "create"}, ("text",), "What should it say?", dictation=MOST_DICTATED)
_POLITE = r"(?:(?:please|ok|okay|hey|can you|could you)\W+)*"
_TAKE = re.compile(
    rf"{_POLITE}(?:(?:take|make|write|add|create) a (?:new |quick )?note|new note|note to self"
    r"|(?:jot|note) down)(?:\s*[:,.]\s+|\s+(?:that|saying)\s+|(?<=down)\s+)(?P<text>\S.*)",
    re.IGNORECASE | re.DOTALL,
)
_ADD = re.compile(
    rf"{_POLITE}add to (?:my |the )?(?P<title>[^:,]+?) note\s*(?:[:,]|that)\s+(?P<text>\S.*)",
    re.IGNORECASE | re.DOTALL,
)
_BEGIN = re.compile(
    r"(?:(?:take|make|dictate|start) a (?:new )?note|(?:start|begin|take) (?:a )?dictation"
    r"|start dictating)(?: (?:called|named|titled) (?P<title>.+))?"
)
_END = re.compile(
    r"(?:no )?(?:that is (?:all|it)|(?:stop|end|finish)(?: the| of)? (?:dictation|dictating|note)"
    r"|(?:i'm |i am )?(?:done|finished)|nothing(?: else)?|no|nope)"
)
_FORMS = {
    "search": (
        r"(?:search|look in) (?:my |the )?notes for (?P<query>.+)|(?:find|show|show me|do i have) (?:my |any "
        r"|the )?notes (?:about|on) (?P<about>.+)|(?:list|show|show me|what are) my notes"
    ),
    "read": (
        r"read (?:me )?(?:my |the )?(?:(?:last|latest) note|note (?:called|about) (?P<about>.+)"
        r"|(?P<query>.+) note)"
    ),
}


def to_note(text: str) -> Match | None:
    for action, form in (("create", _TAKE), ("append", _ADD)):
        if found := form.fullmatch(text.strip()):
            return Match("note", {"action": action, **found.groupdict()})
    return None


def about_notes(words: str, text: str) -> Match | None:
    if found := _BEGIN.fullmatch(words):
        title = found["title"] and as_written(found["title"], text)
        return replace(DICTATION, args={"action": "append", "title": title}) if title else DICTATION
    for action, form in _FORMS.items():
        if (found := re.fullmatch(form, words)) and " and " not in words:
            return Match(
                "note", {"action": action, "query": as_written(found["query"] or found["about"] or "", text)}
            )
    return None


def dictated(waiting: Match, text: str) -> Match:
    if _END.fullmatch(bare(text)):
        return Match(
            "note", reply="No note was taken." if waiting.dictation == MOST_DICTATED else "The note is saved."
        )
    args = {"action": "append"} | {name: value for name, value in waiting.args.items() if name == "title"}
    more = replace(waiting, args=args, question="Got it. Anything more?", dictation=waiting.dictation - 1)
    return Match("note", {**waiting.args, "text": text}, then=more if more.dictation else None)
