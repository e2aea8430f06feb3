"""Makes calls of what the phrases in resources/phrases/en/memory.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard

_HAS_VERB = re.compile(
    r"^(?:i|we)\b|\b(?:is|are|was|were|has|have|lives|likes|loves|hates|prefers|works)\b", re.IGNORECASE
)
_NO_FACT = re.compile(r"(?:to|time|day|one|thing|when|where|what|how|who|for me|and|for later)\b", re.IGNORECASE)
_FURTHER_REQUEST = re.compile(
    r"(?:[,.;]| and| then| so) (?:(?:then|please|also|can you|could you) )*(?:set|remind|tell|open|play|show|start"
    r"|add|find|send|write|give|remember|what|how|order|book)\b",
    re.IGNORECASE,
)
_LAST_SAID = re.compile(r"(?:that|this|what i (?:just )?(?:said|told you))", re.IGNORECASE)
_EVERYTHING = re.compile(r"(?:everything|all)(?: you know| i(?:['’]ve)? told you)?|me", re.IGNORECASE)
_NAMES_NOTHING = re.compile(r"(?i)(?:it|to|about)\b|(?:that|this),|\W*$")


def if_a_fact(match: Match, heard: Heard) -> Match | None:
    """Accepts only a plain fact: not "remember to call Ada", "remember when we met?", or a further request."""
    text = match.args["text"]
    asks_a_favour = re.search(r"(?i)\b(?:can|could|would|will) you ", match.args.get("courtesy", ""))
    is_a_question = heard.text.rstrip().endswith("?") and not asks_a_favour
    if "\n" in heard.text or is_a_question or _NO_FACT.match(text) or _FURTHER_REQUEST.search(text):
        return None
    return _about(match, text) if "clause" in match.args or _HAS_VERB.search(text) else None


def with_the_subject(match: Match, heard: Heard) -> Match | None:
    """Passes on what to search for. Asking about "me" means all that is remembered."""
    text = match.args.get("text", "")
    return _about(match, "" if text.lower() == "me" else text)


def with_what_is_to_go(match: Match, heard: Heard) -> Match | None:
    text = match.args["text"]
    if _FURTHER_REQUEST.search(text):
        return None
    if _LAST_SAID.fullmatch(text):
        return _about(match, "that")
    if _EVERYTHING.fullmatch(text):
        return _about(match, "everything")
    return None if _NAMES_NOTHING.match(text) else _about(match, text)


def _about(match: Match, text: str) -> Match:
    args = {"action": match.args["action"]}
    if text:
        args["text"] = text
    return replace(match, args=args)
