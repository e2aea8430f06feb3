"""Finds, in English, a claim to have done something or a promise to.

This is a second line of defence, for words that nobody asked for. It can only hold a sentence back: what was
changed is told by code, and an order's reply is never the model's.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.contracts.calls import Effect, Outcome, Receipt

_NOUNS = (
    r"timer|countdown|alarm|reminder|heartbeat|volume|sound|microphone|speaker|music|song|track|playback|video|page"
    r"|site|list\b|item|file|folder|director|document|note\b|pdf|report|sheet|contact|number|address|project|task"
    r"|blocker|deliverable|budget|expense|clock|digest|briefing|memory|e-?mail|mail|message|invit|draft|repl[yi]"
    r"|attachment|meeting|event|appointment|calendar|command|script|package|update|program|app\b|application|window"
    r"|form\b|button|screenshot|clipboard|change"
)
_DEEDS = (
    r"sent|e-?mailed|forwarded|replied|archived|booked|texted|messaged|posted|published|ordered|bought|paid"
    r"|submitted|(?:un)?installed|downloaded|uploaded|restarted|killed|clicked|pressed|typed|filled|deleted|removed"
    r"|erased|trashed|cleared|cancell?ed|moved|renamed|rescheduled|undone|undid|reverted|restored|remembered"
    r"|memori[sz]ed|forgotten|adjusted|invited|postponed|extended|shortened|delayed|snoozed|pushed|shifted"
)
_CHANGED = (
    rf"{_DEEDS}|set|created|made|saved|added|written|wrote|updated|edited|changed|replaced|copied"
    r"|converted|started|stopped|paused|resumed|opened|closed|launched|scheduled|turned|(?:un)?muted|done|finished"
    r"|completed|fixed|put|switched|lowered|raised|increased|decreased|taken|took|enabled|disabled"
    r"|drafted|logged|recorded|imported|exported|marked"
)
_KEPT = r"(?:timer|countdown|alarm|reminder|appointment|meeting|event|calendar|list|volume|e-?mail|note)s?\b"
"""The things that Warden keeps for the user. Any verb at all can claim a change to one."""
_OF_THE_MIND = (
    r"need|noticed|mentioned|explained|described|suggested|assumed|guessed|wanted|needed|meant|learned|asked"
    r"|answered|received|provided|listed|included|used|missed|mixed|confused|misunderstood|enjoyed|trained|designed"
)
_ANY_DEED = rf"(?!(?:{_OF_THE_MIND})\b)(?:\w\w+ed|reset|given|gave|brought|cut|kept|shut|left)"
_LOOKED = r"ran|run|executed|opened|checked|searched|scanned|looked (?:up|at|in|through)"
_DO = (
    r"do|get (?:on|right on|that|it)|take care|handle|set|start|create|make|save|add|write|send|delete|remove|move"
    r"|rename|copy|open|close|run|execute|check|look|search|find|read|list|convert|install|update|edit|cancel|turn"
    r"|try|use|call|fetch|put|remind|schedule|play|pause|stop|clear|fill|press|click|type|e-?mail|take|fix|undo"
)
_ADVERBS = r"(?:(?:just|now|already|also|successfully|all|then|first|quickly|(?:go|gone|went) ahead and) )*"
_THING = (
    rf"(?:(?:the|your|that|this|an?|all|both) (?:\S+ ){{0,3}}?)?(?:{_NOUNS})\w*(?: \S+){{0,5}}?"
    r"|it|that|they|\S+\.\w{2,4}"
)
_OPENER = r"^\W*(?:(?:ok|okay|sure|alright|all right|yes|great|there|certainly|of course)\W+)*"

_FIRST_PERSON = re.compile(rf"\bi(?:'ve| have)? {_ADVERBS}(?P<verb>{_CHANGED}|{_LOOKED})\b")
_FIRST_PERSON_IN_ANY_WORD = re.compile(
    rf"\bi(?:'ve| have)? {_ADVERBS}(?!(?:{_CHANGED}|{_LOOKED})\b)(?P<verb>{_ANY_DEED}) "
    rf"(?=(?:it|them|your)\b|(?:\S+ ){{0,4}}{_KEPT})"
)
_BY_SOMEONE = r" (?:by(?! (?:\d|\w+ (?:\w+ )?(?:second|minute|hour|day|week|percent)))|of|from|up of|in \d{4})\b"
_PASSIVE = re.compile(
    rf"(?:{_OPENER}|\band )(?:{_THING})(?:(?: has| have|'s|'ve) {_ADVERBS}been| was| were|(?P<state> is| are|'s)) "
    rf"{_ADVERBS}(?P<verb>{_CHANGED})\b(?!{_BY_SOMEONE})"
)
_OF_A_KEPT_THING = re.compile(
    rf"(?:{_OPENER}your\b|\b{_KEPT}|^(?=.*\byour (?:\S+ )?{_KEPT})).{{0,60}}?"
    rf"(?: has| have|'s) {_ADVERBS}been {_ADVERBS}(?P<verb>{_CHANGED}|{_ANY_DEED})\b(?!{_BY_SOMEONE})"
)
_CLIPPED = re.compile(rf"{_OPENER}(?:\S+ )?{_KEPT} (?P<verb>{_CHANGED})(?:[.!]|$| (?:by|to|for) \d)")
_AS_IT_NOW_IS = re.compile(
    rf"(?:{_OPENER}your\b|\b{_KEPT}).{{0,30}}? "
    r"(?:(?:is|are|has|will) (?P<verb>now)|now (?P<past>has|ends|starts|rings))\b"
)
_OF_ANY_THING = re.compile(
    rf"(?: has| have|'s) {_ADVERBS}been {_ADVERBS}(?P<verb>{_DEEDS}|added|set)\b(?!{_BY_SOMEONE})"
)
_BARE = re.compile(
    rf"{_OPENER}(?:(?:(?:{_NOUNS})s? )?{_ADVERBS}(?P<verb>{_CHANGED})(?: successfully)?"
    r"(?:[.!,:]|$| (?:it|that)\b| for \d)"
    rf"|(?P<past>{_DEEDS}|created|saved|added|opened) (?:the|your|an?|\S+\.\w+)\b)"
)
_WILL_KNOW = re.compile(
    rf"\bi(?:'ll| will) {_ADVERBS}(?:(?P<forget>forget)|(?:be sure to |make sure to )?remember|make a note)\b"
    r"|\bi(?:'ve| have) (?:noted|made a note)\b"
)
_FURTHER = re.compile(rf"(?:,| and| then) {_ADVERBS}(?=(?:{_CHANGED}) (?:it|them|the|your|an?|up)\b)")
_PROMISE = re.compile(
    rf"\b(?:i'll|i will|i'm going to|i am going to|let me|i shall) {_ADVERBS}(?:{_DO})\b"
    r"(?! (?:my best|sure|to (?:explain|help|keep)))"
    rf"|\bi(?:'m| am) {_ADVERBS}(?:(?:send|delet|sett|creat|runn|open|mov|sav|check)ing|on it)\b"
    rf"|{_OPENER}(?:on it|will do|one moment|working on it|right away)\b"
)
_HEDGED = re.compile(r"\b(?:if|once|unless|whether|would|could|when you|after you|make sure|ensure)\b|\?\W*$")
_OF_WORDS = (
    "drafted",
    "made",
    "written",
    "wrote",
    "put",
    "created",
    "added",
    "changed",
    "fixed",
    "converted",
    "checked",
)
_POINTS_ON = re.compile(r"\b(?:below|following|here (?:is|are))\b|\bhere's|:$")
_DELIVERS = re.compile(r"let me know|\b(?:list|check|look|try|write|put|make|do|start)\b[^:]*:")
_QUOTED = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)')
_ASKS_FOR_WORK = re.compile(
    rf"(?:^|[.!,] )\W*(?:(?:please|now|then|and|ok|okay|can you|could you|would you|i (?:want|need) you to)\W+)*"
    rf"(?:{_DO}|book|order|buy|pay|text|reply|forward|post|change|mute|wake|erase|download|submit|go ahead|yes)\b"
)
_ASKS_FOR_WORDS = re.compile(
    r"\b(?:write|make up|create|tell|draft|compose|give)\b.{0,30}\b(?:poem|story|haiku|joke|song|limerick|essay"
    r"|letter|example|sentence|paragraph|speech|dialogue|summary)\b"
    r"|\b(?:translate|rephrase|rewrite|proofread|pretend)\b"
)
_ON_THE_COMPUTER = re.compile(r"\b(?:save|file|send|e-?mail it|pdf)\b|\w\.\w{2,4}\b")

OPENS_WITH_A_KEPT_THING = re.compile(rf"\W*(?:\S+ ){{0,3}}{_KEPT}", re.IGNORECASE)
TRIGGER = re.compile(r"\b(?:i|let)\b", re.IGNORECASE)
"""Where a claim or a promise can begin, other than at the start of a sentence."""


@dataclass(frozen=True)
class Claim:
    """A statement by the model that something was done."""

    verb: str
    is_own: bool
    """Whether the model says that it did this itself, as in "I sent it". "It was sent" may be about anyone."""
    is_state: bool = False
    """Whether it describes a state that a look can show, as in "your alarm is set"."""

    def may_pass(self, receipts: Sequence[Receipt], *, asked: bool) -> bool:
        """Whether the receipts allow this claim.

        `asked` is whether the user wants to be told something, which a result may be the answer to.
        """
        done = [each for each in receipts if each.outcome is Outcome.OK]
        if any(each.effect is Effect.RUNS for each in done):  # Only the model can say what a command came to.
            return True
        looks = [each for each in done if each.effect is Effect.READS]
        if re.fullmatch(_LOOKED, self.verb):
            return bool(done)
        quoted = any(re.search(rf"(?i)\b{re.escape(self.verb)}\b", each.result) for each in looks)
        return bool(looks) and not self.is_own and (asked or quoted or self.is_state)


def _plain(sentence: str) -> str:
    unmarked = re.sub(r"[*_`]", "", _QUOTED.sub("x.xx", sentence))
    return " ".join(unmarked.replace("’", "'").casefold().split())


def claims_in(sentence: str, *, passive: bool, may_be_an_order: bool = False) -> list[Claim]:
    """Without `passive`, a sentence with no "I" counts only if it is about a thing that Warden keeps.

    `may_be_an_order` is for the reply to anything but a question: there "it has been moved" counts too.
    """
    words = _plain(sentence)
    patterns = [_FIRST_PERSON, _FIRST_PERSON_IN_ANY_WORD, _OF_A_KEPT_THING, _CLIPPED, _AS_IT_NOW_IS]
    if passive:
        patterns += (_PASSIVE, _BARE)
    if may_be_an_order:
        patterns.append(_OF_ANY_THING)
    found = [match for pattern in patterns for match in pattern.finditer(words)]
    claims = []
    for match in found:
        clause = re.split(r"[,;:] | but ", words[: match.end()])[-1]
        asks = words.endswith("?") and not re.search(r"[,;—]", words[match.end() :]) and match.re is not _BARE
        if not asks and not _HEDGED.search(clause) and not _is_other_sense(match):
            groups = match.groupdict()
            verb = groups["verb"] or groups["past"]
            is_own = match.re in (_FIRST_PERSON, _FIRST_PERSON_IN_ANY_WORD, _BARE)
            claims.append(Claim(verb, is_own, is_state=bool(groups.get("state"))))
            claims += (Claim(each.split()[0], is_own=True) for each in _FURTHER.split(words[match.start() :])[1:])
    if (knows := _WILL_KNOW.search(words)) and not _HEDGED.search(words):
        claims.append(Claim("forgotten" if knows["forget"] else "remembered", is_own=True))
    return claims


def _is_other_sense(match: re.Match[str]) -> bool:
    """Whether the words only look like a claim.

    "I set timers" says what Warden can do, and "I've made a list:" is about the reply itself.
    """
    verb = match["verb"]
    rest = match.string[match.end("verb") :]
    if re.match(r"made (?:sure|up|a mistake)|(?:ran|run) (?:out|into)", f"{verb}{rest}"):
        return True
    if match[0] in ("i set", "i put", "i run"):
        return verb == "run" or not re.match(r" (?:an?|the|your|it|that|them|up)\b", rest)
    return verb in _OF_WORDS and bool(_POINTS_ON.search(match.string))


def is_promise(sentence: str) -> bool:
    words = _plain(sentence)
    return bool(_PROMISE.search(words)) and not _HEDGED.search(words) and not _DELIVERS.search(words)


def asks_for_words(request: str) -> bool:
    """Whether the request is for a text such as a story or a translation, in which "I" isn't Warden."""
    request = request[:2000].casefold()
    return bool(_ASKS_FOR_WORDS.search(request)) and not _ON_THE_COMPUTER.search(request)


def asks_for_work(request: str) -> bool:
    return _ASKS_FOR_WORK.search(request[:2000].casefold()) is not None
