import threading

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest

from agents.contracts.calls import Option
from agents.contracts.events import Problem
from agents.features.lists.feature import ListsFeature
from app.windows.places import Place
from tests.support.scripted import call


def test_a_dropped_file_goes_with_the_request_and_one_that_is_handed_back_opens(window, qapp, model, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    window.go(Place.CHAT)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile("/a b.pdf"), QUrl.fromLocalFile("/c.txt"), QUrl("https://example.org")])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(5, 5), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
        qapp.sendEvent(window.main.pages.chat, event)
    model.will(call("document", action="create", path="trip.html", content="Boots"), "There.")
    window.press("Remove c.txt")
    window.press("Send")
    window.sees("You: What is in this?\nAttached file: /a b.pdf")
    window.press("Open: trip.html")
    assert opened == [QUrl.fromLocalFile(window.main.kit.home.workspace / "trip.html")]


def test_answers_are_things_that_work_even_while_the_model_is_busy(window, model):
    window.go(Place.CHAT)
    suggested = [
        each.accessibleName() for each in window.shown(within=window.main.pages.chat.transcript.suggestions)
    ]
    assert "Why is the sky blue?" in suggested
    assert "Do I have new mail?" not in suggested
    window.press("Set a timer for 5 minutes")
    window.sees("4:5")
    window.ask("Add salt to my shopping list")
    window.fill(**{"Add an entry: Shopping list": "oil, or butter and lard."})
    QTest.keyClick(window.find("Add an entry: Shopping list"), Qt.Key.Key_Return)

    model.will([go_on := threading.Event(), "Because."])
    window.main.kit.ask("Why is that so?")
    window.until(lambda: model.requests and "Why is that" in str(model.requests[-1]))
    window.find("Pause: 5 minute timer").click()
    window.find("Resume: 5 minute timer")
    go_on.set()
    window.sees("Because.")

    def shopping():
        return window.do(lambda each: each.feature(ListsFeature).lists())["shopping"]

    window.press("oil, or butter and lard.")
    assert shopping() == ["salt"]
    window.press("oil, or butter and lard.")
    assert shopping() == ["salt", "oil, or butter and lard."]
    assert "Tick off" not in window.texts()

    window.press("Cancel: 5 minute timer")
    window.ask("Set a timer for 9 minutes")  # It gets the first one's number.
    assert (window.texts().count("This timer is over."), window.texts().count("Pause: ")) == (1, 1)

    window.ask("Use Leeds for the weather")
    window.sees("Partly cloudy")
    window.ask("Schedule the dentist tomorrow at 3 pm")
    window.press("Dentist")
    assert (window.main.place, window.find("Title").text()) == (Place.CALENDAR, "Dentist")


def test_a_question_offers_its_choices_and_a_failure_its_next_step(window, model):
    for name in ("Baker", "Miller"):
        window.call("contact", action="create", name=f"Tom {name}", email=f"{name.lower()}@example.test")
    window.go(Place.CHAT)
    window.ask("What is Tom's email address?")
    window.press("Tom Miller")
    window.sees("miller@example.test")
    assert "Tom Baker" not in [each.accessibleName() for each in window.shown()]
    lapsed = window.do(lambda each: each.choose(Option("Tom Baker", instead_of="Tom")))
    assert (lapsed.calls, "lapsed" in lapsed.reply) == ((), True)

    window.ask("Do I have new mail?")
    window.press("Open Accounts")
    assert window.main.place is Place.ACCOUNTS

    window.go(Place.CHAT)
    model.will(call("app", colour="red"), call("app", colour="red"), "I have opened it.")
    window.ask("Get that thing of mine going")
    assert not {"app", "colour", "(failed)"} & set(window.texts().replace(":", " ").split())
    window.press("Reword it")
    assert window.find("Message").toPlainText() == "Get that thing of mine going"

    window.do(lambda each: each.configure("models.server", "127.0.0.1:9"))
    window.sees("or open Set-up.")
    window.ask("Why is the sky blue?")
    assert "`" not in window.texts()
    assert window.find("Try again")


def test_the_quick_prompt_answers_below_its_line(window):
    prompt = window.desktop.prompt
    window.do(lambda each: each.show("prompt"))
    QTest.keyClicks(line := window.find("Ask Warden", within=prompt), "add figs to my shopping list")
    QTest.keyClick(line, Qt.Key.Key_Return)
    window.sees("Added figs", within=prompt)
    assert window.find("figs", within=prompt)
    QTest.keyClick(line, Qt.Key.Key_Escape)
    assert not prompt.isVisible()


def test_a_banner_is_dismissed_for_as_long_as_its_cause_lasts(window):
    def report(text):
        window.do(lambda each: each._follow(Problem("mcp", text)))
        window.settle()

    report("The MCP server “files” has ended.")
    window.go(Place.CALENDAR)
    assert "has ended" not in window.texts()
    window.press("Show what doesn’t work")
    window.sees("has ended")
    window.press("Dismiss")
    report("The MCP server “files” has ended.")
    assert "has ended" not in window.texts()
    report("")
    assert "Show what doesn’t work" not in window.texts()
    report("The MCP server “files” has ended.")
    window.press("Open Extensions")
    assert window.main.place is Place.EXTENSIONS
