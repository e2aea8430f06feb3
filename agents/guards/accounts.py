"""What happened in a turn, in words that no model wrote."""

import re
from collections.abc import Sequence

from agents.calls import Call, Outcome, Receipt, Tier

_ADMITS = re.compile(
    r"n['’]t\b|\?|\b(not|no|nothing|cannot|unable|fail\w*|den(y|ied)|declined?|refused?|cancel\w*|error|sorry)\b",
    re.IGNORECASE,
)
_MOST_SAID = 400
_IN_A_RUT = 3


def plain_account(receipt: Receipt) -> str:
    if receipt.outcome is Outcome.DENIED:
        return "I didn't do that, because it wasn't approved."
    words = receipt.account or receipt.result
    words = words if len(words) <= _MOST_SAID or receipt.account else f"{words[:_MOST_SAID]}…"
    return words if receipt.outcome is Outcome.OK or receipt.call.tool == "plan" else f"That didn't work. {words}"


def what_was_done(receipts: Sequence[Receipt]) -> str:
    """For when the model has only claimed or promised."""
    done = [each.summary for each in receipts if each.outcome is Outcome.OK and each.tier is not Tier.READ]
    if done:
        return f"All that I did is this: {'; '.join(done)}."
    return "I haven't done that. Ask again in other words, or choose a larger model."


def left_undone(receipts: Sequence[Receipt]) -> Receipt | None:
    """The last call that came to nothing and that the model hasn't since made good."""
    plans = [receipt for receipt in receipts if receipt.call.tool == "plan" and receipt.account]
    if plans and plans[-1].outcome is not Outcome.OK:
        return plans[-1]
    undone = None
    for receipt in receipts:
        if receipt.outcome is not Outcome.OK:
            undone = receipt
        elif undone and (receipt.tier is not Tier.READ or undone.tier in (Tier.READ, None)):
            undone = None
    return undone


def admitting(text: str, undone: Receipt) -> str:
    """The model's words if they own up to the failure. A plan's state is always told by code."""
    return (
        text
        if _ADMITS.search(text) and not (undone.call.tool == "plan" and undone.account)
        else plain_account(undone)
    )


def is_circling(call: Call, receipts: Sequence[Receipt]) -> bool:
    """A call that the user turned down, or one that has twice come to the same end with nothing changed since."""
    # A small model varies arguments that mean nothing, so what the calls came to counts too.
    kind, last = (call.tool, call.args.get("action")), receipts[-_IN_A_RUT:]
    ends = {((each.call.tool, each.call.args.get("action")), each.summary, each.result) for each in last}
    if len(last) == _IN_A_RUT and ends == {(kind, last[0].summary, last[0].result)} and "…" not in last[0].summary:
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
