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
    more = f"; and {total - len(letters):,} more" * (total > len(letters))
    return "; ".join(f"{party(each)}, “{each.title[:100]}”" for each in letters) + more


def listing(letters: Sequence[Letter], now: datetime) -> str:
    """For the model, which names a message by its id."""
    return "\n".join(
        f"id {each.id}: {party(each)}, {arrival(each, now)}{', unread' * (not each.seen)}: {each.title[:120]}"
        for each in letters
    )


def in_full(letter: Letter, now: datetime) -> str:
    head = [f"id {letter.id}, {arrival(letter, now)}"]
    head += [
        f"{field.title()}: {people[:300]}" for field in ("from", "to", "cc") if (people := letter.people(field))
    ]
    head += [f"Subject: {letter.subject}", *(f"Attached: {name}" for name, *_ in letter.facts["files"][:20])]
    return "\n".join([*head, "", letter.text])


def read_out(letter: Letter, now: datetime) -> str:
    """Without what it quotes. Its links are left out, so that none can be clicked in the chat."""
    own = re.sub(r"(?m)^(?:>.*|On .{5,200}wrote:)$", "", letter.text).strip() or letter.text
    text = " ".join(re.sub(r"\(?\b(?:https?://|www\.)\S+", "(a link)", own[: 5 * _MOST_READ_OUT]).split())
    text = (
        text
        if len(text) <= _MOST_READ_OUT
        else f"{text[:_MOST_READ_OUT].rpartition(' ')[0]}… The rest is on the Mail page."
    )
    names = [name for name, *_ in letter.facts["files"][:5]]
    lead = party(letter)
    return (
        f"{lead[0].upper()}{lead[1:]}, {arrival(letter, now)}: “{letter.title[:150]}”. "
        f"{text}{f' Attached: {listed(names)}.' * bool(names)}"
    ).strip()
