"""The feature and the channel that docs/developing.md works through, added to a copy of the source and run."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from app.bench.room import end, wait_for
from tests.support.scripted import call

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "developing.md").read_text()
WIRING = {
    "features": ("from agents.features.plants.feature import PlantsFeature", "PlantsFeature(emit=core.emit),"),
    "channels": ("from app.channels.lines import LineChannel", 'LineChannel(core.seat, home.data / "lines"),'),
}


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    for package in ("agents", "app", "voice", "resources"):
        shutil.copytree(ROOT / package, copy / package)
    for name, text in re.findall(r"(?s)`([^`\n]+)`:\n\n```\w+\n(.*?)```", MANUAL):
        assert not (copy / name).exists()
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(text)
    for name, (imported, entry) in WIRING.items():
        assert entry in MANUAL
        file = copy / "app" / "wiring" / f"{name}.py"
        file.write_text(
            file.read_text().replace("    return [\n", f"    return [\n{entry}\n", 1) + f"\n{imported}\n"
        )
    return copy


@pytest.fixture
def lines(source, models, model, home, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(source))
    app = subprocess.Popen([sys.executable, "-P", "-m", "app", "--hidden"], env=os.environ, start_new_session=True)
    try:
        wait_for(lambda: (home.data / "lines").exists() or app.poll(), "the new channel", 120)
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(120)
            connection.connect(str(home.data / "lines"))
            with connection.makefile("rw") as stream:
                yield stream
    finally:
        end(app)


def test_a_new_feature_and_a_new_channel_need_only_their_own_files_and_the_wiring(lines, model, home, warden):
    def say(text):
        print(text, file=lines, flush=True)
        return lines.readline().strip()

    assert "look after your plants" in say("What can you do?")
    assert (say("I have watered the Fern."), model.requests) == ("Noted that the Fern is watered.", [])

    model.will(call("plant", action="water", name="ivy"), "I have noted that.")
    assert say("The ivy has just had its drink") == "Noted that the ivy is watered."

    for answer, reply in (("no", "I didn't do that, because it wasn't approved."), ("yes", "Gave the ivy away.")):
        model.replies.clear()
        model.will(call("plant", action="give_away", name="ivy"), "I have given it away.")
        assert (say("Give the ivy plant to the neighbours"), say(answer)) == ("Give the ivy away?", reply)

    model.replies.clear()
    model.will(call("file", action="write", path=str(home.settings), content=""), "Done.")
    assert say("Empty your settings file") == "I didn't do that, because it wasn't approved."

    assert warden("config", "get", "plants.thirsty_after").stdout == "604800\n"
    home.settings.write_text("[plants]\nthirsty_after = 0\n")
    assert lines.readline() == "The Fern is thirsty.\n"
