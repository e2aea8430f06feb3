import subprocess
import time

from app.bench.room import end, wait_for
from tests.support.scripted import call
from tests.support.services import Power, ScreenSaver


def test_a_locked_screen_allows_only_the_harmless_and_keeps_reminders_private(room, app, person, model):
    saver = ScreenSaver(room)
    app.start()
    app.command("ask", "add a surprise cake to my shopping list")
    model.will(call("shell", command="true"))
    waiting = room.spawn([*app.program, "ask", "--json", "run it"], stdout=subprocess.PIPE)
    wait_for(lambda: model.requests, "the approval")
    saver.lock(True)
    assert b'"stopped": true' in waiting.communicate(timeout=30)[0]
    for request in ("what's on my shopping list", "what did I just add?"):
        assert app.command("ask", request).stdout == "Unlock the screen first.\n"
    assert app.command("ask", "set the volume to 100").stdout == "Volume is 100%.\n"
    assert len(model.requests) == 1

    saver.lock(False)
    wait_for(lambda: "cake" in app.command("ask", "read my shopping list").stdout, "the unlock")
    app.command("ask", "remind me in 3 seconds to hide the present")
    saver.lock(True)
    said = person.hears(time.monotonic())
    assert ("reminder" in said, "present" in said) == (True, False)


def test_in_a_call_or_do_not_disturb_an_announcement_is_a_notification(screen, room, app, person):
    def announced():
        screen.click("Chat")
        since = time.monotonic()
        app.command("ask", "remind me in 1 second to stretch")
        wait_for(lambda: screen.find("Reminder: stretch") and app.status()["state"] == "idle", "the reminder")
        time.sleep(2)
        return room.speaker.first_sound(since)

    screen.start("dunst")
    app.start()
    meeting = room.spawn(["pacat", "--record", "--device=microphone"], stdout=subprocess.DEVNULL)
    assert not announced()
    assert screen.xdo("search", "--onlyvisible", "--class", "dunst")
    person.asks("what time is it?")
    assert app.status()["state"] == "idle"

    end(meeting)
    pause = ["dbus-send", "--print-reply", "--dest=org.freedesktop.Notifications", "/org/freedesktop/Notifications"]
    pause += ["org.freedesktop.DBus.Properties.Set", "string:org.dunstproject.cmd0", "string:paused"]
    room.spawn([*pause, "variant:boolean:true"]).wait()
    assert not announced()
    room.spawn([*pause, "variant:boolean:false"]).wait()
    assert announced()


def test_on_battery_the_model_is_not_loaded_ahead(room, app, model):
    power = Power(room)
    app.start()
    time.sleep(1)
    assert not model.warmed
    power.plug_in()
    wait_for(lambda: model.warmed, "the model to be warmed")
