"""Which cards an answer gets. They rest on its receipts, and never on a model's words."""

from functools import partial
from pathlib import Path

from agents.contracts.calls import Outcome, Receipt
from agents.contracts.events import Answer
from agents.contracts.match import Match
from agents.language.translation import tr
from app.windows.cards.agenda import AgendaCard
from app.windows.cards.card import Card
from app.windows.cards.file import FileCard
from app.windows.cards.lists import ListCard
from app.windows.cards.player import PlayerCard
from app.windows.cards.replies import Buttons, ChoicesCard, NextStepsCard, asks_which, choose, next_steps
from app.windows.cards.timers import TimersCard
from app.windows.cards.weather import WeatherCard
from app.windows.kit import Kit

_MOST = 3
_ENTRIES = 8


def cards_for(kit: Kit, answer: Answer, request: str, *, can_type: bool = True) -> list[Card]:
    """`request` is empty unless the user made it. The overlay has no keyboard, so there nothing `can_type`."""
    newest: dict[object, Card] = {}
    for receipt in answer.calls[-_MOST:]:
        for each in _of_receipt(kit, receipt, can_type):
            newest[each.subject] = each
    cards = list(newest.values())[-_MOST:]
    if request and answer.calls and asks_which(answer.calls[-1]):
        cards.append(ChoicesCard(kit, answer.calls[-1].options))
    elif request and (steps := next_steps(kit, answer, request)):
        cards.append(NextStepsCard(kit, steps))
    return cards


def buttons_for(kit: Kit, answer: Answer) -> Buttons:
    """The cards' main buttons, for a notification. Any thread may press them."""

    def order(request: str, tool: str, **args: object) -> Buttons:
        return {request: partial(kit.seat.do, lambda assistant: assistant.order(request, Match(tool, args)))}

    last = answer.calls[-1] if answer.calls else None
    if last and asks_which(last) and len(last.options) <= _MOST:
        return {each.label[:60]: partial(choose, kit, each) for each in last.options}
    if not last or last.outcome is not Outcome.OK:
        return {}
    if last.call.tool == "timer" and len(last.options) == 1:
        which = last.options[0].args
        longer = order(tr("Add a minute to the timer"), "timer", action="extend", seconds=60, **which)
        return longer | order(tr("Cancel the timer"), "timer", action="cancel", **which)
    if last.call.tool == "media" and last.call.args.get("action") != "pause":
        return order(tr("Pause"), "media", action="pause") | order(tr("Next track"), "media", action="next")
    return {tr("Undo"): partial(kit.seat.undo, last.undo)} if last.undo else {}


def _of_receipt(kit: Kit, receipt: Receipt, can_type: bool) -> list[Card]:
    args = receipt.call.args
    options = receipt.options
    if receipt.outcome is not Outcome.OK or receipt.asks_for:
        return []
    if receipt.file:
        return [FileCard(kit, Path(receipt.file))]
    match receipt.call.tool:
        case "timer":
            return [TimersCard(kit, frozenset({each.args["id"]})) for each in options[:_MOST]]
        case "todo" if options:
            return [ListCard(kit, options[0].args["list"], _ENTRIES, can_add=can_type)]
        case "calendar" if options:
            return [AgendaCard(kit, options)]
        case "weather" if args.get("about") not in ("sunrise", "sunset"):
            place = "" if args.get("action") == "set_place" else args.get("place") or ""
            return [WeatherCard(kit, place, args.get("day") or "")]
        case "media" if args.get("action") != "youtube":
            return [PlayerCard(kit)]
        case "file":
            return [FileCard(kit, Path(each.args["path"])) for each in options[:_MOST] if "path" in each.args]
    return []
