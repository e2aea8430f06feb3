"""Whether the user is really there, and really agrees."""

import asyncio
import shutil
import subprocess

import pytest

from agents.contracts.approval import Question
from agents.contracts.calls import Tier
from agents.platform.bus import Bus
from app.assistant.surroundings import Surroundings
from app.channels.voice.approval_words import names_the_action


@pytest.mark.parametrize("name", ["swaylock", "hyprlock", "i3lock-color"])
async def test_a_locker_that_tells_nobody_is_found_by_its_process(name, tmp_path, monkeypatch):
    monkeypatch.setattr("app.assistant.lockers.NAMES", (f"t{name}".partition("-")[0],))  # No other test is locked.
    around = Surroundings(Bus(), lambda: None)
    locker = await asyncio.create_subprocess_exec(
        shutil.copy(shutil.which("cat"), tmp_path / f"t{name}"), stdin=subprocess.PIPE
    )
    await around.look()
    assert around.locked
    await locker.communicate(b"")
    await around.look()
    assert not around.locked


@pytest.mark.parametrize(
    ("words", "summary", "approves"),
    [
        ("yes send it", "Send an email to Ada", True),
        ("send the email to ada", "Send an email to Ada", True),
        ("yes", "Send an email to Ada", False),
        ("go ahead", "Send an email to Ada", False),
        ("yes run it", "Send an email to Ada", False),
        ("yes send in the clowns", "Send an email to Ada", False),
        ("forget it", "Forget 1 memory", False),
        ("yes forget it", "Forget 1 memory", True),
        ("yes do it", "Do 3 steps", False),
        ("yes do the steps", "Do 3 steps", True),
    ],
)
def test_only_words_that_name_the_action_approve_it(words, summary, approves):
    assert names_the_action(words, Question(Tier.SENSITIVE, summary, "", "", False, "", 60, "")) is approves
