"""Signs that a request isn't the plain command that it looks like. A wrong action is far worse than a slow one."""

import re

_TURNS = re.compile(
    r"n't\b|\b(?:not|no|never|dont|cant|cannot|without|except|actually|instead|rather|sorry|wait|i mean"
    r"|scratch that|tv|television|phone|radio|stereo|car|room|kitchen|bedroom|upstairs|downstairs"
    r"|and|then|also|but|or|if|unless|until|while|because|when|whenever|before|after|once|maybe|might|why|later"
    r"|how (?:do|does|can|to|would|should)|what (?:does|happens|is an?)|explain|should i|means?|meaning|spell"
    r"|translate|say in|that day|said|yesterday(?!$))\b"
)
_QUESTION = re.compile(
    r"^(?:did|is|are|do|does|have (?:i|you|we)|has|was|were|what|how|where|which|who|am)\b(?! it possible)"
)
_IN_TEXT = re.compile(
    r"n't\b|\b(?:not|no|never|actually|instead|i mean|wait|sorry|scratch that|if|unless|until|when|whenever|before"
    r"|after|then|while|what|how|why|where|who)\b|^(?:it|that|this|them|those|these|do (?:it|that|this)|something)$"
    r"|\b(?:and|also) (?:also )?(?:set|start|play|turn|add|put|remove|delete|take|remind|open|tell me|cancel|wake"
    r"|read)\b"
)
_EXISTING = re.compile(
    r"^(?!(?:set|start|put(?! off| another| .+ more)|run|begin|program|ring|i need|i want) (?!th(?:at|is) ))"
    r"(?:\w+ )*?(?:the|my|that|this) (?:\w+ )?(?:timer|countdown|alarm|reminder)\b"
    r"|\b(?:another|more) .*\b(?:on|to|onto) (?:the|my) .*timer"
    r"|\b(?:change|move|push|postpone|delay|reschedule|switch|make it|make that)\b"
)
_WHEN_IN_WORDS = re.compile(
    r"\b(?:(?:once|twice|thrice|\w+ times) (?:an?|per|each|every) \w+|(?:twice|\w+ times) (?:dai|week|month)ly"
    r"|(?:each|every) (?:other |few |\d+ )?(?:\w*day|week|month|year|hour|minute|morning|afternoon|evening|night)s?"
    r"|(?:on|at|by|from|starting|over|during|this|next) (?:the )?"
    r"(?:christmas|xmas|easter|halloween|thanksgiving|boxing day|new year\S*|valentine\S*"
    r"|(?:\S+ ){1,2}(?:day|eve)|\w+ birthday|payday|\w+day|(?:end|start|beginning|middle) of"
    r"|weekend|week|month|year|lunch ?time|dinner ?time|bed ?time|sunrise|sunset|dawn|dusk)"
    r"|tomorrow|tonight|today|daily|weekly|monthly|fortnight\w*)\b(?!')|\b(?:once|twice|thrice|times)$"
    r"|(?<!\bfor )(?<!\babout )"
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|christmas (?:eve|day)|new year's \w+)$"
)
_LEFT_OVER = re.compile(
    r"\b(?:weeks?|weekends?|months?|years?|times|twice|days|fortnight|holidays?|before|ahead|prior|in advance)\b"
    r"|\b(?:that|same) (?:day|time|morning|afternoon|evening|night|7|tomorrow)\b"
)
_A_SENTENCE = re.compile(r"\b(?:so|but|because|since|they|we|i|he|she|list|it|whoops|oops)\b|\b(?:that|this)$")
_ELSEWHERE = re.compile(
    r"\b(?:traffic|commute|roads?|route|highway|motorway|freeway|directions|trains?|railway|bus|buses|ferry|tram"
    r"|subway|metro|flights?|tickets?|journey|taxi|cab|uber|lyft|driver|pick ?up(?! (?:the|my|where))|ride"
    r"|deliver\w*|take ?(?:away|out)(?= |$)(?! the| my)|pizza|restaurants?|recipes?|cook(?:ing)?|bake|tutorial"
    r"|movies?|cinema|theat(?:er|re)s?|gigs?|concerts?|suggest|recommend|shops?|stand|nearby|close by|nearest"
    r"|stocks?|shares?|prices?|market|dow|nasdaq|portfolio"
    r"|facebook|twitter|instagram|snapchat|tweets?|posts|social|feed)\b"
)


def names_another_service(words: str) -> bool:
    """Whether the words are about travel, food, going out, shares or social networks, for which no reflex exists.

    "What's happening on the motorway?" has the words of a request for news, and is none.
    """
    return _ELSEWHERE.search(words) is not None


def is_about_an_existing_one(words: str) -> bool:
    """Whether the words are about an existing timer, alarm or reminder, as "make that timer 45 minutes" is.

    Such a request mustn't start a second one.
    """
    return _EXISTING.search(words) is not None


def says_when(text: str) -> bool:
    """Whether a reminder's own words name a day or a repetition. That would be lost, so no reflex takes them."""
    return _WHEN_IN_WORDS.search(text) is not None


def has_time_left_over(frame: str) -> bool:
    """Whether words for a time stand outside those that were read as one."""
    return _LEFT_OVER.search(frame) is not None


def is_a_sentence(item: str) -> bool:
    """Whether a list's entry has a clause of its own or names a second list, which a real entry doesn't."""
    return _A_SENTENCE.search(item) is not None


def is_doubtful(frame: str, *, acts: bool) -> bool:
    """Whether the frame has words that may change its meaning, or is a question that would be acted on."""
    return bool(_TURNS.search(frame) or (acts and _QUESTION.search(frame)))


def is_doubtful_text(words: str) -> bool:
    """Whether the free words of a reminder or a list entry have something in them that may change the request."""
    return _IN_TEXT.search(words) is not None
