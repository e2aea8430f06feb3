import json
import tomllib

import pytest

import resources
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


def test_only_what_the_user_has_chosen_is_written_as_a_value(file, home):
    file.ensure_exists()
    assert not any(tomllib.loads(file.path.read_text()).values())
    file.set("iris.context", 4096)
    file.set("iris.context", 16384)
    text = file.path.read_text()
    assert {name: table for name, table in tomllib.loads(text).items() if table} == {"iris": {"context": 16384}}
    assert "# 0 uses the chat model’s.\ncontext = 16384\n" in text
    assert json.loads((home.data / "settings.last-good.json").read_text()) == {"iris": {"context": 16384}}


def test_the_defaults_that_version_0_1_wrote_become_comments_and_the_users_values_stay(file):
    released = resources.text("defaults-0.1.toml").partition("\n")[2].replace("speed = 1.0", "speed = 1.2  # mine")
    file.path.write_text(f"# Warden's settings. A change applies as soon as you save.\n{released}")
    before = file.load()
    file.ensure_exists()
    text = file.path.read_text()
    assert {name: table for name, table in tomllib.loads(text).items() if table} == {"voice": {"speed": 1.2}}
    assert (file.load(), "# mine" in text) == (before, True)
    file.set("voice.chimes", True)
    file.ensure_exists()
    assert tomllib.loads(file.path.read_text())["voice"]["chimes"] is True
