from PySide6.QtCore import QTime, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox

from app.settings import ROLES, declared
from app.settings_file import SettingsFile
from app.windows.places import Place
from tests.support.servers import message


def test_alarms_and_reminders_are_made_and_edited_with_controls(clock, window):
    window.go(Place.REMINDERS)
    window.press("New alarm")
    window.find("Time").setTime(QTime(7, 0))
    window.press("Save")
    assert window.ask("What alarms do I have?").reply == "You have 1 alarm: 7:00 AM tomorrow."

    window.press("Edit: Alarm")
    window.fill(What="Gym", Repeat="On certain days")
    for day in ("Monday", "Wednesday", "Thursday"):
        window.press(day)
    window.find("Time").setTime(QTime(18, 30))
    window.press("Save")
    window.sees("18:30 every Tuesday and Friday")
    window.press("Edit: Gym")
    window.fill(What="", Repeat="Never")
    window.press("Save")
    assert window.ask("What alarms do I have?").reply == "You have 1 alarm: 6:30 PM on Friday, March 12."

    window.ask("Remind me to call the plumber every 2 hours")
    window.press("Edit: Call the plumber")
    window.fill(What="Dan")
    window.press("Save")
    assert "Dan, at 11:30 AM today, then every 2 hours" in window.ask("What are my reminders?").reply
    window.press("Dan")
    assert "paused" in window.ask("What are my reminders?").reply


def test_mail_is_marked_read_shows_where_a_link_leads_and_is_deleted(provider, window, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    link = "https://bank.test@ex\u0430mple.test/pay?a=1&b=2"
    provider.deliver(message("Bank <bank@example.test>", "Act now", f"<b>Pay</b> at ({link})."))
    window.connect(provider.mail_account())
    window.until(lambda: window.find("Mail").accessibleDescription() == "1 waiting")
    window.press("Act now")
    window.sees("<b>Pay</b> at")
    window.until(lambda: not window.find("Mail", within=window.main._rail).accessibleDescription())

    text = window.find("The message")
    text.anchorClicked.emit(QUrl(text.document().find("pay?a").charFormat().anchorHref()))
    window.sees("This link leads to xn--")
    assert not opened
    window.press("Open")
    assert opened == [QUrl(link)]

    window.press("Delete")
    window.sees("There are no messages here.")
    window.press("Undo")
    window.sees("Act now")


def test_facts_are_listed_searched_corrected_and_forgotten(window):
    window.go(Place.MEMORY)
    for fact in ("My sister Anna lives in Porto", "The key is in the shed"):
        window.press("Add a fact")
        window.fill(Fact=fact)
        window.press("Remember")
    window.fill(Search_your_memory='"ann')
    window.until(lambda: "shed" not in window.texts(window.main.pages.by_place[Place.MEMORY]))
    window.press("My sister Anna lives in Porto.")
    window.press("Correct")
    window.fill(The_corrected_memory="My sister Anna lives in Faro")
    window.press("Save")
    window.press("My sister Anna lives in Faro.")
    window.press("Forget")
    window.press("Forget for good")
    window.sees("Warden remembers nothing like that.")
    assert "Anna" not in (window.main.kit.home.workspace / "MEMORY.md").read_text()


def test_each_setting_has_one_control_in_words_and_a_search_finds_it(window):
    from app.windows.settings.sections import SECTIONS

    placed = sorted(key for each in SECTIONS for key in each.keys)
    assert placed == sorted(key for key in declared() if key.partition(".")[0] not in ROLES)
    file = SettingsFile(window.main.kit.home)
    window.do(lambda each: each.configure("models.keep_alive", 7))
    window.go(Place.SETTINGS)
    window.fill(Search_the_settings="stays memory")
    assert window.find("Keep loaded", QComboBox).currentText() == "7 minutes"
    window.fill(Keep_loaded="Until Warden quits")
    window.until(lambda: file.load().settings.models.keep_alive == -1)
    assert "-1" not in window.texts()

    window.go(Place.GENERAL)
    window.fill(Language_of_the_windows="German")
    window.find("Restart Warden to change the windows’ language")
