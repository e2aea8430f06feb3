import hashlib
import json

from app.install.speech import SpeechModels
from app.settings import VoiceSettings
from tests.support.scripted import FileHost
from voice.transcriber import Transcriber


def test_a_ready_made_model_loads_from_a_stand_in_hub_and_from_a_folder(models, speak, tmp_path, monkeypatch):
    with FileHost() as host:
        listing = []
        for file in models.whisper().iterdir():
            data = host.files[f"/maker/model/resolve/main/{file.name}"] = file.read_bytes()
            digest = hashlib.sha256(data).hexdigest()
            listing.append(
                {
                    "type": "file",
                    "oid": "0" * 40,
                    "path": file.name,
                    "size": len(data),
                    "lfs": {"oid": digest, "size": 0, "pointerSize": 134},
                }
            )
        host.files["/api/models/maker/model/tree/main"] = json.dumps(listing).encode()
        monkeypatch.setenv("HF_ENDPOINT", host.url)
        fetched = SpeechModels(tmp_path, VoiceSettings(whisper_model="maker/model", voice=str(models.voice())))
        fetched.fetch_whisper(lambda _: None)
    folder = SpeechModels(tmp_path, VoiceSettings(whisper_model=str(fetched.whisper()))).whisper()
    assert "good morning" in Transcriber(folder, "en")(speak("Good morning to you.")).lower()


def test_set_up_finishes_in_a_language_that_has_no_voice(warden, models, home):
    warden("config", "set", "voice.language", "ja")
    SpeechModels(home.cache, settings := VoiceSettings(language="ja")).fetch(lambda _: None)
    assert SpeechModels(home.cache, settings).ready()
    assert "no voice for Japanese" in warden("setup", "--speech-only", "--yes").stderr


def test_english_prefers_its_own_whisper_and_makes_do_with_the_general_one(tmp_path, monkeypatch):
    def downloaded(name):
        (folder := tmp_path / "whisper" / f"openai--whisper-{name}").mkdir(parents=True, exist_ok=True)
        (folder / "model.bin").touch()
        return folder

    english, german = (SpeechModels(tmp_path, VoiceSettings(language=each)) for each in ("en", "de"))
    general = downloaded("base")
    with FileHost() as host:
        monkeypatch.setenv("HF_ENDPOINT", host.url)
        assert english.fetch_whisper(lambda _: None) == general
        host.files["/api/models/openai/whisper-base.en/tree/main"] = b"Sign in to this network."
        assert english.fetch_whisper(lambda _: None) == general
    own = downloaded("base.en")
    assert (english.whisper(), german.whisper()) == (own, general)
