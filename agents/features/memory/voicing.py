"""A fact is kept in the user's words, and said back in Warden's."""

import re

_TURNED = {
    "i am": "you are", "i was": "you were", "i'm": "you're", "i've": "you've", "i'll": "you'll", "i'd": "you'd",
    "i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself", "we": "you", "we're": "you're",
    "we've": "you've", "our": "your", "ours": "yours", "you are": "I am", "your": "my", "you're": "I'm",
}  # fmt: skip
_PERSON = re.compile(
    rf"\b(?:{'|'.join(sorted(_TURNED, key=len, reverse=True))}|you(?= (?:should|must|can)))\b", re.I
)
_OPENER = re.compile(r"(?:The|A|An|This|That|These|There|It|On|In|At|Every|All|When|If)\b")


def as_fact(text: str) -> str:
    text = re.sub(r"\bi(?= |['’])", "I", text.strip().rstrip(" ,;?"))
    first = text.partition(" ")[0]
    text = text[:1].upper() + text[1:] if first.isalpha() and first.islower() else text
    return text if text.endswith((".", "!")) else f"{text}."


def to_the_user(fact: str) -> str:
    """The fact as Warden says it to the user: a clause with "you" for "I", and without its full stop."""
    fact = fact.replace("’", "'").removesuffix(".")
    fact = fact[0].lower() + fact[1:] if _OPENER.match(fact) else fact
    return _PERSON.sub(lambda found: _TURNED.get(found[0].lower(), "I"), fact)


def counted_memories(count: int) -> str:
    return f"{count:,} memor{'y' if count == 1 else 'ies'}"
