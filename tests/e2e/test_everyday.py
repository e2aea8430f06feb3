"""The weather, sums, music and conversation, spoken to the real app with no model."""

import time
from datetime import UTC, datetime

from app.bench.room import wait_for
from tests.support.music import track
from tests.support.outside import SETTINGS, Outside


def test_everyday_requests_are_answered_aloud_with_no_model(room, settings, screen, app, person, tmp_path):
    track(tmp_path / "music/1.mp3", title="Yellow Submarine", artist="The Beatles")
    settings.set("music.folder", str(tmp_path / "music"))
    with Outside(lambda: datetime.now(UTC)) as outside:
        for key, path in SETTINGS.items():
            settings.set(key, outside.url + path)
        app.start()
        assert "444" in person.asks("what is 12 times 37?")
        screen.type_request("Do I need an umbrella tomorrow?")
        assert screen.find("Which town are you in?")
        screen.type_request("Leeds")
        assert screen.find("80%")
        screen.type_request("Play the beetles")
        assert screen.find("Playing songs by The Beatles.")
        since = time.monotonic()
        wait_for(lambda: room.speaker.first_sound(since), "the music")
        screen.click("Pause", "button")
        wait_for(lambda: not len(room.speaker.sounds(time.monotonic() - 1)), "the music to pause")
