"""Whether English words stop where no request would. Whisper's full stop says little: it puts one anywhere."""

import re

from agents.language.plain import bare, is_aside, plain

LINKING_WORDS = """
a an the my your our their his its some any for to of and or but with at from by about into in on than if as is
are was whether called between times
"""
"""Words that Whisper is apt to take for others when the speech breaks off at them."""
_LEADS_ON = """
a an the my your our their his its some any every each another which whose for to of and or but with at from by
about into onto in than if because whether between versus as like without during until before after called named
saying titled is are was were am be do does did can could would will should shall might may must have has i we
they he she i'm i'd i'll i've let's not very too really quite most nearest closest best latest favourite favorite
next last first previous new short long quick few several past plus minus times divided um uh er erm hm hmm eh
just also then except unless although nearly almost slightly among towards toward upon via per against beside within
such including containing using regarding
"""
_NEED_AN_OBJECT = """
set add put take turn make create write send open close start find search show tell give get bring buy call ask
remind wake play read delete remove rename move copy check cancel explain translate convert say spell define
describe need want know think wonder wondering see use pick try change book order schedule email text wrote
invented discovered
"""
_WORDS = frozenset((_LEADS_ON + _NEED_AN_OBJECT).split())
_ARTICLE = r"(?:a|an|the|my|your|some)"
_STUBS = re.compile(
    r"(?:who|what|when|where|why|which|how)(?: (?:many|much|long|far|old|big|often))?"
    r"(?: (?:can|do|does|did|should|is)(?: (?:i|you|we|there|it|that|you say))?)?"
    r"|(?:(?:tell|show|give|read|wake|remind|help|find|get) (?:me|us)|(?:can|could|would|will|do) you|is there)"
    rf"|i think that|(?:why (?:is|are|do|does)|how (?:much|long|far) does|what does) {_ARTICLE}(?: \w+)?"
)
_OPEN_CLAUSE = re.compile(r"\b(?:(?:when|if|do|can|could|would|will) you|between(?: \w+){1,2}|my shopping)$")
_QUALITIES = """
good bad better great nice big small little bit lot couple large old cheap easy simple healthy funny whole entire
same other different current recent main right wrong full empty unread blank second third only more less
"""
_HALF_A_PHRASE = re.compile(
    rf"\b(?:{_ARTICLE}|any|all)(?: very| really)? (?:{'|'.join(_QUALITIES.split())}|\w{{3,}}est|\w+'s)$"
    r"|\b(?:true|think|know|sure|mean|said|say) that \w+$|\b(?:if|when|before|after) (?:i|you|we) \w+$"
    # A question that has its subject and no verb yet.
    rf"|^(?:wh\w+|how)(?: \w+)? (?:do|does|did|can|should|will|would) (?:{_ARTICLE}|this|that) \w+$"
)
# Whole sentences that end as a broken one would.
_WHOLE = re.compile(
    r"\b(?:who|what|where|which|how)(?: \w+){0,5} (?:you|i|it|we|they|this|that)(?: \w+)? "
    r"(?:is|are|am|do|be|from|like|have|say|think|know|see|want|need|use|called|named|read)$"
    r"|\b(?:where|who|what) (?:my|your|the) \w+ (?:is|are)$|\b(?:or not|is next|an? (?:call|text|book|change))$"
)
_SHORT_AND_WHOLE = re.compile(
    r"(?:yes|yeah|sure|no|nope|go ahead|do it|hello|hi|good \w+|(?:who|how) are you|why not|go on|continue)"
    r"(?: please)?"
)
_LIKE_A_REFLEX = re.compile(
    r"(?:set|remind me|wake me|add|put|take|turn|what time|cancel)\b|.*\b(?:alarm|timer) for\b"
)
# A whole request can end in these too, so they earn the shorter wait. Whisper makes some out of a last "the".
_ENDS_OPENLY = """
it there that this those these thee us up on off out over under through around near down them him her me you too
two 2 4 bye anything something everything nothing anyone someone everyone more less much many all both what who how
when where why while since though behind above below across inside along keep keeps get gets got go going
been being mean means look looks so enough
"""
_FEW_WORDS = 3


def trails_off(text: str) -> bool:
    words = plain(text)
    request = bare(text)
    if _SHORT_AND_WHOLE.fullmatch(words) or (is_aside(text) and not re.search(r"\b(?:um|uh|so)$", words)):
        return False
    if text.rstrip().endswith(("...", "…", ",", "-")) or not request or _STUBS.fullmatch(request):
        return True
    return bool(_OPEN_CLAUSE.search(words)) or (words.rpartition(" ")[2] in _WORDS and not _WHOLE.search(words))


def may_go_on(text: str) -> bool:
    """Whether more may follow words that no reflex took.

    Whisper often makes a whole word of a trailing "the" or "to".
    """
    if is_aside(text) or _SHORT_AND_WHOLE.fullmatch(plain(text)):
        return False
    request = bare(text)
    if sounds_half_said(text):
        return True
    return len(request.split()) <= _FEW_WORDS or bool(_LIKE_A_REFLEX.match(request)) or text[-1] not in ".?!"


def sounds_half_said(text: str) -> bool:
    request = bare(text)
    return request.rpartition(" ")[2] in _ENDS_OPENLY.split() or bool(_HALF_A_PHRASE.search(request))
