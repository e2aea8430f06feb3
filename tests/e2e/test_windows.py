import json

from app.bench.room import wait_for
from app.paths import Home
from tests.support.scripted import HANG, call

IDLE, MUTED = "4f5bd5", "767889"
QUESTION = "Warden asks for approval"


def test_the_tray_icon_opens_the_window_mutes_for_good_and_quits(screen, room, app):
    screen.start_tray()
    app.start()
    screen.click("Chat")
    screen.xdo("key", "ctrl+w")
    wait_for(lambda: not screen.window("Warden"), "the window to close")
    icon = wait_for(lambda: screen.tray_icon(IDLE), "the icon")
    screen.xdo("mousemove", *icon, "click", 1)
    assert screen.find("Message")

    screen.xdo("mousemove", *icon, "click", 3, "sleep", 0.5, "key", "Up", "Up", "Return")
    app.wait_until("muted")
    wait_for(lambda: screen.tray_icon(MUTED), "the muted icon")
    wait_for(lambda: "ALSA" not in room.pactl("list", "source-outputs"), "the microphone to close")
    assert room.pactl("get-source-mute", "microphone") == "Mute: no"

    screen.xdo("mousemove", *icon, "click", 3, "sleep", 0.5, "key", "Up", "Return")
    assert app.process.wait(30) == 0
    app.start("muted")
    screen.click("Unmute")
    app.wait_until("idle")


def test_the_approval_dialog_both_ways_and_stray_keys(screen, room, app, model):
    workspace = Home.from_environment(room.env).workspace
    app.start()
    model.will(call("shell", command="touch denied"), "All done!")
    screen.type_request("Make a file")
    assert screen.find("touch denied")
    screen.click("Don't allow")
    assert screen.find("it wasn't approved")
    assert not screen.shows("All done!")

    model.will(call("shell", command="touch typed"), "Fine.")
    screen.type_request("Make another")
    screen.find("Allow once")
    screen.xdo("windowactivate", "--sync", screen.window(QUESTION))
    stray = "y alt+a alt+o shift+Tab space a Tab Tab space Left space Return"
    screen.xdo("key", "--delay", 40, *stray.split())
    wait_for(lambda: not screen.window(QUESTION), "the dialog to close")

    model.will(call("shell", command="touch allowed"), "Made it.")
    screen.type_request("Once more")
    screen.click("Allow once")
    assert screen.find("Made it.")
    assert [path.name for path in workspace.iterdir()] == ["allowed"]
    audit = [json.loads(line)["outcome"] for line in app.command("audit", "--json").stdout.splitlines()]
    assert audit == ["denied", "denied", "ok"]

    model.will(call("shell", command="touch stopped"), ["Thinking about it. ", HANG])
    screen.type_request("And again")
    screen.find("Allow once")
    app.command("stop")
    wait_for(lambda: not screen.window(QUESTION), "the question to be withdrawn")
    screen.type_request("Ponder")
    screen.find("Thinking about it")
    screen.click("Stop", "button")
    assert model.hung_up.wait(10)


def test_without_a_tray_closing_says_so_and_a_second_start_raises_the_window(screen, app):
    app.start()
    screen.click("Chat")
    screen.xdo("key", "ctrl+w")
    assert screen.find("Keep listening without a window?")
    screen.click("Keep listening", "button")
    wait_for(lambda: not screen.window("Warden"), "the window to close")
    assert app.command().returncode == 0
    screen.click("Chat")
    screen.xdo("key", "ctrl+w")
    screen.click("Quit Warden")
    assert app.process.wait(30) == 0
    assert app.command("status").returncode == 3


def test_a_broken_settings_file_is_reported_kept_and_applied_once_mended(screen, app, settings):
    def is_dark():
        x, y, *_ = screen.find("Mute").box
        return screen.grab().getpixel((x - 3, y))[0] < 100

    settings.set("app.theme", "dark")
    good = settings.path.read_text()
    settings.path.write_text(broken := good + "\n[voice\n")
    app.start()
    assert screen.find("can't be read")
    assert is_dark()
    assert app.command("config", "set", "voice.chimes", "false").returncode == 1
    assert settings.path.read_text() == broken

    settings.path.write_text(good.replace('theme = "dark"', 'theme = "light"'))
    wait_for(lambda: not is_dark(), "the light theme")
    assert not app.status()["problems"]
    screen.open("Settings", "Other models")
    screen.scroll_to("Use the GPU")
    screen.click("Use the GPU", "check box")
    wait_for(lambda: not settings.load().settings.voice.gpu, "the setting to be saved")
    unnamed = [each for each in screen.widgets() if each.role in ("push button", "check box") and not each.name]
    assert not unnamed


def test_the_first_start_ends_with_a_spoken_answer_and_then_offers_a_chat_model(screen, app, settings, person):
    settings.path.unlink()
    app.start()
    assert screen.find("It asks first before")
    screen.click("Continue")
    screen.find("Play a test")
    screen.click("Continue")
    screen.find("Now say")
    person.asks("what time is it?")
    screen.click("Get a chat model")
    screen.scroll_to("Use this model")
    screen.click("Use this model")
    assert screen.find("gives its first word in")


def test_the_wake_word_is_tried_and_a_phrase_is_added_in_settings(screen, app, person):
    app.start()
    screen.open("Settings", "Listening")
    screen.scroll_to("Try it")
    screen.click("Try it")
    screen.find("Until you finish")
    person.says(f"{person.name}, set a timer for five minutes.")
    assert screen.find(f"Heard “{person.name}”")
    assert app.command("ask", "list my timers").stdout == "You have no timers.\n"

    screen.open("Settings", "Your words")
    screen.scroll_to("New phrase")
    screen.click("New phrase")
    screen.xdo("type", "tea time\tset a timer for 4 minutes")
    screen.xdo("key", "Return")
    assert screen.find("Remove tea time")
    wait_for(lambda: "4 minutes" in app.command("ask", "tea time").stdout, "the phrase to apply")
