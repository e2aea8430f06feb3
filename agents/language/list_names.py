"""The names of lists. People have several names for the two usual ones."""

import re

TO_DO = "to-do"
SHOPPING = "shopping"
USUAL_LISTS = (
    (TO_DO, r"(?:to[ -]?do'?s?|things to do|tasks?|chores?|errands?|)"),
    (SHOPPING, r"(?:grocery shopping|shopping|grocery|groceries)"),
)


def list_name(words: str) -> str:
    name = re.sub(r"^(?:my|the|our) |\s*\blist$", "", " ".join(words.casefold().split()))
    return next((usual for usual, pattern in USUAL_LISTS if re.fullmatch(pattern, name)), name)
