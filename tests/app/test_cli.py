import re
import shutil
import subprocess
import sys
import wave

import numpy as np
import pytest

from app.bench.room import free_address
from app.install.speech import SpeechModels
from app.install.wake import phrase_of
from app.settings import VoiceSettings
from tests.support.fetch import TINY, TINY_SOURCE
from tests.support.scripted import call
from voice.samples import RATE, Clip, to_pcm
from voice.wake import pretrained


def save(path, samples, rate=RATE, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(np.repeat(to_pcm(Clip(samples, RATE).at(rate)), channels).tobytes())
    return path


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["nonsense"], 2),
        (["status"], 3),
        (["config", "get", "voice.nothing"], 3),
        (["config", "set", "voice.speed", "fast"], 2),
        (["route", "--now", "soon"], 2),
        (["ask", "tell me a joke"], 1),
    ],
)
def test_exit_codes_and_messages(warden, arguments, code):
    done = warden(*arguments, code=code)
    assert (done.stdout, bool(done.stderr)) == ("", True)


def test_ask_holds_one_conversation_and_denies_what_needs_approval(warden, model, models):
    model.will(call("shell", command="touch made"), "Sorry, I may not.")
    asked, timer, denied = warden("ask", "--json", stdin="set a timer\r\n\r\nfive minutes\r\nrun it").records
    assert asked["reply"] == "For how long?"
    args = {"action": "start", "seconds": 300}
    assert timer["calls"] == [{"tool": "timer", "args": args, "tier": "reversible", "outcome": "ok"}]
    assert (denied["route"], denied["calls"][0]["outcome"]) == ("model", "denied")


def test_route_runs_nothing(warden, home, models):
    lines = warden("route", "--json", stdin="volume to 30\nwhy is the sky blue\n".encode("utf-16")).records
    assert lines[0] == {"tool": "volume", "args": {"action": "set", "percent": 30}, "missing": []}
    assert lines[1]["tool"] is None
    assert not home.database.exists()


def test_recordings(warden, speak, tmp_path):
    name = phrase_of(VoiceSettings().wake_word)
    named = save(tmp_path / "named.wav", speak(f"{name}, set a timer for five minutes."), 44100, 2)
    plain = save(tmp_path / "plain.wav", speak("Set a timer for five minutes."))
    (tmp_path / "broken.wav").write_text("no sound")
    first, second = warden("listen", "--json", named, tmp_path / "broken.wav", plain, code=1).records
    assert (first["woke"], first["reply"]) == (True, "Timer set for 5 minutes.")
    assert (second["woke"], second["reply"]) == (False, None)
    (line,) = warden("transcribe", "--json", plain, tmp_path / "absent.wav", code=3).records
    assert "timer for" in line["text"]


def test_commands_never_import_qt(speak, tmp_path):
    file = save(tmp_path / "a.wav", speak("Hello there."))
    script = f"""import sys; from app.cli import main
for line in (["ask", "what time is it"], ["listen", "{file}"], ["doctor"], ["config", "list"], ["audit"]):
    main(line)
sys.exit("PySide6" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_setup_and_doctor_with_real_parts(warden, room, ollama, models, home, tmp_path, monkeypatch):
    assert "gives its first word in" in warden("setup", "--model", TINY_SOURCE).stderr
    assert warden("config", "get", "models.seat").stdout == f"{TINY}\n"
    found = {line["check"]: line["status"] for line in warden("doctor", "--json").records}
    assert ("fail" in found.values(), found["browser"]) == (False, "ok")
    ollama.kill()
    room.unplug()
    (tmp_path / "chromium").symlink_to("/bin/false")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    (home.config / "mcp.json").write_text('{"mcpServers": {"broken": {"command": "false"}}}')
    warden("config", "set", "web.searxng", free_address())
    found = {line["check"]: line["status"] for line in warden("doctor", "--json", code=1).records}
    assert {name for name in found if found[name] == "fail"} == {"microphone", "ollama", "chat model"}
    assert [found[name] for name in ("browser", "mcp servers", "searxng")] == ["warn"] * 3


def test_own_phrases_and_a_broken_file_of_them(warden, home, models):
    home.create()
    file = home.config / "phrases.toml"
    file.write_bytes('"Tea time" = "set a timer for 4 minutes"\r\n'.encode("utf-16"))
    assert warden("ask", "tea time, please").stdout == "Timer set for 4 minutes.\n"
    file.write_text("tea time")
    done = warden("ask", "what time is it")
    assert ("It's" in done.stdout, "are off until you correct" in done.stderr) == (True, True)


def test_the_language_follows_the_locale_into_the_voice_and_the_prompt(warden, home, model, monkeypatch):
    monkeypatch.setenv("LANG", "de_AT.UTF-8")
    warden("config", "set", "app.name", "Hilfe")
    assert warden("config", "get", "voice.language").stdout == "de\n"
    assert SpeechModels(home.cache, VoiceSettings()).voice_name == "de_DE-thorsten-medium"
    assert warden("ask", "--json", "what time is it").records[0]["route"] == "model"
    assert re.match(r"(?s)You are Hilfe,.*Answer in German", model.requests[0]["messages"][0]["content"])


def test_a_wake_word_without_a_model_names_the_fix_and_a_users_own_file_works(warden, speak, tmp_path):
    recording = save(tmp_path / "a.wav", speak("Hey Jarvis, what time is it?"))
    assert "at least 4 letters" in warden("wake", "train", "a!", code=2).stderr
    warden("config", "set", "voice.wake_word", "never trained")
    assert "warden wake train 'never trained'" in warden("listen", recording, code=3).stderr
    warden("config", "set", "voice.wake_word", shutil.copy(pretrained()["hey jarvis"], tmp_path / "mine.onnx"))
    assert warden("listen", "--json", "--wake-only", recording).records[0]["woke"]


def test_undo_audit_grants_and_tools_work_without_the_app(warden):
    assert "nothing to undo" in warden("undo", code=3).stderr
    warden("ask", stdin="add milk to my shopping list\nadd eggs to my shopping list\n")
    *_, first, _ = warden("audit", "--json").records
    assert first["intent"] == "add milk to my shopping list"
    assert warden("undo", first["undo"]).stdout == "Undone: add to the shopping list.\n"
    assert warden("ask", "what's on my shopping list").stdout == "Your shopping list has eggs.\n"
    assert warden("grants", "--json").records == []
    assert {"shell", "file"} <= {tool["name"] for tool in warden("tools", "--json").records if tool["core"]}
