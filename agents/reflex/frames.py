"""Takes the values out of a request. What is left, with a stand-in for each, is its frame.

"Remind me at noon to call home" has the frame "remind me at 7 am to something". Templates and the
classifier see only frames, so the user's own words can't sway them.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from agents.language.moments import parse_day
from agents.language.time_words import is_timely, length_in, time_spans

_IF_ABSENT = r"(?:and |but )?(?:if|unless) (?:not|(?:it|they|i|that)\b[\w' ]{0,30}?)"
_IDIOMS = (
    (r"\b(?:can|could|would|will) you (?:please )?| please\b|^be (?:willing|able|so kind as) to ", " "),
    (r"^is it possible (?:for you )?to (?=add|put)", ""),
    (r"\bi'm\b", "i am"),
    (r"\b(i|you|we)'ve\b", r"\1 have"),
    (r"\b(?:don'?t|do not) (?:let me forget|forget to remind me)\b", "remind me"),
    (r"\bmake sure i (?:don'?t forget|remember)\b", "remind me"),
    (r"^(?:don'?t|do not) forget to (?=set|add|put|wake)| so (?:that )?i (?:don'?t|won'?t) forget(?: it)?$", ""),
    (r"\bi (?:can'?t|cannot|can \w+ly) hear(?: you| it| this| that| anything| the \w+)?", "it is too quiet"),
    (r"\bi (?:don'?t|do not) (?:like|want to (?:hear|listen to))(?= this)", "i dislike"),
    (r"\b(?:(?:don'?t|do not) have any|have no|have run out of|ran out of)(?: more)?\b", "am out of"),
    (
        r"^remind me to (.+?) (?:and )?put (?:it |that )?on (?:my |the )?(list of things to do|to ?do list)$",
        r"add \1 to my \2",
    ),
    (r"^(i am out of .+) remind me on (my list)$", r"\1 add it to \2"),
    (r"\b(?:bear|keep) in mind$", "remember"),
    (r"\b(?:reminders? list|list of (?:my )?reminders|list of things to remember)\b", "reminders"),
    (r"\b(to|from|off|on|in) (?:an? )?(?=list$)", r"\1 the "),
    (r"(?<!about )(?<!of )\b(today|tomorrow|yesterday)'?s\b", r"\1"),
    (
        r"\b(next|this|that|last|previous|another|different) 1\b(?![:.]| (?:sec|min|hour|day|week|[ap]m))",
        r"\1 one",
    ),
    (r"\blist for (?:shopping|groceries)\b", "shopping list"),
    (r"^what (?:else )?do (?:i|we) (?:need|have) to (?:buy|get at the store)(?: today)?$", "read my shopping list"),
    (
        r"^what (?:else )?(?:do i (?:need|have)|have i got|is (?:there|left)) to do(?: today)?$",
        "read my to do list",
    ),
    # Adding what is there already does nothing, so such a condition can go.
    (
        r"^(?:do i have|(?:i am not sure|check|see)(?: to see)? (?:if|whether)(?: i have)?|is there|is|are) "
        rf"(.+?)(?: is| are)?(?: already)? on (.+? list) {_IF_ABSENT} (?:then )?"
        r"(?:add|put) (?:it|them)\b[\w ]{0,25}$",
        r"add \1 to \2",
    ),
    (r"^((?:add|put) .+ list) (?:if|unless) (?:it|they|i)\b[\w' ]{0,25}(?:already|there|on it|yet|did)$", r"\1"),
)
_REMINDER = re.compile(
    r"(?P<lead>.*?\b(?:remind(?:ers?|ed)?|remember|tell me(?=.* to ))\b"
    r"(?: me| for me| for myself)?(?: (?:set|up))*)(?P<rest> .+)"
)
_JOINT = re.compile(r"(?:to remind me )?(?:to|that says|that|about|of(?! my \w+$)|for|saying) ")
_KNOWN_LIST = r"to ?do'?s?|(?:grocery )?shopping|grocery|groceries|chores?|tasks?|errands?|(?:things|stuff) to do"
_LIST = re.compile(
    rf"\b(?:(?:my|the|our) )?(?:current )?list of (?P<of>{_KNOWN_LIST}|(?:things|items) (?:i \w+ )?to \w+)\b"
    rf"|\b(?:(?:my|the|our) )?(?:(?:current|whole|entire|complete) )?(?P<known>{_KNOWN_LIST}) list\b"
    r"|\b(?:my|the|our) (?:(?!(?:my|the|our|to|on|from|off|play|contacts?) )(?P<name>[\w']+"
    r"(?: (?!my|the)\w+)?) )?list\b(?! of)|\bmy (?P<short>to ?do'?s?|chores|tasks|groceries)\b"
)
_ONTO = r"(?:to|on|onto|on to|in|into) my list"
_ITEMS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:out of|low on|need(?: to (?:buy|get|do))?(?: more| some)?) (?P<item>.+?)(?: so| and)? (?:add|put) "
        rf"(?:it|that|them|some|those) {_ONTO}",
        r"\b(?:add|put|place|include|write|jot|throw|stick|insert|added|enter)(?: down)? "
        rf"(?!{_ONTO}|(?:in )?an order)(?P<item>.+?)(?: down)? {_ONTO}",
        r"\b(?:if|whether|sure(?: that)?) (?:i have )?(?P<item>.+?)(?: is| are)?(?: already)? (?:on|in) my list",
        r"\b(?:remove|delete|take|erase|cross|check|tick|scratch|strike|drop|get rid of|mark|clear|nix|cancel)"
        r"(?: off| out)? (?P<item>.+?)(?: as \w+)? (?:off of|out of|off|from|on) my list",
        r"\b(?:add to my list|my list (?:add|with|needs?|have|include|contain|to include|remove|delete|for)) "
        r"(?P<item>.+)",
        r"^(?P<item>.+?) (?:needs? to|has to|should|can) (?:be|go|come)(?: added| put| removed| taken)? "
        rf"(?:{_ONTO}|(?:off|from) my list)",
        r"^(?:is there|are there|is|are|do i have|i need|i want|i'd like) (?P<item>.+?)(?: to be)?"
        r"(?: already| still| listed| added| put| removed| taken)? (?:on|in|to|from|off|off of) my list",
    )
]
_NO_ITEM = re.compile(
    r"(?:all|every|any|what|the (?:items|things|contents))(?:thing)?\b.*"
    r"|(?:an? )?(?:new )?(?:item|thing)s?|something"
)
_OPEN = re.compile(
    r"(?:open up|open|launch|start up|start|fire up|bring up|pull up|run) (?:the |my |a )?(?P<application>.+)"
)
_PLACE = re.compile(
    r".*\b(?:in|for|at) (?P<place>[^\d]+?)(?: right now| at the moment| currently| today| now)?(?: what .+)?$"
)
_NAMED = re.compile(
    r"(?<=timer |alarm )(?:called|named|labell?ed|for (?:the|my)) (?P<name>[a-z' ]+?)(?=$| for | at )"
    r"|\b(?:an?|the|my) (?P<before>(?!new|second|quick|daily|same|current|next|countdown|other|security|house"
    r"|burglar|car|smoke|fire)[a-z']+)(?= timer\b| alarm\b)"
)
_ANOTHER = re.compile(r"and(?: then| also)?(?: another| a second| one| 1)*(?: alarm)?")


@dataclass(frozen=True)
class Frame:
    """One reading of a request: its words with stand-ins, and the values that those stand for."""

    words: str
    values: Mapping[str, str]


class Framer:
    """Finds the frames of a request."""

    def __init__(self, is_place: Callable[[str], bool]) -> None:
        self._is_place = is_place

    def frames(self, words: str, now: datetime) -> Iterator[Frame]:
        """The ways to read a request in its bare form, the most specific first."""
        for idiom, meaning in _IDIOMS:
            words = " ".join(re.sub(idiom, meaning, words).split())
        yield from filter(None, (_listed(words), _reminder(words, now)))
        if (place := _PLACE.search(words)) and self._is_place(place["place"]):
            yield Frame(_masked(place, "place", "london"), {"place": place["place"]})
        frame = _timed(words, now)
        if named := _NAMED.search(frame.words):
            frame = Frame(
                " ".join(frame.words.replace(named["before"] or named[0], "", 1).split()),
                {**frame.values, "name": named["name"] or named["before"]},
            )
        yield frame
        if opening := _OPEN.fullmatch(words):
            yield Frame("open something", {"application": opening["application"]})


def _masked(match: re.Match[str], group: str, stand_in: str) -> str:
    return f"{match.string[: match.start(group)]}{stand_in}{match.string[match.end(group) :]}"


def _timed(text: str, now: datetime) -> Frame:
    words = text.split()
    spans = list(time_spans(words, now))
    said = [" ".join(words[start:end]) for start, end in spans]
    joints = [" ".join(words[end:start]) for (_, end), (start, _) in pairwise(spans)]
    for (start, end), piece in zip(spans[::-1], said[::-1], strict=True):
        lead = [words[start]] if words[start] in ("at", "on", "for", "by", "in", "to", "after", "of") else []
        if length_in(piece):
            stand_in = "5 minutes"
        elif parse_day(piece, now.date()):
            stand_in = "today" if piece.endswith("today") and end - start < 3 else "tomorrow"
        else:
            stand_in = "7" if re.fullmatch(r"(?:\w+ )?\d+", piece) else "7 am"
        words[start:end] = [*lead, stand_in]
    links = [" and " if _ANOTHER.match(joint) else " " for joint in joints]
    time = "".join(piece + link for piece, link in zip(said, [*links, ""], strict=False))
    frame = " ".join(words)
    values = {"time": time} if said else {}
    numbers = re.findall(r"\b\d+\b", frame)
    if not said and len(numbers) == 1:
        frame = frame.replace(numbers[0], "7")
        values = {"time": numbers[0]}
    return Frame(frame, values)


def split_reminder(text: str, now: datetime) -> tuple[str, str]:
    """What to be reminded of, and the words at its end that say when."""
    words = text.split()
    start, end = max(time_spans(words, now), default=(0, 0))
    # "A table for 2" and "tickets for Friday" don't say when to be reminded, nor does "bus 42".
    bare_number = all(word.isdecimal() for word in words[start:end])
    if end < len(words) or not start or bare_number or words[start] in ("for", "of", "about", "to", "the"):
        return text, ""
    if words[start].isdecimal() and words[start + 1] in ("at", "on", "in", "tomorrow", "today", "every", "next"):
        start += 1
    return " ".join(words[:start]), " ".join(words[start:])


def _reminder(words: str, now: datetime) -> Frame | None:
    if not (match := _REMINDER.fullmatch(words)):
        return None
    rest = match["rest"].split()
    early = next((end for start, end in time_spans(rest, now) if start == 0), 0)
    joint = _JOINT.match(" ".join(rest[early:]))
    if not joint:
        return None
    lead = _timed(" ".join([match["lead"], *rest[:early]]), now)
    text = joint.string[joint.end() :]
    before = lead.values.get("time", "")
    after = ""
    if not re.search(r"\d|noon|hour|minute", before):
        text, after = split_reminder(text, now)
    if is_timely(text.split()[0]) and before:
        return None
    # A moment in the middle of the text may or may not be the reminder's.
    if not before and re.search(r"\b(?:at|in|on|every|next) (\S+)", text) and any(map(is_timely, text.split())):
        return None
    time = f"{before} {after}".strip()
    return Frame(f"{lead.words} {joint[0]}something", {"text": text} | ({"time": time} if time else {}))


def _listed(words: str) -> Frame | None:
    if not (found := list(_LIST.finditer(words))):
        return None
    match = found[-1]
    name = match["known"] or match["name"] or match["short"] or match["of"] or ""
    if name.startswith(("things", "items", "stuff")):
        name = "shopping" if name.endswith(("buy", "get")) else "to do"
    words = f"{words[: match.start()]}my list{words[match.end() :]}"
    values = {"list": name} if name else {}
    item = next(filter(None, (pattern.search(words) for pattern in _ITEMS)), None)
    if item and not _NO_ITEM.fullmatch(item["item"]):
        return Frame(_masked(item, "item", "something"), values | {"item": item["item"]})
    return Frame(words, values)
