"""Things to do, such as "call the plumber", whose verb must stay with them."""

import re

CHORE = re.compile(
    r"(?i)\b(?:book|buy|call|cancel|charge|chase|check|clean|collect|contact|e-?mail|empty|feed|fetch|finish|fix|hoover"
    r"|invite|iron|meet|message|mow|order|pack|paint|pay|phone|pick up|post|print|renew|repair|return|ring|see|sell"
    r"|sign|text|thank|tidy|visit|walk|wash|water|write to)(?= \w)"
)
_A_THING = re.compile(r"(?i:the|my|our|an?) |[A-Z]")


def reworded(old: str, new: str) -> str:
    """The chore `old` with `new` in its place. "Call the plumber" with "the electrician" keeps its "call"."""
    verb = CHORE.match(old)
    if not verb or CHORE.match(new):
        return new
    article = re.match(r"(?i) (?:the|my|our|an?)(?= )", old[verb.end() :])
    if _A_THING.match(new):
        return f"{verb[0]} {new}"
    return f"{verb[0]}{article[0] if article else ''} {new}" if " " not in new else new
