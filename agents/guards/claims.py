"""Finds, in English, a claim to have done something or a promise to, and weighs a claim against the receipts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.calls import Outcome, Receipt, Tier

_ANYWHERE = ("shell", "desktop", "browser", "api", "repo")
"""These can do nearly anything, once they have been approved."""
_TOOLS_FOR = {
    r"timer|countdown": ("timer",),
    r"alarm": ("alarm",),
    r"reminder|heartbeat": ("task",),
    r"volume|sound|microphone|speaker": ("volume",),
    r"music|song|track|playback|video": ("media", "app"),
    r"page|site": ("web", "app"),
    r"list\b|item": ("todo", "file", "document"),
    r"file|folder|director|document|note\b|pdf|report|sheet": ("file", "document", "app", "todo", "note"),
    r"contact|number|address": ("contact",),
    r"project|task|blocker|deliverable|budget|expense|clock": ("project", "task", "todo"),
    r"digest|briefing": ("digest",),
    r"memory": ("memory",),
    r"e-?mail|mail|message|invit|draft|repl[yi]|attachment": ("email",),
    r"meeting|event|appointment|calendar": ("task", "calendar"),
    r"command|script|package|update|program|app\b|application|window|form\b|button|screenshot|clipboard": ("app",),
}
_ONLY_BY = {
    r"sent|e-?mailed|forwarded|replied": r"send|reply|forward",
    r"archived": r"archive",
    r"booked": r"create",
    r"texted|messaged|posted|published|ordered|bought|paid|submitted"
    r"|(?:un)?installed|downloaded|uploaded|restarted|killed|clicked|pressed|typed|filled": r"$^",
    r"deleted|removed|erased|trashed|cleared|cancell?ed": r"delete|remove|clear|cancel|edit|write|last|forget",
    r"moved|renamed|rescheduled": r"move|extend|shorten|set|create|update|last",
    r"undone|undid|reverted|restored": r"last|restore",
    r"remembered|memori[sz]ed": r"remember",
    r"forgotten": r"forget",
}
_CHANGED = (
    "|".join(_ONLY_BY) + r"|set|created|made|saved|added|written|wrote|updated|edited|changed|replaced|copied"
    r"|converted|started|stopped|paused|resumed|opened|closed|launched|scheduled|turned|(?:un)?muted|done|finished"
    r"|completed|fixed|put|switched|lowered|raised|increased|decreased|taken|took|enabled|disabled"
    r"|drafted|logged|recorded|imported|exported|marked"
)
_LOOKED = r"ran|run|executed|checked|searched|scanned|looked (?:up|at|in|through)"
_DO = (
    r"do|get (?:on|right on|that|it)|take care|handle|set|start|create|make|save|add|write|send|delete|remove|move"
    r"|rename|copy|open|close|run|execute|check|look|search|find|read|list|convert|install|update|edit|cancel|turn"
    r"|try|use|call|fetch|put|remind|schedule|play|pause|stop|clear|fill|press|click|type|e-?mail|take|fix|undo"
)
_ADVERBS = r"(?:(?:just|now|already|also|successfully|all|then|first|quickly|(?:go|gone|went) ahead and) )*"
_NOUNS = "|".join(_TOOLS_FOR)
_THING = (
    rf"(?:(?:the|your|that|this|an?|all|both) (?:\S+ ){{0,3}}?)?(?:{_NOUNS})\w*(?: \S+){{0,5}}?"
    r"|it|that|they|\S+\.\w{2,4}"
)
_OPENER = r"^\W*(?:(?:ok|okay|sure|alright|all right|yes|great|there|certainly|of course)\W+)*"

_FIRST_PERSON = re.compile(rf"\bi(?:'ve| have)? {_ADVERBS}(?P<verb>{_CHANGED}|{_LOOKED})\b")
_PASSIVE = re.compile(
    rf"(?:{_OPENER}|\band )(?:{_THING})(?:(?: has| have|'s|'ve) {_ADVERBS}been| was| were|(?P<state> is| are|'s)) "
    rf"{_ADVERBS}(?P<verb>{_CHANGED})\b(?! (?:by|of|from|up of|in \d{{4}})\b)"
)
_BARE = re.compile(
    rf"{_OPENER}(?:(?:(?:{_NOUNS})s? )?{_ADVERBS}(?P<verb>{_CHANGED})(?: successfully)?"
    r"(?:[.!,:]|$| (?:it|that)\b| for \d)"
    rf"|(?P<past>{'|'.join(_ONLY_BY)}|created|saved|added|opened) (?:the|your|an?|\S+\.\w+)\b)"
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
_ASKS_WHAT_WAS_DONE = re.compile(
    rf"\b(?:did|have|had) you\b|\byou just\b|^(?:is|was|has) (?:it|that|my|the)\b.*\b(?:{_CHANGED})\b"
)

TRIGGER = re.compile(r"\b(?:i|let)\b", re.IGNORECASE)
"""Where a claim or a promise can begin, other than at the start of a sentence."""


@dataclass(frozen=True)
class Claim:
    verb: str
    clause: str
    is_state: bool
    """As in "your alarm is set", which a look can show."""

    def is_borne_out(self, receipts: Sequence[Receipt]) -> bool:
        done = [receipt for receipt in receipts if receipt.outcome is Outcome.OK and receipt.call.tool != "plan"]
        if re.fullmatch(_LOOKED, self.verb):
            return bool(done)
        return any(map(self._is_shown_by, done))

    def _is_shown_by(self, receipt: Receipt) -> bool:
        tool, action = receipt.call.tool, str(receipt.call.args.get("action", "last"))
        if "__" in tool:  # An MCP server's, of which nothing is known.
            tool, action = "shell", ""
        if self.verb == "downloaded" and tool == "browser":
            return bool(receipt.file)
        if tool == "job" and action == "result":  # Its report has been weighed against its own receipts.
            deeds = [each.casefold() for each in re.findall(r"\w+", receipt.result)]
            return self.verb in deeds or (self.verb in ("done", "finished", "completed") and "done" in deeds[:8])
        if tool == "job":
            return self.verb in ("started", "stopped", "cancelled", "canceled") and not _is_of_a_thing(self.clause)
        if tool == "note" and self.verb == "remembered":
            return action in ("create", "append")
        if self.verb == "booked" and tool not in ("calendar", *_ANYWHERE):
            return False
        if tool == "memory" and self.verb in ("remembered", "forgotten", "saved"):
            return action == ("forget" if self.verb == "forgotten" else "remember")
        named = [tools for nouns, tools in _TOOLS_FOR.items() if re.search(rf"\b(?:{nouns})", self.clause)]
        fits = not named or tool in (*_ANYWHERE, "undo") or any(tool in tools for tools in named)
        if receipt.tier is Tier.READ or action in ("read", "list", "glob", "grep", "read_clipboard"):
            # A result that itself says so may be passed on, and work that only looks can be "done".
            told = tool not in ("email", "web", "browser") and re.search(
                rf"\b{re.escape(self.verb)}\b", receipt.result, re.IGNORECASE
            )
            return fits and (
                bool(told) or self.is_state or self.verb in ("done", "finished", "completed", "opened")
            )
        if tool in _ANYWHERE:
            return (
                tool in ("shell", "api", "repo")
                or action in ("press", "click", "key", "type", "fill")
                or not self._actions()
            )
        return fits and (not self._actions() or re.match(self._actions(), action) is not None)

    def _actions(self) -> str:
        return next((actions for verbs, actions in _ONLY_BY.items() if re.fullmatch(verbs, self.verb)), "")


def _is_of_a_thing(clause: str) -> bool:
    return re.search(r"\b(?:timer|alarm|music|program|app)\b", clause) is not None


def _plain(sentence: str) -> str:
    return " ".join(re.sub(r"[*_`]", "", _QUOTED.sub("x.xx", sentence)).replace("’", "'").casefold().split())


def claims_in(sentence: str, *, passive: bool) -> list[Claim]:
    words = _plain(sentence)
    found = [
        match for pattern in (_FIRST_PERSON, *(_PASSIVE, _BARE) * passive) for match in pattern.finditer(words)
    ]
    claims = []
    for match in found:
        clause = re.split(r"[,;:] | but ", words[: match.end()])[-1]
        asks = words.endswith("?") and not re.search(r"[,;—]", words[match.end() :]) and match.re is not _BARE
        if not asks and not _HEDGED.search(clause) and not _is_other_sense(match):
            groups = match.groupdict()
            own, *further = _FURTHER.split(words[match.start() :])
            claims.append(Claim(groups["verb"] or groups["past"], own, bool(groups.get("state"))))
            claims += (Claim(each.split()[0], each, False) for each in further)
    if (knows := _WILL_KNOW.search(words)) and not _HEDGED.search(words):
        claims.append(Claim("forgotten" if knows["forget"] else "remembered", "memory", False))
    return claims


def _is_other_sense(match: re.Match[str]) -> bool:
    """ "I set timers" says what Warden can do, and "I've made a list:" is about the reply itself."""
    verb, rest = match["verb"], match.string[match.end("verb") :]
    if re.match(r"made (?:sure|up|a mistake)|(?:ran|run) (?:out|into)", f"{verb}{rest}"):
        return True
    if match[0] in ("i set", "i put", "i run"):
        return verb == "run" or not re.match(r" (?:an?|the|your|it|that|them|up)\b", rest)
    return verb in _OF_WORDS and bool(_POINTS_ON.search(match.string))


def is_promise(sentence: str) -> bool:
    words = _plain(sentence)
    return bool(_PROMISE.search(words)) and not _HEDGED.search(words) and not _DELIVERS.search(words)


def asks_for_words(request: str) -> bool:
    """In a story or a translation, "I" isn't Warden."""
    request = request[:2000].casefold()
    return bool(_ASKS_FOR_WORDS.search(request)) and not _ON_THE_COMPUTER.search(request)


def asks_for_work(request: str) -> bool:
    return _ASKS_FOR_WORK.search(request[:2000].casefold()) is not None


def asks_what_was_done(request: str) -> bool:
    return _ASKS_WHAT_WAS_DONE.search(request[:2000].casefold()) is not None
