import itertools
import sys
import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel

from agents.contracts.approval import Decision, Question
from agents.contracts.calls import Tier
from app import gui
from app.windows import approval
from app.windows.theme import Theme

# The offscreen platform says this of every window of a fixed width.
pytestmark = pytest.mark.qt_log_ignore("This plugin does not support propagateSizeHints")
DETAILS = {"none": ("", False), "command": ("rm a", False), "diff": ("-a\n+b", True), "long": ("a\n" * 99, False)}


@pytest.fixture
def shown(qtbot, qapp, monkeypatch):
    monkeypatch.setattr(approval, "ARM_AFTER", 0)

    def show(question):
        answers = []
        dialog = approval.ApprovalDialog(Theme(qapp), question, answers.append)
        dialog.show()
        qtbot.waitUntil(dialog.allow[0].isEnabled)
        return dialog, answers

    return show


@pytest.mark.parametrize("detail", DETAILS)
def test_every_kind_of_question_can_be_answered_with_each_of_its_buttons(shown, qtbot, detail):
    tiers = (Tier.SENSITIVE, Tier.NEVER_GRANTABLE)
    for tier, scope, caution in itertools.product(tiers, ("", "writing a"), ("", "Warden has read a page.")):
        question = Question(tier, "Do it", "Why.", *DETAILS[detail], scope=scope, caution=caution, asker="Iris")
        expected = [Decision.NO, Decision.ONCE, Decision.SESSION][: 3 if scope else 2]
        for place, decision in enumerate(expected):
            dialog, answers = shown(question)
            words = " ".join(each.text() for each in dialog.findChildren(QLabel))
            assert ("Scroll to read it all" in words) == (detail == "long")
            qtbot.mouseClick([dialog.deny, *reversed(dialog.allow)][place], Qt.MouseButton.LeftButton)
            assert answers == [decision]


@pytest.mark.parametrize("request_", ["Clear the conversation", "Forget everything"])
async def test_erasing_is_approved_in_the_real_dialog(user, shown, request_):
    async def click():
        dialog, answers = shown(user.questions[-1])
        dialog.allow[-1].click()
        return answers[0]

    user.decision = click
    assert [each.outcome for each in (await user.ask(request_)).calls] == ["ok"]


@pytest.mark.qt_no_exception_capture
def test_an_exception_in_a_slot_or_a_thread_reaches_the_log(qtbot, caplog, monkeypatch):
    for module, hook in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(module, hook, getattr(module, hook))
    gui.log_uncaught_exceptions()
    QTimer.singleShot(0, lambda: int("in a slot"))
    threading.Thread(target=int, args=("in a thread",)).start()
    qtbot.waitUntil(lambda: "'in a slot'" in caplog.text and "'in a thread'" in caplog.text)
