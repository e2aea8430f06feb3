"""Which messages are meant: by sender, words, days, and place in their order."""

from dataclasses import dataclass, replace
from typing import Literal

from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Found
from agents.features.mail.cache import Letter, Query
from agents.features.mail.mailbox import Mailbox
from agents.language.naming import mentioned
from agents.language.periods import period_of
from agents.language.words import STOP, content, key, keywords, stem, words
from agents.services.people.book import Book
from agents.services.people.people import Person

Which = Literal["", "first", "second", "next", "last", "all"]
MOST_AT_ONCE = 200
_ALIKE = 5
"""Words that share this many first letters count as one, such as "delivery" and "delivered"."""
_LEAST_POINTS = 3
_GENERAL = (
    "email",
    "emails",
    "emailed",
    "mail",
    "mails",
    "message",
    "messages",
    "sent",
    "last",
    "latest",
    "new",
    "read",
    "say",
)


@dataclass(frozen=True)
class Wanted:
    """How a call describes the messages that it means."""

    number: int | None = None
    sender: str = ""
    query: str = ""
    day: str = ""
    folder: str = ""
    which: Which = ""
    unread: bool = False

    @property
    def is_described(self) -> bool:
        return bool(self.sender or self.query or self.day)


class Selection:
    """Finds the messages that a request means, and remembers the last one that the user was told of."""

    def __init__(self, mailbox: Mailbox, book: Book) -> None:
        self.last: int | None = None
        """The message that "it" means."""
        self.listed: list[int] = []
        """The messages that were last listed, through which "the next one" goes."""
        self._mailbox = mailbox
        self._book = book

    async def named_in(self, text: str) -> list[Found]:
        """Finds the words that `text` shares with a recent message, and whom "the sender" means.

        The sender is that of the message that was just read.
        """
        recent, _ = await self._mailbox.search(Query(), MOST_AT_ONCE)
        said = set(words(text))
        senders = [each for each in recent if Person(*each.facts["from"]).words & said - STOP]
        among = senders or recent
        shared = [
            content(each.subject) for each in mentioned(text, among, lambda each: each.subject, ignoring=_GENERAL)
        ]
        if not shared:  # A word that only one message has says as much as its subject would.
            rare = [stem(word) for word in keywords(text)[:12] if len(word) > 4 and word not in _GENERAL]
            shared = [
                frozenset([word])
                for word in rare
                if sum(word in each.text[:2000].casefold() for each in among) == 1
            ][:1]
        found = [Found("topic", " ".join(word for word in keywords(text) if stem(word) in each)) for each in shared]
        if best := _best_fitting(text, recent):
            found.append(best)
        if self.last and "the sender" in text.casefold():
            found.append(Found("person", "the sender", (await self._mailbox.letter(self.last)).facts["from"][1]))
        return found

    async def found(self, wanted: Wanted, most: int) -> tuple[list[Letter], int, str]:
        """Returns the messages, the newest first; how many there are; and words for what was looked for."""
        roles: tuple[str, ...]
        if wanted.folder:
            roles = (wanted.folder,)
        elif wanted.is_described and not wanted.unread:
            roles = ("inbox", "archive")
        else:
            roles = ("inbox",)
        query = Query(wanted.query, roles=roles, unread=wanted.unread)
        said = ""
        if wanted.sender:
            known = [] if "@" in wanted.sender else await self._book.find(wanted.sender)
            query = replace(query, senders=(wanted.sender, *(each for one in known[:10] for each in one.emails)))
            said += f" from {wanted.sender[:80]}"
        if wanted.query:
            said += f" about {wanted.query[:80]}"
        if wanted.day:
            period = period_of(wanted.day, self._mailbox.now(), past=True)
            query = replace(query, since=period.start.timestamp(), until=period.end.timestamp())
            said += f" {period.text}"
        return *await self._mailbox.search(query, most), said

    async def meant(self, wanted: Wanted, *, or_newest: bool = False) -> list[Letter]:
        """The newest message that fits, unless `wanted.which` says otherwise.

        With `or_newest`, a call that describes no message, when none was just read, gets the newest instead of a
        refusal.
        """
        unspecified = not (wanted.is_described or wanted.folder or wanted.which)
        if number := wanted.number or (self.last if unspecified else None):
            return [await self._mailbox.letter(number)]
        if wanted == Wanted(which="next") and len(self.listed) > 1 and self.last in (None, *self.listed):
            if self.last == self.listed[-1]:
                raise ToolError("That was the last of them.")
            return [await self._mailbox.letter(self.listed[self.listed.index(self.last) + 1 if self.last else 0])]
        if unspecified and not or_newest:
            raise RefusedError("Which message? Read it first, or name its sender.")
        letters, total, said = await self.found(wanted, MOST_AT_ONCE)
        if total > MOST_AT_ONCE and wanted.which in ("all", "first"):
            raise RefusedError(f"Over {MOST_AT_ONCE} messages fit. Name a sender or fewer days.")
        letters = _closest(letters, wanted)
        numbers = [each.id for each in letters]
        following = numbers.index(self.last) + 1 if self.last in numbers else 0
        start = {"first": len(letters) - 1, "second": 1, "next": following}.get(wanted.which, 0)
        picked = letters if wanted.which == "all" else letters[start : start + 1]
        if not picked:
            raise ToolError(f"You have no {'further ' if letters else ''}messages{said}.")
        return picked


def _best_fitting(text: str, letters: list[Letter]) -> Found | None:
    """The message that has more of these words than any other. Those of its sender and subject count double."""
    said = {word: stem(word)[:_ALIKE] for word in keywords(text)[:40] if len(word) > 2 and word not in _GENERAL}
    scores = []
    for letter in letters:
        sender = {stem(word)[:_ALIKE] for word in Person(*letter.facts["from"]).words}
        subject = {word[:_ALIKE] for word in content(letter.subject)}
        body = letter.text[:2000].casefold()
        points = dict.fromkeys(said, 0)
        for word, start in said.items():
            if start in sender:
                points[word] += 2
            if start in subject:
                points[word] += 2
            elif f" {start}" in body:
                points[word] += 1
        if any(points[word] and start not in sender - subject for word, start in said.items()):
            scores.append((sum(points.values()), letter.id, " ".join(word for word in said if points[word])))
    scores.sort(reverse=True)
    if not scores or scores[0][0] < _LEAST_POINTS or (scores[1:] and scores[1][0] == scores[0][0]):
        return None
    return Found("topic", scores[0][2], str(scores[0][1]))


def _closest(letters: list[Letter], wanted: Wanted) -> list[Letter]:
    """Keeps the exact matches, if there are any.

    A search takes "Ann" for the start of "Annabel", and looks in the text too.
    """
    letters = [each for each in letters if Person(*each.facts["from"]).is_called(wanted.sender)] or letters
    if not wanted.query:
        return letters
    phrase = key(wanted.query)
    return (
        [each for each in letters if key(each.subject).removeprefix("re ") == phrase]
        or [each for each in letters if phrase in key(each.subject)]
        or letters
    )
