import pytest

from app.errors import WardenError
from app.settings import Settings
from app.settings_file import SettingsFile


@pytest.fixture
def file(home):
    home.create()
    return SettingsFile(home)


def test_a_new_file_holds_the_defaults_and_a_change_keeps_comments(file):
    file.ensure_exists()
    assert file.load().settings == Settings()
    file.path.write_text("# mine\n" + file.path.read_text())
    assert not file.set("voice.chimes", "off").settings.voice.chimes
    assert file.path.read_text().startswith("# mine\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_the_same_however_it_was_saved(file, encoding):
    file.path.write_bytes('[voice]\r\nmicrophone = "Café"\r\n'.encode(encoding))
    assert file.load().settings.voice.microphone == "Café"


def test_a_broken_file_is_kept_and_the_last_good_settings_apply(file):
    file.set("models.server", "127.0.0.1:9")
    file.path.write_text("[voice")
    loaded = file.load()
    assert (loaded.settings.models.server, "can't be read" in loaded.problem) == ("127.0.0.1:9", True)
    with pytest.raises(WardenError, match="Nothing was changed"):
        file.set("voice.chimes", False)
    assert file.path.read_text() == "[voice"


def test_one_wrong_value_costs_only_itself(file):
    file.path.write_text("[voice]\nspeed = 40\nchimes = false\nchims = 1\n")
    loaded = file.load()
    assert (loaded.settings.voice.speed, loaded.settings.voice.chimes) == (1, False)
    assert "voice.speed can't be '40'" in loaded.problem
    assert "Did you mean voice.chimes?" in loaded.problem
