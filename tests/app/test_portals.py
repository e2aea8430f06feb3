"""Against stand-ins for what newer portals do than those that packaging/prove-real runs."""

import asyncio

import pytest
from dbus_next import DBusError, Variant

from agents.contracts.errors import ToolError
from agents.platform.bus import Bus
from agents.platform.waiting import comes_true
from agents.services.screen.session import Session
from agents.services.screen.windows import UNKNOWN
from app.assistant.shortcut import Shortcut
from tests.support.services import RemoteDesktop, Shortcuts


class Gnome48(Shortcuts):
    knows_the_entry = False

    def Register(self, name, _options):
        if not self.knows_the_entry:
            raise DBusError(
                "org.freedesktop.portal.Error.Failed", f"Could not register app ID: App info not found for '{name}'"
            )
        return "", []

    def BindShortcuts(self, _session, shortcuts, _window, options):
        return self._respond(options, {"shortcuts": Variant("a(sa{sv})", shortcuts)}, code=32767)


class Wary(RemoteDesktop):
    """Gives a screenshot only through its dialog, and a session without the devices."""

    def Screenshot(self, window, options):
        return (
            super().Screenshot(window, options) if options["interactive"].value else self._respond(options, {}, 2)
        )

    def Start(self, _session, _window, options):
        return self._respond(options, {"devices": Variant("u", 0)})


async def test_the_key_is_bound_once_warden_is_in_the_menu(room, monkeypatch):
    async def has_reported():
        return bool(reports)

    async def is_bound():
        return reports[-1] == ""

    monkeypatch.setattr("app.assistant.shortcut._LOOKS_FOR_THE_ENTRY_EVERY", 0.1)
    portal, reports = Gnome48(room), []
    running = asyncio.create_task(Shortcut("a.b.Warden", print, print, print, reports.append).run())
    assert await comes_true(has_reported, 20)
    assert ("programs in its menu" in reports[0], "CreateSession" in portal.calls) == (True, False)
    portal.knows_the_entry = True
    assert await comes_true(is_bound, 20)
    running.cancel()


async def test_a_refused_screenshot_is_asked_for_by_dialog_and_a_half_given_yes_is_a_no(room, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "stand-in")
    portal, screen = Wary(room), Session(bus := Bus(), lambda: False).screen
    assert (await screen.picture()).startswith(b"\x89PNG")
    with pytest.raises(ToolError, match="didn't allow Warden to type"):
        await screen.send_keys(UNKNOWN, [[ord("a")]])
    assert (portal.input, "SelectSources" in portal.calls) == ([], False)
    bus.close()
