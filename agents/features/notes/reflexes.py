"""Makes calls of what the phrases in resources/phrases/en/notes.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.language.plain import as_written
from agents.reflex.phrases import Heard

MOST_DICTATED = 100
"""The most utterances that one dictation takes, so that a television can't dictate for ever."""
DICTATION = Match("note", {"action": "create"}, ("text",), "What should it say?", dictation=MOST_DICTATED)


def with_the_query(match: Match, heard: Heard) -> Match | None:
    if " and " in heard.words:
        return None
    return replace(match, args={**match.args, "query": as_written(match.args.get("query", ""), heard.text)})


def begin_dictation(match: Match, heard: Heard) -> Match | None:
    if "title" not in match.args:
        return DICTATION
    return replace(DICTATION, args={"action": "append", "title": as_written(match.args["title"], heard.text)})


def take_down(match: Match, heard: Heard) -> Match | None:
    """Adds the words to the note, whatever they say, and asks for more."""
    waiting = heard.waiting or DICTATION
    args = {"action": "append"} | {name: value for name, value in waiting.args.items() if name == "title"}
    more = replace(waiting, args=args, question="Got it. Anything more?", dictation=waiting.dictation - 1)
    return Match(match.tool, {**waiting.args, "text": heard.text}, then=more if more.dictation else None)


def end_dictation(match: Match, heard: Heard) -> Match | None:
    took_nothing = (heard.waiting or DICTATION).dictation == MOST_DICTATED
    return Match(match.tool, reply="No note was taken." if took_nothing else "The note is saved.")
