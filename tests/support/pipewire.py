"""A room whose sound server is PipeWire."""

from pathlib import Path

import pytest

from app.bench.room import Room, end, wait_for

_BRIDGE = """context.spa-libs = {{
    audio.convert.* = audioconvert/libspa-audioconvert
    support.* = support/libspa-support
}}
context.modules = [
    {{ name = libpipewire-module-protocol-native }}
    {{ name = libpipewire-module-client-node }}
    {{ name = libpipewire-module-adapter }}
    {{ name = libpipewire-module-metadata }}
    {{ name = libpipewire-module-protocol-pulse, args = {{ server.address = [ "unix:{}/sound" ] }} }}
]
"""
_NO_HARDWARE = ("audioconvert", "audiomixer", "control", "support")


class PipeWireRoom(Room):
    _behind = ()

    def start_sound(self):
        for process in self._behind:
            end(process)
        (self.folder / "pipewire-0").unlink(missing_ok=True)
        (self.folder / "bridge.conf").write_text(_BRIDGE.format(self.folder))
        own = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "PIPEWIRE_RUNTIME_DIR"), str(self.folder))
        own["SPA_PLUGIN_DIR"] = str(self._plugins())
        core = self.spawn(["pipewire"], own)
        wait_for((self.folder / "pipewire-0").exists, "PipeWire")
        self._behind = self.spawn(["wireplumber"], own), core
        self.sound_server = self.spawn(["pipewire", "-c", self.folder / "bridge.conf"], own)
        wait_for(lambda: "PipeWire" in self.pactl("info"), "PipeWire's PulseAudio")
        for name in ("speaker", "room"):
            self.pactl("load-module", "module-null-sink", f"sink_name={name}")
        self._make_default("sink", "speaker")
        self.plug_in()
        self._make_default("source", "microphone")

    def _make_default(self, kind, name):
        """It holds only once WirePlumber is up."""

        def is_default():
            self.pactl(f"set-default-{kind}", name)
            return self.pactl(f"get-default-{kind}") == name

        wait_for(is_default, f"the default {kind}")

    def _plugins(self):
        """Without the others it can't open the desktop's sound cards and cameras."""
        folder = self.folder / "plugins"
        if not folder.exists():
            folder.mkdir()
            found = (each for where in ("lib64", "lib", "lib/*") for each in Path("/usr").glob(f"{where}/spa-0.2"))
            installed = next(found)
            for name in _NO_HARDWARE:
                (folder / name).symlink_to(installed / name)
        return folder


on_both_servers = pytest.mark.parametrize(
    "room", [Room, PipeWireRoom], ids=["pulseaudio", "pipewire"], indirect=True
)
