"""How well the words of a request fit the name of something that the user has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.contracts.tool import Found
from agents.language import words
from agents.language.naming import called
from agents.language.parts import VERBS
from agents.language.periods import parse_period
from agents.language.spans import Span, Words

_HARMLESS = re.compile(
    r"(?i)first|second|next|last|latest|all|every|old|usual|off|up|back|out|more|need|for|buy|\w+['’]s|\d.*|[ap]m"
    r"|\w+(?:ed|ought|ung|one|ot)"  # As in "I bought milk".
)
"""Words that can stand before a name and leave it the same thing."""
_SMALL = re.compile(r"(?i)up|out|off|back|down|put|get|go|one")
_GENERAL = re.compile(
    r"thing|one|meeting|appointment|event|call|session|class|file|document|form|sheet|spreadsheet|timer|alarm"
    r"|reminder|note|still|back|forward|off|up|out|now|again|\w+(?:ing|ed|day|ly)|tomorrow|tonight|next"
)
"""Words that can follow part of a name and leave it the same thing."""
_AFTER_A_DETERMINER = re.compile(r"(?i)\b(?:the|my|our|that|this|an?|\w+['’]s) $")


@dataclass(frozen=True)
class Mention:
    """The words of a request that may name one of the user's things, and how well they do."""

    thing: Found
    said: tuple[Span, ...]
    is_other: bool = False
    """The words make it another thing, as "the yoga lesson" is to the piano lesson."""
    is_faint: bool = False
    """The request shares only an owner or a word for a time with it, as "Ada's cold" does with "Ada's eye test"."""
    on_its_day: bool = False
    """The request names the day on which the thing takes place."""


def mention_of(thing: Found, text: Words, times: Sequence[Span], persons: Sequence[Span]) -> Mention | None:
    own = words.content(thing.label)
    said = [each for each in text.matches(r"[^\W_]+") if words.stem(each.text.casefold()) in own]
    if quoted := [each for each in text.quotations if words.content(each.text) & own]:
        return Mention(thing, (*said, *quoted))
    if all(_SMALL.fullmatch(each.text) for each in said):
        return None
    whole = own <= words.content(" ".join(each.text for each in said))
    telling = [each for each in said if not each.overlaps(times) and _is_telling(each, thing, text)]
    periods = [period for each in text.days() if (period := parse_period(each.text, text.now))]
    return Mention(
        thing,
        tuple(said),
        is_other=all(_is_qualified(each, thing, text, [*times, *persons], whole=whole) for each in said)
        or _goes_on_otherwise(said[-1], thing, text, times),
        is_faint=not (whole or telling),
        on_its_day=any(thing.at and each.start <= thing.at < each.end for each in periods),
    )


def likeliest(mentions: Sequence[Mention]) -> list[Mention]:
    """Keeps the likeliest mentions.

    A faint one gives way to any other. Of those that the same words fit, one on the named day wins.
    """
    plain = [each for each in mentions if each.on_its_day or not each.is_faint] or mentions
    dated = [each.said for each in plain if each.on_its_day]
    return [each for each in plain if each.on_its_day or each.said not in dated]


def _is_telling(word: Span, thing: Found, text: Words) -> bool:
    """Whether `word` really points to `thing`.

    A small word doesn't, nor an owner, nor the first half of another thing's name, as "team" is in "the team
    photo".
    """
    if _SMALL.fullmatch(word.text) or re.search(rf"(?i)\b{re.escape(word.text)}['’]s\b", thing.label):
        return False
    following = re.match(r" ([a-z]+)\b", text.unquoted[word.end :])
    ends_the_name = words.content(" ".join(words.keywords(thing.label)[-1:])) == words.content(word.text)
    if ends_the_name or not following or not _AFTER_A_DETERMINER.search(text.unquoted[: word.start]):
        return True
    return bool(_GENERAL.fullmatch(following[1]) or words.content(following[1]) <= words.content(thing.label))


def _goes_on_otherwise(word: Span, thing: Found, text: Words, times: Sequence[Span]) -> bool:
    """Whether another number or name follows than in the thing's own name, as in "invoice 1047" and "call Dan"."""
    said = re.compile(r" (?:with |for |to )?(\d+|[A-Z]\w+)\b").match(text.unquoted, word.end)
    own = re.search(rf"(?i:\b{re.escape(word.text)}) (?:with |for |to )?(\d+|[A-Z]\w+)\b", thing.label)
    if not (said and own) or Span(said[1], *said.span(1)).overlaps(times):
        return False
    return said[1].isdecimal() == own[1].isdecimal() and not called(said[1], [own[1]], str)


def _is_qualified(word: Span, thing: Found, text: Words, harmless: Sequence[Span], *, whole: bool) -> bool:
    """Whether the word before it says which kind is meant, and the thing's name doesn't have that word."""
    found = re.search(r"([\w'’]+) $", text.unquoted[: word.start])
    if not found or not found.start():
        return False
    before = found[1].casefold()
    if before in words.STOP or before in VERBS or _HARMLESS.fullmatch(before):
        return False
    if Span(before, *found.span(1)).overlaps(harmless):
        return False
    if thing.kind == "entry":  # Oat milk isn't milk.
        return True
    opens_the_name = words.content(" ".join(words.keywords(thing.label)[:1])) == words.content(word.text)
    in_a_phrase = _AFTER_A_DETERMINER.search(text.unquoted[: found.start()]) is not None
    return in_a_phrase and not (opens_the_name and (not whole or len(words.content(thing.label)) > 1))
