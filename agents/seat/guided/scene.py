"""What code has before the model is asked: the user's words, the things that they name, and the results so far."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from agents.contracts.tool import Found
from agents.language import spans
from agents.language.mail_addresses import ADDRESS
from agents.language.spans import Span, Words
from agents.seat.guided.mentions import Mention, likeliest, mention_of

_AND = re.compile(r"(?i)(?:,|,? and) (?:(?:into|in|to) )?(?:(?:the|my) )?")
_LONGEST_LABEL = 60


@dataclass(frozen=True)
class Choice:
    """One value that a slot can take."""

    value: str
    said: tuple[Span, ...] = ()
    """Where it stands in the request."""
    known: bool = False
    """Whether it is something that the user has, and not only words."""
    more: tuple["Choice", ...] = ()
    """Those that are named together with it, each of which gets a call of its own."""


Choices = dict[str, Choice]
"""The choices for one slot, by the label that the model writes."""


def labelled(found: Iterable[Span]) -> Choices:
    """Makes a choice of each span. A long one gets a short label, so that the model needn't write it out."""
    choices: Choices = {}
    for span in found:
        label = " ".join(span.text.split())
        if len(label) > _LONGEST_LABEL and " " in label:
            label = f"{' '.join(label[:_LONGEST_LABEL].split()[:5])}…{' '.join(label.split()[-2:])}"
        if label:
            choices.setdefault(label, Choice(span.text, (span,)))
    return choices


class Scene:
    """A request, the part of it that is in hand, and the things and results that its slots can be filled from."""

    def __init__(
        self, request: str, part: str, now: datetime, found: Sequence[Found], results: Sequence[str]
    ) -> None:
        """`part` is the piece of `request` that is to be done now, and `results` are what it may draw on."""
        start = max(0, request.find(part))
        self.whole = Words(request, now)
        self.part = self.whole.without([Span("", 0, start), Span("", start + len(part), len(request))])
        self.found = found
        self.results = results
        self._mentions: dict[str, list[list[Mention]]] = {}

    @cached_property
    def times(self) -> list[Span]:
        """All that says when, how long or how often."""
        return [*self.whole.moments(), *self.whole.lengths(), *self.whole.repeats()]

    def mentions(self, kind: str, *, strictly: bool = False) -> list[Mention]:
        """Returns the mentions of things of this kind.

        They are those that the part names, or else that the rest of the request names, or else that it points back
        to. With `strictly`, "the yoga lesson" isn't taken for the piano lesson.
        """
        if kind not in self._mentions:
            named = [each for each in self.found if each.kind == kind and not each.is_recent]
            persons = self.persons(self.whole)
            self._mentions[kind] = [
                [each for thing in named if (each := mention_of(thing, text, self.times, persons))]
                for text in (self.part, self.whole)
            ]
        fitting = [[each for each in found if not (strictly and each.is_other)] for found in self._mentions[kind]]
        own = likeliest(fitting[0] or fitting[1])
        if not all(each.is_faint for each in own):
            return own
        spoken_of = [each.thing for each in self._mentions[kind][1]]
        pointed_at = [each for each in self.found if each.kind == kind and each not in spoken_of]
        return [Mention(each, ()) for each in pointed_at] or own

    def is_plain(self, mention: Mention) -> bool:
        """Whether the request clearly means the mentioned thing.

        "That's off, cancel it" means the last thing. "The yoga class is off, cancel it" may not.
        """
        if not mention.thing.is_recent:
            return mention.on_its_day or not mention.is_faint
        pointer = re.search(r"(?i)\b(?:it|that|them|those|this one)\b", self.whole.unquoted)
        named = re.search(r"(?i)\b(?:the|my|our) \w", self.whole.unquoted)
        return bool(pointer and not (named and named.start() < pointer.start()))

    def things(self, kind: str, *, strictly: bool = False) -> Choices:
        return {
            each.thing.label: Choice(each.thing.value or each.thing.label, each.said, known=True)
            for each in self.mentions(kind, strictly=strictly)
        }

    def persons(self, text: Words) -> list[Span]:
        names = [re.escape(each.label) for each in self.found if each.kind == "person" and not each.is_recent]
        named = text.matches(rf"(?i)\b(?:{'|'.join(names)})\b(?![@.]\w)") if names else []
        return spans.longest([*text.matches(ADDRESS), *named])

    def together(self, choices: Choices) -> Choices:
        """Joins the choices that the request names together.

        "Milk and eggs" is one choice, with a call for each. "One of a and b" is a choice between them.
        """
        if len(choices) < 2 or not all(each.said for each in choices.values()):
            return choices
        labels = sorted(choices, key=lambda label: choices[label].said[0].start)
        first, *others = (choices[label] for label in labels)
        gaps = (
            self.whole.text[one.said[-1].end : other.said[0].start] for one, other in pairwise([first, *others])
        )
        if self.whole.matches(r"(?i)\b(?:both|neither)\b|\bno need\b"):  # "No need for tea or soap."
            gaps = (gap.replace(" or ", " and ") for gap in gaps)
        is_either = self.whole.follows(
            first.said[0], "(?:one|either|any|which|larger|smaller|newer|older) of|between"
        )
        if is_either or not all(map(_AND.fullmatch, gaps)):
            return choices
        return {" and ".join(labels): replace(first, more=tuple(others))}
