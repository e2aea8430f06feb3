import json
import subprocess

import pytest

from app.bench.room import end, wait_for
from tests.support.pipewire import on_both_servers
from voice import ducking, streams
from voice.samples import silence


@pytest.fixture
def journal(room):
    return room.folder / "ducked.json"


def music(room):
    process = room.play(silence(60), "speaker")
    return process, wait_for(lambda: room.pactl("list", "short", "sink-inputs"), "the music").split()[0]


def level(room):
    return json.loads(room.pactl("--format=json", "list", "sink-inputs"))[0]["volume"]["mono"]["value_percent"]


@on_both_servers
def test_a_volume_that_the_user_changes_meanwhile_stays(room, journal):
    _, stream = music(room)
    ducking.duck(journal)
    room.pactl("set-sink-input-volume", stream, "70%")
    assert ducking.restore(journal)
    assert level(room) == "70%"


@on_both_servers
def test_a_player_that_stopped_while_ducked_is_restored_when_it_plays_again(room, journal):
    room.pactl("load-module", "module-stream-restore")
    player, _ = music(room)
    ducking.duck(journal)
    end(player)
    wait_for(streams.is_quiet, "the music to end")
    assert not ducking.restore(journal)
    music(room)
    assert level(room) == "45%"
    assert ducking.restore(journal)
    assert level(room) == "100%"


@on_both_servers
def test_a_call_is_never_ducked(room, journal):
    music(room)
    room.spawn(["pacat", "--record", "--device=microphone"], stdout=subprocess.DEVNULL)
    wait_for(streams.in_call, "the call")
    ducking.duck(journal)
    assert level(room) == "100%"
