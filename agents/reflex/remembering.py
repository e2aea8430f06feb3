"""Requests about memory. Their text is free, so they are matched as written and not by template."""

import re

from agents.contracts.match import Match
from agents.language.plain import bare

_POLITE = (
    r"(?:(?:please|hey|ok|okay|so|and|also|now|just|oh|(?:can|could|would|will) you|i (?:want|need) you to)\W+)*"
)
_CLOSER = r"(?:,? (?:please|thanks|thank you))?[.!?]*"
_REMEMBER = re.compile(
    rf"{_POLITE}(?:(?:remember|keep in mind|don['’]t forget|do not forget)"
    r"(?P<clause> that,?| this[:,]|[:,])|remember(?! (?:that|this|me|it|you)\b))"
    rf" (?P<text>\S+ .+?){_CLOSER}",
    re.IGNORECASE,
)
_HAS_VERB = re.compile(
    r"^(?:i|we)\b|\b(?:is|are|was|were|has|have|lives|likes|loves|hates|prefers|works)\b", re.IGNORECASE
)
_NO_FACT = re.compile(r"(?:to|time|day|one|thing|when|where|what|how|who|for me|and|for later)\b", re.IGNORECASE)
_FURTHER_REQUEST = re.compile(
    r"(?:[,.;]| and| then| so) (?:(?:then|please|also|can you|could you) )*(?:set|remind|tell|open|play|show|start"
    r"|add|find|send|write|give|remember|what|how|order|book)\b",
    re.IGNORECASE,
)
_FORGET = re.compile(
    rf"{_POLITE}(?:forget|(?:erase|delete|remove)(?= .* from your memory\W*$)) "
    r"(?:(?:(?:all|everything|what|anything) (?:(?:that )?(?:you know|i said|i told you|i['’]ve told you) )?)?"
    rf"about |the fact that |that )?(?P<text>.+?)(?: from (?:your )?memory)?{_CLOSER}",
    re.IGNORECASE,
)
_LAST_SAID = re.compile(r"(?:that|this|what i (?:just )?(?:said|told you))", re.IGNORECASE)
_EVERYTHING = re.compile(r"(?:everything|all)(?: you know| i(?:['’]ve)? told you)?|me", re.IGNORECASE)
_SEARCH = re.compile(
    rf"{_POLITE}(?:what do you (?:remember|know(?= about me\W*$))|what (?:did i tell|have i told) you"
    rf"|search (?:your |my )?memory)(?: (?:about|for|of) (?P<text>.+?))?{_CLOSER}",
    re.IGNORECASE,
)
SECRET = re.compile(r"(?i)\b(?:pass ?(?:word|phrase|code)|pin|cvv|cvc|code|phrase|key|token|secret|card|number)\b")
_ASKS_FOR_A_SECRET = re.compile(
    rf"{_POLITE}(?:what(?:['’]s| is| was)|tell me|give me|read me) "
    r"(?P<text>(?:my|our|the(?= wi-?fi)) (?:[\w'’-]+ ){0,3}(?:pass ?(?:word|phrase|code)|pin(?: code| number)?|cvv"
    r"|(?:api|access|licen[cs]e|recovery) (?:key|token|phrase|code)|(?:card|visa|mastercard|amex) number)"
    rf"(?: (?:for|to) [\w'’ .-]{{1,40}}?)?)(?: again)?{_CLOSER}",
    re.IGNORECASE,
)
_WHOLE = {
    "new_thought": r"(?:(?:start|begin) )?(?:a )?(?:new|fresh) (?:thought|conversation|chat|topic)|start afresh",
    "clear_conversation": r"(?:clear|delete|erase|forget|wipe) (?:the |our |this |my )?"
    r"(?:conversation|chat)(?: history)?",
}


def _matched(action: str, text: str = "") -> Match:
    return Match("memory", {"action": action} | ({"text": text} if text else {}))


def to_remember(request: str) -> Match | None:
    """Tried before the other reflexes, since a fact may hold any of their words."""
    if "\n" in request or not (found := _REMEMBER.fullmatch(request := " ".join(request.split()))):
        return None
    asks = request.endswith("?") and not re.match(rf"(?i){_POLITE}(?<=you )", request)
    text = found["text"]
    if (
        asks
        or _NO_FACT.match(text)
        or _FURTHER_REQUEST.search(text)
        or not (found["clause"] or _HAS_VERB.search(text))
    ):
        return None
    return _matched("remember", text)


def about_memory(request: str) -> Match | None:
    """Tried after them, since "forget the timer" is theirs."""
    request = " ".join(request.split())
    for action, pattern in _WHOLE.items():
        if re.fullmatch(pattern, bare(request)):
            return _matched(action)
    if found := _SEARCH.fullmatch(request) or _ASKS_FOR_A_SECRET.fullmatch(request):
        return _matched("search", "" if (found["text"] or "").lower() == "me" else found["text"])
    if not (found := _FORGET.fullmatch(request)) or _FURTHER_REQUEST.search(text := found["text"]):
        return None
    if _LAST_SAID.fullmatch(text):
        return _matched("forget", "that")
    if _EVERYTHING.fullmatch(text):
        return _matched("forget", "everything")
    return None if re.match(r"(?i)(?:it|to|about)\b|(?:that|this),|\W*$", text) else _matched("forget", text)
