"""Warden on GNOME Shell, Plasma and Sway, as a user meets it. packaging/prove-real runs this."""

import json
import signal
import time

import pytest

from app.bench.room import RunningApp, wait_for
from tests.e2e.conftest import Person
from tests.real.eyes import Eyes
from tests.real.sessions import Gnome, Plasma
from tests.support.editor import Editor
from tests.support.scripted import call
from tests.support.sway import editor_in_sway

CTRL, ALT, ENTER, TAB, F4, ESCAPE = 0xFFE3, 0xFFE9, 0xFF0D, 0xFF09, 0xFFC1, 0xFF1B
LOCKED = "Unlock the screen first."
AWKWARD = "Café “ok” – Hello, Zoë!"
on_both = pytest.mark.parametrize("room", [Gnome, Plasma], indirect=True)


class User:
    """Sits at the desktop."""

    def __init__(self, room, model, speak, transcriber):
        self.app, self.eyes = RunningApp(room), Eyes(room)
        self.voice = Person(room, self.app, speak, transcriber)
        self._room, self._model = room, model

    def logs_in(self, scale=1, dark=False):
        self.app.command("setup", "--menu-entry")
        self.app.command("config", "set", "app.theme", "dark" if dark else "light")
        self._room.log_in(scale)

    def starts_warden_from_the_menu(self):
        time.sleep(5)
        self._room.open_menu()
        time.sleep(2)
        for letter in "warden":
            self._room.press(ord(letter))
        time.sleep(2)
        self.eyes.keep("menu")
        self._room.press(ENTER)
        wait_for(lambda: self.app.status().get("state") == "idle", "Warden to listen", 90)

    def closes_the_window(self):
        self._room.press(ALT, F4)
        if isinstance(self._room, Gnome):  # It has no tray.
            self.eyes.see("start Warden again", keep_as="closing")
            self._room.press(ENTER)

    def opens_an_editor(self):
        (file := self._room.home / "letter.txt").touch()
        self._room.spawn(["mousepad", "--disable-server", file])
        self.eyes.see("Search View Document")
        return Editor(file, lambda: (self._room.press(CTRL, ord("s")), time.sleep(0.5)))

    def has_the_model_call(self, tool, **arguments):
        self._model.replies.clear()
        self._model.will(call(tool, **arguments), "Sorry.")
        self.app.ask("New thought")
        self._room.spawn([*self.app.program, "ask", "Go on with it"])

    def result(self):
        wait_for(lambda: not self._model.replies, "the call to end", 60)
        return self._model.requests[-1]["messages"][-1]["content"]

    def allows_remote_control(self):
        """Plasma 5 asks nobody."""
        if isinstance(self._room, Gnome):
            # Share can't be read, white on blue. It mirrors Cancel, and the switch is below it.
            scale = self._room.scale
            _, switch = self.eyes.see("Allow remote interaction")
            (cancel, top), (title, _) = self.eyes.see("Cancel"), self.eyes.see("Remote desktop")
            share = 2 * (title + 34 * scale) - cancel
            self._room.click(share - 22 * scale, switch)
            time.sleep(1)
            self._room.click(share, top)

    def finds_it_locked(self):
        return self.app.ask("What are my reminders?")["reply"] == LOCKED


@pytest.fixture
def user(room, model, models, speak, transcriber):
    yield (user := User(room, model, speak, transcriber))
    user.app.command("quit")
    assert "Traceback" not in (room.folder / "log").read_text(errors="replace")


@on_both
@pytest.mark.timeout(600)
def test_from_the_menu_to_the_lock_screen(room, user, model):
    eyes, voice = user.eyes, user.voice
    user.logs_in()
    user.starts_warden_from_the_menu()
    eyes.see("Say Hey Warden", keep_as="window")
    user.closes_the_window()
    user.opens_an_editor()

    errand = "take the green bin out to the street and bring the parcel for the neighbours in from the porch"
    user.app.ask(f"Remind me in 2 seconds to {errand}")
    eyes.see("porch", keep_as="reminder")
    wait_for(lambda: user.app.status()["state"] == "idle", "the reminder to be said")
    since = voice.says("Hey Warden, set a timer for fifty minutes.")
    eyes.glimpse("Timer set for", keep_as="overlay")
    assert "minutes" in voice.hears(since)
    x, y = eyes.see("Snooze")
    room.click(x - (250 if isinstance(room, Gnome) else 55), y)
    wait_for(lambda: not eyes.place_of("porch"), "OK to take the reminder away")

    user.app.command("prompt")
    eyes.see("Ask Warden")
    for letter in "how long is left on my timer":
        room.press(ord(letter))
    room.press(ENTER)
    eyes.see("timer has", keep_as="quick-prompt")
    room.press(ESCAPE)

    model.will(call("shell", command="touch ~/made"), "Done.")
    voice.says("Hey Warden, make an empty file in my home folder.")
    eyes.see("anything that you can", keep_as="approval")
    eyes.click("Allow once")
    wait_for((room.home / "made").exists, "the command")
    wait_for(lambda: user.app.status()["state"] == "idle", "the answer to end")

    voice.says("Hey Warden, lock the screen.")
    wait_for(user.finds_it_locked, "the lock")
    time.sleep(2)
    if isinstance(room, Gnome):  # Its screen goes dark at once. A key would ask GDM for the password's prompt.
        room.evaluate("global.mouse.notify_relative_motion(0, 30, 30)")
    time.sleep(2)
    eyes.keep("locked")
    room.unlock()
    wait_for(lambda: not user.finds_it_locked(), "the lock to go")


@on_both
@pytest.mark.timeout(600)
def test_typing_and_dictating_through_the_portal(room, user):
    user.logs_in(dark=True)
    user.starts_warden_from_the_menu()
    editor = user.opens_an_editor()
    user.has_the_model_call("desktop", action="type", window="letter", text=AWKWARD)
    user.eyes.see("Allow once", keep_as="approval-dark")
    user.eyes.click("Allow once")
    user.allows_remote_control()
    assert (user.result(), editor.text()) == ("Typed the text in mousepad.", AWKWARD)

    room.press(ENTER)
    user.app.command("dictate")
    user.eyes.see("Dictating", keep_as="dictation")
    user.voice.says("The garden needs water.")
    user.eyes.see("needs water")
    user.app.command("dictate")
    wait_for(lambda: user.app.status()["state"] == "idle", "dictation to end")
    assert editor.text().endswith("garden needs water.")

    user.starts_warden_from_the_menu()
    time.sleep(3)
    user.eyes.see("Lists and notes", keep_as="raised")
    assert not user.eyes.place_of("Search View Document")
    doctor = {
        each["check"]: each["status"]
        for each in map(json.loads, user.app.command("doctor", "--json").stdout.splitlines())
    }
    assert {doctor[each] for each in ("notifications", "screen lock", "screenshots", "typing", "keyring")} == {"ok"}


@pytest.mark.parametrize("room", [Plasma], indirect=True)
def test_the_talk_key_works_after_a_restart_too(room, user):
    user.logs_in()
    for _ in range(2):
        user.starts_warden_from_the_menu()
        room.press(CTRL, ALT, ord(" "))
        wait_for(lambda: user.app.status()["state"] == "listening", "the key", 5)
        user.app.command("stop")
        room.press(CTRL, ALT, ENTER)
        user.eyes.see("Ask Warden")
        for letter in "what is 12 times 37":
            room.press(ord(letter))
        room.press(ENTER)
        user.eyes.see("444", keep_as="prompt")
        user.app.command("quit")


@pytest.mark.parametrize("room", [Gnome], indirect=True)
@pytest.mark.timeout(600)
def test_a_click_lands_right_at_200_percent_and_a_blank_screen_isnt_locked(room, user):
    user.logs_in(scale=2)
    user.starts_warden_from_the_menu()
    user.eyes.keep("window-200")
    user.closes_the_window()
    user.opens_an_editor()
    user.has_the_model_call("desktop", action="screenshot", path="screen.png")
    user.eyes.see("Take Screenshots", keep_as="screenshot")
    room.press(TAB)
    room.press(ENTER)
    assert user.result().startswith("Saved the picture")
    x, y = user.eyes.see("Document Help")
    user.has_the_model_call("desktop", action="click", window="letter", x=x, y=y)
    user.eyes.click("Allow once")
    user.allows_remote_control()
    assert user.result().startswith("Clicked")
    user.eyes.see("Word Wrap", keep_as="click")

    room.run("gsettings", "set", "org.gnome.desktop.screensaver", "lock-enabled", "false")
    room.evaluate("Main.screenShield.activate(false); 1")
    time.sleep(3)
    assert room.evaluate("Main.screenShield.active")
    assert not user.finds_it_locked()


def test_swaylock_is_noticed(room, user):
    with editor_in_sway(room):
        user.app.start()
        assert not user.finds_it_locked()
        locker = room.spawn(["swaylock"])
        wait_for(user.finds_it_locked, "the lock", 10)
        locker.send_signal(signal.SIGUSR1)
        wait_for(lambda: not user.finds_it_locked(), "the lock to go", 10)
