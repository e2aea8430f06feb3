"""Requests that point back to the turn before, as "it" and "the second one" do, or that answer its question."""

import re
from collections.abc import Sequence
from typing import Any

from agents.contracts.calls import Option, Outcome, Receipt
from agents.contracts.match import Match, Previous
from agents.language import words
from agents.language.days import ORDINAL, ordinal_of
from agents.language.parts import VERBS, is_question
from agents.language.plain import as_written, is_aside
from agents.reflex.phrases import Heard, Reflex

_LEAD = re.compile(r"^(?:(?:no|i mean|i meant|it is|i'm|i am|i live|we are|in|use|try|just) )+")
_NO_VALUE = re.compile(
    r"(?:yes|no|nope|nothing|nowhere|none|why|i|you|it|that|not|don't|good \w+$|hello|goodbye|bye"
    r"|play|pause|resume|skip|shuffle|next|lock|suspend|dim|mute|unmute|snooze|undo|louder|quieter|brief|tell|call)\b"
)
_LONGEST_ANSWER = 6
_MOST_AT_ONCE = 3


def follows(reflex: Reflex, heard: Heard) -> bool:
    """Whether the call before this request worked, and is one that the reflex goes on from."""
    receipt = heard.previous and heard.previous.receipt
    if not receipt or receipt.outcome is not Outcome.OK or receipt.asks_for:
        return False
    return re.fullmatch(reflex.after, f"{receipt.call.tool}.{receipt.call.args.get('action')}") is not None


def pointed_at(which: str, heard: Heard) -> Sequence[Option]:
    """The things that `which` picks. Without words, the last turn must have named only one."""
    if not (previous := heard.previous):
        return ()
    options = previous.receipt.options if previous.receipt else ()
    means_several = re.fullmatch(r"(?:them |those )?(?:both|all)(?: of th(?:em|ose))?|them|those", which)
    if which and len(options) < 2:
        just_handled = previous.handled if len(previous.handled) > 1 else ()
        options = (just_handled if "both" in which else ()) or previous.listed or just_handled or options
        # One thing that was just made is no row to count in, so "the first one" means an earlier thing.
        if len(options) < 2 and "first" in which and previous.receipt and previous.receipt.acted:
            return ()
    if means_several:
        return options if 1 < len(options) <= (2 if "both" in which else _MOST_AT_ONCE) else ()
    if few := re.fullmatch(r"the (first|last) (\d)", which):
        count = int(few[2])
        return (options[:count] if few[1] == "first" else options[-count:]) if count <= len(options) else ()
    return [*filter(None, [_picked(which, options)])]


def answer(heard: Heard) -> Match | None:
    """The last call again, if it ended in a question that this request answers."""
    previous = heard.previous
    if not (previous and (receipt := _repeatable(previous))):
        return None
    call = receipt.call
    said = _LEAD.sub("", heard.words)
    if receipt.outcome is Outcome.FAILED and said and (option := _picked(said, receipt.options)):
        return chosen(option, previous)
    if receipt.asks_for and is_a_value(said, heard):
        return Match(call.tool, {**call.args, receipt.asks_for: as_written(said, heard.text)})
    return None


def chosen(option: Option, previous: Previous) -> Match | None:
    """The last call again, for one of the choices that it asked about."""
    if not (receipt := _repeatable(previous)):
        return None
    args = {name: _filled_in(value, option) for name, value in receipt.call.args.items()}
    return Match(receipt.call.tool, {**args, **option.args})


def _repeatable(previous: Previous) -> Receipt | None:
    """A call that a stranger's text may have prompted mustn't come back as the user's own."""
    return None if previous.by_model and previous.source else previous.receipt


def is_a_value(said: str, heard: Heard) -> bool:
    """Whether the words can be a name, and are no question, order or aside."""
    if not 0 < len(said.split()) <= _LONGEST_ANSWER or said.split()[0] in VERBS or _NO_VALUE.match(said):
        return False
    return not (is_aside(said) or is_question(said) or is_question(heard.text))


def _picked(which: str, options: Sequence[Option]) -> Option | None:
    which = re.sub(r"^(?:the |that )?(?:1 (?=\w))?|(?<=.)(?<!number)(?<!item) 1$", "", which)
    if not which:
        return options[0] if len(options) == 1 else None
    if place := re.fullmatch(rf"({ORDINAL})|(?:number|item) (\d+)|last|top", which):
        number = ordinal_of(place[1] or place[2]) if place.lastindex else {"last": len(options), "top": 1}[which]
        return options[number - 1] if 0 < number <= len(options) else None
    wanted = words.content(re.sub(r"o'?clock", "", which))
    fitting = [each for each in options if wanted and wanted <= words.content(each.label)]
    return fitting[0] if len(fitting) == 1 else None


def _filled_in(value: Any, option: Option) -> Any:
    if option.instead_of and isinstance(value, str):
        # Only a whole value or a whole entry of a row is replaced, and never a word in a message's text.
        said = re.escape(option.instead_of)
        return re.sub(rf"(?:^|(?<=, )|(?<= and )){said}(?=$|, | and )", lambda _: option.label, value)
    return value
