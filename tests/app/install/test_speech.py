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
        fetched._fetch_whisper(lambda _: None)
    folder = SpeechModels(tmp_path, VoiceSettings(whisper_model=str(fetched.whisper()))).whisper()
    assert "good morning" in Transcriber(folder, "en")(speak("Good morning to you.")).lower()
