"""Takes the words for an event or a message apart into a tool's selectors: title, person, day and which."""

import re

from agents.language import words
from agents.language.spans import Span, Words
from agents.seat.guided.scene import Choice, Scene
from agents.seat.guided.slots.things import EVENT_NOUN, MESSAGE_NOUN, ORDER, place_in_order

_FILLER = (
    "future", "calendar", "diary", "schedule", "inbox", "new", "recent", "one", "ones", "unread",
    "whatever", "anything", "thing", "things", "stuff",
)  # fmt: skip
_ALL_OF_THEM = r"(?i)\b(?:both|all) (?:of )?th[eo]se\b|\b(?:archive|delete|bin|trash|mark) them\b"
_TOPIC = re.compile(r"(?i)(?<= about )[^|?\ue000]+?(?= (?:to|on to|saying|and|that|with)\b|[.,?|]|\s*$)")


def event(choice: Choice, scene: Scene, rest: Words, *, reads: bool) -> dict[str, str]:
    """Returns the selectors for an event. `rest` is the request without the words that other slots have taken."""
    days = rest.days()
    moments = rest.moments()
    people = scene.persons(rest)
    if not people and rest.matches(r"\bwith (?:them|him|her)\b"):
        people = scene.persons(scene.whole)
    title = choice.value if choice.known else _own_words(choice, rest, [*days, *moments, *people], EVENT_NOUN)
    if title and not choice.known:
        said = words.content(title)
        known = [
            each
            for each in scene.things("event")
            if said <= words.content(each) or (reads and said & words.content(each))
        ]
        title = known[0] if len(known) == 1 else title
    # A known title may hold words for a day or an order, as "Friday drinks" and "First aid" do.
    rest = rest.without(choice.said) if choice.known else rest
    days = rest.days()
    day = days[0].text if days else ""
    hours = [when.at for each in moments if (when := rest.when(each)) and when.at and not when.repeat]
    if hours and not title:
        day = hours[0].isoformat()
    if choice.known:
        before = rest.without(days).text[: choice.said[0].start] if choice.said else ""
        which = place_in_order(Words(f"{before}one", rest.now), name="")
    else:
        which = place_in_order(rest.without(days), title)
    whole_day = day and not (title or hours) and rest.matches(r"(?i)\b(?:clear|empty|wipe)\b")
    if not which and (whole_day or (not title and _is_plural(rest, EVENT_NOUN))):
        which = "all"
    person = people[0].text if people and (not title or rest.follows(people[0], "with")) else ""
    return _given(title=title, person=person, day=day, which=which)


def message(choice: Choice, scene: Scene, rest: Words, *, reads: bool) -> dict[str, str]:
    days = [each for each in rest.days() if _says_when_it_came(each, choice, rest)]
    people = scene.persons(rest)
    if not people and rest.matches(r"\b(?:they|he|she)\b"):
        people = scene.persons(scene.whole)
    people = [each for each in people if each.text != "the sender"]
    senders = [each for each in people if rest.follows(each, "from(?: the)?")] or people
    taken = [*rest.days(), *rest.moments(), *people]
    quoted = sorted(rest.quotations, key=lambda each: not rest.follows(each, "about"))
    strangers = [each for each in rest.matches(r"(?<=from )(?:the )?[\w'’-]+") if not each.overlaps(taken)]
    query = next((each.text for each in (*quoted, *rest.matches(_TOPIC))), "")
    # Another part's words, such as the title of a meeting that is to be made, say nothing of the message.
    own = words.content(scene.part.text)
    topics = [each.label for each in scene.found if each.kind == "topic" and words.content(each.label) & own]
    if reads and not quoted and (topics or senders):
        # A question's own words, as in "about the price", needn't be the message's.
        if topics:
            query = topics[0]
        elif query:
            query = ""
        else:
            query = _own_words(choice, rest, taken, MESSAGE_NOUN)
    else:
        query = query or _own_words(choice, rest, taken, MESSAGE_NOUN)
    if not query and not senders:
        query = " ".join(each.text for each in strangers)
    several = _is_plural(rest, MESSAGE_NOUN) or (not reads and rest.matches(_ALL_OF_THEM))
    which = place_in_order(rest.without(days), query) or ("all" if several else "")
    selectors = _given(
        sender=senders[0].text if senders else "", query=query, day=days[0].text if days else "", which=which
    )
    if quoted or days or which:
        return selectors
    return selectors | _best_message(scene, rest, selectors, reads=reads)


def _best_message(scene: Scene, rest: Words, selectors: dict[str, str], *, reads: bool) -> dict[str, str]:
    """Selects the message that the request fits best, though not word for word.

    For a change, most of the words must fit.
    """
    for topic in (each for each in scene.found if each.kind == "topic" and each.value):
        fitting = words.content(topic.label)
        wanted = words.content(selectors.get("query", ""))
        from_them = words.content(selectors.get("sender", "")) <= fitting
        about_it = reads or 2 * len(wanted & fitting) > len(wanted)
        if from_them and about_it and fitting <= words.content(scene.whole.text if reads else rest.text):
            return {"id": topic.value}
    return {}


def _given(**selectors: str) -> dict[str, str]:
    return {name: value for name, value in selectors.items() if value}


def _says_when_it_came(day: Span, choice: Choice, text: Words) -> bool:
    """Whether `day` says when the message came.

    A message can't be from a day that is still to come, so most days in a request are about something else.
    """
    looks_back = re.search(
        r"(?i)\b(?:from|since|last|past|yesterday|today|this (?:morning|week))\b", text.text[day.start : day.end]
    )
    return bool(looks_back) or text.is_possessive(day) or day.overlaps(choice.said)


def _own_words(choice: Choice, rest: Words, taken: list[Span], noun: str) -> str:
    """What is left of a phrase once its days, people and order are taken out."""
    phrase = rest.without(taken).text[choice.said[0].start : choice.said[0].end] if choice.said else choice.value
    left = re.sub(rf"(?i)\b(?:{noun}|{'|'.join(ORDER.values())})\b|['’]s\b", " ", phrase)
    return " ".join(word for word in words.keywords(left) if word not in _FILLER)


def _is_plural(text: Words, noun: str) -> bool:
    return any(each.text.casefold().endswith("s") for each in text.matches(rf"(?i)\b(?:{noun})\b"))
