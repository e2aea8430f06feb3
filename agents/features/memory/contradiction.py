"""Whether a new fact plainly replaces an old one. Subtler cases are left to the model that distils."""

import re

from agents.language import words

_CHANGE = re.compile(r"\b(?:now|no longer|any ?more|new|currently|actually|these days|never|really)\b", re.I)
_ONE_AT_A_TIME = re.compile(
    r"\b(?:favou?rite .+|name|code|pin|password|number|address|e-?mail|birthday|anniversary|size|colou?r|age"
    r"|weight|height|budget|salary|rent|plate|model|job|title|time ?zone|date|time|day|deadline|balance)$",
    re.IGNORECASE,
)
_STATES = re.compile(r"((?:my|our|the|\S+['’]s) .{1,60}?) (?:is|are) (.+)", re.IGNORECASE)
_DOES = re.compile(
    r"(.{1,60}?) (?:have |has |am |is )?(?:(?P<home>lives? in|moved to)|(?P<work>works? (?:at|for))"
    r"|(?P<trade>works? as)|(?P<parked>parked)|(?P<car>drives? an?))\b",
    re.IGNORECASE,
)
_PLACE = re.compile(r"(?:in|on|at|under|behind|inside|beside|next to) ", re.IGNORECASE)
_SEVERAL = re.compile(
    r"(?:my|our) (?:\w+ )?(?:(?:grand|step|god)?(?:son|daughter|child|kid|mother|father|ma|pa)"
    r"|boy|girl|twin|brother|sister|cousin|aunt|uncle|niece|nephew|friend|neighbou?r|colleague|coworker|client"
    r"|student|teacher|flatmate|roommate|dog|cat|pet|horse|hobby|allergy)\b(?<!my mother)(?<!my father)",
    re.IGNORECASE,
)
"""What a person may well have more than one of."""
_TURNED = re.compile(r"\b(?:now|actually|these days|moved|no longer|really)\b", re.IGNORECASE)
_A_KIND_OF_PERSON = re.compile(
    r"[A-Z]\w+(?:ian|ish|ese|can|ean|ban|yan|man|ani|aqi|eli|ist|ic|ant)|[A-Z]{2,}|French|Dutch|Greek|Swiss|Czech|Thai"
    r"|Welsh|Arab|Saudi|Kiwi|Muslim|Hindu|Sikh|Mormon|Quaker|Black|White|Latin[oa]|Filipin[oa]|Afghan|Vegan"
)
"""Nationalities, religions and the like, which aren't names.

Some names look the same. Then both facts are kept, which loses nothing.
"""


def can_both_hold(new: str, old: str) -> bool:
    """Whether they are about one subject and still needn't conflict, as "my son is Ben" and "my son is Tom"."""
    if words.is_negative(new) != words.is_negative(old) or supersedes(new, old) or _TURNED.search(new):
        return False
    subjects = [found and words.key(found[1]) for found in map(_STATES.fullmatch, (new, old))]
    return bool(_SEVERAL.match(new)) or (bool(subjects[0]) and subjects[0] == subjects[1])


def supersedes(new: str, old: str) -> bool:
    if words.key(new) == words.key(old):
        return False
    plain_new, plain_old = (words.one_line(_CHANGE.sub(" ", each)) for each in (new, old))
    if words.is_negative(new) or words.is_negative(old):
        opposed = words.is_negative(new) != words.is_negative(old)
        return opposed and words.content(plain_new) == words.content(plain_old)
    if _SEVERAL.match(plain_new) and not _TURNED.search(new):
        return False
    return (slot := _slot(plain_new)) is not None and slot == _slot(plain_old)


def _slot(fact: str) -> tuple[str, str] | None:
    """The fact's subject and attribute, such as ("i", "home"), if the attribute can have only one value."""
    if does := _DOES.match(fact):
        return words.key(re.sub(r"(?i)^we$|^i['’]ve$", "i", does[1])), str(does.lastgroup)
    if not (states := _STATES.fullmatch(fact)):
        return None
    subject = words.key(states[1]).replace("favorite", "favourite")
    value = states[2]
    if _ONE_AT_A_TIME.search(states[1]):
        return subject, "value"
    if _PLACE.match(value):
        return subject, "time" if re.search(r"(?i)day\b|\d ?[ap]\.?m\b|\d:\d", value) else "place"
    if value[0].isdigit():
        return subject, re.sub(r"[\d\W]+|years? old", "", value)  # An age and a height don't conflict.
    if _A_KIND_OF_PERSON.fullmatch(value.rstrip(".").split()[-1]) and not re.match(r"Dr|Mr|Ms|called", value):
        return None
    return (subject, "name") if value[0].isupper() or value.startswith("called ") else None
