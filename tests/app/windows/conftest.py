import pytest

from agents.language.translation import write_in
from app import local_time
from app.paths import Home
from app.settings_file import SettingsFile
from tests.support.outside import SETTINGS, Outside


@pytest.fixture
def window(qapp, qtbot, room, models, monkeypatch, request):
    """The running app. Its outside services are stand-ins, and it has no ears or voice to load."""
    from tests.support.window import Window

    async def load_nothing(*_):
        pass

    monkeypatch.setenv("WARDEN_HOME", room.env["WARDEN_HOME"])
    monkeypatch.setenv("XDG_CONFIG_HOME", str(room.folder))
    monkeypatch.setenv("LANG", getattr(request, "param", "en_GB.UTF-8"))
    monkeypatch.setattr("app.assistant.speech.Speech.load", load_nothing)
    home = Home.from_environment()
    settings = SettingsFile(home)
    settings.ensure_exists()
    with Outside(local_time.now) as outside:
        for key, path in {**SETTINGS, "web.searxng": ""}.items():
            settings.set(key, outside.url + path)
        window = Window(home)
        yield window
        window.close()
    write_in(None, "")
