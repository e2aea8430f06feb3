"""Against a real Home Assistant."""

import subprocess
from pathlib import Path

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.contracts.errors import ToolError
from agents.contracts.events import Route
from agents.features.home import tool
from agents.features.home.feature import HomeFeature
from agents.features.home.server import NOT_ADDED
from app.bench.room import end, free_address, wait_for
from tests.support import fetch

LAUNCHER = Path(fetch.__file__).with_name("home_assistant.py")


@pytest.fixture(scope="module")
def home_assistant(tmp_path_factory):
    folder, url = tmp_path_factory.mktemp("home-assistant"), free_address()
    process = subprocess.Popen([fetch.home_assistant_python(), "-P", LAUNCHER, folder, url.rpartition(":")[2]])
    try:
        wait_for(lambda: (folder / "token").exists() or process.poll(), "Home Assistant", 200)
        yield url, wait_for((folder / "token").read_text, "its token")
    finally:
        end(process)


@pytest.fixture
async def resident(keyring, user, home_assistant):
    assert await user.core.features.of(HomeFeature).server.add(*home_assistant) > 15
    return user


async def test_without_one_it_says_what_to_do_and_takes_only_what_is_plainly_of_the_home(user, model):
    assert await user.reply("Turn off the kitchen lights") == NOT_ADDED
    model.will("I can't do that.")
    assert (await user.ask("Turn off the kettle")).route is Route.MODEL


async def test_a_wrong_token_is_not_kept_and_a_right_one_is_only_in_the_keyring(
    keyring, user, home, home_assistant
):
    server, (url, token) = user.core.features.of(HomeFeature).server, home_assistant
    with pytest.raises(ToolError, match="refuses the token"):
        await server.add(url, "wrong")
    assert await server.address() == ""
    await server.add(url, token)
    assert not [path for path in home.data.rglob("*") if path.is_file() and token.encode() in path.read_bytes()]
    await server.remove()
    assert await user.reply("Turn on the lights") == NOT_ADDED


async def test_lights_by_name_and_by_room(resident):
    assert await resident.reply("Dim the kitchen lights to 40 percent") == "Kitchen Lights is on at 40%."
    assert await resident.reply("Make it 60") == "Kitchen Lights is on at 60%."
    assert "and blue" in await resident.reply("Make the kitchen lights blue")
    assert await resident.reply("Turn them off") == "Kitchen Lights is off."
    await resident.ask("Undo that")
    assert await resident.reply("Are the kitchen lights on?") == "Kitchen Lights is on at 60%."
    assert await resident.reply("Turn off the lights in the bedroom") == "Bed Light and Ceiling Lights are off."
    assert (await resident.reply("Turn on the bedroom light")).startswith("Which one: Bed Light or Ceiling")
    assert (await resident.reply("The ceiling one")).startswith("Ceiling Lights is on")
    assert "nothing like" in await resident.reply("Turn on the attic lights")
    assert resident.questions == []


async def test_plugs_heating_and_scenes(resident):
    assert await resident.reply("Turn off the decorative lights") == "Decorative Lights is off."
    assert await resident.reply("Set the Hvac to 23 degrees") == "Hvac is set to 23°, and it is 22° there."
    assert "set to 22°" in await resident.reply("Turn it down")
    assert await resident.reply("Activate movie night") == "Set the scene Movie night."
    assert await resident.reply("Are the ceiling lights on?") == "Ceiling Lights is off."
    assert resident.questions == []


@pytest.mark.parametrize(
    "words", ["Unlock the front door", "Open the garage door", "Disarm the alarm", "Activate welcome"]
)
async def test_locks_doors_and_alarms_ask(resident, words):
    assert (await resident.ask(words)).calls[0].outcome is Outcome.DENIED
    assert await resident.reply("Is the front door locked?") == "Front Door is locked."


async def test_a_lock_that_jams_is_no_success(resident, monkeypatch):
    monkeypatch.setattr(tool, "_ACTS_WITHIN", 0.5)
    resident.decision = Decision.ONCE
    assert await resident.reply("Lock the kitchen door") == "Kitchen Door is locked."
    answer = await resident.ask("Lock the poorly installed door")
    assert (answer.calls[0].outcome, answer.reply) == (Outcome.FAILED, "Poorly Installed Door is still jammed.")
