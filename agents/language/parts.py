"""Cuts a request into the things that it asks for, in the order in which they must be done."""

import re
from dataclasses import dataclass

from agents.language.spans import hiding, quotations
from agents.language.words import STOP

MOST_PARTS = 6
CHANGE_VERBS = frozenset(
    re.findall(
        r"\w+",
        """add alert answer append archive arrange attach bin block book bring bug bump bung cancel carve change
        chuck clear close convert copy correct create cross delay delete ditch download drop dump email empty
        erase export extend fill fire fix forget forward import invite jot kill knock launch lose mail make
        mark move mute nag nix nudge organise organize pass pause pencil ping play pop postpone pull push put
        remind remove rename replace reply report reschedule reserve respond restart resume save schedule
        scrap scratch scrub send set shift shoot shorten shove skip slide sort squeeze start stick stop
        stretch strike submit swap switch tack take throw tick tidy toss trash turn uninvite update wake warn
        wipe write""",
    )
)
VERBS = CHANGE_VERBS | {
    "check", "draft", "file", "find", "get", "give", "list", "look", "note", "open", "read", "remember", "run",
    "search", "show", "summarise", "summarize",
}  # fmt: skip
"""The words that an order can begin with."""
_OPENERS = re.compile(
    r"(?i)\W*(?:(?:please|hey|ok|okay|(?:right|all ?right|well|great|actually|oh)(?=,)|so|and|also|now|then|just"
    r"|but|best|better|maybe|go ahead and|let's|(?:can|could|would|will) you"
    r"|i(?: would|'d)? (?:want|need|like) (?:you )?to)\W+)*"
)
_ASKS = re.compile(
    r"(?i)(?:what(?! about\b.*\binstead)|(?:when|where)(?! (?:it|i|you|we|they|he|she)\b)|who|whose|which"
    r"|why(?! (?:not|don't))|how(?! about))\b"
    r"|(?:is|are|am|was|were|do(?! it| the| my)|does|did|have|has|had)(?:n't)? "
    r"(?:i|we|you|it|there|my|the|any\w*|he|she|they)\b(?<!have the)(?<!have my)(?<!have it)"
    r"|(?:is|are|was|were|does|did|has)(?:n't)? [^.!]*\?"
    r"|(?:would|will) (?!you\b|.*\b(?:be \w+ed|possible|mind|instead)\b)[^.!]*\?"
)
_A_FAVOUR = re.compile(r"(?i)\b(?:you (?:could|can|would|mind)|(?:could|can|would|will) you|possible to)\b")
_OBJECT = r"(?:it|that|the|them|those|these|this|my|our|an?|me|us|her|him|his|up|out|off|in|down|back|some|both)\b"
_CLAUSE_END = re.compile(
    rf"(?<=[.!?;])\s+|,? (?:so|but) |, (?=(?:can|could|would|will) you\b|(?:please |just |best )?\w+ {_OBJECT})"
)
_OWN_PLAN = re.compile(r"(?i)\W*i(?: would|'d)? (?:want|need|like) to\b")
_AND_THAT_ONE = re.compile(r"(?i)\W*and (?:\S+ ){0,3}\S+\?\s*$")
_IMPLIED = re.compile(r"(?i)\b(?:can (?:go|come off)|no need|don't need|needs? to (?:go|be|move))\b")
_WISH = re.compile(rf"(?i)\b(?:needs?|should|must|want|{'|'.join(sorted(CHANGE_VERBS))})\b")
_WANTS_WORDS = re.compile(r"(?i)\b(?:tell me|let me know|explain|summari[sz]e|report back)\b")
_JOINT = re.compile(r"(?i)(?<=[.!?])\s+|,? and (?:then |also )?|,? then |, (?:but|plus|also) |; ")
_GOES_ON = re.compile(
    r"(?i)(?:call|title|name|label) it\b|(?:say|leave|keep|do that|do it|do this)\b|send \w+ (?:an|the) invit"
    r"|\w+ (?:it|them|that|the reply)(?: for me)?(?: please)?\?"
)
DICTATION = re.compile(
    r"(?i)\b(?:saying|says?|remind me (?:to|that)|remember that|"
    r"tell(?:ing)? (?!me\b|an?\b|another\b)\w+|note that|(?<=mail )[A-Z]\w+(?: and \w+)? that)\b"
)
_TO_SOMEONE = re.compile(r"(?i:tell|ask|let) [A-Z]")
_ANY_ORDER = re.compile(
    r"(?i)(?!\w+(?:ed|ing|ly|[^s]s)\b|(?:got|had|took|left|made|went|saw|sent|did|found|told|paid|bought|thank|all"
    r"|both|after|before|until|since|because|like|without|behind|near|not)\b)(\w+) (?:(?:the|my|that) \w|them\b)"
)
"""A verb that no list has, known by the object that follows it, as in "freeze the timer"."""
_FOR_A_LIST = re.compile(r"(?i)[^.?!]+ (?:on|onto|to|off|from) (?:the|my|our) [\w -]+ list\b")
"""The second half of "put tea on the shopping list and the bins on the to-do list", which shares the verb."""
_NEED = re.compile(r"(?i)(?:we|i) need (?!it\b|that\b|them\b|to\b)|(?:we're|i'm) out of ")
_IF = re.compile(r"(?i)(?<!ask )(?<!asking )\b(?:if|unless)\b(?! (?:you|possible|necessary|needed|that's ok))")
_CHECK = re.compile(r"(?i)\b(?:check|see|find out)\b")
_QUESTION = re.compile(r"\w[^.!?]*\?\s*$")
_BRANCH = re.compile(r"(?i)\b(?:if (so|not|\w+ (?:has|have|did|do|does|is|are|am)(?:n't| not)?)|(otherwise))(?:,| then| (?<=so )| (?<=not ))\s*")  # noqa: E501  # fmt: skip
_NOTHING_THERE = re.compile(r"(?i)n't\b|\b(?:not|no|never|nothing|none|unless|otherwise|free|clear|empty)\b")


@dataclass(frozen=True)
class Part:
    """One thing that a request asks for."""

    text: str
    checks: bool = False
    """Whether the part is a condition, which is only looked up."""
    if_found: bool | None = None
    """What the condition before this part must come to: True to find something, or False to find nothing."""


def opening(text: str) -> str:
    """Returns the first word of `text` after any courtesies."""
    return next(iter(re.findall(r"[\w'-]+", _plainly(text).casefold())), "")


def is_question(text: str) -> bool:
    """Whether `text` asks a question. A polite order such as "Could you move it?" doesn't."""
    asks = _ASKS.match(_plainly(text))
    return bool(asks) and not (re.match(r"(?i)is\b", _plainly(text)) and _A_FAVOUR.search(text))


def clauses_of(text: str) -> list[str]:
    return _CLAUSE_END.split(hiding(text, quotations(text))[:2000].strip())


def orders_in(text: str) -> list[str]:
    """Returns the clauses of `text` that begin with a word for changing something."""
    clauses = clauses_of(text)
    # "I need to book a taxi. When is my flight?" gives a reason, and asks a question.
    asked = [each for each in clauses if not (_OWN_PLAN.match(each) and is_question(clauses[-1]))]
    return [each for each in asked if opening(each) in CHANGE_VERBS and "report back" not in each.casefold()]


def only_looks(text: str) -> bool:
    """Whether `text` is a question, or asks only to be shown something."""
    shows = re.match(
        r"(?i)(?:check(?!.*\boff\b)|read|show|list|search|find|look|summari[sz]e|tell me)\b", _plainly(text)
    )
    preface, _, last = text[:2000].rpartition(", ")
    asks_last = re.match(r"(?i)(?:what|when|where|who|which)\b.*\?", last) and not _WISH.search(preface)
    *_, last_sentence = re.split(r"(?<=[.!?])\s+", text[:2000].strip())
    asks = (
        asks_last
        or _AND_THAT_ONE.match(text)
        or is_question(last_sentence)
        or (is_question(text) and last_sentence.endswith("?"))
    )
    return bool(shows or asks or (is_question(text) and not _WISH.search(last_sentence))) and not orders_in(text)


def wants_words(text: str) -> bool:
    """Whether `text` asks to be told something, whatever else it asks."""
    return bool(_WANTS_WORDS.search(text)) or any(map(is_question, _JOINT.split(text[:2000])))


def parts_of(text: str) -> list[Part]:
    """Cuts a request into its parts. Quoted and dictated words are never cut."""
    seen = hiding(text, quotations(text)).replace("’", "'")
    if dictated := DICTATION.search(seen):
        seen = seen[: dictated.start()]
    if conditional := _conditional(text, seen):
        return conditional
    parts = []
    start = 0
    for joint in _JOINT.finditer(seen):
        rest = text[joint.end() :]
        another_list = seen[start : joint.start()].endswith(" list") and _FOR_A_LIST.match(rest)
        implied = _TO_SOMEONE.match(rest) or ("and" in joint[0] and (_NEED.match(rest) or another_list))
        begins = (opening(rest) in VERBS or is_question(rest) or implied) and not _GOES_ON.match(_plainly(rest))
        if (
            begins
            and not (_OWN_PLAN.match(text, start) and is_question(rest))
            and not _is_one_look(text[start : joint.start()], rest)
            and any(_is_request(each) for each in _JOINT.split(seen[start : joint.start()]))
        ):
            parts.append(Part(text[start : joint.start()]))
            start = joint.end()
    return [*parts, Part(text[start:])] if len(parts) < MOST_PARTS else [Part(text)]


def _plainly(text: str) -> str:
    return _OPENERS.sub("", text.replace("’", "'"), count=1)


def _is_request(text: str) -> bool:
    if opening(text) in VERBS or is_question(text) or orders_in(text) or _IMPLIED.search(text):
        return True
    verbs = (_ANY_ORDER.match(_plainly(each)) for each in clauses_of(text))
    return bool(_TO_SOMEONE.match(_plainly(text))) or any(each and each[1].casefold() not in STOP for each in verbs)


def _is_one_look(first: str, second: str) -> bool:
    """Whether one clause only says where to look for the other, as in "Open the page. What does it cost?"."""
    return not orders_in(first) and not orders_in(second) and is_question(first) != is_question(second)


def _conditional(text: str, seen: str) -> list[Part]:
    branch = _BRANCH.search(seen)
    check = branch and (_CHECK.search(seen, 0, branch.start()) or _QUESTION.search(seen, 0, branch.start()))
    word = _IF.search(seen)
    comma = re.compile(r",\s+(?:then )?| then ").search(seen, word.end()) if word else None
    sense = ""
    if branch and check:
        condition = text[check.start() : branch.start()]
        order = text[branch.end() :]
        sense = branch[0]
    elif word and comma:
        condition = text[word.start() : comma.start()]
        order = text[comma.end() :]
    elif word and opening(text) in VERBS and not _CHECK.search(seen) and not _WANTS_WORDS.search(seen):
        condition = text[word.start() :]
        order = text[: word.start()]
    else:
        return []
    if opening(order) not in VERBS and not DICTATION.match(order):
        return []
    negations = len(_NOTHING_THERE.findall(f"{condition} {sense}".replace("’", "'")))
    return [Part(condition, checks=True), Part(order, if_found=negations % 2 == 0)]
