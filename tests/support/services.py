"""Stand-ins for desktop services that don't run here, on a room's own bus."""

import asyncio
import threading

from dbus_next.constants import MessageType
from dbus_next.errors import DBusError
from dbus_next.message import Message
from dbus_next.signature import Variant
from PIL import Image

from agents.platform.bus import Bus


class Service:
    """Owns a name, and answers each call with what its method of that member's name returns."""

    name = path = interface = ""

    def __init__(self, room):
        self.calls = []
        self._bus, ready = Bus(room.env["DBUS_SESSION_BUS_ADDRESS"]), threading.Event()
        threading.Thread(target=asyncio.run, args=(self._serve(ready),), daemon=True).start()
        assert ready.wait(10)

    async def _serve(self, ready):
        self._loop, self._connection = asyncio.get_running_loop(), await self._bus.connection()
        self._connection.add_message_handler(self._handle)
        await self._connection.request_name(self.name)
        ready.set()
        await asyncio.gather(self._connection.wait_for_disconnect(), return_exceptions=True)

    def _handle(self, message):
        if message.message_type is MessageType.METHOD_CALL and hasattr(self, message.member):
            self.calls.append(message.member)
            try:
                return Message.new_method_return(message, *getattr(self, message.member)(*message.body))
            except DBusError as error:
                return Message.new_error(message, error.type, error.text)
        return None

    def signal(self, member, signature, body, interface=None, path=None):
        message = Message.new_signal(path or self.path, interface or self.interface, member, signature, body)
        self._loop.call_soon_threadsafe(self._connection.send, message)


class ScreenSaver(Service):
    name = interface = "org.freedesktop.ScreenSaver"
    path = "/org/freedesktop/ScreenSaver"
    active = False

    def GetActive(self):
        return "b", [self.active]

    def lock(self, active):
        self.active = active
        self.signal("ActiveChanged", "b", [active])


class Power(Service):
    name = "org.freedesktop.UPower"
    path = "/org/freedesktop/UPower"
    on_battery = True

    def Get(self, *_):
        return "v", [Variant("b", self.on_battery)]

    def plug_in(self):
        self.on_battery = False
        self.signal("PropertiesChanged", "sa{sv}as", [self.name, {}, []], "org.freedesktop.DBus.Properties")


class Portal(Service):
    name = "org.freedesktop.portal.Desktop"
    path = "/org/freedesktop/portal/desktop"
    session = f"{path}/session/1/warden"

    def Register(self, *_):
        return "", []

    def Get(self, _interface, _version):
        return "v", [Variant("u", 1)]

    def CreateSession(self, options):
        return self._respond(options, {"session_handle": Variant("s", self.session)})

    def _respond(self, options, results, code=0):
        request = f"{self.path}/request/1/{options['handle_token'].value}"
        self.signal("Response", "ua{sv}", [code, results], "org.freedesktop.portal.Request", request)
        return "o", [request]


class Shortcuts(Portal):
    interface = "org.freedesktop.portal.GlobalShortcuts"

    def BindShortcuts(self, _session, shortcuts, _window, options):
        self.shortcut = shortcuts[0][0]
        return self._respond(options, {})

    def key(self, down):
        self.signal("Activated" if down else "Deactivated", "osta{sv}", [self.session, self.shortcut, 0, {}])


class Background(Portal):
    allows = True

    def __init__(self, room):
        self.asked = []
        super().__init__(room)

    def RequestBackground(self, _window, options):
        self.asked.append((wanted := options["autostart"].value, options["commandline"].value))
        return self._respond(options, {"autostart": Variant("b", wanted and self.allows)})


class RemoteDesktop(Portal):
    def __init__(self, room):
        self.input, self.tokens, self._picture = [], [], room.folder / "portal shot.png"
        super().__init__(room)

    def SelectDevices(self, _session, options):
        self.tokens.append(options["restore_token"].value if "restore_token" in options else None)
        return self._respond(options, {})

    def SelectSources(self, _session, options):
        return self._respond(options, {})

    def Start(self, _session, _window, options):
        results = {
            "streams": Variant("a(ua{sv})", [[7, {"size": Variant("(ii)", [20, 15])}]]),
            "devices": Variant("u", 3),
            "restore_token": Variant("s", "again"),
        }
        return self._respond(options, results)

    def Screenshot(self, _window, options):
        Image.new("RGB", (40, 30)).save(self._picture)
        return self._respond(options, {"uri": Variant("s", self._picture.as_uri())})

    def NotifyKeyboardKeysym(self, _session, _options, *event):
        self.input.append(event)
        return "", []

    NotifyPointerMotionAbsolute = NotifyPointerButton = NotifyKeyboardKeysym

    def Close(self):
        return "", []
