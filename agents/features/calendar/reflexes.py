"""Makes calls of what the phrases in resources/phrases/en/calendar.yaml find."""

import re
from dataclasses import replace
from datetime import datetime

from agents.contracts.match import Match
from agents.language.durations import DURATION
from agents.language.event_times import for_the_occasion
from agents.language.moments import parse_when
from agents.language.periods import parse_period
from agents.language.plain import as_written
from agents.language.time_words import time_spans
from agents.reflex.doubts import is_doubtful_text, names_another_service, says_when
from agents.reflex.patterns import cuts
from agents.reflex.phrases import Heard
from agents.reflex.retiming import names_and_times, new_time

_NO_TITLE = re.compile(r"\d|\b(?:and|on|for|at|from|to|every|next|this|with)$|\b(?:called|named|titled)\b|^'")
"""Matches a title that still holds part of a time or a name of its own, or breaks off."""
_GENERAL = r"(?:calendar )?(?:meeting|appointment|event)"
_ONLY_SAYS_EVENT = re.compile(
    r"^(?:(?:an?|this|the|new|repeating|recurring|calendar) )*(?:event|entry)\b ?"
    r"(?:(?:for|called|named|titled|of) )?"
    r"|^(?:for|as|is) |^(?:this|it|that)$"
)
_ALL_DAY = re.compile(r"birthday|anniversary|holiday|vacation|wedding")
_AN_OCCASION = re.compile(
    r"\b(?:party|wedding|interview|lunch|dinner|brunch|class|lesson|exam|(?<!press )conference|reunion|(?<!up )call"
    r"|date)(?: with .+)?$"
)
"""A title that ends so is surely meant as an event's."""
_LENGTH = re.compile(
    rf"\b(?:for|lasting) ({DURATION.pattern})(?! from)|^(?:an? )?({DURATION.pattern})(?: long)? (?=[a-z])"
)
_FROM_TO = re.compile(
    r"\bfrom (?P<start>\d\d?(?::\d\d)?(?: ?[ap]m)?) (?:to|until|till) (?P<end>\d\d?(?::\d\d)?(?: ?[ap]m)?)(?= |$)"
)
_NO_EVENT = re.compile(
    r"\b(?:it|that|this|them|all|everything|and|but|if|alarms?|timers?|reminders?|list|e ?mails?|files?|room"
    r"|maintenance|reservation)\b"
)
_PART_OF_A_DAY = ("morning", "afternoon", "evening", "night")


def with_title_and_time(match: Match, heard: Heard) -> Match | None:
    """Splits the words into an event's title and its time. A meeting whose time of day isn't given asks for it."""
    given = match.args
    words = " ".join(given[name] for name in ("before", "whole", "timed", "after") if name in given)
    args = {"action": "create"}
    if length := _LENGTH.search(words):
        args["length"] = length[1] or length[2]
        words = " ".join(words.replace(length[0], " ").split())
    if span := _FROM_TO.search(words):
        words = words.replace(span[0], f"at {span['start']}")
    title, at = _title_and_time(words, heard)
    title = _ONLY_SAYS_EVENT.sub("", title)
    at = at if span else for_the_occasion(at, title, heard.now)
    when = parse_when(at, heard.now)
    if (
        is_doubtful_text(title)
        or _NO_TITLE.search(title)
        or _NO_EVENT.search(re.sub(r"(with \w+) and (?=\w+$)", r"\1 ", title))
        or says_when(title)
    ):
        return None
    if "before" not in given and names_another_service(title):  # "Book a taxi" asks for more than an entry.
        return None
    is_all_day = "before" in given or _ALL_DAY.search(title)
    # With no word for the calendar, only a day together with a time of day shows that an event is meant.
    has_an_hour = when and when.at and re.search(r"\bat |[ap]m\b|:|noon", at)
    if "timed" in given and not (when and (when.day or when.repeat) and (has_an_hour or is_all_day)):
        return None
    if not (when or re.search(rf"{_GENERAL}|\bwith\b|calendar|diary|entry", f"{title} {heard.words}")):
        return None
    if not when and re.match(r"(?:an )?appointment (?:for|to) ", title):  # That is made with someone else, first.
        return None
    name = as_written(re.sub("^(?:an?|the|my) ", "", title), heard.text)
    args |= {"title": name[0].upper() + name[1:]} if name else {}
    if when and (when.at or (is_all_day and (when.day or when.repeat))):
        args["at"] = (
            when.at.isoformat() if when.at and not when.repeat and not _is_in_the_small_hours(at, when.at) else at
        )
    if span and "at" in args:
        args["at"] = at.replace(f"at {span['start']}", "").strip() + f" {span[0]}"
    missing = tuple(each for each in ("title", "at") if each not in args)
    return replace(match, args=args, missing=missing, day="" if "at" in args else at)


def _is_in_the_small_hours(words: str, at: datetime) -> bool:
    return at.hour < 7 and not re.search(r"a ?m\b|morning|night", words)


def _title_and_time(words: str, heard: Heard) -> tuple[str, str]:
    """Takes the time out of the words, wherever it stands. A bare number, as in "room 4", is none."""
    for title, at in cuts(words):
        # In "parents evening" and "quiz night", the part of the day belongs to the name.
        if at and not at.isdecimal() and at.split()[0] not in _PART_OF_A_DAY and parse_when(at, heard.now):
            words = title
            break
    else:
        at = ""
    left = words.split()
    for start, end in reversed(list(time_spans(left, heard.now))):
        both = " ".join([*left[start:end], at]).strip()
        if (
            not "".join(left[start:end]).isdecimal()
            and left[start] not in _PART_OF_A_DAY
            and parse_when(both, heard.now)
        ):
            at = both
            del left[start:end]
    return " ".join(left), at


def with_the_new_time(match: Match, heard: Heard) -> Match | None:
    args = dict(match.args)
    verb, change = args.pop("verb", ""), args.pop("change")
    if verb in ("make", "") and (
        length := re.fullmatch(
            rf"(?:only |just )?({DURATION.pattern}(?: longer| shorter)?)(?: long)?(?: instead)?", change
        )
    ):
        return replace(match, args={**args, "length": length[1]})
    time = new_time(verb, change, heard.now)
    when = parse_when(time, heard.now)
    return replace(match, args={**args, "at": time}) if time and not (when and when.repeat) else None


def with_the_event(match: Match, heard: Heard) -> Match | None:
    args = dict(match.args)
    is_sure = bool(args.pop("surely", ""))
    if heard.words.startswith("take ") and not (is_sure or "off" in heard.words.split()):
        return None
    return _naming(
        replace(match, args={"action": args["action"]}),
        f"{args['event']} {args.get('after', '')}",
        heard,
        is_sure=is_sure,
    )


def with_the_alert(match: Match, heard: Heard) -> Match | None:
    """Without a length of time, the alert comes a quarter of an hour before the event."""
    args = {"action": "update", "alert": match.args.get("alert", "15 minutes")}
    return _naming(replace(match, args=args), match.args["event"], heard)


def with_the_event_and_time(match: Match, heard: Heard) -> Match | None:
    for event, time in names_and_times(match.args["verb"], match.args["rest"], heard.now):
        when = parse_when(time, heard.now)
        if not (when and when.repeat):
            return _naming(replace(match, args={"action": "move", "at": time}), event, heard)
    return None


def with_the_new_name(match: Match, heard: Heard) -> Match | None:
    args = dict(match.args)
    if is_doubtful_text(args["new_title"]) or re.search(r"\band (?:move|make|put|push)\b", args["new_title"]):
        return None
    name = as_written(args["new_title"], heard.text)
    args["new_title"] = name[0].upper() + name[1:]
    event = args.pop("event", "")
    return _naming(replace(match, args=args), event, heard) if event else replace(match, args=args)


def with_the_days(match: Match, heard: Heard) -> Match | None:
    if "day" not in match.args:
        return replace(match, missing=("days",))
    return match if parse_period(match.args["day"], heard.now) else None


def on_the_next_day(match: Match, heard: Heard) -> Match | None:
    period = parse_period(heard.last_args.get("day", "today"), heard.now)
    return (
        replace(match, args={**match.args, "day": str(period.end.date())}) if period and period.is_one_day else None
    )


def after_the_next(match: Match, heard: Heard) -> Match | None:
    return None if heard.last_args.get("which") else replace(match, args={**heard.last_args, "which": "second"})


def at_another_hour(match: Match, heard: Heard) -> Match | None:
    when = parse_when(heard.last_args.get("at") or heard.last_args.get("day", ""), heard.now)
    day = when and (when.day or (when.at and when.at.date()))
    return replace(match, args={"action": "free", "at": f"{day} at {match.args['hour']}"}) if day else None


def ahead_or_next(match: Match, heard: Heard) -> Match | None:
    """Without a day, a question is about the next event, the coming week, or today."""
    args = dict(match.args)
    rest = heard.words.replace(args.get("day", "\0"), "")
    if which := re.search(r"\b(?:first|last)\b", rest):
        return replace(match, args={"day": "today", **args, "which": which[0]})
    if "day" not in args and re.search(r"\bnext\b|^(?:when|what time)", rest):
        args["action"] = "next"
    elif "day" not in args and re.search(r"coming|future|pending|events|meetings|appointments", rest):
        args["day"] = "next 7 days"
    return replace(match, args=args)


def _naming(match: Match, words: str, heard: Heard, *, is_sure: bool = False) -> Match | None:
    """Adds what says which event is meant, from words such as "my 3 pm meeting" or "lunch with Tom on Friday".

    A title of its own holds only if the calendar has such an event, unless the request has named the calendar.
    """
    words = re.sub(
        r"\b(today|tomorrow|tonight|\w+day)'s\b",
        r"\1",
        re.sub(r"^(?:the|my|our|an?|th(?:is|at)(?= event| meeting| appointment)) | scheduled\b", "", words.strip()),
    )
    if called := re.match(rf"{_GENERAL} (?:called|named|titled) ", words):
        words, is_sure = words[called.end() :], True
    title, day = _title_and_time(re.sub(r" (?:that )?i have\b(?! with)", "", words), heard)
    if (when := parse_when(day, heard.now)) and when.repeat:  # As in "the daily stand-up".
        title, day = words, ""
    if not day and (days := re.search(r" ((?:this|next) (?:week|weekend|month))$", title)):
        title, day = title[: days.start()], days[1]
    if not title or _NO_EVENT.search(title):
        return None
    args = {"day": day} if day else {}
    if which := re.match(
        r"(next|up ?coming)(?: up ?coming)? |(first|last) (?=.*(?:meeting|appointment|event)$)", title
    ):
        args["which"] = which[2] or "next"
        args |= {"day": day or "today"} if which[2] else {}
        title = title[which.end() :]
    if general := re.fullmatch(rf"{_GENERAL}(?: (?:i have )?with (.+))?", title):
        args |= {"person": as_written(general[1], heard.text)} if general[1] else {}
        if not args and match.args["action"] != "search":
            return replace(match, missing=("title",), question="Which event?") if "at" not in match.args else None
        return replace(match, args={**match.args, **(args or {"which": "next"})})
    name = re.sub(rf" {_GENERAL}$", "", title)
    is_surely_an_event = name != title or _AN_OCCASION.search(title)
    args["title"] = as_written(name, heard.text)
    return replace(match, args={**match.args, **args}, if_known=not (is_sure or is_surely_an_event))
