"""Makes calls of what the phrases in resources/phrases/en/reminders.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.chores import CHORE
from agents.language.moments import near, parse_iso, parse_when
from agents.language.plain import as_written, plain
from agents.language.time_words import is_timely, length_in, time_spans
from agents.reflex.doubts import is_doubtful_text, says_when
from agents.reflex.frames import split_reminder
from agents.reflex.patterns import cuts
from agents.reflex.phrases import Heard
from agents.reflex.retiming import as_if_said_at_first, names_and_times, new_time

_JOINT = re.compile(r"^(?:(?:to remind me|that|to|about|of|for|there is|i have|i've got) )+")
_NO_ERRAND = re.compile(
    r"^(?:me|my bank|him|her|them|everyone|with|all)\b|\b(?:and|you|your|remind\w*|alarm|news|weather|e ?mails?)\b"
)


def naming_one(match: Match, heard: Heard) -> Match | None:
    """Passes on the name of the one reminder that is meant. In "pause the reminder", "the" is no name."""
    if " and " in heard.words:
        return None
    name = re.sub(r"^(?:the|my)$", "", match.args["name"])
    if match.if_known and (not name or parse_when(name, heard.now)):
        return None
    return replace(match, args={**match.args, "name": name})


def with_the_new_time(match: Match, heard: Heard) -> Match | None:
    args = dict(match.args)
    verb, change = args.pop("verb", ""), args.pop("change")
    time = new_time(verb, change, heard.now)
    # After "in 20 minutes", "make that 30" is as long from now.
    before = f"{heard.previous.request} {heard.last_args.get('at')}" if heard.previous else ""
    delay = re.search(r"\bin (?:\d+|an?|half an) (minute|hour)", before)
    if delay and verb in ("make", ""):
        length = f"{change} {delay[1]}s" if change.isdecimal() else change
        time = f"in {length.removeprefix('in ')}" if length_in(length) else time
    if not time and "id" not in args and (about := re.fullmatch(r"(?:to|about|for) (.+)", change)):
        args["name"], time = next(names_and_times(verb, about[1], heard.now), ("", ""))
    when = parse_when(time, heard.now)
    if not time or not (args.get("id") or args.get("name")):
        return None
    return replace(
        match,
        args={**args, "repeat" if when and when.repeat and not when.at else "at": as_if_said_at_first(time, heard)},
    )


def with_the_new_words(match: Match, heard: Heard) -> Match | None:
    """Without "make it say", the words must plainly be a thing to do, or a person in place of another."""
    args = dict(match.args)
    is_explicit = "text" in args
    words = args.pop("text", "") or args.pop("chore").removeprefix("to ")
    written = as_written(words, heard.text)
    replaces_a_name = CHORE.match(str(heard.last_args.get("text"))) and re.match(r"(?:the|my) |[A-Z]", written)
    if is_doubtful_text(words) or any(map(is_timely, words.split())):
        return None
    return (
        replace(match, args={**args, "text": written})
        if is_explicit or CHORE.match(words) or replaces_a_name
        else None
    )


def with_words_and_time(match: Match, heard: Heard) -> Match | None:
    """For wordings that no frame has. The time must stand at the start of the words or at their end."""
    words = match.args["rest"].split()
    early = next((end for start, end in time_spans(words, heard.now) if start == 0), 0)
    text, late = split_reminder(_JOINT.sub("", " ".join(words[early:])), heard.now)
    at = " ".join([*words[:early], late]).strip()
    when = parse_when(at, heard.now)
    is_unclear = is_doubtful_text(text) or says_when(text) or any(map(is_timely, text.split()))
    if not text or is_unclear or _NO_ERRAND.search(text) or (at and not when):
        return None
    # With no time, "notify my bank" and "remind me of your name" are other things.
    if not when and not re.match(
        r"(?:(?:remind|notify) me|set|add|create|make).* (?:meeting|appointment|birthday|event)", heard.words
    ):
        return None
    args = {"action": "create", "text": as_written(text, heard.text)}
    return (
        replace(match, args={**args, "at": at})
        if when and when.at
        else replace(match, args=args, missing=("at",), day=at)
    )


def once_more(match: Match, heard: Heard) -> Match | None:
    """The reminder that was just set, at a further time. That is on the same day, unless it names its own."""
    words = match.args["at"]
    first = parse_iso(str(heard.last_args.get("at")), heard.now)
    when = parse_when(words, heard.now)
    if not (first and when and when.at) or when.repeat or heard.last_args.get("repeat"):
        return None
    if not (when.day or length_in(words.removeprefix("in "))):
        when = parse_when(f"{first.date()} {near(words, first)}", heard.now)
    if not (when and when.at):
        return None
    return replace(match, args={"action": "create", "text": heard.last_args["text"], "at": when.at.isoformat()})


def about_the_entry(match: Match, heard: Heard) -> Match | None:
    text = match.args.get("item") or heard.last_args.get("item")
    when = parse_when(match.args["at"], heard.now)
    if not (text and when and when.at) or when.repeat:
        return None
    return replace(match, args={"action": "create", "text": text, "at": when.at.isoformat()})


def with_another_ending(match: Match, heard: Heard) -> Match | None:
    """After "call Mum", the words "not Mum, Dad" make it "call Dad"."""
    args = dict(match.args)
    text = str(heard.last_args.get("text"))
    for old, new in cuts(args.pop("denied")):
        if old and 0 < len(new.split()) <= 2 and plain(text).endswith(f" {old}") and not is_doubtful_text(new):
            kept = text.removesuffix(as_written(old, text))
            return replace(match, args={**args, "text": kept + as_written(new, heard.text)})
    return None
