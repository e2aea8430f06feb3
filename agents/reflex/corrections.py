"""Rewrites a sentence in which the speaker corrects themselves, as in "for six, no, six thirty"."""

import re
from collections.abc import Callable
from datetime import datetime

from agents.contracts.match import Match
from agents.language.chores import CHORE, reworded
from agents.language.days import take_day
from agents.language.durations import DURATION
from agents.language.parts import VERBS, is_question, opening
from agents.language.plain import as_written, is_aside, plain
from agents.language.repeats import take_repeat
from agents.language.time_words import is_timely, length_in, time_spans
from agents.language.wording import MONTHS

Understand = Callable[[str], Match | None]

_SIGN = (
    r"(?:no|(?<=\d, )now(?=,? \d)|nope|sorry|wait|actually|oops|(?:or )?rather|i meant?|scratch that"
    r"|hang on|hold on|never ?mind|forget that"
    r"|(?:better |let's |can you )?(?:make|change) (?:it|that)(?: to)?)"
)
_MARKER = re.compile(
    rf"(?i)(?P<pause>[,.;…—–]+| -)? (?:(?:oh|um|uh|er|erm|hmm),? )*(?P<signs>{_SIGN}(?:[,.]? {_SIGN})*)[,.]? "
)
_ENDING = re.compile(r"(?i)(?:,? (?:instead|please|rather))*[.!?]*$")
_CLOCK = re.compile(
    r"(?<![\w:-])(?:(?:a )?(?:quarter|half|\d+)(?: minutes)? (?:past|to|after) |half )?"
    r"(?:noon|midday|midnight|\d\d?(?:[:. ]\d\d)?)(?: o'?clock)?(?P<half> ?[ap]m)?(?![\w:-])"
)
_DATE = re.compile(rf"(?:{'|'.join(MONTHS)}) \d+|\d+ (?:of )?(?:{'|'.join(MONTHS)})")
_HAS_ITS_HALF = re.compile(r"[ap]m\b|noon|mid|morning|evening|night|\b(?:1[3-9]|2\d):")
_LEAD = re.compile(r"^(?:at|on|for|in|to|by) ")
_NO_NAME = re.compile(r"(?i)\b(?:i|we|you|he|she|they|it|that|is|are|not|no|more|later|matter|never)\b|n['’]t\b")
_NAMED_BY = ("item", "place", "query", "text", "title", "name", "sender")
_SUM = re.compile(r"\d[\d.]*(?: ?(?:percent of|times|plus|minus|divided by|multiplied by|[x+*/-]) ?\d[\d.]*)+$")
_A_PERSON = re.compile(r"(?P<name>[A-Z][a-z]+)(?:(?P<owns>['’]s)\b|(?=,? (?:that|saying)\b))")
_LONGEST_NAME = 5


def corrected(text: str, now: datetime, understand: Understand) -> str:
    """The sentence as it was meant. It comes back unchanged unless the correction is plain."""
    for marker in _MARKER.finditer(text):
        said, correction = text[: marker.start()], _ENDING.sub("", text[marker.end() :])
        meant = _of_the_same_form(said, correction) if marker["pause"] else ""
        meant = meant or _with_the_time(said, correction, now, is_set_off=bool(marker["pause"]))
        # Without a pause, "no" may be one of the request's own words.
        if not meant and (marker["pause"] or " " in marker["signs"]):
            meant = _said_afresh(marker["signs"], correction, understand) or _with_the_name(
                said, correction, understand
            )
        if meant and not is_aside(said):
            return corrected(meant, now, understand)
    return text


def _of_the_same_form(said: str, correction: str) -> str:
    """Replaces what the correction denies, or the sum or the person that ends `said` with the correction's own."""
    if denial := re.fullmatch(r"(?i)not ([\w' ]+?)(?:,| but) (?:but )?([\w' ]+)", correction):
        return _replaced(said, plain(denial[1]), denial[2], "")
    if _SUM.fullmatch(plain(correction)) and (old := _SUM.search(plain(said))):
        return _replaced(said, old[0], correction, "")
    if (step := re.fullmatch(r"(of|times|plus|minus|by) [\d.]+", plain(correction))) and (
        old := re.search(rf"\b{step[1]} [\d.]+$", plain(said))
    ):
        return _replaced(said, old[0], correction, "")
    new, old = _A_PERSON.match(correction), re.search(r"(?<= )[A-Z][a-z]+(?:['’]s(?P<thing>(?: [a-z]+)*))?$", said)
    if not (new and old) or is_timely(new["name"].lower()) or is_timely(old[0].lower()):
        return ""
    if bool(new["owns"]) != (old["thing"] is not None) or re.search(r"[A-Z][a-z]+ $", said[1 : old.start()]):
        return ""
    return f"{said[: old.start()]}{correction}{old['thing'] if correction == new[0] and new['owns'] else ''}"


def _with_the_time(said: str, correction: str, now: datetime, *, is_set_off: bool) -> str:
    """A time from earlier in the sentence is corrected only after a pause, by words that say nothing else."""
    old_words = plain(said).split()
    new_words = plain(correction).split()
    if not (old_words and new_words):
        return ""
    new = next((" ".join(new_words[:end]) for start, end in time_spans(new_words, now) if start == 0), "")
    olds = [" ".join(old_words[start:end]) for start, end in time_spans(old_words, now)]
    if number := re.match(r"(?:(?:to|by) )?\d+\b", " ".join(new_words)):
        new = new or number[0]
        if old_words[-1].isdecimal() and not (olds and " ".join(old_words).endswith(olds[-1])):
            return _replaced(said, old_words[-1], _LEAD.sub("", new), _after(correction, new))
    for old in reversed(olds if new else []):
        is_next_to_it = " ".join(old_words).endswith(old)
        if (is_next_to_it or (is_set_off and new == " ".join(new_words))) and (
            meant := _merged(old, _LEAD.sub("", new), now)
        ):
            return _replaced(said, old, meant, _after(correction, new))
    return ""


def _merged(old: str, new: str, now: datetime) -> str:
    """The time `old` with what `new` says of it. What isn't said again stays, such as the day or "pm"."""
    if length_in(old):
        if length_in(new):
            return DURATION.sub(new, old)
        return re.sub(r"\d+", new, old) if new.isdecimal() and len(re.findall(r"\d+", old)) == 1 else ""
    if length_in(new):
        return re.sub(r"\d+$", new, old) if re.fullmatch(r"(?:(?:for|in|by) )?\d+", old) else ""
    old_clock, new_clock = (_CLOCK.search(_DATE.sub(lambda date: "_" * len(date[0]), each)) for each in (old, new))
    if new_clock and old_clock and not _HAS_ITS_HALF.search(new):
        new = f"{new[: new_clock.end()]}{old_clock['half'] or ''}{new[new_clock.end() :]}"
    if _has_a_day(new, now):
        if not _has_a_day(old, now):
            return f"{old} {new}" if not new_clock else f"{_lead(old)}{new}"
        return f"{_lead(old)}{new}" + (f" at {old_clock[0]}" if old_clock and not new_clock else "")
    if new_clock and old_clock:
        day = old[old_clock.end() :] if not _HAS_ITS_HALF.search(new) else _without_its_half(old[old_clock.end() :])
        return f"{old[: old_clock.start()]}{new}{day}"
    return ""


def _without_its_half(words: str) -> str:
    return re.sub(r" in the (?:morning|afternoon|evening)", "", words)


def _lead(words: str) -> str:
    return found[0] if (found := _LEAD.match(words)) else ""


def _has_a_day(words: str, now: datetime) -> bool:
    try:
        return bool(take_repeat(words)[0] or take_day(words, now.date())[0] or re.search("tonight|this", words))
    except (ValueError, OverflowError):
        return False


def _after(text: str, first_words: str) -> str:
    return text.partition(as_written(first_words, text))[2]


def _replaced(text: str, old_words: str, new: str, rest: str) -> str:
    written = re.escape(as_written(old_words, text))
    found = list(re.finditer(rf"(?<!\w){written}(?!\w)", text))
    return f"{text[: found[-1].start()]}{new}{text[found[-1].end() :]}{rest}" if found else ""


def _said_afresh(signs: str, correction: str, understand: Understand) -> str:
    """The correction, if it is a whole request that takes the first one's place."""
    takes_back = re.search(r"(?i)\b(?:no|scratch|mean|mind|forget)\b", signs) and not re.search(
        r"(?i)make|change", signs
    )
    match = (
        understand(correction) if takes_back and (opening(correction) in VERBS or is_question(correction)) else None
    )
    return correction if match and not (match.missing or match.if_known or match.reply) else ""


def _with_the_name(said: str, correction: str, understand: Understand) -> str:
    """Replaces the thing that the request names, or the list that it is for."""
    other_list = re.fullmatch(r"(?i)(?:(?:put it )?(?:to|on|from) )?((?:the|my) [\w -]+ list)", correction)
    if other_list:
        first_list = re.search(r"(?i)\b(?:the|my) (?:[\w-]+ ){0,2}list$", said)
        return f"{said[: first_list.start()]}{other_list[1]}" if first_list else ""
    verb = re.fullmatch(r"(?i)(.*?\b(?:add|put|remove|take|cross) )(?!.*(?:,|\b(?:and|list)\b)).+", said)
    if verb and re.search(r"(?i). (?:to|on|from|off) .*list\b", correction):
        return f"{verb[1]}{correction}"
    correction = re.sub(r"(?i)^the one (?=with |from )", "", correction)
    lead = re.match(r"(?:to|with|from|in) (?=[A-Z])", correction)
    if lead and (last := re.search(rf"(?i)\b{lead[0]}\S+(?: \S+)?$", said)):
        return f"{said[: last.start()]}{correction}"
    if _NO_NAME.search(correction) or is_aside(correction) or not 0 < len(correction.split()) <= _LONGEST_NAME:
        return ""
    match = understand(said)
    name = next((each for each in _NAMED_BY if match and match.args.get(each)), "")
    if not (match and name):
        return ""
    old = re.split(r",? and |, ", match.args[name])[-1] if name == "item" else match.args[name]
    if (name == "text" and not CHORE.match(old)) or (
        plain(correction).split()[0] in VERBS and not CHORE.match(old)
    ):
        return ""
    return _replaced(said, plain(old), reworded(old, _LEAD.sub("", correction)), "")
