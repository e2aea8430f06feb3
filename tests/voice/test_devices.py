from voice.devices import Devices


def test_a_built_in_microphone_comes_before_a_bluetooth_one_unless_that_is_chosen(room):
    room.pactl("load-module", "module-null-source", "source_name=bluez_source.headset")
    room.pactl("set-default-source", "bluez_source.headset")
    assert Devices().choose("microphone", "").name == "microphone"
    assert Devices().choose("microphone", "headset").name == "bluez_source.headset"
