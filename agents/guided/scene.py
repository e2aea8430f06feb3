"""What code finds before the model is asked: for each kind of slot, the values that it can take."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from agents.guided import spans
from agents.guided.forms import Slot
from agents.guided.spans import Span, Words
from agents.mail.addresses import ADDRESS
from agents.memory import words
from agents.tools.tool import Found

FIRST_FREE = "the first free slot"
EVENT_NOUN = r"meetings?|appointments?|events?"
MESSAGE_NOUN = r"e-?mails?|mails?|messages?"
_FIRST_FREE = re.compile(r"(?i)\b(?:first|next|earliest) (?:free|available|open|empty)\b|\bas soon as I'm free\b")
_POINTER = r"it|that|this|them|one"
_DETERMINER = r"the|my|our|that|this|those|these|an?|any|all|every|his|her|their"
_MORE_ABOUT_IT = r" (?:about|called|named|with|from) (?:(?:the|my) )?[\w-]+"
_LINK = re.compile(r"\[([^\]\n]{1,80})\]\((https?://[^)\s]+)\)")
_CONTROL = re.compile(r"(?m)^\[(\w+)\] (.{1,60})")
_THIRD_PERSON = re.compile(r"(?i)\b(?:he|she|they|his|her|him)\b")
_HARMLESS = re.compile(r"(?i)first|second|next|last|latest|all|every|old|usual|off|up|back|out|\w+['’]s|\d.*|[ap]m")
_FIELD = re.compile(r"textbox|searchbox|combobox|spinbutton|listbox")
_AND = re.compile(r"(?i)(?:,| and|, and) (?:(?:into|in|to) )?(?:(?:the|my) )?")
_WHEN_WORD = re.compile(
    r"(?i)morning|evening|week(?:day|end)|\w+day|daily|usual|next|first|last|running|current|early"
)
_FORMATS = {
    "pdf": "pdf",
    "word|docx": "docx",
    "excel|xlsx|spreadsheet": "xlsx",
    "csv": "csv",
    "html|web page": "html",
    "markdown": "md",
    "text|plain text": "txt",
}
_LONGEST_LABEL, _MOST_CHOICES, _MOST_LINKS = 60, 700, 40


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


def _of(found: Iterable[Span]) -> Choices:
    """A long one gets a short label, so that the model needn't write it out."""
    choices: Choices = {}
    for span in found:
        label = " ".join(span.text.split())
        if len(label) > _LONGEST_LABEL and label not in spans.URL.findall(label):
            label = f"{' '.join(label[:_LONGEST_LABEL].split()[:5])}…{' '.join(label.split()[-2:])}"
        if label:
            choices.setdefault(label, Choice(span.text, (span,)))
    return choices


class Scene:
    def __init__(
        self,
        request: str,
        part: str,
        now: datetime,
        found: Sequence[Found],
        results: Sequence[str],
        verbs: frozenset[str],
    ) -> None:
        """`part` is the piece of `request` that is to be done now, and `results` are what it may draw on."""
        start = max(0, request.find(part))
        self.whole = Words(request, now)
        self.part = self.whole.without([Span("", 0, start), Span("", start + len(part), len(request))])
        self.found = found
        self.results = results
        self._verbs = verbs

    def choices(self, slot: Slot, *, changes: bool) -> Choices | None:
        """None where the model must write the value itself."""
        if slot.optional and slot.after and not self.part.matches(rf"(?i)\b(?:{slot.after})\b"):
            return {}
        if slot.kind in _LITERAL:
            return self._literal(slot)
        match slot.kind:
            case "raw" | "prose":
                return None
            case "words" | "name" | "text" | "dictation":
                return self._worded(slot)
            case "request" | "brief":
                text = self.part.text.strip("| ")[:500] if slot.kind == "request" else self.whole.text
                return {slot.kind: Choice(text, known=True)}
            case "command":
                return self._command()
            case "place":
                return self._places()
            case "when" | "start":
                return self._moments(slot)
            case "people" | "name_only":
                return self._people(slot)
            case "event" | "message":
                return self._together(self._described(slot, changes))
            case "other_event":
                return self._other_event(slot)
            case "list_name":
                return self._lists()
            case "file" | "folder" | "path":
                paths = self._paths(slot, changes)
                return paths and self._together(paths)
            case "destination":
                places = [
                    self._paths(replace(slot, kind=kind, optional=True), changes) for kind in ("path", "folder")
                ]
                return places[0] or places[1] or {}
            case "format":
                return self._formats()
            case "url":
                return self._addresses()
            case "control" | "field":
                marks = next(filter(None, map(_CONTROL.findall, reversed(self.results))), [])
                wanted = [
                    (mark, name) for mark, name in marks if bool(_FIELD.match(name)) == (slot.kind == "field")
                ]
                return {name.partition(" ")[2].strip() or mark: Choice(mark) for mark, name in wanted}
        return self._together(self.things(slot.kind, strictly=changes)) or self._unknown_thing(slot)

    def things(self, kind: str, *, strictly: bool = False) -> Choices:
        """With `strictly`, "the yoga lesson" isn't taken for the piano lesson."""
        choices: Choices = {}
        for text in (self.part, self.whole):
            for thing in (each for each in self.found if each.kind == kind):
                own = words.content(thing.label)
                said = [each for each in text.matches(r"[^\W_]+") if words.stem(each.text.casefold()) in own]
                quoted = [each for each in text.quotations if words.content(each.text) & own]
                elsewhere = text is self.whole and not own & words.content(text.text)
                if elsewhere or quoted or (said and (not strictly or any(map(self._stands_free, said)))):
                    choices[thing.label] = Choice(thing.value or thing.label, (*said, *quoted), known=True)
            if choices:
                break
        return choices

    def persons(self, text: Words) -> list[Span]:
        names = [re.escape(each.label) for each in self.found if each.kind == "person"]
        named = text.matches(rf"(?i)\b(?:{'|'.join(names)})\b(?![@.]\w)") if names else []
        return spans.longest([*text.matches(ADDRESS), *named])

    def _unknown_thing(self, slot: Slot) -> Choices | None:
        """A name that nothing has must reach the tool, or "the egg timer" would mean the only timer there is."""
        before_noun = self.part.matches(
            rf"(?i)\b(?<=the )[a-z]+(?= {slot.kind}\b)|\b(?<=my )[a-z]+(?= {slot.kind}\b)"
        )
        named = [each for each in before_noun if not _WHEN_WORD.fullmatch(each.text)]
        if named or slot.optional:
            return _of(named)
        if self.part.matches(rf"(?i)\b(?:that|this|the|my) {slot.kind}\b(?! (?:about|for|to \D))"):
            return {slot.kind: Choice("")}
        return self._worded(slot)

    def _together(self, choices: Choices) -> Choices:
        """ "The milk and the eggs" is one choice, with a call for each."""
        placed = sorted((each for each in choices.items() if each[1].said), key=lambda each: each[1].said[0].start)
        between = [
            self.whole.text[one.said[-1].end : other.said[0].start] for (_, one), (_, other) in pairwise(placed)
        ]
        if not between or len(placed) < len(choices) or not all(map(_AND.fullmatch, between)):
            return choices
        if not placed or self.whole.follows(placed[0][1].said[0], "of|between"):
            return choices
        first, *others = (choice for _, choice in placed)
        return {" and ".join(label for label, _ in placed): replace(first, more=tuple(others))}

    def _command(self) -> Choices | None:
        """One that the user has spelt out is run as it is."""
        quoted = [each for each in self.part.quotations if self.part.follows(each, "run|execute|command")]
        return _of(quoted) or None

    def _places(self) -> Choices:
        text = self.part.without([*self._times, *self.persons(self.part)])
        phrases = [each for each in text.phrases(6) if text.follows(each, "at|in")]
        return _of(
            each
            for each in phrases
            if not re.search(r"(?i)\b(?:at|in)\b|calendar|diary|,|^(?:my|for)\b", each.text)
        )

    def _other_event(self, slot: Slot) -> Choices:
        leads = self.part.matches(rf"(?i)\b(?:{slot.after})\b")
        known = {
            label: replace(each, said=said)
            for label, each in self.things("event").items()
            if leads and (said := tuple(span for span in each.said if span.start > leads[0].start))
        }
        return known or _of(each for each in self.part.phrases(5) if self.part.follows(each, slot.after))

    def _lists(self) -> Choices:
        known = {each.label: Choice(each.label, known=True) for each in self.found if each.kind == "list"}
        named = self.part.matches(r"(?i)\b(?:(?<=the )|(?<=my )|(?<=our ))(?!same|whole)[\w-]+(?= list\b)")
        return _of(named) or known

    def _formats(self) -> Choices:
        """The new file's name, or only its ending."""
        written = [
            each for each in self.part.matches(spans.PATH) if self.part.follows(each, "to|as|into|called|named")
        ]
        words_only = self.part.without(self.part.matches(spans.PATH))
        endings = [
            ending
            for said, ending in _FORMATS.items()
            if words_only.matches(rf"(?i)\b(?:an?|to|as|into) (?:{said})\b")
        ]
        return _of(written) or {ending: Choice(ending) for ending in endings}

    def _stands_free(self, word: Span) -> bool:
        """Whether the word before it makes it no other thing."""
        before = re.findall(r"[\w'’]+(?= $)", self.whole.unquoted[: word.start])
        known = [each.label.casefold() for each in self.found if each.kind == "person"]
        return all(
            each in words.STOP or each in self._verbs or each in known or _HARMLESS.fullmatch(each)
            or Span(each, word.start - 2, word.start).overlaps(self._times)
            for each in map(str.casefold, before)
        )  # fmt: skip

    @cached_property
    def _times(self) -> list[Span]:
        return [*self.whole.moments(), *self.whole.lengths(), *self.whole.repeats()]

    def _led(self, found: Sequence[Span], slot: Slot) -> list[Span]:
        """Those that follow the slot's lead. Without any, a slot that is needed takes them all."""
        led = [each for each in found if not slot.after or self.whole.follows(each, slot.after)]
        return led or ([] if slot.optional else list(found))

    def _literal(self, slot: Slot) -> Choices:
        find = _LITERAL[slot.kind]
        choices = _of(self._led(find(self.part) or find(self.whole), slot))
        return choices or ({} if slot.implied else self._from_results(find))

    def _from_results(self, find: Callable[[Words], list[Span]]) -> Choices:
        found = [span for text in self.results[-2:] for span in find(Words(_body(text), self.whole.now))]
        return {label: Choice(each.value) for label, each in _of(found).items()}

    def _worded(self, slot: Slot) -> Choices | None:
        text = self.part
        if slot.kind == "name":  # A title mustn't come back with its time attached.
            text = text.without(self._times)
        phrases = [each for each in text.phrases(20) if slot.kind != "name" or "," not in each.text]
        quotes = text.quotations
        if slot.after and (led := [each for each in (*quotes, *phrases) if text.follows(each, slot.after)]):
            led = [each for each in led if not re.match(r"(?i)that\b", each.text)] or led
            if quoted := [each for each in led if each in quotes]:
                return _of(quoted[:1])
            return self._dictated(led[0].start) if slot.kind == "dictation" else _of(led)
        if slot.optional:
            return {} if slot.after else _of(phrases)
        if slot.kind in ("text", "dictation"):
            unclaimed = [
                each for each in quotes if not text.follows(each, "about|subject|titled?|(?:title|call) it")
            ]
            return _of(unclaimed) or None
        choices = _of([*quotes, *phrases])
        return None if self.results or len(choices) > _MOST_CHOICES else choices

    def _dictated(self, start: int) -> Choices | None:
        """To the end of a sentence. What is said about the person whom it goes to must be put into other words."""
        rest = self.whole.text[start:].rstrip()
        ends = [each.end() for each in re.finditer(r"[.!?](?=\s)|.$|.(?=,? and (?:title|call|cc|copy)\b)", rest)]
        if _THIRD_PERSON.search(rest):
            return None
        return _of(Span(rest[0].upper() + rest[1:end], start, start + end) for end in ends)

    def _moments(self, slot: Slot) -> Choices:
        """A day and a time of day that stand apart belong together, as in "at 12 with Ada for May 7"."""
        if slot.kind == "start" and (free := self.whole.matches(_FIRST_FREE)):
            return {FIRST_FREE: Choice(FIRST_FREE, tuple(free))}
        text = self.part if self.part.moments() else self.whole
        led = text.moments(slot.after) if slot.after else []
        found = led or ([] if slot.optional and slot.after else text.moments())
        found = [each for each in found if not re.search(r"['’]s$", text.text[each.start : each.end])]
        read = {each: when for each in text.moments() + led if (when := text.when(each))}
        days = [each for each, when in read.items() if when.at is None and not text.follows(each, "from|since")]
        days = [each for each in days if not re.search(r"['’]s$", text.text[each.start : each.end])]
        hours = [
            each for each in found if each in read and read[each].at and not (read[each].day or read[each].repeat)
        ]
        if len(hours) == 1 and days and not re.match(r"(?i)in ", hours[0].text):
            days = [each for each in days if not led or each.start > hours[0].start or each in led]
            joined = {f"{day.text} at {hours[0].text}": (day, hours[0]) for day in days}
            if joined:
                return {label: Choice(label, said) for label, said in joined.items()}
        return _of(found) or ({} if slot.optional else self._from_results(Words.moments))

    def _people(self, slot: Slot) -> Choices:
        """Those who are named together are one choice."""
        values = {each.label.casefold(): each.value for each in self.found if each.kind == "person" and each.value}
        spoken = re.split(r"(?i)\b(?:saying|that|say|about)\b", self.part.unquoted)[0]
        named = [each for each in self.persons(self.part) if slot.kind == "people" or "@" not in each.text]
        if slot.optional and slot.after:
            named = [
                each for each in named if self.part.follows(each, rf"(?:{slot.after})(?: [\w@.]+,?)*?(?: and)?")
            ]
            if not (named or self.part.matches(rf"(?:{slot.after}) (?:them|him|her)\b")):
                return {}
        named = [each for each in named if each.start < len(spoken) or self.part.follows(each, "to|with")] or named
        groups: list[list[Span]] = []
        for person in named or self.persons(self.whole):
            if groups and re.fullmatch(r",? (?:and )?", self.whole.text[groups[-1][-1].end : person.start]):
                groups[-1].append(person)
            else:
                groups.append([person])
        # The one whom a message is from isn't the one whom it is for.
        groups = [each for each in groups if not self._is_sender(each)] or (groups if not groups[1:] else [])
        groups = [each for each in groups if slot.after and self.whole.follows(each[0], slot.after)] or groups
        choices = {
            " and ".join(each.text for each in group): Choice(
                ", ".join(values.get(each.text.casefold(), each.text) for each in group), tuple(group), known=True
            )
            for group in groups
        }
        if slot.optional:
            return choices
        strangers = [each for each in self.part.matches(r"(?<=\w )[A-Z][a-z]+") if not each.overlaps(self._times)]
        # A name that nobody has must reach the tool, or the mail would go to the others alone.
        for label, choice in list(choices.items()):
            last = choice.said[-1].end
            if more := [
                each for each in strangers if re.fullmatch(r",? and |, ", self.whole.text[last : each.start])
            ]:
                choices[label] = Choice(f"{choice.value}, {more[0].text}", (*choice.said, more[0]))
        return choices or _of(strangers)

    def _is_sender(self, group: list[Span]) -> bool:
        owns = re.match(rf"['’]s (?:\w+ ){{0,2}}(?:{MESSAGE_NOUN})\b", self.whole.text[group[-1].end :])
        return bool(owns) or self.whole.follows(group[0], "from")

    def _described(self, slot: Slot, changes: bool) -> Choices:
        """A known event, or the words that say which event or message is meant. `filling` takes those apart."""
        known = self.things("event", strictly=changes) if slot.kind == "event" else {}
        taken = [span for each in known.values() for span in each.said]
        nouns = self.part.matches(rf"(?i)(?<=[\w'’] )(?:{EVENT_NOUN if slot.kind == 'event' else MESSAGE_NOUN})\b")
        phrases = [phrase for noun in nouns if (phrase := self._noun_phrase(noun))]
        if choices := known | _of(each for each in phrases if not each.overlaps(taken)):
            return choices
        names_one = self.part.matches(rf"(?i)\b(?:{_POINTER})\b") or self.persons(self.part)
        if slot.kind == "message" and (names_one or not changes):
            return {slot.kind: Choice("")}
        named = [each for each in self.part.without(self._times).phrases(4) if self.part.follows(each, _DETERMINER)]
        return _of(each for each in named if words.keywords(each.text)[:1]) or {slot.kind: Choice("")}

    def _noun_phrase(self, noun: Span) -> Span | None:
        """Such as "next team meeting about the roof". None where the noun is a verb, as in "please email Ada"."""
        text, start = self.part.unquoted, noun.start
        for word in reversed(list(re.finditer(r"\S+", text[: noun.start]))[-7:]):
            if re.fullmatch(rf"(?i){_DETERMINER}|\w+['’]s", word[0]):
                break
            if (
                re.search(r"[,.?|]$", word[0])
                or re.fullmatch(r"(?i)to|you|please|and|of|by", word[0])
                or not word.start()
            ):
                if start == noun.start and re.fullmatch(r"(?i)to|you|please|and|by", word[0]):
                    return None
                break
            if word[0].casefold() in self._verbs and not re.search(
                rf"(?i)\b(?:{_DETERMINER}) (?:\w+ )?$", text[: word.start()]
            ):
                break
            start = word.start()
        more = re.compile(_MORE_ABOUT_IT).match(text, noun.end)
        end = more.end() if more else noun.end
        return Span(self.part.text[start:end], start, end)

    def _paths(self, slot: Slot, changes: bool) -> Choices | None:
        """A file that is there; a folder; or the path of a file that may be new."""
        known = self.things("folder" if slot.kind == "folder" else "file", strictly=changes)
        written = [
            each
            for each in (self.part.matches(spans.PATH) or self.whole.matches(spans.PATH))
            if not each.overlaps(self.whole.matches(spans.URL))
            and (slot.kind == "folder") != bool(re.search(r"\.\w+$", each.text))
        ]
        written += [
            Span(each[1], *each.span(1))
            for each in re.finditer(r"(?m)^Attached file: (.+)", self.whole.text)
            if slot.kind == "file"
        ]
        written = spans.longest(written)
        if slot.kind == "folder":
            written += self.part.matches(r"(?i)(?<=folder called )[\w-]+|(?<=folder named )[\w-]+")
        choices = {
            label: each for label, each in known.items() if not any(span.overlaps(written) for span in each.said)
        }
        for span in written:
            same = [each for label, each in known.items() if label.casefold().endswith(span.text.casefold())]
            value = same[0].value if len(same) == 1 and "/" not in span.text else span.text
            choices[span.text if len(span.text) < 30 else f"…/{'/'.join(span.text.split('/')[-2:])}"] = Choice(
                value, (span,), bool(same)
            )
        if slot.kind == "file" and any(each.known for each in choices.values()):  # The others are its new name.
            choices = {
                label: each
                for label, each in choices.items()
                if each.known or not self.whole.follows(each.said[0], "to|as|called|named")
            }
        if slot.kind == "path" and written:
            choices = {label: each for label, each in choices.items() if any(one in written for one in each.said)}
        if slot.after:
            lead = rf"(?:{slot.after})(?: (?:the|my|a|new|folder|called|named))*"
            led = {
                label: each
                for label, each in choices.items()
                if each.said and self.whole.follows(each.said[0], lead)
            }
            choices = led or ({} if slot.optional else choices)
        if not choices and slot.otherwise:
            return {slot.otherwise: Choice(slot.otherwise)}
        return choices or (None if slot.kind == "path" and not slot.optional else {})

    def _addresses(self) -> Choices:
        """A link is chosen by its words."""
        choices = {} if self.results else _of(self.whole.matches(spans.URL))
        for text in reversed(self.results):
            links = _LINK.findall(text) + re.findall(r"(?m)^(.{1,80})\n(https?://\S+)$", text)
            for label, url in links[:_MOST_LINKS]:
                choices.setdefault(label, Choice(url))
        unread = {
            label: each
            for label, each in choices.items()
            if not any(text.startswith(f"{each.value}\n") for text in self.results)
        }
        return unread or _of(self.whole.matches(spans.URL))


def _body(result: str) -> str:
    """A message's own time of arrival isn't a time that it names."""
    return result.partition("\n\n")[2] or result


def _dates(text: Words) -> list[Span]:
    """As vCard has them: --05-04, or with the year if one follows."""
    found = []
    for each in text.days():
        if (when := text.when(each)) and when.day:
            year = re.search(r"\b(?:19|20)\d\d\b", text.text[each.start : each.end + 7])
            found.append(Span(f"{year[0] if year else '-'}-{when.day:%m-%d}", each.start, each.end))
    return found


_LITERAL: dict[str, Callable[[Words], list[Span]]] = {
    "days": Words.days,
    "length": Words.lengths,
    "repeat": Words.repeats,
    "hour": lambda text: [each for each in text.moments() if (when := text.when(each)) and when.at],
    "date": _dates,
    "phone": lambda text: text.matches(spans.PHONE),
    "address": lambda text: text.matches(ADDRESS),
    "number": lambda text: text.matches(r"\b\d+(?:\.\d+)?\b"),
}
