"""Requests about the calendar, mail, contacts, projects and digests, matched by pattern against the bare form."""

import re
from collections.abc import Iterator
from datetime import datetime

from agents.contracts.match import Match
from agents.language.durations import DURATION
from agents.language.moments import parse_when
from agents.language.periods import parse_period
from agents.language.plain import as_written
from agents.reflex.doubts import is_doubtful_text

_CALENDAR = r"(?:my|the) (?:calendar|agenda|schedule|diary)"
_EVENTS = r"(?:meetings?|appointments?|events?|plans)"
_EVENT = r"(?:meeting|appointment|event)"
_MAIL = r"(?:e ?mails?|mails?)"
_SHOW = r"(?:show|show me|tell me|read|read me|list|check|give me|what is|what are)"
_DAY, _MAYBE_DAY = r"(?P<day>.+)", r"(?: (?P<day>.+))?"
_WHO = r"(?P<name>(?!my\b|your\b|the\b|our\b|it\b|that\b)[^\d ]+(?: [^\d ]+){0,2}?)"
_FROM = r"(?P<sender>[^ ]+(?: [^ ]+){0,2}?)"
_PROJECT = r"(?:the |my )?(?:project (?P<project>.+?)|(?P<project_>.+?) project)"
_ON = r"(?:the |my )?(?P<project>.+?)"
_DIGEST = r"(?:digest|briefing)"
_SPAN = r"(?:(?P<span>hourly|daily|weekly) |morning )?"
_RULES: list[tuple[str, dict[str, str], str]] = [
    ("calendar", {"action": "agenda"}, form)
    for form in (
        rf"(?:check |tell me |show me )?what is on(?: {_CALENDAR})? {_DAY}",
        rf"(?:do i have|are there) any (?:calendar )?{_EVENTS} (?:on|in) {_CALENDAR} {_DAY}",
        rf"how many {_EVENTS} do i have {_DAY}",
        rf"{_SHOW} (?:on |in )?{_CALENDAR}(?: like)?{_MAYBE_DAY}",
        rf"what (?:do i have|have i got) (?:(?:on|in) {_CALENDAR}|planned|scheduled|going on"
        rf"|coming up){_MAYBE_DAY}",
        rf"what (?:do i have|have i got|am i doing) {_DAY}",
        rf"(?:do i have|have i got|is there) anything (?:planned |scheduled )?(?:(?:on|in) {_CALENDAR} )?{_DAY}",
        rf"(?:(?:do i have|have i got|are there) (?:any |an? )?|any |{_SHOW} my ){_EVENTS}(?: scheduled"
        rf"| planned)? {_DAY}",
        rf"what {_EVENTS} (?:do i have|have i got)(?: scheduled| planned)?{_MAYBE_DAY}",
        rf"(?:what|how) does {_CALENDAR} look(?: like)?{_MAYBE_DAY}",
    )
] + [
    ("calendar", {"action": "next"}, rf"(?:what|when|what time) is my next {_EVENT}|what is next on {_CALENDAR}"),
    (
        "calendar",
        {"action": "next"},
        rf"(?:when|what time) is my (?:next )?(?P<title>.+ {_EVENT}|{_EVENT} with .+?)(?: scheduled(?: for)?)?",
    ),
    ("calendar", {"action": "free"}, rf"(?:when )?am i (?:free|available) {_DAY}"),
    ("calendar", {"action": "free"}, r"am i (?:free|available) (?P<at>.+)"),
    (
        "email",
        {"action": "unread"},
        r"(?:(?:do i have|have i got|is there|are there|did i get) )?(?:any )?(?:new|unread) "
        rf"{_MAIL}(?: from {_FROM})?{_MAYBE_DAY}",
    ),
    (
        "email",
        {"action": "unread"},
        rf"(?:(?:do i have|have i got|is there|are there) (?:any )?|any ){_MAIL}"
        rf"|check (?:my |the |for )?(?:new )?(?:{_MAIL}|inbox)",
    ),
    (
        "email",
        {"action": "unread"},
        rf"{_SHOW} my (?:new|unread) {_MAIL}|how many (?:new|unread) {_MAIL}(?: do i have)?",
    ),
    (
        "email",
        {"action": "search"},
        r"(?:(?:do i have|have i got|is there|are there|did i get|check|find|show|show me) (?:any |an |my |the )?"
        rf"|any ){_MAIL} from {_FROM}{_MAYBE_DAY}",
    ),
    (
        "email",
        {"action": "search"},
        rf"(?:(?:find|show|show me|do i have|any) (?:any |my |the )?{_MAIL} about|search my {_MAIL} for) "
        r"(?P<query>.+)",
    ),
    (
        "email",
        {"action": "read", "folder": "inbox"},
        rf"read (?:me )?(?:my|the) (?:last|latest|newest|most recent) {_MAIL}",
    ),
    (
        "email",
        {"action": "read"},
        rf"read (?:me )?(?:my|the) (?:last |latest |newest )?{_MAIL} from {_FROM}"
        r"|read (?:me )?(?:that|this|the) e ?mail",
    ),
    ("email", {"action": "archive"}, r"archive (?:that|this|the) (?:e ?mail|mail|message)"),
    *(
        ("contact", {"action": "search", "detail": detail}, form)
        for detail, noun in (
            ("phone", r"(?:phone |mobile |cell |telephone )?number"),
            ("email", r"e ?mail(?: address)?"),
            ("address", "address"),
        )
        for form in (rf"(?:what is|give me|tell me|find|look up) {_WHO}'s? {noun}",)
    ),
    (
        "contact",
        {"action": "search"},
        rf"(?:find|look up) {_WHO} in my (?:contacts|address book)|{_SHOW} my contacts",
    ),
    ("project", {"action": "list"}, rf"{_SHOW} my projects|what projects do i have"),
    ("project", {"action": "status"}, rf"(?:what is the )?status of {_PROJECT}"),
    ("project", {"action": "status"}, rf"how is {_PROJECT}(?: going| doing)?"),
    ("project", {"action": "create"}, r"(?:create|start|add) a (?:new )?project (?:called|named) (?P<project>.+)"),
    (
        "project",
        {"action": "start"},
        rf"(?:start tracking (?:my )?time (?:on|for)|start the clock on|clock in (?:on|to)) {_ON}",
    ),
    ("project", {"action": "stop"}, r"stop (?:tracking(?: my)?(?: time)?|time tracking)|clock out"),
    (
        "project",
        {"action": "log"},
        rf"log (?P<amount>{DURATION.pattern}) (?:on|to) {_ON}(?: (?P<day>today|yesterday))?",
    ),
    (
        "digest",
        {"action": "get"},
        rf"(?:{_SHOW} )?(?:my |the |a )?{_SPAN}{_DIGEST}|brief me|catch me up"
        r"|(?:what|how) does my day look(?: like)?",
    ),
    ("digest", {"action": "get", "span": "weekly"}, r"(?:what|how) does my week look(?: like)?"),
    ("digest", {"action": "cancel"}, rf"(?:cancel|stop|turn off) (?:my|the) {_SPAN}{_DIGEST}"),
]
_COMPILED = [(tool, args, re.compile(form)) for tool, args, form in _RULES]
_ADD = re.compile(
    r"(?:add|put) (?P<before>.+?) (?:to|on|in) (?:my|the) (?:calendar|diary)(?: (?P<after>.+))?"
    rf"|(?:schedule|book|set up) (?:an? )?(?P<whole>{_EVENT} with .+)"
)
_JOINED = re.compile(r"n't\b|\b(?:and|or|then|but|if|not|about|from|that|me|yet|please)\b")


def about_the_day(words: str, text: str, now: datetime) -> Match | None:
    for tool, args, form in _COMPILED:
        if found := form.fullmatch(words):
            values = {name.rstrip("_"): value for name, value in found.groupdict().items() if value}
            if tool == "email" and (later := _sender_and_day(values, now)):
                values = later
            if all(_is_plain(name, value, now) for name, value in values.items()):
                said = {
                    name: value if name in ("day", "at", "span", "amount") else as_written(value, text)
                    for name, value in values.items()
                }
                return Match(tool, args | said)
    return _to_add(words, text, now)


def _cuts(words: str) -> Iterator[tuple[str, str]]:
    parts = words.split()
    return ((" ".join(parts[:at]), " ".join(parts[at:])) for at in range(len(parts) + 1))


def _sender_and_day(values: dict[str, str], now: datetime) -> dict[str, str] | None:
    """A name may have several words, and "from yesterday" names nobody."""
    for sender, day in _cuts(f"{values['sender']} {values.get('day', '')}") if "sender" in values else ():
        if (not day or parse_period(day, now)) and len(sender.split()) <= 3:
            return {name: value for name, value in (("sender", sender), ("day", day)) if value}
    return None


def _is_plain(name: str, value: str, now: datetime) -> bool:
    if name == "day":
        return parse_period(value, now) is not None
    if name == "at":
        return (when := parse_when(value, now)) is not None and when.at is not None
    return name == "amount" or not _JOINED.search(value)


def _to_add(words: str, text: str, now: datetime) -> Match | None:
    if not (found := _ADD.fullmatch(words)):
        return None
    for title, rest in _cuts(found["before"] or found["whole"]):
        at = f"{rest} {found['after'] or ''}".strip()
        if title and (when := parse_when(at, now)) and (when.at or (when.day and not found["whole"])):
            if (
                is_doubtful_text(title)
                or re.search(r"\d|\b(?:and|on|for|at|from|to|every|next|this)$", title)
                or re.fullmatch(rf"(?:an? |the |this )?(?:new )?{_EVENT}", title)
            ):
                return None
            name = as_written(re.sub("^an? ", "", title), text)
            return Match(
                "calendar",
                {
                    "action": "create",
                    "title": name[0].upper() + name[1:],
                    "at": when.at.isoformat() if when.at and not when.repeat else at,
                },
            )
    return None
