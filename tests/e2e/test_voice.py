import json
import re
import time

from app.bench.room import end, wait_for
from tests.support.fetch import TINY
from tests.support.pipewire import on_both_servers


def test_a_spoken_timer_is_set_and_answered_aloud(screen, app, settings, person):
    settings.set("voice.wake_word", "hey jarvis")
    app.start()
    answer = person.hears(person.says("Hey Jarvis, set a timer for five minutes."))
    assert re.search(r"for (5|five) minutes", answer)
    screen.click("Chat")
    assert screen.find("Heard: set a timer for")
    assert screen.find("Set a timer for 5 minutes", "button")
    assert json.loads(app.command("audit", "--json").stdout)["args"] == {"action": "start", "seconds": 300}


def test_real_ollama_answers_aloud_and_survives_being_killed(screen, app, settings, person, ollama, history):
    settings.set("models.seat", TINY)
    settings.set("models.server", ollama.url)
    settings.set("models.context", 2560)
    app.start()
    heard = person.asks("what is the capital of France?")
    assert "Paris" in history("assistant")[-1]
    assert "paris" in heard

    screen.type_request("Explain in great detail how rainbows form.")
    wait_for(lambda: sum(each.name.startswith("Warden: ") for each in screen.widgets()) == 2, "the reply to begin")
    ollama.kill()
    assert screen.find("Ollama stopped before it finished answering")
    assert "reach Ollama" in wait_for(lambda: app.status()["problems"].get("model"), "the problem to show")
    assert "It's" in app.command("ask", "what time is it").stdout

    ollama.start()
    wait_for(lambda: not app.status()["problems"], "Ollama to be noticed", 60)
    assert app.command("ask", "What is the capital of Italy?").stdout.strip()
    app.quit()
    app.start()
    screen.click("Chat")
    assert screen.find("Explain in great detail")


@on_both_servers
def test_listening_returns_with_the_microphone_and_with_the_sound_server(room, app, person):
    app.start()
    room.unplug()
    app.wait_until("muted")
    assert "no microphone" in app.status()["problems"]["microphone"]
    assert "no microphone" in app.command("talk").stderr
    room.plug_in()
    app.wait_until("idle")
    assert "no timers" in person.asks("list my timers.")

    end(room.sound_server)
    wait_for(lambda: "microphone" in app.status()["problems"], "the loss to be noticed")
    room.start_sound()
    wait_for(lambda: not app.status()["problems"], "the sound to be back")
    assert "no timers" in person.asks("list my timers.")


def test_the_name_alone_and_talk_both_wait_for_the_request(room, app, person):
    app.start()
    since = person.says(f"{person.name}.")
    wait_for(lambda: room.speaker.first_sound(since), "the chime")
    time.sleep(0.5)
    person.hears(person.says("Set a timer."))
    assert re.search("(10|ten) minutes", person.hears(person.says("Ten minutes.")))
    app.command("stop")
    assert json.loads(app.command("talk", "--json").stdout)["state"] == "listening"
    assert "cancel" in person.hears(person.says("Delete the timer."))


def test_a_timer_survives_a_restart_and_rings_until_stopped(screen, room, app, person):
    screen.start("dunst")
    app.start()
    app.command("ask", "set a tea timer for 2 seconds")
    app.process.kill()
    app.process.wait()
    since = time.monotonic()
    app.start("speaking")
    wait_for(lambda: screen.xdo("search", "--onlyvisible", "--class", "dunst"), "the notification")
    screen.click("Chat")
    assert screen.find("Your tea timer")
    wait_for(lambda: len(room.speaker.sounds(since)) > 30000, "the ringing")
    person.says("Stop.")
    app.wait_until("idle", 10)
    assert app.command("ask", "list my timers").stdout == "You have no timers.\n"
