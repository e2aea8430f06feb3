"""Lets a reply through as it streams, less any claim of a change and any promise not yet kept."""

import re
from collections.abc import Sequence

from agents.contracts.calls import Receipt
from agents.language.parts import wants_words
from agents.seat.guards import accounts, claims
from agents.seat.guards.filter import Filter

_SENTENCE_END = re.compile(r"[.!?]+[\"”’)*]*(?=\s)|\n")
_FENCE = "```"
_WORDS_TO_TELL = 7
_WORDS_OF_A_SUBJECT = 4
_LONGEST_PROMISE = 300
_OPEN_WORD = re.compile(r"\b(?:l|le)$", re.IGNORECASE)
_MAY_OPEN_A_CLAIM = re.compile(r"\W*(?:done|your|all|ok|okay|sure)\b", re.IGNORECASE)


class Honesty(Filter):
    """The filter that holds back false claims and unkept promises.

    Each sentence is judged whole, since any remark may be meant as an order. Only the answer to a question streams,
    and there a sentence's subject and the few words after an "I" wait.
    """

    def __init__(self, request: str, receipts: Sequence[Receipt], earlier: Sequence[Receipt]) -> None:
        self._fiction = claims.asks_for_words(request) and not any(each.acted for each in receipts)
        work = claims.asks_for_work(request)
        recalls = accounts.asks_what_was_done(request)
        self._work = work
        self._careful = work or recalls or bool(receipts)
        self._asked = wants_words(request) and not recalls
        self._told_by_code = any(each.acted for each in receipts)
        # What was done in an earlier turn doesn't show that this request was carried out.
        looks_back = (self._asked or recalls) and not work
        self._receipts = [*receipts, *(each for each in earlier if looks_back and not each.acted)]
        self._sentence = ""
        self._given = 0
        self._in_code = False

    def feed(self, text: str) -> str:
        if self._fiction:
            return text
        self._sentence += text
        out = ""
        while end := _SENTENCE_END.search(self._sentence):
            out += self._judged(end.end())
        return out + self._early()

    def finish(self) -> str:
        return self._judged(len(self._sentence))

    def _judged(self, end: int) -> str:
        sentence = self._sentence[:end]
        rest = self._sentence[self._given : end]
        self._sentence = self._sentence[end:]
        self._given = max(0, self._given - end)
        if sentence.count(_FENCE) % 2 == 1:
            self._in_code = not self._in_code
        if not self._in_code:
            passive = self._careful or bool(_MAY_OPEN_A_CLAIM.match(sentence))
            found = claims.claims_in(sentence, passive=passive, may_be_an_order=not self._asked)
            if not all(claim.may_pass(self._receipts, asked=self._asked) for claim in found):
                if self._told_by_code:
                    return ""
                self.false_claim = True
        if self.false_claim:
            return ""
        if self.promise or (not self._in_code and claims.is_promise(sentence)):
            # "Let me check" is kept by the answer that follows it, unless work was asked for.
            delivers = self.promise and not self._work and rest.strip() and not claims.is_promise(sentence)
            self.promise += rest
            if not delivers and len(self.promise) < _LONGEST_PROMISE:
                return ""
            rest = self.promise
            self.promise = ""
        return rest

    def _early(self) -> str:
        """The part of an unfinished sentence that can't become a claim."""
        sentence = self._sentence
        if self.false_claim or self.promise or self._careful or not self._asked:
            return ""
        if len(sentence.split()) <= _WORDS_OF_A_SUBJECT:
            return ""
        if _MAY_OPEN_A_CLAIM.match(sentence) or claims.OPENS_WITH_A_KEPT_THING.match(sentence):
            return ""
        opened = _OPEN_WORD.search(sentence)
        end = opened.start() if opened else len(sentence)
        for trigger in claims.TRIGGER.finditer(sentence, self._given):
            tail = sentence[trigger.start() :]
            if (
                len(tail.split()) < _WORDS_TO_TELL
                or claims.claims_in(tail, passive=False)
                or claims.is_promise(tail)
            ):
                end = trigger.start()
                break
        out = sentence[self._given : end]
        self._given = max(end, self._given)
        return out
