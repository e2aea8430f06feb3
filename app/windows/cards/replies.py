"""The user's possible replies to an answer: a question's choices, or the next step after a failure."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication

from agents.contracts.calls import Option, Outcome, Receipt
from agents.contracts.events import Answer, TurnStarted
from agents.language.translation import tr
from app.assistant.events import Event
from app.windows.cards.card import Card
from app.windows.failures import command_in, remedy
from app.windows.kit import Kit
from app.windows.lines import Row, card
from app.windows.parts import button, capitalised, row

Buttons = dict[str, Callable[[], None]]


def asks_which(receipt: Receipt) -> bool:
    return receipt.outcome is Outcome.FAILED and len(receipt.options) > 1


def choose(kit: Kit, option: Option) -> None:
    kit.seat.do(lambda assistant: assistant.choose(option))


def next_steps(kit: Kit, answer: Answer, request: str) -> Buttons:
    """What the user can do about a request that came to nothing. Once a change was made, it isn't tried again."""
    last = answer.calls[-1] if answer.calls else None
    has_failed = last is not None and last.outcome in (Outcome.FAILED, Outcome.REFUSED)
    if answer.stopped or not (answer.error or has_failed):
        return {}
    cause = answer.error or (last.result if last and not last.source else "")
    steps: Buttons = {}
    if found := remedy(cause):
        steps[found[1]] = partial(kit.go, found[0])
    elif answer.error and (command := command_in(cause)):
        steps[tr("Copy the command")] = partial(QGuiApplication.clipboard().setText, command)
    if not any(each.acted for each in answer.calls) and (answer.error or (last and last.tier)):
        steps[tr("Try again")] = partial(kit.ask, request)
    if not found:
        steps[tr("Reword it")] = partial(kit.draft, request)
    return steps


class _UntilTheNextRequest(Card):
    def on_event(self, event: Event) -> None:
        if isinstance(event, TurnStarted):
            self.is_stale = True
            self.hide()


class ChoicesCard(_UntilTheNextRequest):
    """A line for each choice of a question such as "Which Tom?"."""

    def __init__(self, kit: Kit, options: tuple[Option, ...]) -> None:
        super().__init__(kit, "replies")
        rows = (Row(None, capitalised(each.label), "", partial(choose, kit, each)) for each in options[:10])
        self.body.addWidget(card(rows, role=""))


class NextStepsCard(_UntilTheNextRequest):
    """A row of buttons under a failure."""

    def __init__(self, kit: Kit, steps: Buttons) -> None:
        super().__init__(kit, "replies")
        self.setProperty("role", "")
        self.body.addLayout(row(*(button(text, step, "chip") for text, step in steps.items()), None, spacing=6))
