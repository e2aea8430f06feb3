"""Makes calls of what the phrases in resources/phrases/en/vocabulary.yaml find."""

import re
from dataclasses import replace

import jellyfish

from agents.contracts.match import Match
from agents.reflex.phrases import Heard

_LEAST_LIKENESS = 0.55


def from_its_letters(match: Match, heard: Heard) -> Match | None:
    """Joins letters such as "N-I-A-M-H". The most similar word of the last request is the misspelt one."""
    letters = re.sub(r"(?i)\bdouble[ -](\w)\b", r"\1 \1", match.args["letters"])
    parts = re.split(r"[\s,.-]+", letters.strip(" .,"))
    if len(parts) > 1 and any(len(each) > 1 for each in parts):
        return None
    if len(parts) == 1 and parts[0].islower():  # As in "it's spelt wrong".
        return None
    word = "".join(parts).title() if len(parts) > 1 or parts[0].isupper() else parts[0]

    def likeness(other: str) -> float:
        spelled = jellyfish.jaro_similarity(other, word.lower())
        return max(spelled, jellyfish.jaro_similarity(jellyfish.metaphone(other), jellyfish.metaphone(word)))

    earlier = re.findall(r"[^\W\d]{3,}", heard.previous.request if heard.previous else "")
    closest = max(earlier, key=likeness, default="")
    heard_as = match.args.get("name") or (closest if likeness(closest) >= _LEAST_LIKENESS else "")
    return replace(match, args={"action": "add", "word": word, "heard_as": heard_as.title()})
