"""Against python-dbusmock's logind, UPower, NetworkManager and BlueZ, and real dunst and gsettings."""

import pytest
from dbus_next import Variant

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.features.system import power
from agents.platform.waiting import comes_true

MOCK = "org.freedesktop.DBus.Mock"
LOGIND, SESSION = "org.freedesktop.login1", "/org/freedesktop/login1/session/auto"


@pytest.fixture
def mocked(room, user):
    """Starts a service from dbusmock's template, and returns a way to call that mock."""
    bus = user.core.services.system_bus

    async def mocked(template, name, root):
        room.spawn(["/usr/bin/python3", "-m", "dbusmock", "--system", "--template", template])
        assert await comes_true(lambda: bus.has(name), 30)

        async def mock(method, signature="", *body, path=root, interface=MOCK):
            return await bus.call(name, path, f"{interface}.{method}", signature, *body, seconds=20)

        return mock

    return mocked


@pytest.fixture
async def logind(mocked):
    mock = await mocked("logind", LOGIND, "/org/freedesktop/login1")
    await mock("AddSession", "ssusb", "auto", "seat0", 1000, "ada", True)
    return mock


@pytest.mark.parametrize(
    ("words", "method"),
    [("Shut down the computer", "PowerOff"), ("Put my laptop to sleep", "Suspend"), ("Reboot", "Reboot")],
)
async def test_ending_the_session_asks_every_time(logind, user, words, method):
    assert await user.reply(words) == "It wasn't approved."
    assert await logind("GetMethodCalls", "s", method) == [[]]
    user.decision = Decision.SESSION
    for _ in range(2):
        await user.ask(words)
    assert (len((await logind("GetMethodCalls", "s", method))[0]), len(user.questions)) == (2, 3)


async def test_locking_counts_only_once_the_desktop_shows_it(logind, user, monkeypatch):
    monkeypatch.setattr(power, "_LOCKS_WITHIN", 0.2)
    assert "can't see that it has" in await user.reply("Lock the screen")
    desktop = 'self.UpdateProperties("org.freedesktop.login1.Session", {"LockedHint": dbus.Boolean(True)})'
    await logind("AddMethod", "sssss", "", "Lock", "", "", desktop, path=SESSION)
    assert await user.reply("Lock my computer") == "Locked."


async def test_brightness(logind, user, tmp_path, monkeypatch):
    monkeypatch.setattr(power, "BACKLIGHTS", tmp_path / "backlight")
    assert "monitor's own buttons" in await user.reply("Dim the screen")
    (light := tmp_path / "backlight" / "intel_backlight").mkdir(parents=True)
    for name, value in {"type": "raw", "brightness": "480", "max_brightness": "960"}.items():
        (light / name).write_text(f"{value}\n")
    write = f"import pathlib; pathlib.Path('{light}/brightness').write_text(str(int(args[2])))"
    await logind("AddMethod", "sssss", "", "SetBrightness", "ssu", "", write, path=SESSION)
    assert await user.reply("Turn the brightness up") == "The brightness is at 65%."
    await user.ask("Set the brightness to 0")
    assert (light / "brightness").read_text() == "1"
    await user.ask("Undo that")
    assert await user.reply("How bright is the screen?") == "The brightness is at 65%."


async def test_the_battery(mocked, user):
    assert "UPower isn't running" in await user.reply("How much battery do I have left?")
    mock = await mocked("upower", "org.freedesktop.UPower", "/org/freedesktop/UPower")
    assert await user.reply("What's my battery level?") == "This computer has no battery."
    await mock("SetupDisplayDevice", "uuddddxxbsu", 2, 2, 41.6, 20.0, 50.0, 9.0, 7300, 0, True, "", 1)
    assert await user.reply("Battery") == "The battery is at 42%, with about 2 hours left."


async def test_wifi(mocked, user):
    mock = await mocked("networkmanager", "org.freedesktop.NetworkManager", "/org/freedesktop")
    (device,) = await mock("AddWiFiDevice", "ssi", "wifi0", "wlan0", 100)
    (point,) = await mock(
        "AddAccessPoint", "ssssuuuyu", device, "ap", "Attic", "00:11:22:33:44:55", 2, 2425, 5400, 80, 256
    )
    (connection,) = await mock("AddWiFiConnection", "ssss", device, "Attic", "Attic", "")
    await mock("AddActiveConnection", "assssu", [device], connection, point, "Attic", 2)
    assert await user.reply("Which wifi am I on?") == "Wi-Fi is on, and connected to Attic."
    assert await user.reply("Turn off the Wi-Fi") == "Wi-Fi is off."
    await user.ask("Undo that")
    assert await user.reply("Turn on wifi") == "Wi-Fi is on already."


async def test_bluetooth(mocked, user):
    mock = await mocked("bluez5", "org.bluez", "/")
    assert "no Bluetooth adapter" in await user.reply("Turn Bluetooth on")
    await mock("AddAdapter", "ss", "hci0", "laptop", interface="org.bluez.Mock")
    (path,) = await mock("AddDevice", "sss", "hci0", "11:22:33:44:55:66", "Headphones", interface="org.bluez.Mock")
    await user.core.services.system_bus.set("org.bluez", path, "org.bluez.Device1.Connected", Variant("b", True))
    assert await user.reply("Is Bluetooth on?") == "Bluetooth is on, and connected to Headphones."
    assert await user.reply("Disable Bluetooth") == "Bluetooth is off."


async def test_do_not_disturb_with_dunst(room, user, monkeypatch):
    monkeypatch.delenv("XDG_CURRENT_DESKTOP", raising=False)
    assert (await user.ask("Turn on do not disturb")).calls[0].outcome is Outcome.FAILED
    room.start_screen()
    room.spawn(["dunst"], {"HOME": str(room.folder)})
    assert await comes_true(lambda: user.core.services.bus.has("org.freedesktop.Notifications"), 30)
    assert await user.reply("Turn off notifications") == "Do Not Disturb is on."
    assert await user.reply("Do not disturb off") == "Do Not Disturb is off."


async def test_dark_mode_and_do_not_disturb_on_gnome(room, user, tmp_path, monkeypatch):
    for name, value in {
        "XDG_CURRENT_DESKTOP": "GNOME",
        "GSETTINGS_BACKEND": "keyfile",
        "XDG_CONFIG_HOME": tmp_path,
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("XDG_DATA_DIRS", "/usr/share")
    assert (
        await user.reply("Switch to dark mode and turn on do not disturb")
        == "Dark mode is on.\n\nDo Not Disturb is on."
    )
    stored = (tmp_path / "glib-2.0/settings/keyfile").read_text()
    assert ("prefer-dark" in stored, "show-banners=false" in stored) == (True, True)
    assert await user.reply("Light mode") == "Dark mode is off."


async def test_disk_and_memory(user):
    assert " GB is free on the disk" in await user.reply("How much disk space do I have left?")
    assert "of memory is free" in await user.reply("How much RAM is free?")
