"""What happened in a turn, in words that no model wrote."""

import re
from collections.abc import Sequence

from agents.contracts.calls import Call, Effect, Outcome, Receipt, Tier

_ASKS_WHAT_WAS_DONE = re.compile(r"(?i)\b(?:did|have|had) you\b|\byou just\b|^(?:is|was|has) (?:it|that|my|the)\b")
_LAST_QUESTION = re.compile(r"(?:^|(?<=[.!。\n]))[^.!。\n]*[?？؟]\s*$")
NOT_DONE = "I haven't done that. Ask again in other words, or choose a larger model."
NOT_LOOKED_UP = "I haven't looked that up, so I can't say. Ask again in other words."
CUT_SHORT = "That answer was cut short, because it reached its limit."
NOT_UNDERSTOOD = "I didn't understand what exactly to do. Ask again with the details."
_LACKS = re.compile(r"Give \w+: ((?:what|who|whose|when|how|the) [^:;_]+)\.")
_WANTS_A_FORM = re.compile(r'Give [\w ]+ as [^"]*such as ("[^"]+"(?:(?:,| or) "[^"]+")*)')
_FOR_THE_MODEL = re.compile(
    r"Wrong arguments for |There is no tool called |Give (?:\w+:|what to change|the length as|\w+(?: \w+ \w+)?\.$)"
)
_MOST_SAID = 400
_MOST_ALIKE_IN_A_ROW = 3


def in_plain_words(receipt: Receipt) -> str:
    """A call's result for the user. A refusal that was worded for a model is worded anew."""
    words = receipt.account or receipt.result
    if receipt.outcome is Outcome.OK or receipt.account:
        return words
    if lack := _LACKS.fullmatch(words):
        return f"I still need to know {lack[1]}."
    if form := _WANTS_A_FORM.match(words):
        return f"I couldn't make that out. Say it like {form[1]}."
    return NOT_UNDERSTOOD if _FOR_THE_MODEL.match(words) else words


def plain_account(receipt: Receipt) -> str:
    if receipt.outcome is Outcome.DENIED:
        return "I didn't do that, because it wasn't approved."
    words = in_plain_words(receipt)
    if len(words) > _MOST_SAID and not receipt.account:
        words = f"{words[:_MOST_SAID]}…"
    says_it_all = receipt.outcome is Outcome.OK or receipt.has_steps or receipt.undo or words.endswith("?")
    return words if says_it_all else f"That didn't work. {words}"


def one_of_several(receipt: Receipt, others: Sequence[Receipt]) -> str:
    """Like `plain_account`, but names a denied call where something else was done and "that" would be unclear."""
    if receipt.outcome is Outcome.DENIED and any(each.acted for each in others):
        return f"I didn't {receipt.summary[0].lower()}{receipt.summary[1:]}, because it wasn't approved."
    return plain_account(receipt)


def changes(receipts: Sequence[Receipt]) -> str:
    """Tells all that was changed or sent, in the tools' own words. A plan's account covers its steps."""
    made = [each for each in receipts if each.acted and each.effect is Effect.CHANGES]
    plans = " ".join(each.account for each in receipts if each.has_steps).casefold()
    return " ".join(plain_account(each) for each in made if each.summary.casefold() not in plans)


def instead_of_a_claim(request: str, receipts: Sequence[Receipt], earlier: Sequence[Receipt]) -> str:
    """What to say when the model has claimed or promised what this turn's calls don't show."""
    if any(each.acted for each in receipts):
        return "That is all that I did."
    last = [each for each in earlier if each.acted][-3:]
    if last and asks_what_was_done(request):
        deeds = (plain_account(each) if each.effect is Effect.CHANGES else f"{each.summary}." for each in last)
        return f"This is what I did last: {' '.join(deeds)}"
    return NOT_DONE


def asks_what_was_done(request: str) -> bool:
    return _ASKS_WHAT_WAS_DONE.search(request[:2000]) is not None


def question_in(text: str) -> str:
    """The question that ends `text`, in any language, without what comes before it."""
    found = _LAST_QUESTION.search(text[-500:])
    return found[0].strip() if found else ""


def left_undone(receipts: Sequence[Receipt]) -> Receipt | None:
    """The last call that came to nothing and that the model hasn't since made good."""
    plans = [receipt for receipt in receipts if receipt.has_steps and receipt.account]
    if plans and plans[-1].outcome is not Outcome.OK:
        return plans[-1]
    undone = None
    for receipt in receipts:
        if receipt.outcome is not Outcome.OK:
            undone = receipt
        elif undone and (receipt.tier is not Tier.READ or undone.tier in (Tier.READ, None)):
            undone = None
    return undone


def has_output(failed: Receipt) -> bool:
    """Whether a failed call is a command, which has still printed something that may be the very answer."""
    ran = failed.outcome is Outcome.FAILED and failed.effect is not Effect.CHANGES
    return ran and bool(failed.account) and not failed.has_steps


def is_circling(call: Call, receipts: Sequence[Receipt], *, strictly: bool = False) -> bool:
    """Whether making `call` would be going round in circles.

    That is so if the user turned it down, or if it has twice come to the same end with nothing changed since. With
    `strictly`, it is also so of any change that was made before, and any look that was made since the last change.
    """
    if strictly:
        changed = max((at for at, each in enumerate(receipts) if each.acted), default=0)
        made = (each for at, each in enumerate(receipts) if at >= changed or each.effect is Effect.CHANGES)
        return any(each.call.same_as(call) for each in made) or is_circling(call, receipts)
    # A small model varies arguments that mean nothing, so what the calls came to counts too.
    kind = (call.tool, call.args.get("action"))
    last = receipts[-_MOST_ALIKE_IN_A_ROW:]
    ends = {((each.call.tool, each.call.args.get("action")), each.summary, each.result) for each in last}
    if (
        len(last) == _MOST_ALIKE_IN_A_ROW
        and ends == {(kind, last[0].summary, last[0].result)}
        and "…" not in last[0].summary
    ):
        return True
    same: list[Receipt] = []
    for receipt in receipts:
        if receipt.call.same_as(call):
            if receipt.outcome is Outcome.DENIED:
                return True
            same.append(receipt)
        elif receipt.outcome is Outcome.OK and receipt.tier is not Tier.READ:
            same.clear()
    return len(same) >= 2 and same[-1].result == same[-2].result


def told(receipt: Receipt) -> str:
    """A result as the model gets it."""
    if receipt.outcome is Outcome.DENIED:
        return f"Denied: {receipt.result} It was not done. Don't try it another way; tell the user."
    plain = receipt.outcome is Outcome.OK or receipt.result.startswith('{"status"')
    return receipt.result if plain else f"Error: {receipt.result}"
