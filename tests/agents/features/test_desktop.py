import asyncio
import io
import json

import pytest
from PIL import Image
from Xlib import display

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome, Tier
from agents.contracts.events import WindowShown
from agents.features.desktop import camera
from app.bench.room import wait_for
from tests.support.screen import Screen
from tests.support.services import RemoteDesktop


@pytest.fixture
def screen(room, monkeypatch):
    screen = Screen(room)
    monkeypatch.setenv("DISPLAY", screen.display)
    screen.button = screen.start_form(room.folder / "submitted").box
    return screen


def submitted(room):
    path = room.folder / "submitted"
    found = json.loads(wait_for(lambda: path.exists() and path.read_text(), "the form"))
    path.unlink()
    return found


async def test_keys_clicks_the_clipboard_and_screenshots_on_x11(screen, room, user, home):
    async def does(action, **arguments):
        return await user.directly("desktop", action=action, window="booking", **arguments)

    user.decision = Decision.ONCE
    assert "“Book a table” (booking)" in (await does("windows")).result
    await does("type", text="Zoë & Co\n")
    assert submitted(room)[0] == "Zoë & Co"
    for text in ("first", "pasted €"):
        assert (await does("copy", text=text)).tier is Tier.REVERSIBLE
    for key in ("ctrl+a", "ctrl+v"):
        await does("key", text=key)
    await does("click", x=screen.button[0] + 9, y=screen.button[1] + 9)
    assert submitted(room)[0] == "pasted €"
    assert "isn't in that window" in (await does("click", x=1200, y=800)).result
    await user.ask("undo that"), await user.ask("undo that"), await user.ask("undo that")
    assert await user.reply("undo that") == "Undone: copy to the clipboard."
    assert (await does("read_clipboard")).result == "first"

    assert "models.vision" in (await does("screenshot")).result
    await does("screenshot", path="shot.png")
    assert Image.open(home.workspace / "shot.png").size == (1280, 900)
    assert "No fitting control" in (await does("press", control="Sub")).result


async def test_a_click_never_lands_on_a_window_of_wardens_that_covers_the_named_one(screen, room, user):
    server = display.Display(screen.display)
    cover = server.screen().root.create_window(*screen.button, 0, 24, override_redirect=True)
    cover.set_wm_class("warden", "Warden")
    cover.map()
    server.sync()
    user.decision = Decision.ONCE
    x, y = screen.button[0] + 9, screen.button[1] + 9
    assert "its own windows" in (await user.directly("desktop", action="click", window="booking", x=x, y=y)).result
    server.close()


async def test_no_input_goes_out_while_another_question_is_open(screen, room, user):
    async def answer():
        if len(user.questions) == 1:
            await asyncio.Event().wait()
        return Decision.ONCE

    user.decision = answer
    waiting = asyncio.create_task(user.directly("file", action="write", path="../a", content=""))
    while not user.questions:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    for arguments in ({"action": "key", "text": "enter"}, {"action": "press", "control": "Submit"}):
        assert "sends no input" in (await user.directly("desktop", window="booking", **arguments)).result
    waiting.cancel()
    assert not (room.folder / "submitted").exists()


async def test_on_wayland_input_and_screenshots_go_through_the_portals(screen, room, user, model, monkeypatch):
    async def does(action, **arguments):
        return await user.directly("desktop", action=action, window="Book a table", **arguments)

    monkeypatch.setenv("WAYLAND_DISPLAY", "stand-in")
    user.decision = Decision.ONCE
    assert "no working portal" in (await does("key", text="enter")).result
    portal = RemoteDesktop(room)
    await does("key", text="ctrl+s")
    assert "needs a screenshot" in (await does("click", x=10, y=12)).result
    await does("screenshot", path="scaled.png")
    await does("click", x=10, y=12)
    assert portal.input == [
        (0xFFE3, 1),
        (ord("s"), 1),
        (ord("s"), 0),
        (0xFFE3, 0),
        (7, 5, 6),
        (0x110, 1),
        (0x110, 0),
    ]
    assert (portal.calls.count("Close"), portal.tokens) == (3, [None, None, "again"])
    user.core.emit(WindowShown(True))
    assert (await does("click", x=5, y=6)).outcome is Outcome.REFUSED

    model.shown["capabilities"].append("vision")
    model.will("A form.")
    seen = await does("screenshot")
    assert (seen.result, seen.source) == ("A form.", "the screen")
    assert "40 by 30" in model.requests[-1]["messages"][0]["content"]


async def test_the_camera_always_asks(user):
    assert (await user.calls("desktop", action="camera", path="me.jpg")).outcome is Outcome.DENIED


def test_a_frame_is_taken_from_a_video_device():
    assert Image.open(io.BytesIO(camera.frame_of("testsrc=size=64x48", "lavfi"))).size == (64, 48)


async def test_a_window_is_switched_to_and_closed_by_its_name(screen, user, home):
    assert await user.reply("Switch to booking") == "booking is in front."
    assert await user.reply("Take a screenshot") == "Saved the picture in Screenshots."
    assert Image.open(next(home.workspace.glob("Screenshots/*.png"))).size == (1280, 900)
    assert await user.reply("Close the booking window") == "It wasn't approved."
    user.decision = Decision.ONCE
    assert await user.reply("Close this window") == "Closed booking."
    assert not screen.window("Book a table")
