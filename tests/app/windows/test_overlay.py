from unittest.mock import Mock

import pytest
from PySide6.QtCore import QObject, Signal

from agents.contracts.calls import Call, Option, Outcome, Receipt, Tier
from agents.contracts.events import Answer, Origin, ReplyText, Route, TurnEnded, TurnStarted
from app.assistant.notifications import PATH, SERVICE, Notifications
from app.assistant.status import State, Status
from app.windows.overlay import Overlay
from tests.support.services import Service


class Seat(QObject):
    happened = Signal(object)

    def __init__(self):
        super().__init__()
        self.notifications, self.shown = self, []

    def do(self, order):
        order(self)

    def caption(self, title, body, buttons):
        self.shown.append((title, body, *buttons))


class Notifier(Service):
    name, path = SERVICE, PATH

    def Notify(self, _program, replaced, _icon, title, body, *_):
        self.calls[-1] = (replaced, title, body)
        return "u", [7]

    def CloseNotification(self, _number):
        return "", []


@pytest.fixture
def seat(qtbot, monkeypatch):
    monkeypatch.setattr("app.windows.overlay.QGuiApplication.platformName", lambda: "wayland")
    qtbot.addWidget(overlay := Overlay(Mock(seat=(seat := Seat())), lambda: False))
    seat.overlay = overlay
    return seat


def test_on_wayland_it_is_a_notification_which_a_lock_takes_away(seat, qtbot):
    for event in (Status(State.SPEAKING), TurnStarted(1, "Any mail?", Origin.VOICE), ReplyText(1, "**One.**")):
        seat.happened.emit(event)
    qtbot.waitUntil(lambda: bool(seat.shown))
    seat.happened.emit(Status(State.SPEAKING, locked=True))
    assert (seat.shown, seat.overlay.isVisible()) == ([("“Any mail?”", "One."), ("", "")], False)


def test_on_wayland_a_timer_has_its_buttons_in_the_notification(seat, qtbot):
    made = Receipt(Call("timer", {}), Tier.REVERSIBLE, Outcome.OK, "", "", options=(Option("", {"id": 3}),))
    seat.happened.emit(TurnStarted(1, "Tea", Origin.VOICE))
    seat.happened.emit(TurnEnded(1, Answer("Set.", Route.REFLEX, (made,))))
    qtbot.waitUntil(lambda: bool(seat.shown))
    assert seat.shown == [("“Tea”", "Set.", "Add a minute to the timer", "Cancel the timer")]


async def test_the_caption_is_rewritten_in_place_and_its_text_stays_text(room, user):
    notifier, notifications = Notifier(room), Notifications(user.core.services.bus)
    for words in (("Listening…", ""), ("Hello", "<b>"), ("", "")):
        await notifications.caption(*words)
    assert notifier.calls == [(0, "Listening…", ""), (7, "Hello", "&lt;b&gt;"), "CloseNotification"]


async def test_on_gnome_an_unanswered_reminder_steps_aside_for_the_caption(room, user, monkeypatch):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    notifier, notifications = Notifier(room), Notifications(user.core.services.bus)
    await notifications.show("Tea", {"OK": print}, urgent=True)
    await notifications.caption("Listening…", "")
    await notifications.caption("", "")
    closed = "CloseNotification"
    assert notifier.calls == [(0, "Tea", ""), closed, (0, "Listening…", ""), closed, (0, "Tea", "")]
