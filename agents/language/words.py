"""The words of a text that carry its meaning. The lists are English; other languages lose only precision."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

STOP = frozenset(
    re.findall(
        r"\w+",
        """a an the and or but if of to in on at by for with from as is are was were be been being am do does did
        done have has had having i me my mine we us our you your he him his she her it its they them their this
        that these those what which who whom whose when where why how will would can could should shall may might
        must not no s t d ll m re ve don doesn didn isn aren wasn about into over than then so there any some
        please tell know user warden""",
    )
)
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)(?<!\b[A-Z]\.)\s+|\n+")
_NEGATION = re.compile(r"\b(?:not|no|never|anymore)\b|n['’]t\b", re.IGNORECASE)
_LONGEST_STEMMED = 40


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


def keywords(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words(text)) if word not in STOP]


@lru_cache(50_000)
def stem(word: str) -> str:
    plain = "".join(each for each in unicodedata.normalize("NFKD", word) if not unicodedata.combining(each))
    if len(plain) > _LONGEST_STEMMED or not plain.isalpha():
        return plain
    return str(snowballstemmer.stemmer("english").stemWord(plain))  # A stemmer can't be shared by threads.


def content(text: str) -> frozenset[str]:
    return frozenset(map(stem, keywords(text)))


def key(text: str) -> str:
    """Returns a key that is the same for texts that differ only in case, spacing and punctuation."""
    return " ".join(re.findall(r"[^\W_]+|[+#@$€£%]|-(?=\d)", unicodedata.normalize("NFC", text).lower())) or text


def one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())


def sentences(text: str) -> list[str]:
    return [each for each in map(str.strip, _SENTENCE_END.split(text)) if each]


def codes(text: str) -> frozenset[str]:
    """Returns the words that have a digit in them."""
    return frozenset(word for word in words(text) if re.search(r"\d", word))


def names(text: str) -> frozenset[str]:
    """Returns the stems of the words with a capital that the start of a sentence doesn't explain."""
    inner = (word for each in sentences(text) for word in _WORD.findall(each)[1:] if word[0].isupper())
    return content(" ".join(inner))


def is_negative(text: str) -> bool:
    return _NEGATION.search(text) is not None


def is_grounded(claim: str, source: str, share: float = 0.7) -> bool:
    """Whether `source` has most of the words of `claim`, and all its names and numbers."""
    claimed = content(claim)
    there = content(source)
    return bool(claimed) and len(claimed & there) >= share * len(claimed) and codes(claim) | names(claim) <= there


def excerpt(text: str, query: str, length: int) -> str:
    """At most `length` characters, from the first sentence that shares the most with `query`."""
    text = one_line(text)
    if len(text) <= length:
        return text
    wanted = content(query[:2000])
    start = text.index(max(sentences(text), key=lambda each: len(content(each) & wanted)))
    start = min(start, len(text) - length + 2)
    end = start + length - 2
    opening = "…" if start else ""
    closing = "…" if end < len(text) else ""
    return f"{opening}{text[start:end]}{closing}"
