"""The words that answer a spoken question of approval, in English and in the other languages."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, Protocol

from agents.contracts.approval import Question
from agents.language.naming import folded
from agents.language.plain import plain
from agents.language.words import stem
from app.languages import words_of

_YES = re.compile(r"(?:(?:yes|yeah|yep|sure|go ahead|do it|allow it|approved?|i approve)(?: please)? )+")
_AROUND_THE_VERB = (
    "yes yeah yep sure ok okay please go ahead and i approve it that them the this mail email file command"
)
_ALSO_A_NO = ("cancel", "forget", "stop", "undo", "close", "pause", "skip")
"""Without a yes, "forget it" turns a question down."""
_NO = re.compile(r"(?:no|nope|don't|do not|deny)\b")


class Said(Enum):
    """What the user's words are, as an answer."""

    NO = auto()
    A_BARE_YES = auto()
    THE_ACTION = auto()
    SOMETHING_ELSE = auto()


class ApprovalWords(Protocol):
    """Reads the answers to one question."""

    approval: str
    """The words that the user is told to say."""

    def read(self, text: str) -> Said: ...


def words_for(question: Question, language: str) -> ApprovalWords | None:
    """None if the language has no word for the action, which must then be approved on the screen."""
    if language == "en":
        return _English(question)
    words = words_of(language)["approval"]
    verbs: Mapping[str, str] = words["verbs"]
    summary = _words(question.summary)
    # The summary is English and opens with its verb, unless its tool has written it in the language.
    within = (forms for forms in verbs.values() if {*_words(forms)} & {summary[0], summary[-1]})
    forms = verbs.get(summary[0]) or next(within, None)
    return _InAnotherLanguage(words, forms) if forms else None


class _English:
    def __init__(self, question: Question) -> None:
        self._question = question
        verb = _verb(question)
        self.approval = f"yes, {verb}{'' if ' ' in verb else ' it'}"

    def read(self, text: str) -> Said:
        words = plain(text)
        if _NO.match(words):
            return Said.NO
        if _YES.fullmatch(f"{words} "):
            return Said.A_BARE_YES
        return Said.THE_ACTION if names_the_action(words, self._question) else Said.SOMETHING_ELSE


class _InAnotherLanguage:
    """An approval is a yes, a form of the action's verb, and no word from elsewhere."""

    def __init__(self, words: Mapping[str, Any], forms: str) -> None:
        self._yes, self._no, self._small = ({*_words(words[key])} for key in ("yes", "no", "small"))
        self._forms = {*_words(forms)}
        self.approval = f"{words['yes'].split()[0]}, {forms.split()[0]}"

    def read(self, text: str) -> Said:
        said = {*_words(text)}
        if said & self._no:
            return Said.NO
        if not (said & self._yes and said <= self._yes | self._small | self._forms):
            return Said.SOMETHING_ELSE
        return Said.THE_ACTION if said & self._forms else Said.A_BARE_YES


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))


def _verb(question: Question) -> str:
    """The words that name the action: the verb that opens its summary.

    "Do it" and "make it" would name nothing, so such a verb comes with the summary's last word.
    """
    verb, *rest = plain(question.summary).split()
    if verb not in ("do", "make", "take", "use", "go"):
        return verb
    noun = rest[-1] if rest else "thing"
    return f"{verb} the {noun}"


def names_the_action(words: str, question: Question) -> bool:
    """Whether `words` have the summary's verb and no word from elsewhere.

    "Yes, send it" and "send the mail" do.
    """
    said = {*map(stem, words.split())}
    allowed = {*map(stem, plain(f"{question.summary} {_AROUND_THE_VERB}").split())}
    if _verb(question) in _ALSO_A_NO and not re.match(r"(?:yes|yeah|yep|sure|i approve)\b", words):
        return False
    return {*map(stem, _verb(question).split())} <= said <= allowed
