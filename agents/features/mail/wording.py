"""Mail as Warden says it."""

import re
from collections.abc import Sequence
from datetime import datetime

from agents.features.mail.cache import Letter
from agents.language.wording import day_text, listed, time_text

_MOST_READ_OUT = 700


def arrival(letter: Letter, now: datetime) -> str:
    at = datetime.fromtimestamp(letter.at, now.tzinfo)
    return f"{day_text(at.date(), now.date())} at {time_text(at)}"


def party(letter: Letter) -> str:
    if letter.role in ("sent", "drafts"):
        return f"to {listed([name or address for name, address in letter.facts['to'][:3]]) or 'nobody'}"
    return f"from {letter.sender}"


def headlines(letters: Sequence[Letter], total: int) -> str:
    more = f"; and {total - len(letters):,} more" if total > len(letters) else ""
    return "; ".join(f"{party(each)}, “{each.title[:100]}”" for each in letters) + more


def listing(letters: Sequence[Letter], now: datetime) -> str:
    """Lists the messages for the model, which names a message by its id."""
    lines = []
    for each in letters:
        unread = "" if each.seen else ", unread"
        lines.append(f"id {each.id}: {party(each)}, {arrival(each, now)}{unread}: {each.title[:120]}")
    return "\n".join(lines)


def in_full(letter: Letter, now: datetime) -> str:
    head = [f"id {letter.id}, {arrival(letter, now)}"]
    head += [
        f"{field.title()}: {people[:300]}" for field in ("from", "to", "cc") if (people := letter.people(field))
    ]
    head += [f"Subject: {letter.subject}", *(f"Attached: {name}" for name, *_ in letter.facts["files"][:20])]
    return "\n".join([*head, "", letter.text])


def read_out(letter: Letter, now: datetime) -> str:
    """The message as it is read aloud, without the text that it quotes.

    Its links are left out, so that none can be clicked in the chat.
    """
    own = re.sub(r"(?m)^(?:>.*|On .{5,200}wrote:)$", "", letter.text).strip() or letter.text
    text = " ".join(re.sub(r"\(?\b(?:https?://|www\.)\S+", "(a link)", own[: 5 * _MOST_READ_OUT]).split())
    if len(text) > _MOST_READ_OUT:
        text = f"{text[:_MOST_READ_OUT].rpartition(' ')[0]}… The rest is on the Mail page."
    names = [name for name, *_ in letter.facts["files"][:5]]
    attached = f" Attached: {listed(names)}." if names else ""
    lead = party(letter)
    return (
        f"{lead[0].upper()}{lead[1:]}, {arrival(letter, now)}: “{letter.title[:150]}”. {text}{attached}"
    ).strip()
