"""Playing from YouTube, and seeking."""

import re

from agents.contracts.match import Match
from agents.language.durations import DURATION, parse_duration
from agents.language.plain import as_written

_YOUTUBE = re.compile(r"(?:play|put on) (?!(?:it|that|this|something)\b)(.+) (?:on|from) you ?tube")
_SEEK = re.compile(
    rf"(?:(?:skip|jump|go|seek|fast) (?P<way>ahead|forward|back)|rewind)(?: by)? (?P<length>{DURATION.pattern})"
)


def about_playing(words: str, text: str) -> Match | None:
    if found := _YOUTUBE.fullmatch(words):
        return Match("media", {"action": "youtube", "query": as_written(found[1], text)})
    if (found := _SEEK.fullmatch(words)) and (seconds := parse_duration(found["length"])):
        return Match(
            "media", {"action": "seek", "seconds": seconds if found["way"] in ("ahead", "forward") else -seconds}
        )
    return None
