"""`warden bench start`: from the launch until the tray icon registers, and until Warden listens."""

import argparse
import asyncio
import time
from statistics import median

from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.platform.bus import Bus
from app.bench.report import Report
from app.bench.room import Room, RunningApp
from app.bench.voice import started_app
from app.commands.terminal import settings_of
from app.paths import Home

_TRAY = 1.5
_LISTENING = 5


async def _launches(room: Room, app: RunningApp, runs: int) -> list[tuple[float, float]]:
    """Times each launch until the tray icon registers, and until Warden listens.

    This process stands in for the desktop's panel, with which the icon registers.
    """
    registered: list[float] = []

    def answer(message: Message) -> Message | None:
        if message.member == "RegisterStatusNotifierItem":
            registered.append(time.monotonic())
            return Message.new_method_return(message)
        return Message.new_method_return(message, "v", [Variant("b", True)]) if message.member == "Get" else None

    bus = Bus(room.env["DBUS_SESSION_BUS_ADDRESS"])
    times = []
    panel = await bus.connection()
    panel.add_message_handler(answer)
    await panel.request_name("org.kde.StatusNotifierWatcher")
    for _ in range(runs):
        await asyncio.to_thread(app.quit)
        registered.clear()
        began = time.monotonic()
        await asyncio.to_thread(app.start)
        times.append((registered[0] - began, time.monotonic() - began))
    bus.close()
    return times


def run(args: argparse.Namespace, home: Home) -> None:
    with Room() as room:
        room.start_screen()
        times = asyncio.run(_launches(room, started_app(room, settings_of(home)), args.runs))
    report = Report(args, "")
    report.heading(f"From the launch, {args.runs} times")
    for name, seconds, most in zip(
        ("tray", "listening"), zip(*times, strict=True), (_TRAY, _LISTENING), strict=True
    ):
        report.row(f"{name}, median", median(seconds), "s", target=f"at most {most} s", met=median(seconds) <= most)
        report.row(f"{name}, slowest", max(seconds), "s")
