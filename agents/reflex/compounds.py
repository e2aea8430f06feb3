"""Takes a sentence that holds several requests, if each of them is a reflex by itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from agents.contracts.match import STOP, Match, without_lookups
from agents.language.parts import VERBS, is_question, opening
from agents.language.plain import is_aside, plain

MOST_JOINTS = 8
_JOINT = re.compile(
    r"(?i)(?:[.!?;,]\s+|\s+(?=(?:and|then|plus)\s))"
    r"(?:(?:oh|and|then|also|plus|after that|while you're at it|second(?=,)),? )*"
)
_CONJUNCTION = re.compile(r"(?i)[a-z]")
_OPEN_ENDED = ("text", "body", "query")
"""The arguments that run to the end of their sentence, and so may have an "and" and a verb of their own."""
_ONLY_OPENS = re.compile(r"good (?:morning|evening)|hello|hi|never ?mind|actually|no|wait|first|forget it")
_ANOTHER = re.compile(
    r"(?i)(?:(?:set|start) )?(?:another|a second|a new|one)(?: one| more)?(?= (?:for|at|in|on)\b)"
)
_SHORT_ORDER = re.compile(r"(?i)(?:lock|unlock|dim|brighten|unmute|snooze|shuffle|suspend|undo|tell me)\b")
_ENDS_IN_A_LIST = re.compile(r"(?i) (?:to|on) (?:the|my) [\w -]+ list\W*$")
_A_DAY = re.compile(r"(?i)tomorrow|(?<!to)day\b")
_A_DAY_OR_MORE = re.compile(r"(?i)tomorrow|day|night|[\d ][ap]\.?m\b|noon|minute|hour|\d(?:st|nd|rd|th)|this ")
_ALSO = re.compile(r"(?i),? (?:too|as well|also)(?=[.!?]*$)")


def joined(matches: Sequence[Match]) -> Match | None:
    """One match for several requests. Warden can keep only one question open, and a stop would end them all."""
    parts = [part for each in matches for part in (replace(each, more=()), *each.more)]
    if sum(bool(each.missing) for each in parts) > 1 or any(each.tool == STOP or each.dictation for each in parts):
        return None
    return replace(parts[0], more=tuple(parts[1:]))


class Splitter:
    """Cuts one sentence where both sides are requests."""

    def __init__(self, understand: Callable[[str, Match | None], Match | None], own_noun: re.Pattern[str]) -> None:
        """`understand` also gets the request that comes before its words in the same sentence, if one does."""
        self._understand = understand
        self._own_noun = own_noun

    def split(self, text: str, before: Match | None = None) -> Match | None:
        """Prefers a cut that needs nothing looked up: "remove milk and eggs from the list" names no event."""
        joints = list(_JOINT.finditer(text))
        doubtful = None
        for joint in joints if len(joints) <= MOST_JOINTS else ():
            first, rest = text[: joint.start()], text[joint.end() :]
            if not _CONJUNCTION.search(joint[0]) and re.match(r"(?i)(?:to|that|about) ", rest):
                continue  # As in "remind me in a minute, to check the oven".
            if is_aside(first) or (before is None and _ONLY_OPENS.fullmatch(plain(first))):
                found = self.split(rest, before) or self._understand(rest, before)
            else:
                found = self._both(first, rest, before)
            if without_lookups(found):
                return found
            doubtful = doubtful or found
        return None if doubtful and without_lookups(self._understand(text, before)) else doubtful

    def _both(self, first: str, rest: str, before: Match | None) -> Match | None:
        wordings = list(self._in_full(first, _ALSO.sub("", rest)))
        if not wordings or not (one := self._understand(first, before)) or one.reply:
            return None
        is_open_ended = any(plain(first).endswith(plain(str(one.args.get(name, "\0")))) for name in _OPEN_ENDED)
        for wording in wordings:
            other = self.split(wording, one) or self._understand(wording, one)
            if not other or other.reply:
                continue
            if is_open_ended and (other.missing or other.if_known or not self._own_noun.search(wording)):
                return None
            # A second thing to play would cut off the first, and one that follows "open Spotify" is meant for that.
            if one.args.get("action") in ("play", "open") and other.args.get("action") == "play":
                return None
            # In "wake me tomorrow at 6 and remind me at 8 to …", the day may hold for both.
            if "text" in other.args and _A_DAY.search(first) and not _A_DAY_OR_MORE.search(wording):
                return None
            return one if other == one else joined([one, other])
        return None

    def _in_full(self, first: str, rest: str) -> Iterator[str]:
        """The second request, with the words that it leaves out because the first has them."""
        noun = re.search(r"(?i)\b(?:timer|alarm|reminder)\b|\bwake\b", first)
        if noun and (another := _ANOTHER.match(rest)):
            yield f"set a {noun[0].lower().replace('wake', 'alarm')}{rest[another.end() :]}"
            return
        if noun and (one := re.match(r"(?i)(?:an?|another) [\w -]+? (?:minute|hour|second|[ap]m) (one)\b", rest)):
            yield f"set {rest[: one.start(1)]}{noun[0].lower().replace('wake', 'alarm')}{rest[one.end() :]}"
            return
        if opening(rest) in VERBS or is_question(rest):
            yield rest
            # In "add rice to my shopping list and book the hall to my to-do list", the second verb is an entry's.
            if opening(first) in ("add", "put") and all(map(_ENDS_IN_A_LIST.search, (first, rest))):
                yield f"add {rest}"
            return
        verb = re.search(rf"(?i)\b{re.escape(opening(first))}(?: on| off)?\b", first)
        # In "put wash and dry the towels on my list", the list is named once for all of it.
        shares_a_list = " list" in rest and " list" not in first
        if (
            verb
            and opening(first) in VERBS
            and not shares_a_list
            and re.search(r"(?i)\b(?:an?|the|my)\b|^(?:at|in) |^to .+ (?:at|in|on) ", rest)
        ):
            yield f"{verb[0]}{' me' if opening(first) in ('remind', 'wake') else ''} {rest}"
        if opening(first) in ("add", "put") and _ENDS_IN_A_LIST.search(first) and len(rest.split()) <= 3:
            yield f"and {rest}"
        # By itself, "the 6:30 alarm" would ask for a new one.
        if not (shares_a_list or re.match(r"(?i)(?:the|my) ", rest)) and (
            self._own_noun.search(rest) or _SHORT_ORDER.match(rest)
        ):
            yield rest
