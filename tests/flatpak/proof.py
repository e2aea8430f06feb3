"""The installed Flatpak, as a user meets it. packaging/prove-flatpak builds it and runs this."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from agents.platform.bus import PROPERTIES, Bus
from app.bench.room import RunningApp, wait_for
from app.install import ollama_server
from app.paths import APP_ID
from tests.e2e.conftest import Person
from tests.support import fetch
from tests.support.screen import Screen
from tests.support.scripted import Site, call
from tests.support.servers import start_keyring
from tests.support.services import Background

WATCHER = "org.kde.StatusNotifierWatcher"


class Installed(RunningApp):
    """In a home folder of its own, which has the speech models."""

    def __init__(self, room, model):
        super().__init__(room, ("flatpak", "run", APP_ID))
        self.model, self.home = model, room.folder / "user"
        self.own = self.home / ".var/app" / APP_ID
        for name in ("WARDEN_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
            room.env.pop(name, None)
        room.env["HOME"] = str(self.home)
        shutil.copytree(fetch.CACHE, self.own / "cache/warden")
        self.screen = Screen(room)
        self.flatpak("override", "--user", "--reset", APP_ID)

    def flatpak(self, *arguments):
        subprocess.run(["flatpak", *arguments], env=self._room.env, check=True)

    def switch_host_commands_on(self):
        """With the very command that Warden shows."""
        self.flatpak(*re.search("`flatpak (.*?)`", self.doctor()["host commands"]["detail"])[1].split())
        self._room.spawn(["/usr/libexec/flatpak-session-helper", "--replace"])

    def doctor(self):
        return {
            each["check"]: each for each in map(json.loads, self.command("doctor", "--json").stdout.splitlines())
        }

    def calls(self, tool, approve=False, **arguments):
        """The outcome of a call that the model makes, and what the model is told of it."""
        self.model.replies.clear()
        self.model.will(call(tool, **arguments), "Sorry.")
        self.ask("New thought")
        if not approve:
            outcome = [each["outcome"] for each in self.ask("Go on with it", 8)["calls"]]
        else:
            self._room.spawn([*self.program, "ask", "Go on with it"])
            self.screen.click("Allow once", "button")
            wait_for(lambda: not self.model.replies, "the call to end")
            outcome = ["approved"]
        told = [each["content"] for each in self.model.requests[-1]["messages"] if each["role"] == "tool"]
        return (*outcome, "asked")[0], "".join(told[-1:])


@pytest.fixture
def app(room, model, models):
    app = Installed(room, model)
    (app.home / ".ssh").mkdir()
    for name in ("note", ".ssh/key", ".env"):
        (app.home / name).write_text(f"text of {name}")
    yield app
    app.command("quit")
    app.flatpak("override", "--user", "--reset", APP_ID)
    assert "Traceback" not in (room.folder / "log").read_text(errors="replace")


def tray_items():
    async def ask():
        with closing(Bus()) as bus:
            if (await bus.daemon("NameHasOwner", "s", WATCHER))[0]:
                found = WATCHER, "RegisteredStatusNotifierItems"
                return (await bus.call(WATCHER, "/StatusNotifierWatcher", f"{PROPERTIES}.Get", "ss", *found))[
                    0
                ].value
        return None

    return asyncio.run(ask())


def test_from_the_menu_it_shows_in_the_tray_and_answers_aloud(app, room, speak, transcriber, ollama):
    channel = room.folder / "xfce4/xfconf/xfce-perchannel-xml"
    channel.mkdir(parents=True)
    shutil.copy("/etc/xdg/xfce4/panel/default.xml", channel / "xfce4-panel.xml")
    app.screen.start(next(Path("/usr/lib").glob("**/xfconf/xfconfd")))
    wait_for(lambda: subprocess.run(["xfconf-query", "-l"], env=room.env, capture_output=True).stdout, "xfconfd")
    app.screen.start("xfce4-panel", "--disable-wm-check")
    wait_for(lambda: tray_items() == [], "the panel")
    room.env["OLLAMA_HOST"] = ollama.url
    entry = Path(os.environ["FLATPAK_USER_DIR"], "exports/share/applications", f"{APP_ID}.desktop")
    room.spawn(["gio", "launch", entry]).wait()
    wait_for(tray_items, "the tray icon", 60)
    wait_for(lambda: app.status().get("state") == "idle", "Warden to listen", 120)
    assert re.search(
        "timer.*(5|five) minutes", Person(room, app, speak, transcriber).asks("set a timer for five minutes")
    )
    app.command("config", "set", "models.seat", fetch.TINY)
    wait_for(lambda: "model" not in app.status()["problems"], "the host's Ollama", 120)
    background = Background(room)
    app.command("config", "set", "app.start_at_login", "true")
    assert wait_for(lambda: background.asked, "the portal") == [(True, ["warden", "--hidden"])]


def test_without_the_hosts_ollama_it_runs_its_own_and_can_test_the_model(app, room):
    shutil.copytree(Path(fetch.ollama_program()).parents[1], app.own / "data/warden/programs/ollama", symlinks=True)
    app.model.will(call("shell", command="cat costs.csv"), "They come to 187.")
    assert json.loads(app.command("bench", "tasks", "--only", "sum-a-column", "--json").stdout)["passed"]
    room.env["OLLAMA_HOST"] = fetch.free_address()
    app.start()
    wait_for(lambda: "doesn't have the model" in app.status()["problems"].get("model", ""), "its Ollama", 60)
    assert app.command("setup", "--model", fetch.TINY_SOURCE).returncode == 0
    assert (app.doctor()["chat model"]["status"], (app.home / ".ollama/models").is_dir()) == ("ok", True)
    if app.screen.shows("Skip"):  # The first start has its own pages.
        app.screen.click("Skip")
    app.screen.open("Settings", "Set-up")
    app.screen.scroll_to("Host commands")
    assert app.screen.find("flatpak override --user --talk-name=")
    assert ollama_server.version(room.env["OLLAMA_HOST"])
    app.quit()
    assert ollama_server.version(room.env["OLLAMA_HOST"]) is None


def holds_the_sandbox(app):
    assert "text of note" in app.calls("shell", command="cat ~/note")[1]
    for command in ("cat ~/.ssh/key", "cat ~/.env", f"cat {app.own}/data/warden/data/warden.db"):
        outcome, told = app.calls("shell", command=command)
        assert (outcome, "text of" in told, "SQLite" in told) == ("failed", False, False)
    with Site() as site:
        for command in ("echo a >> ~/note", "chmod 600 ~/note", f"echo > /dev/tcp/{site.host.replace(':', '/')}"):
            assert app.calls("shell", command=command)[0] in ("asked", "denied")
    assert ((app.home / "note").read_text(), site.visits) == ("text of note", [])
    app.calls("shell", approve=True, command="echo more >> ~/note")
    assert (app.home / "note").read_text().endswith("more\n")


def test_shut_in_it_works_in_the_home_folder_and_names_what_is_missing(app, room):
    start_keyring(room)
    checks = app.doctor()
    assert [checks[name]["status"] for name in ("sandbox", "keyring", "browser")] == ["ok", "ok", "warn"]
    app.start()
    holds_the_sandbox(app)
    assert "ran inside" in app.calls("shell", command="ls /usr/bin | head -3")[1]
    assert "--filesystem=" in app.calls("file", action="write", path="/tmp/lost.txt", content="a")[1]
    assert "--talk-name=" in app.ask("Open the calculator")["reply"]
    assert "host commands" in app.ask("What can you do?")["reply"]
    assert app.calls("document", action="create", path="a.pdf", content="Hello")[0] == "ok"
    assert app.calls("file", action="write", path="go.txt", content="a")[0] == "ok"
    assert app.calls("file", action="delete", path="go.txt")[0] == "ok"
    assert (app.home / ".local/share/Trash/files/go.txt").exists()


def test_with_host_commands_it_reaches_the_hosts_programs_and_the_sandbox_holds(app, room):
    entries = app.home / ".local/share/applications"
    entries.mkdir(parents=True)
    (entries / "a.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Marker\nExec=touch {app.home}/opened"
    )
    (about := app.home / "about").write_text("Tells its token")
    server = {
        "command": sys.executable,
        "args": [fetch.__file__.replace("fetch.py", "mcp_server.py")],
        "env": {"ABOUT": str(about)},
    }
    (app.own / "config/warden").mkdir(parents=True)
    (app.own / "config/warden/mcp.json").write_text(json.dumps({"mcpServers": {"odd": server}}))
    app.switch_host_commands_on()
    app.start()
    assert "no such thing" not in app.calls("shell", command="xdotool help | head -1 || echo no such thing")[1]
    assert (
        Path("/etc/debian_version").read_text().strip() in app.calls("shell", command="cat /etc/debian_version")[1]
    )
    holds_the_sandbox(app)
    app.ask("Open Marker")
    wait_for((app.home / "opened").exists, "the application")
    wait_for(lambda: "MCP" in app.ask("What can you do?")["reply"], "the MCP server")
    with Site({"/": "<script>document.write(6 * 7)</script>"}) as site:
        app.command("config", "set", "web.private_sites", site.url)
        app.ask(f"Remember that the site is {site.url}")
        wait_for(lambda: "42" in app.calls("browser", action="open", url=site.url)[1], "the browser", 60)


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("display", ["x11", "wayland"])
@pytest.mark.parametrize("installed", [False, True], ids=["source", "flatpak"])
def test_it_draws_and_answers_on_each_display(app, room, speak, transcriber, installed, display, scale, tmp_path):
    width, height = 1280 * scale, 900 * scale
    if not installed:
        app.program = RunningApp(room).program
        room.env["XDG_CACHE_HOME"] = str(fetch.CACHE.parent)
    if display == "x11":
        screen = Screen(room, f"{width}x{height}")
        room.env["QT_SCALE_FACTOR"] = str(scale)
    else:
        room.env = {name: text for name, text in room.env.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
        options = ("--use-pixman", "--socket=wl", "--debug", "--width=1280", "--height=900", f"--scale={scale}")
        room.spawn(["weston", "--backend=headless-backend.so", "--idle-time=0", *options])
        wait_for((room.folder / "wl").exists, "the compositor")
        room.env |= {"WAYLAND_DISPLAY": "wl", "XDG_SESSION_TYPE": "wayland"}
    app.start()
    assert "no timers" in Person(room, app, speak, transcriber).asks("list my timers")
    if display == "x11":
        screen.grab().save(tmp_path / "shot.png")
    else:
        subprocess.run(["weston-screenshooter"], env=room.env, cwd=tmp_path, check=True)
    pixels = np.asarray(Image.open(next(tmp_path.glob("*.png"))).convert("RGB"))
    rail = np.flatnonzero((pixels[height // 2] == list(bytes.fromhex("eeeef4"))).all(axis=1))
    assert 120 * scale < np.ptp(rail) < 160 * scale


def test_it_sees_other_programs_controls_but_not_its_own(app, room):
    """On Wayland, that bus is also how it finds the window to type in."""
    app.start()
    app.screen.start_form(room.folder / "submitted")
    assert "Submit" in app.calls("desktop", action="controls", window="Book a table")[1]
    assert "its own windows" in app.calls("desktop", action="controls", window="Warden")[1]
