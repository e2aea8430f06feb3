import struct

from voice.samples import RATE, read_audio


def test_a_recording_whose_tag_isnt_utf8_is_read(tmp_path):
    def chunk(name, data):
        return name + struct.pack("<I", len(data)) + data

    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, RATE, 2 * RATE, 2, 16))
    tag = chunk(b"LIST", b"INFO" + chunk(b"INAM", "Cafés\0".encode("latin-1")))
    (file := tmp_path / "a.wav").write_bytes(chunk(b"RIFF", b"WAVE" + form + tag + chunk(b"data", bytes(2 * RATE))))
    assert len(read_audio(file)) == RATE
