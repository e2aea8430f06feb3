"""The Qt worker thread that runs the assistant's asyncio loop. The windows reach the assistant only here."""

import asyncio
import contextvars
import inspect
import logging
import queue
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QThread, Signal

from agents.contracts.errors import AgentError
from agents.contracts.events import EventHub
from app.assistant.assistant import Assistant
from app.channels.chat import ChatChannel
from app.errors import WardenError
from app.install.ollama_server import OwnServers
from app.paths import Home
from app.settings import Settings
from app.wiring.opening import opened_core
from voice.devices import Devices

Order = Callable[[Assistant], object]
Refusal = Callable[[str], None]
T = TypeVar("T")

log = logging.getLogger(__name__)


class SeatThread(QThread):
    """Runs the assistant, takes orders for it from the GUI thread, and emits its events as `happened`."""

    happened = Signal(object)
    refused = Signal(str)
    _to_gui_thread = Signal(object, str)

    def __init__(self, home: Home, settings: Settings, devices: Devices) -> None:
        super().__init__()
        self.setObjectName("seat")
        self.error = ""
        """Why the thread ended, if it wasn't asked to."""
        self.to_restore: Path | None = None
        """A backup that is to be restored once the thread has ended."""
        self.is_to_restart = False
        self.servers = OwnServers(home)
        self._home = home
        self._settings = settings
        self._devices = devices
        self._orders: queue.SimpleQueue[tuple[Order, Refusal | None]] = queue.SimpleQueue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._wake: Callable[[], object] = lambda: None
        self._to_gui_thread.connect(self._pass_on)

    def do(self, order: Order, refusal: Refusal | None = None) -> None:
        """Run `order` on the seat's loop, once there is one. `refusal` is called on the GUI thread."""
        self._orders.put((order, refusal))
        try:
            self._wake()
        except RuntimeError:
            log.debug("An order came after the loop had closed")

    def returning(self, work: Callable[[Assistant], Awaitable[T]], then: Callable[[T], object]) -> Order:
        """An order whose result goes to `then`, on the GUI thread."""

        async def order(assistant: Assistant) -> None:
            value = await work(assistant)
            self._to_gui_thread.emit(lambda _: then(value), "")

        return order

    def talk(self) -> None:
        self.do(Assistant.talk)

    def dictate(self) -> None:
        self.do(Assistant.dictate)

    def stop(self) -> None:
        self.do(Assistant.stop)

    def undo(self, number: int) -> None:
        self.do(lambda assistant: assistant.undo(number))

    def leave(self) -> None:
        self.do(Assistant.quit)

    def restart(self) -> None:
        self.is_to_restart = True
        self.leave()

    def set_muted(self, muted: bool) -> None:
        self.do(lambda assistant: assistant.set_muted(muted))

    def run(self) -> None:
        try:
            asyncio.run(self._live())
        except (WardenError, AgentError) as error:
            self.error = str(error)
        except Exception:
            log.exception("The seat ended")
            self.error = f"Something went wrong inside Warden. {self._home.log} has the details."
        finally:
            self.servers.close()

    async def _live(self) -> None:
        """Runs until someone asks to quit."""
        events = EventHub()
        chat = ChatChannel(self.happened.emit, events.emit)
        async with opened_core(self._home, self._settings, chat, events=events, resident=True) as core:
            assistant = Assistant(
                home=self._home,
                core=core,
                chat=chat,
                events=events,
                devices=self._devices,
                servers=self.servers,
                to_windows=self.happened.emit,
            )
            self._attach(assistant)
            await assistant.run()

    def _attach(self, assistant: Assistant) -> None:
        loop = asyncio.get_running_loop()
        own = contextvars.copy_context()  # Or an order would bring the windows' language along with it.
        self._wake = lambda: loop.call_soon_threadsafe(self._take_orders, assistant, context=own)
        self._wake()

    def _take_orders(self, assistant: Assistant) -> None:
        while not self._orders.empty():
            task = asyncio.create_task(self._carry_out(assistant, *self._orders.get()))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _carry_out(self, assistant: Assistant, order: Order, refusal: Refusal | None) -> None:
        try:
            if inspect.isawaitable(result := order(assistant)):
                await result
        except (WardenError, AgentError) as error:
            self._to_gui_thread.emit(refusal, str(error))

    def _pass_on(self, refusal: Refusal | None, message: str) -> None:
        if refusal:
            refusal(message)
        else:
            self.refused.emit(message)
