"""Stand-ins for desktop services that don't run here, on a room's own bus."""

import asyncio
import threading

from dbus_next.constants import MessageType
from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.bus import Bus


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
            return Message.new_method_return(message, *getattr(self, message.member)(*message.body))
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


class Shortcuts(Service):
    name = "org.freedesktop.portal.Desktop"
    path = "/org/freedesktop/portal/desktop"
    interface = "org.freedesktop.portal.GlobalShortcuts"
    session = f"{path}/session/1/warden"

    def Register(self, *_):
        return "", []

    def CreateSession(self, options):
        return self._respond(options, {"session_handle": Variant("s", self.session)})

    def BindShortcuts(self, _session, shortcuts, _window, options):
        self.shortcut = shortcuts[0][0]
        return self._respond(options, {})

    def key(self, down):
        self.signal("Activated" if down else "Deactivated", "osta{sv}", [self.session, self.shortcut, 0, {}])

    def _respond(self, options, results):
        request = f"{self.path}/request/1/{options['handle_token'].value}"
        self.signal("Response", "ua{sv}", [0, results], "org.freedesktop.portal.Request", request)
        return "o", [request]
