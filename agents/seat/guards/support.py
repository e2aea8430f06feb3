"""Keeps those sentences of a small model's answer that its results bear out. It reads only English."""

import re
from collections.abc import Sequence

from agents.language import words

_REPORTING = words.content(
    "file document email mail message note page text list command output result say says said state mention show "
    "contain include according list write wrote read give gave tell told ask want need answer find found look seem "
    "appear call name also only just yes both all each one two three total amount number information detail there "
    "here currently still after before until because due make get go come take use set mean let"
)
"""Words that only say where something stands, or hold a sentence together."""
_GIVES_A_REASON = re.compile(r"(?i)\b(?:because|due to|the reason)\b")
_IN_OWN_WORDS = re.compile(
    r"(?i)\b(?:summar\w+|translat\w+|explain|re(?:write|phrase|word)|draft|compose|suggest|think)\b"
)
_SAYS_IT_IS_NOT_THERE = re.compile(
    r"(?i)(?:not|n['’]t) (?:exist|(?:be )?(?:found|opened|accessed|read)\b)|\bno such\b"
    r"|\bis (?:missing|empty|corrupt\w*|unreadable|inaccessible)\b"
)
_FIGURE = re.compile(r"\d+[.:]\d+|\d{3,}")
_MOST_NEW = 0.5


def borne_out(answer: str, request: str, results: Sequence[str]) -> str:
    """Returns the sentences of `answer` that the results support, which may be none.

    A summary, a draft or a translation is meant to be in new words, and stays whole.
    """
    if _IN_OWN_WORDS.search(request):
        return answer
    sentences = words.sentences(answer)
    known = words.content(" ".join([request, *results]))
    kept = [
        each
        for each in sentences
        if _has_known_words(each, known) and _joins_nothing(each, results) and not _denies_a_result(each, results)
    ]
    return answer if kept == sentences else " ".join(kept)


def _denies_a_result(sentence: str, results: Sequence[str]) -> bool:
    """Whether it says that something is missing or can't be read, though no result says so."""
    return bool(_SAYS_IT_IS_NOT_THERE.search(sentence)) and not any(map(_SAYS_IT_IS_NOT_THERE.search, results))


def _has_known_words(sentence: str, known: frozenset[str]) -> bool:
    said = words.content(sentence) - _REPORTING
    new = {word for word in said - known if word.isalpha() and len(word) > 2}
    if _GIVES_A_REASON.search(sentence):
        return len(new) < 2
    denies_out_of_nothing = words.is_negative(sentence) and new and not said & known
    return not denies_out_of_nothing and (len(new) < 3 or len(new) <= _MOST_NEW * len(said))


def _joins_nothing(sentence: str, results: Sequence[str]) -> bool:
    """Whether each figure in the sentence comes from a result that also has one of its names.

    A figure from one page and a name from another belong together only by the model's guess.
    """
    contents = [words.content(each) for each in results]
    names = {name for name in words.names(sentence) if any(name in each for each in contents)}
    if not names:
        return True
    for figure in _FIGURE.findall(sentence):
        holders = [content for result, content in zip(results, contents, strict=True) if figure in result]
        if holders and not any(names & each for each in holders):
            return False
    return True
