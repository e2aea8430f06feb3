"""Requests about Warden itself, its jobs and its personas, matched by pattern."""

import re

from agents.contracts.match import Match

_ROLE = r"(?:the )?(?P<role>iris|vul[kc]an|artemis|council|sentry|atlas)"
_HAND_OFF = re.compile(
    rf"(?:(?:please|ok|okay|can you|could you)\W+)*(?:(?:ask|tell|get) {_ROLE}(?: to|[:,])"
    r"|ask the (?P<council>council)(?= whether| if| what| which| how)) (?P<brief>\S+ \S.*)",
    re.IGNORECASE | re.DOTALL,
)
_REFERS = re.compile(r"\b(?:it|that|this|these|those|them|then|again|my|me)\b", re.IGNORECASE)


def to_hand_off(text: str) -> Match | None:
    """Only where the words can stand alone as a brief. Otherwise the seat, which knows the rest, writes one."""
    if (found := _HAND_OFF.fullmatch(text.strip())) and not _REFERS.search(found["brief"]):
        role = (found["role"] or found["council"]).lower().replace("vulcan", "vulkan")
        return Match(
            "job", {"action": "start", "role": role, "brief": found["brief"][0].upper() + found["brief"][1:]}
        )
    return None


def about_the_crew(words: str) -> Match | None:
    if re.fullmatch(
        r"(?:tell me )?what (?:all |else |(?:kinds? of |sorts? of )?things )?(?:can you|you can|are you able to) "
        r"(?:do|help(?: me)? with)(?: for me)?(?: here)?|what are your (?:abilities|capabilities)",
        words,
    ):
        return Match("more", {"action": "abilities"})
    if re.fullmatch(
        r"(?:list|show|show me|what are) (?:my |the )?(?:background |running )?jobs"
        r"|what (?:jobs are running|is the crew doing|are the agents doing)",
        words,
    ):
        return Match("job", {"action": "list"})
    if found := re.fullmatch(
        rf"(?:stop|cancel) (?:job (?P<id>\d{{1,9}})|{_ROLE}(?:'s job)?|the (?:background )?job)", words
    ):
        return Match(
            "job", {"action": "stop"} | ({"id": int(found["id"])} if found["id"] else {"role": found["role"] or ""})
        )
    if found := re.fullmatch(
        r"(?:switch to|use) (?:the |your )?(.+) persona|(?:turn|switch) off (?:the |your )?persona", words
    ):
        return Match("persona", {"action": "switch", "name": found[1] or ""})
    if re.fullmatch(r"(?:list|what are) (?:the |your )?personas", words):
        return Match("persona", {"action": "list"})
    return None
