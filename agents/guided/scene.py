"""What code has before the model is asked: the user's words, the things that they name, and the results so far."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from agents.guided import spans
from agents.guided.parts import VERBS
from agents.guided.spans import Span, Words
from agents.mail.addresses import ADDRESS
from agents.memory import words
from agents.tools.tool import Found

_HARMLESS = re.compile(r"(?i)first|second|next|last|latest|all|every|old|usual|off|up|back|out|\w+['’]s|\d.*|[ap]m")
_AND = re.compile(r"(?i)(?:,| and|, and) (?:(?:into|in|to) )?(?:(?:the|my) )?")
_LONGEST_LABEL = 60


@dataclass(frozen=True)
class Choice:
    value: str
    said: tuple[Span, ...] = ()
    """Where it stands in the request."""
    known: bool = False
    """It is something that the user has, and not only words."""
    more: tuple["Choice", ...] = ()
    """Those that are named together with it, each of which gets a call of its own."""


Choices = dict[str, Choice]
"""By the label that the model writes."""


def labelled(found: Iterable[Span]) -> Choices:
    """A long one gets a short label, so that the model needn't write it out."""
    choices: Choices = {}
    for span in found:
        label = " ".join(span.text.split())
        if len(label) > _LONGEST_LABEL and " " in label:
            label = f"{' '.join(label[:_LONGEST_LABEL].split()[:5])}…{' '.join(label.split()[-2:])}"
        if label:
            choices.setdefault(label, Choice(span.text, (span,)))
    return choices


class Scene:
    def __init__(
        self, request: str, part: str, now: datetime, found: Sequence[Found], results: Sequence[str]
    ) -> None:
        """`part` is the piece of `request` that is to be done now, and `results` are what it may draw on."""
        start = max(0, request.find(part))
        self.whole = Words(request, now)
        self.part = self.whole.without([Span("", 0, start), Span("", start + len(part), len(request))])
        self.found = found
        self.results = results

    @cached_property
    def times(self) -> list[Span]:
        """All that says when, how long or how often."""
        return [*self.whole.moments(), *self.whole.lengths(), *self.whole.repeats()]

    def things(self, kind: str, *, strictly: bool = False) -> Choices:
        """Those that the part names, or else the rest of the request.

        With `strictly`, "the yoga lesson" isn't taken for the piano lesson.
        """
        choices: Choices = {}
        for text in (self.part, self.whole):
            for thing in (each for each in self.found if each.kind == kind):
                own = words.content(thing.label)
                said = [each for each in text.matches(r"[^\W_]+") if words.stem(each.text.casefold()) in own]
                quoted = [each for each in text.quotations if words.content(each.text) & own]
                pointed_at = text is self.whole and not own & words.content(text.text)
                if pointed_at or quoted or (said and (not strictly or any(map(self._stands_free, said)))):
                    choices[thing.label] = Choice(thing.value or thing.label, (*said, *quoted), known=True)
            if choices:
                break
        return choices

    def persons(self, text: Words) -> list[Span]:
        names = [re.escape(each.label) for each in self.found if each.kind == "person"]
        named = text.matches(rf"(?i)\b(?:{'|'.join(names)})\b(?![@.]\w)") if names else []
        return spans.longest([*text.matches(ADDRESS), *named])

    def together(self, choices: Choices) -> Choices:
        """ "Milk and eggs" is one choice, with a call for each. "One of a and b" is a choice between them."""
        if len(choices) < 2 or not all(each.said for each in choices.values()):
            return choices
        labels = sorted(choices, key=lambda label: choices[label].said[0].start)
        first, *others = (choices[label] for label in labels)
        gaps = (
            self.whole.text[one.said[-1].end : other.said[0].start] for one, other in pairwise([first, *others])
        )
        if not all(map(_AND.fullmatch, gaps)) or self.whole.follows(first.said[0], "of|between"):
            return choices
        return {" and ".join(labels): replace(first, more=tuple(others))}

    def _stands_free(self, word: Span) -> bool:
        """Whether the word before it makes it no other thing."""
        if not (found := re.search(r"([\w'’]+) $", self.whole.unquoted[: word.start])):
            return True
        before, harmless = found[1].casefold(), [*self.times, *self.persons(self.whole)]
        return (
            before in words.STOP
            or before in VERBS
            or not found.start()
            or re.fullmatch(r"\w+(?:ed|ought|ung|one|ot)|need|for", before) is not None  # As in "I bought milk".
            or _HARMLESS.fullmatch(before) is not None
            or Span(before, *found.span(1)).overlaps(harmless)
        )
