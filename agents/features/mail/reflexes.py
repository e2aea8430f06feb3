"""Makes calls of what the phrases in resources/phrases/en/mail.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.periods import parse_period
from agents.reflex.patterns import cuts, plain_values
from agents.reflex.phrases import Heard

_OF_SOMEONE = re.compile(r"(?i)\b(?:he|she|his|him|her)\b|^to |^(?:an?|the|my) \w+$")
"""Words that must be put another way before the one who gets them reads them, or that only describe a message."""
_SAYS_MORE = re.compile(
    r"(?i)(?:\b(?:and|then)|[.,]) (?:then |also )?"
    r"(?:set|add|remind|archive|delete|attach|cc|copy|forward|read|cancel|move"
    r"|mark|put|play|turn|email|send|ask)\b|\bsubject\b|, (?:no|sorry|actually|i mean)\b"
)
_SUBJECT_WORDS = 8


def with_sender_and_day(match: Match, heard: Heard) -> Match | None:
    """Tells the sender from the day. A name may have several words, and "from yesterday" names nobody."""
    values = {name: value for name, value in match.args.items() if name != "action"}
    if "sender" in values:
        for sender, day in cuts(f"{values['sender']} {values.get('day', '')}"):
            if (not day or parse_period(day, heard.now)) and len(sender.split()) <= 3:
                values = {name: value for name, value in (("sender", sender), ("day", day)) if value}
                break
    plain = plain_values(values, heard)
    return None if plain is None else replace(match, args={"action": match.args["action"], **plain})


def unread_or_all(match: Match, heard: Heard) -> Match | None:
    """A question about a sender, a topic or some days is about all mail, unless it says "new"."""
    if "lately" in match.args:  # Mail is looked up by whole days, and the answer says so.
        match = replace(
            match, args={name: each for name, each in match.args.items() if name != "lately"} | {"day": "today"}
        )
    is_narrowed = match.args.keys() & {"sender", "query", "day"} or re.search(
        r"\b(?:recent|last|latest|all)", heard.words
    )
    is_unread = re.search(r"\b(?:new|unread|unopened)\b", heard.words) or not is_narrowed
    if re.match(r"(?:read|open) (?!.*(?:mails|inbox|account|box|new|unread))", heard.words) and is_narrowed:
        return replace(match, args={**match.args, "action": "read"})
    return replace(match, args={**match.args, "action": "unread" if is_unread else "search"})


def with_the_words(match: Match, heard: Heard) -> Match | None:
    """The message is the user's own words. A new one gets their start as its subject."""
    body = match.args["body"].strip().strip('"“”')
    may_correct_the_name = re.match(r"(?i)(?:no|sorry|actually|wait|i mean)(?:,|$)", body)
    if "to" in match.args and may_correct_the_name:
        return None
    if not body or _OF_SOMEONE.search(body) or _SAYS_MORE.search(body):
        return None
    args = {**match.args, "body": body[0].upper() + body[1:]}
    if "to" in args:
        words = re.split(r"[.!?,]\s", args["body"])[0].rstrip(".").split()
        args["subject"] = " ".join(words[:_SUBJECT_WORDS]) + ("…" if words[_SUBJECT_WORDS:] else "")
    return replace(match, args=args)


def to_the_same_person(match: Match, heard: Heard) -> Match | None:
    name = heard.last_args.get("name")
    return with_the_words(replace(match, args={**match.args, "to": name}), heard) if name else None
