import os
import sys

from app.bench.room import wait_for
from tests.support.pipewire import on_both_servers
from voice import streams
from voice.samples import silence
from voice.sound_server import connected


def listed(kind, program):
    with connected() as pulse:
        found = getattr(pulse, f"{kind}_list")()
    return any(
        each.proplist.get("application.process.id") == str(program.pid) and not each.corked for each in found
    )


@on_both_servers
def test_a_mixers_level_meter_is_no_call(room):
    mixer = room.spawn(
        [sys.executable, "-c", "import pulsectl; pulsectl.Pulse().get_peak_sample('microphone', 60)"]
    )
    wait_for(lambda: listed("source_output", mixer), "the meter")
    assert not streams.in_call()


@on_both_servers
def test_sound_through_an_equalizer_is_not_quiet(room):
    room.pactl("load-module", "module-remap-sink", "master=speaker", "sink_name=equalizer")
    wait_for(lambda: "equalizer" in room.pactl("list", "short", "sinks"), "the equalizer")
    assert streams.is_quiet()
    video = room.play(silence(60), "equalizer")
    wait_for(lambda: listed("sink_input", video), "the video")
    assert room.pactl("get-default-sink") == "speaker"
    assert not streams.is_quiet()


@on_both_servers
def test_in_a_flatpak_a_process_id_does_not_make_a_sound_wardens_own(room, monkeypatch):
    def start_warden():
        monkeypatch.setenv("PULSE_PROP", "")
        streams.mark_own()
        return os.environ["PULSE_PROP"]

    room.env["PULSE_PROP"] = start_warden()
    sound = room.play(silence(60), "speaker")
    wait_for(lambda: listed("sink_input", sound), "the sound")
    with monkeypatch.context() as patch:
        patch.setattr("os.getpid", lambda: sound.pid)
        assert streams.is_quiet()
        start_warden()
        assert not streams.is_quiet()
