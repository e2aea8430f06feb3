"""Dictation and reading aloud, spoken to the real app, with a real editor."""

import re
import time
import wave

from app.bench.room import wait_for
from app.paths import Home
from tests.support.services import Shortcuts
from tests.support.sway import editor_in_sway
from voice.samples import RATE, to_pcm


def is_in(state, app):
    wait_for(lambda: app.status()["state"] == state, f"Warden to be {state}")


def test_dictation_on_x11_is_typed_and_not_kept_and_the_selection_is_read_aloud(
    room, settings, screen, app, person, history, speak, tmp_path
):
    settings.set("dictation.vocabulary", "Zoë (Zoe), Zoë (Zoey)")
    app.start()
    with wave.open(str(tmp_path / "memo.wav"), "wb") as memo:
        memo.setparams((1, 2, RATE, 0, "NONE", ""))
        memo.writeframes(to_pcm(speak("The garden needs water.")).tobytes())
    assert "needs water" in app.ask(f"What is in this?\nAttached file: {tmp_path}/memo.wav")["reply"]
    editor = screen.start_editor()
    person.says(f"{person.name}, start dictation.")
    assert screen.find("stop dictation")
    time.sleep(0.5)
    person.says("My friend Zoe is coming on Sunday.")
    wait_for(lambda: "Sunday" in editor.text(), "the first sentence")
    person.says("Set a timer for five minutes. Stop dictation.")
    is_in("idle", app)
    assert re.fullmatch(
        r"My friend,? Zoë,? is coming on Sunday\. Set a timer for (?:five|5) minutes\.?", editor.text()
    )
    assert app.ask("What timers do I have?")["reply"] == "You have no timers."
    person.asks("type, we will eat strawberries.")
    assert "strawberries" in editor.text()
    stored = b"".join(
        each.read_bytes() for each in Home.from_environment(room.env).data.iterdir() if each.is_file()
    )
    assert (b"is coming on" in stored, b"strawberries" in stored) == (False, False)

    screen.xdo("key", "ctrl+a")
    since = person.says(f"{person.name}, read this aloud.")
    wait_for(lambda: "Here it is." in history("assistant"), "the reading")
    person.waits_for_quiet(since, 2)
    assert "strawberries" in person.hears(since)


def test_holding_the_key_dictates_into_an_editor_on_wayland(room, settings, app, person):
    settings.set("dictation.vocabulary", "Zoë (Zoe), Zoë (Zoey)")
    with editor_in_sway(room) as editor:
        portal = Shortcuts(room)
        app.start()
        wait_for(lambda: "BindShortcuts" in portal.calls, "the shortcut")
        portal.shortcut = "dictate"
        portal.key(down=True)
        is_in("listening", app)
        time.sleep(1)
        person.says("My friend Zoe is coming on Sunday.")
        time.sleep(2)
        assert editor.text() == ""
        portal.key(down=False)
        is_in("idle", app)
        assert re.fullmatch(r"My friend,? Zoë,? is coming on Sunday\.", editor.text())
