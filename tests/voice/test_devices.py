import pytest

from voice.devices import Choice, Devices
from voice.errors import VoiceError


def test_a_built_in_microphone_comes_before_a_bluetooth_one_unless_that_is_chosen(room):
    room.pactl("load-module", "module-null-source", "source_name=bluez_source.headset")
    room.pactl("set-default-source", "bluez_source.headset")
    assert Devices().choose("microphone", "").name == "microphone"
    assert Devices().choose("microphone", "headset").name == "bluez_source.headset"


def test_a_system_with_only_pipewires_own_alsa_bridge_is_told_what_to_install(room, monkeypatch):
    listed = [{"name": "pipewire"}, {"name": "default"}]
    monkeypatch.setattr("sounddevice.query_devices", lambda: listed)
    devices = Devices()
    with pytest.raises(VoiceError, match="Install libasound2-plugins"):
        devices.open("microphone", devices.choose("microphone", ""), print)
    with pytest.raises(VoiceError, match="Start pipewire-pulse"):
        devices.open("microphone", Choice("default", "default", served=False), print)
