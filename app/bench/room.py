"""A "room" for benchmarks and tests: a private PulseAudio with a microphone and a speaker, and a private bus."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, Self, TypeVar

import numpy as np

from app.commands.remote import App
from app.errors import WardenError
from app.paths import Home
from voice.samples import RATE, Samples, silence, to_pcm

T = TypeVar("T")

AUDIBLE = 0.01
_RAW = ("--raw", "--format=s16le", f"--rate={RATE}", "--channels=1")
_MICROPHONE = ("module-remap-source", "source_name=microphone", "master=room.monitor")
# No service folders: nothing that the real desktop has installed is started on this bus.
_BUS = """<busconfig><type>session</type><listen>unix:path={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


def wait_for(check: Callable[[], T | None], what: str, seconds: float = 30) -> T:
    deadline = time.monotonic() + seconds
    while not (found := check()):
        if time.monotonic() > deadline:
            raise WardenError(f"Waited {seconds:g} s in vain for {what}.")
        time.sleep(0.02)
    return found


def free_address() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


def end(process: subprocess.Popen[Any]) -> None:
    process.terminate()
    try:
        process.wait(15)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        pipe.close()


class Recording:
    """All that passes through one sink, with the moment at which each sample did."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._chunks: list[tuple[float, Samples]] = []
        threading.Thread(target=self._take, args=(os.dup(pipe.fileno()),), daemon=True).start()

    def since(self, moment: float) -> tuple[Samples, np.ndarray[Any, Any]]:
        """The samples, and the time of each."""
        chunks = [(at, chunk) for at, chunk in list(self._chunks) if at > moment]
        times = [at - np.arange(len(chunk), 0, -1) / RATE for at, chunk in chunks]
        return np.concatenate([silence(0), *(chunk for _, chunk in chunks)]), np.concatenate([np.zeros(0), *times])

    def sounds(self, moment: float) -> np.ndarray[Any, Any]:
        """The times of the audible samples."""
        samples, times = self.since(moment)
        return times[np.abs(samples) > AUDIBLE]

    def first_sound(self, moment: float) -> float | None:
        return next((float(at) for at in self.sounds(moment)[:1]), None)

    def _take(self, descriptor: int) -> None:
        with os.fdopen(descriptor, "rb") as pipe:
            while len(data := pipe.read(RATE // 50)) == RATE // 50:
                self._chunks.append(
                    (time.monotonic(), np.divide(np.frombuffer(data, np.int16), 32768, dtype=np.float32))
                )


class Room:
    """A context manager that starts the private servers, and on exit ends every process that was started in it."""

    def __enter__(self) -> Self:
        if missing := [name for name in ("pulseaudio", "pacat", "pactl", "dbus-daemon") if not shutil.which(name)]:
            raise WardenError(f"This needs {', '.join(missing)}. Install pulseaudio, pulseaudio-utils and dbus.")
        with ExitStack() as self._stack:
            self.folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="warden-")))
            outside = ("DISPLAY", "WAYLAND_DISPLAY", "PULSE_SINK", "PULSE_SOURCE", "XDG_CURRENT_DESKTOP")
            self.env = {name: value for name, value in os.environ.items() if name not in outside} | {
                "XDG_RUNTIME_DIR": str(self.folder),
                "PULSE_SERVER": f"unix:{self.folder}/sound",
                "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/bus",
                "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/bus",
                "WARDEN_HOME": str(self.folder / "home"),
                "QT_QPA_PLATFORM": "offscreen",
            }
            self.start_bus()
            self.start_sound()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def start_bus(self) -> None:
        (self.folder / "bus.conf").write_text(_BUS.format(self.folder / "bus"))
        self.bus_server = self.spawn(["dbus-daemon", "--nofork", f"--config-file={self.folder}/bus.conf"])
        wait_for((self.folder / "bus").exists, "the session bus")

    def start_sound(self) -> None:
        modules = (
            f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/sound",
            "module-null-sink sink_name=speaker norewinds=1 sink_properties=device.description=Speaker",
            "module-null-sink sink_name=room norewinds=1 sink_properties=device.description=Room",
        )
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"-L{m}" for m in modules)]
        self.sound_server = self.spawn(command, {"HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder)})
        wait_for(lambda: "room" in self.pactl("list", "short", "sinks"), "PulseAudio")
        self.pactl("set-default-sink", "speaker")
        self.plug_in()

    def start_screen(self, size: str = "1280x900") -> None:
        if not shutil.which("Xvfb"):
            raise WardenError("This needs Xvfb. Install it.")
        reading, writing = os.pipe()
        server = ["Xvfb", "-displayfd", str(writing), "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
        self.spawn(server, pass_fds=[writing])
        os.close(writing)
        with os.fdopen(reading) as pipe:
            self.env |= {"DISPLAY": f":{pipe.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}

    def spawn(
        self, command: Sequence[str | Path], env: Mapping[str, str] = {}, **options: Any
    ) -> subprocess.Popen[Any]:
        """Starts a process in the room's environment. The process is ended when the room closes."""
        with (self.folder / "log").open("ab") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **options}
            process = subprocess.Popen(command, env=self.env | dict(env), cwd=self.folder, **options)
        self._stack.callback(end, process)
        return process

    def pactl(self, *arguments: str) -> str:
        return subprocess.run(["pactl", *arguments], env=self.env, capture_output=True, text=True).stdout.strip()

    def plug_in(self) -> None:
        self._microphone = self.pactl(
            "load-module", *_MICROPHONE, "source_properties=device.description=Microphone"
        )
        self.pactl("set-default-source", "microphone")
        # Record anew, since the server moves a recording of the old default source over to the new one.
        self.air = self._record("room")
        self.speaker = self._record("speaker")

    def unplug(self) -> None:
        self.pactl("unload-module", self._microphone)

    def feed_back(self) -> None:
        """From now on the microphone hears the speaker, as loudly as it hears the user."""
        self.pactl(
            "load-module",
            "module-loopback",
            "source=speaker.monitor",
            "sink=room",
            "latency_msec=40",
            "adjust_time=0",
        )

    def play(self, samples: Samples, sink: str = "room") -> subprocess.Popen[Any]:
        """Starts to play, and returns at once. What goes into the room stands for a person, not for a program."""
        role = ["--property=media.role=test"] if sink == "room" else []
        with tempfile.TemporaryFile(dir=self.folder) as file:
            file.write(to_pcm(samples).tobytes())
            file.seek(0)
            return self.spawn(["pacat", *_RAW, f"--device={sink}", "--latency-msec=100", *role], stdin=file)

    def say(self, samples: Samples) -> tuple[float, float]:
        """Speaks into the microphone. Returns the moments at which the speech began and ended there."""
        before = time.monotonic()
        self.play(np.concatenate([silence(0.1), samples, silence(0.1)])).wait()
        time.sleep(0.1)
        heard, times = self.air.since(before)
        size = len(heard) + len(samples)
        likeness = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(samples, size).conj(), size)
        loud = np.flatnonzero(np.abs(samples) > AUDIBLE) + int(likeness[: len(heard)].argmax())
        return float(times[min(loud[0], len(times) - 1)]), float(times[min(loud[-1], len(times) - 1)])

    def _record(self, sink: str) -> Recording:
        command = ["pacat", "--record", *_RAW, f"--device={sink}.monitor", "--latency-msec=10"]
        process = self.spawn([*command, "--property=media.role=test"], stdout=subprocess.PIPE)
        assert process.stdout
        return Recording(process.stdout)


class RunningApp:
    """The real app, in a room."""

    def __init__(self, room: Room, program: Sequence[str | Path] = (sys.executable, "-P", "-m", "app")) -> None:
        self._room = room
        self.program = program

    def start(self, state: str = "idle") -> None:
        self.process = self._room.spawn(self.program)
        self.wait_until(state, 120)

    def quit(self) -> None:
        self.command("quit")
        self.process.wait(30)

    def command(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.program, *arguments],
            env=self._room.env,
            cwd=self._room.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def status(self) -> dict[str, Any]:
        """The app's status, which is empty while the app isn't on the bus."""
        return asyncio.run(self._call("Status"))

    def ask(self, text: str, seconds: float = 60) -> dict[str, Any]:
        """Makes a request and returns the answer. The request is stopped if it takes longer than `seconds`."""

        async def ask() -> dict[str, Any]:
            asking = asyncio.create_task(self._call("Ask", text))
            if not (await asyncio.wait([asking], timeout=seconds))[0]:
                await self._call("Stop")
            return await asking

        return asyncio.run(ask())

    def wait_until(self, state: str, seconds: float = 30) -> None:
        def reached() -> bool:
            if self.process.poll() is not None:
                raise WardenError(f"Warden ended: {(self._room.folder / 'log').read_text()[-2000:]}")
            time.sleep(0.05)
            return self.status().get("state") == state

        try:
            wait_for(reached, f"Warden to be {state}", seconds)
        except WardenError as error:
            raise WardenError(f"{error} Its status: {self.status()}") from None

    async def _call(self, method: str, *texts: str) -> dict[str, Any]:
        app = App(Home.from_environment(self._room.env), self._room.env["DBUS_SESSION_BUS_ADDRESS"])
        try:
            reply = await app.call(method, *texts, seconds=180) if await app.is_running() else None
            return dict(json.loads(reply[0])) if reply else {}
        finally:
            app.close()
