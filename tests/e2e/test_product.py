import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from agents.platform import keyring as secrets
from app.bench.room import wait_for
from app.paths import Home

OVERLAY = "Warden overlay"


def test_the_overlay_shows_the_exchange_without_the_focus_and_the_pages_work(screen, room, app, person, keyring):
    home = Home.from_environment(room.env)
    home.create()
    (file := home.workspace / "drafts" / "a <b>.txt").parent.mkdir()
    file.write_text("a")
    secrets.keep(home.bus_name, "https://models.test/v1", "https://models.test/v1", "hidden")
    app.start()
    screen.open("Lists and notes", "Files")
    screen.click("Open: drafts")
    screen.click("Delete: a <b>.txt")
    assert (bool(screen.find("Nothing here yet")), file.exists()) == (True, False)
    screen.open("Settings", "Keys")
    screen.click("Remove: https://models.test/v1")
    assert (bool(screen.find("They come from your accounts")), secrets.names(home.bus_name)) == (True, [])

    def focus():
        return screen.xdo("getwindowfocus", "-f", "getwindowname")

    screen.xdo("windowminimize", "--sync", screen.window("Warden"))
    wait_for(lambda: focus() == "Openbox", "the window manager to take the focus back")
    person.says(f"{person.name}, set a timer for five minutes.")
    screen.click("Pause: 5 minute timer")
    assert screen.find("Resume: 5 minute timer")
    assert (bool(screen.window(OVERLAY)), focus()) == (True, "Openbox")

    app.command("prompt")
    screen.wait_for_focus("Ask Warden")
    screen.xdo("type", "--delay", 5, "what is 12 times 37")
    screen.xdo("key", "Return")
    assert screen.find("444")
    assert screen.find("Open the chat")
    wait_for(lambda: not screen.window(OVERLAY), "the overlay to go")
    screen.xdo("key", "Escape")
    wait_for(lambda: not screen.window("Ask Warden"), "the prompt to go")


def test_a_full_disk_gives_a_message_and_no_damage(room, app):
    """The app has a small disk of its own, which this process reaches through /proc."""
    apart, root = ["unshare", "--map-current-user", "--keep-caps", "--mount"], room.env["WARDEN_HOME"]
    if subprocess.run([*apart, "mount", "-t", "tmpfs", "none", root]).returncode:
        pytest.skip("this machine allows no mount namespace")
    app.program = [
        *apart,
        "sh",
        "-c",
        f'mount -t tmpfs -o size=8m none {root} && exec "$0" -P -m app',
        sys.executable,
    ]
    app.start()
    disk = Path(f"/proc/{app.process.pid}/root{root}")
    kept = [app.ask(each)["calls"][0]["outcome"] for each in ("Add milk to my list", "Remember that I like figs")]
    files = {each: each.read_bytes() for each in (disk / "workspace").glob("*.md")}
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(9 << 20))

    for request in ("Add eggs to my list", "Remember that I like plums", "Take a note: call back", "Why?"):
        answer = app.ask(request)
        assert "disk is full" in answer.get("error", answer["reply"]), json.dumps(answer)
    (disk / "filler").unlink()
    assert (kept, {each: each.read_bytes() for each in files}) == (["ok", "ok"], files)
    assert app.ask("Add tea to my list")["calls"][0]["outcome"] == "ok"
    assert "milk and tea" in app.ask("What is on my to-do list?")["reply"]
    assert "internal" not in app.status()["problems"]
    for each in (disk / "data").glob("warden.db*"):
        (room.folder / each.name).write_bytes(each.read_bytes())
    with closing(sqlite3.connect(room.folder / "warden.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
