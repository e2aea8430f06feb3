import configparser
import json
import runpy
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from agents.contracts.calls import Outcome
from agents.platform import flatpak
from app.bench.room import free_address, wait_for
from app.errors import WardenError
from app.install import menu
from app.paths import APP_ID
from tests.support.services import Background

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def in_a_flatpak(monkeypatch):
    """As Flatpak describes one. tests/flatpak/proof.py has the real thing."""
    info = {"name": APP_ID, "app-path": "/installed/files"}
    monkeypatch.setattr(flatpak, "_info", lambda: info)
    return info


def test_the_flatpaks_sources_are_those_of_the_lock_file():
    for path, text in runpy.run_path(str(PACKAGING / "flatpak_sources.py"))["files"]().items():
        assert path.read_text() == text, "Run packaging/flatpak_sources.py"
    manifest = yaml.safe_load((PACKAGING / f"{APP_ID}.yml").read_text())
    modules = [
        json.loads((PACKAGING / each).read_text()) if isinstance(each, str) else each
        for each in manifest["modules"]
    ]
    fetched = [source for module in modules for source in module["sources"] if "url" in source]
    assert {len(source["sha256"]) for source in fetched} == {64}
    assert "--talk-name=org.freedesktop.Flatpak" not in manifest["finish-args"]
    version = tomllib.loads((PACKAGING.parent / "pyproject.toml").read_text())["project"]["version"]
    assert f'<release version="{version}"' in (PACKAGING / f"{APP_ID}.metainfo.xml").read_text()


def test_the_menu_entry_and_autostart_start_this_home(warden, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("WARDEN_HOME", str(home := tmp_path / 'a "b" $c 100%'))
    warden("setup", "--menu-entry")
    (file,) = (tmp_path / "share/applications").iterdir()
    (entry := configparser.ConfigParser(interpolation=None)).read(file)
    command = entry["Desktop Action quit"]["Exec"].replace("\\\\", "\\").replace("%%", "%")
    subprocess.run(command.replace(" quit", " config set app.start_at_login true"), shell=True, check=True)
    (autostart,) = (tmp_path / "config/autostart").iterdir()
    assert (" --hidden\n" in autostart.read_text(), (home / "config/settings.toml").exists()) == (True, True)
    warden("config", "set", "app.start_at_login", "false")
    assert not autostart.exists()


async def test_in_a_flatpak_login_goes_through_the_portal(room, home, in_a_flatpak):
    with pytest.raises(WardenError, match="no Background portal"):
        await menu.start_at_login(home, True)
    portal = Background(room)
    await menu.start_at_login(home, True)
    assert wait_for(lambda: portal.asked, "the portal")[0][1][-2:] == ["warden", "--hidden"]
    portal.allows = False
    with pytest.raises(WardenError, match="didn't allow"):
        await menu.start_at_login(home, True)


async def test_a_flatpak_without_host_commands_names_the_switch(user, in_a_flatpak):
    switch = f"flatpak override --user --talk-name=org.freedesktop.Flatpak {APP_ID}"
    assert switch in await user.reply("Open the calculator")
    assert switch in (await user.directly("shell", command="true")).result
    refused = await user.directly("file", action="write", path="/usr/lost.txt", content="a")
    assert (refused.outcome, "--filesystem=" in refused.result, user.questions) == (Outcome.REFUSED, True, [])


def test_variables_for_the_host_stay_off_the_command_line(in_a_flatpak, tmp_path, monkeypatch):
    in_a_flatpak["org.freedesktop.Flatpak"] = "talk"
    (spawn := tmp_path / "flatpak-spawn").write_text('#!/bin/sh\necho "$@"; cat /dev/fd/${1#--env-fd=}')
    spawn.chmod(0o700)
    command = flatpak.on_host(["server"], ["TOKEN"])
    said = subprocess.run(
        command, env={"PATH": f"{tmp_path}:/bin", "TOKEN": "a b", "OTHER": "c"}, capture_output=True
    )
    assert said.stdout.split(b" ", 1)[1] == b"--host -- server\nTOKEN=a b\0"
    assert flatpak.host_path("/app/lib/a.py") == "/installed/files/lib/a.py"


async def test_what_can_you_do_follows_what_works(user, model):
    answer = await user.ask("What can you do?")
    assert (answer.route, "work with files" in answer.reply) == ("reflex", True)
    assert "To read your mail, I need an account" in answer.reply
    await user.configure("models.server", free_address())
    reply = await user.reply("what can you help me with")
    assert ("work with files" in reply, "I need a chat model" in reply) == (False, True)
