"""The real app in the test's own process, so that a test can reach every widget. Only the screen is missing."""

import time
from datetime import timedelta

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from agents.contracts.match import Match
from agents.features.accounts.feature import AccountsFeature
from app import local_time
from app.windows.launch import open_desktop
from app.windows.tray import Tray
from tests.support.servers import PASSWORD, message

_FIELDS = (QComboBox, QLineEdit, QPlainTextEdit)


def name_of(widget):
    return widget.accessibleName() or (widget.text().strip() if isinstance(widget, QAbstractButton) else "")


class Window:
    def __init__(self, home):
        home.create()
        self.desktop = open_desktop(QApplication.instance(), home, Tray())
        self.main, self.seat = self.desktop.window, self.desktop.seat
        self.events = []
        self.seat.happened.connect(lambda event: self.events.append(event))
        self.desktop.start()
        self.until(lambda: self.do(lambda each: each.report())["state"] != "starting", "the start", 120)

    def close(self):
        self.seat.leave()
        self.seat.wait()
        self.spin()
        for each in QApplication.topLevelWidgets():
            each.hide()
            each.deleteLater()
        self.spin()

    def spin(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def until(self, check, what="it", seconds=30):
        deadline = time.monotonic() + seconds
        while not (found := check()):
            assert time.monotonic() < deadline, f"Waited in vain for {what}. The window shows: {self.texts()}"
            time.sleep(0.005)
            self.spin()
        return found

    def do(self, work):
        """Runs `work` with the assistant, on its own thread."""

        async def run(assistant):
            result = work(assistant)
            return await result if hasattr(result, "__await__") else result

        results, problems = [], []
        self.seat.do(self.seat.returning(run, results.append), problems.append)
        self.until(lambda: results or problems, "the assistant", 90)
        assert not problems
        return results[0]

    def settle(self):
        """Waits until no order is under way, or one waits for approval, and the cards have all their lines."""
        calm = 0
        while calm < 4:
            time.sleep(0.002)
            self.spin()
            calm = calm + 1 if self.desktop.dialogs or (not self.seat._tasks and self.seat._orders.empty()) else 0

    def ask(self, text):
        answer = self.do(lambda assistant: assistant.ask(text))
        self.settle()
        return answer

    def call(self, tool, **args):
        self.do(lambda assistant: assistant.order("Do it", Match(tool, args)))

    def go(self, place):
        self.main.present(place)
        self.settle()

    def shown(self, kind=QWidget, within=None):
        """It goes into no hidden widget, since most pages are hidden."""

        def below(widgets):
            for each in widgets:
                if each.isVisible():
                    yield each
                    yield from below(each.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly))

        tops = [within] if within else [each for each in QApplication.topLevelWidgets() if not each.parent()]
        return [each for each in below(tops) if isinstance(each, kind)]

    def find(self, name, kind=QWidget, within=None):
        def look():
            return [each for each in self.shown(kind, within) if name_of(each) == name and each.isEnabled()]

        return self.until(look, f"“{name}”")[-1]

    def press(self, name, within=None):
        self.find(name, QAbstractButton, within).click()
        self.settle()

    def fill(self, **texts):
        for name, text in texts.items():
            field = self.find(name.replace("_", " "), _FIELDS)
            if isinstance(field, QComboBox):
                field.setCurrentIndex(index := field.findText(text))
                assert index >= 0
                field.activated.emit(index)
            elif isinstance(field, QPlainTextEdit):
                field.setPlainText(text)
            else:
                field.setText(text)

    def texts(self, within=None):
        texts = []
        for each in self.shown((QLabel, QTextEdit, QAbstractButton), within):
            texts.append(
                each.toPlainText() if isinstance(each, QTextEdit) else each.accessibleName() or each.text()
            )
        return "\n".join(filter(None, texts))

    def sees(self, words, within=None):
        return self.until(lambda: words in self.texts(within), f"“{words}”")

    def connect(self, account):
        async def connect(assistant):
            feature = assistant.feature(AccountsFeature)
            await feature.add(account, PASSWORD)
            for each in await feature.accounts.all():
                await feature.sync(each)

        self.do(connect)


def fill_with_a_day(window, provider):
    """Something for every page."""
    today = local_time.now().date()
    provider.deliver(message("Lettings <lettings@example.test>", "Handover", "Let's meet tomorrow at 3 pm."))
    provider.deliver(
        message(
            "The Library <library@example.test>", "Your book is ready", "See https://example.test/loans?id=7 today."
        )
    )
    window.connect(provider.mail_account())
    for title, days, at, more in (
        ("Dentist", 1, "T10:00", {"place": "High Street 4"}),
        ("Team meeting", -1, "T09:30", {"repeat": "every day", "length": "30 minutes"}),
        ("Lunch with Sam", 1, "T10:30", {"length": "2 hours"}),
        ("Holiday", 2, "", {"length": "2 days"}),
    ):
        window.call("calendar", action="create", title=title, at=f"{today + timedelta(days)}{at}", **more)
    window.call("weather", action="set_place", home="Leeds")
    window.call("todo", action="add", list="shopping", item="oat milk, eggs and coffee")
    window.call("todo", action="add", list="to-do", item="Renew the passport")
    window.call("timer", action="start", seconds=3000, name="bread")
    window.call("alarm", action="set", at="7 am", repeat="on weekdays")
    window.call("task", action="create", at="6 pm tomorrow", text="call the plumber")
    window.call("digest", action="schedule", span="daily", at="8 am")
    window.call("contact", action="create", name="Tom Baker", email="tom.baker@example.test", phone="0113 496 0000")
    window.call("contact", action="create", name="Tom Miller", email="tom.miller@example.test")
    window.call("note", action="create", title="Garden", text="The gate is broken. #house")
    window.call("project", action="create", text="Kitchen")
    window.call("project", action="add", project="Kitchen", kind="task", text="Choose the tiles")
    window.call("memory", action="remember", text="My sister Anna lives in Porto.")
    window.call("file", action="write", path="plan.txt", content="A plan")
