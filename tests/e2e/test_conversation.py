import json
import re
import time

import numpy as np

from app.bench.room import end, wait_for
from app.paths import Home
from tests.support.scripted import call
from tests.support.services import Shortcuts
from voice.samples import RATE

STORY = (
    "Long ago a miller lived beside a slow river. Each morning he opened the gate and watched the wheel begin to "
    "turn. One year the rain failed, and the river shrank to a thread. So he built a windmill. That is the finale."
)
HUM = (0.003 * np.sin(np.arange(120 * RATE) / 10)).astype(np.float32)


def test_on_open_speakers_it_is_interrupted_keeps_what_was_heard_and_never_answers_itself(
    room, app, person, model, history
):
    room.feed_back()
    app.start()
    model.will(STORY)
    since = person.says(f"{person.name}, tell me a story about a miller.")
    wait_for(lambda: room.speaker.first_sound(since), "the story")
    time.sleep(4)
    person.says("Never mind.")
    app.wait_until("idle")
    story = history("assistant")[0]
    assert re.fullmatch(r"Long ago .*\[interrupted]", story)
    assert "finale" not in story

    person.asks("set a timer for five minutes.")
    assert "It's" not in history("assistant")[-1]
    person.hears(person.says("What time is it?"))
    app.wait_until("idle")
    assert history("assistant")[-1].startswith("It's")
    assert len(history("user")) == 4


def test_a_pause_for_thought_does_not_end_the_request(room, app, person, speak):
    app.start()
    halves = [speak(f"{person.name}, set a timer for"), np.zeros(RATE, np.float32), speak("twelve minutes.")]
    person.hears(room.say(np.concatenate(halves))[1])
    assert json.loads(app.command("audit", "--json").stdout)["args"] == {"action": "start", "seconds": 720}


def test_a_spoken_yes_approves_once_and_only_in_a_quiet_room(room, app, person, model):
    workspace = Home.from_environment(room.env).workspace

    def asked(command):
        model.will(call("shell", command=command), "Sorry, or done.")
        app.command("stop")
        person.waits_for_quiet(person.says(f"{person.name}, please run my usual command."))

    room.feed_back()
    app.start()
    asked("touch yes")
    time.sleep(1.5)
    assert not (workspace / "yes").exists()
    assert "run it" in person.hears_out(person.says("Yes, go ahead."))
    assert not (workspace / "yes").exists()
    person.says("Yes, run it.")
    wait_for((workspace / "yes").exists, "the approved command")

    music = room.play(HUM, "speaker")
    asked("touch music")
    assert "on the screen" in person.hears_out(person.says("Yes, run it."))
    end(music)
    asked("touch root # sudo")
    person.says("Yes, run it.")
    time.sleep(2)
    assert [path.name for path in workspace.iterdir()] == ["yes"]


def test_other_sound_is_ducked_and_restored_even_after_a_crash(room, app):
    def level():
        (stream,) = (
            each for each in json.loads(room.pactl("--format=json", "list", "sink-inputs")) if "pacat" in str(each)
        )
        return stream["volume"]["mono"]["value_percent"]

    app.start()
    room.play(HUM, "speaker")
    for ending in (lambda: app.command("stop"), app.process.kill):
        app.command("talk")
        wait_for(lambda: level() == "45%", "the music to be turned down")
        ending()
        wait_for(lambda: level() == "100%", "the music to be turned up")


def test_push_to_talk_only_opens_the_microphone_while_the_portals_key_is_held(room, app, settings, person, history):
    def is_open():
        return "ALSA" in room.pactl("list", "source-outputs")

    portal = Shortcuts(room)
    settings.set("voice.push_to_talk_only", True)
    app.start()
    wait_for(lambda: "BindShortcuts" in portal.calls, "the shortcut")
    binding = [each for each in portal.calls if each != "Get"]
    assert (binding[0], binding[-2:]) == ("Register", ["CreateSession", "BindShortcuts"])
    assert not is_open()
    portal.key(down=True)
    wait_for(is_open, "the microphone")
    time.sleep(0.7)
    person.says("Set a timer for one hour.")
    time.sleep(2)
    since = person.says("And twenty minutes.")
    portal.key(down=False)
    person.hears(since)
    assert history("assistant")[-1] == "Timer set for 1 hour and 20 minutes."
    wait_for(lambda: not is_open(), "the microphone to close")


def test_an_alarm_is_snoozed_without_the_name(room, app, person, history):
    room.feed_back()
    app.start()
    # "News" is what is left of the word when the bell covers its start.
    for count, (word, after) in enumerate((("Snooze", 6), ("News", 4)), 1):
        app.ask("set an alarm in 2 seconds")
        app.wait_until("speaking")
        time.sleep(after)
        person.says(f"{word} for five minutes.")
        wait_for(lambda count=count: str(history("assistant")).count("Snoozed until") == count, "the snooze")
        app.wait_until("idle")
