"""Against real mpv, and Warden's own player on a real sound server."""

import asyncio
import shutil
import time
from functools import partial

import pytest

from agents.contracts.calls import Outcome
from agents.features.media import library
from agents.features.media.feature import MediaFeature
from agents.features.media.players import PREFIX, Players
from agents.platform.waiting import comes_true
from tests.support.music import mpv, track
from tests.support.outside import rss

SONGS = [
    ("a/1.mp3", "Bohemian Rhapsody (Remastered 2011)", "Queen", "A Night at the Opera", "Rock", "11"),
    ("a/2.flac", "Death on Two Legs", "Queen", "A Night at the Opera", "Rock", "1"),
    ("b/3.opus", "Back in Black", "AC/DC", "Back in Black", "Hard Rock", "6"),
    ("c/4 é #1.mp3", "Halo", "Beyoncé", "I Am", "R&B", "2"),
    ("d/5.mp3", "Stand by Me", "Ben E. King", "Singles", "Soul", "1"),
    ("e/6.mp3", "Halo", "Lynyrd Skynyrd", "Covers", "Rock", "1"),
    ("f/7.mp3", "Symphony No. 5", "Ludwig van Beethoven", "Symphonies", "Classical", "1"),
]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("music")
    for name, title, artist, album, genre, number in SONGS:
        track(folder / name, title=title, artist=artist, album=album, genre=genre, track=number)
    for number in (1, 2):
        track(
            folder / f"Audiobooks/Emma/{number}.m4b",
            200,
            title=f"Chapter {number}",
            album="Emma",
            track=str(number),
        )
    track(folder / "Nina Simone/Pastel Blues/09 Sinnerman.flac")
    (folder / "broken.mp3").write_bytes(b"ID3 not really")
    (folder / "Work out.m3u").write_bytes(
        "#EXTM3U\r\nc\\4 é #1.mp3\r\nhttp://127.0.0.1:1/x.mp3\r\ngone.mp3\r\n".encode()
    )
    return folder


@pytest.fixture
async def listener(room, user, collection, home):
    await user.configure("music.folder", str(collection))
    yield user
    await Players(user.core.services.bus).quit(PREFIX + home.bus_name)


async def playing(user):
    return await Players(user.core.services.bus).meant()


@pytest.mark.parametrize(
    ("query", "kind", "name", "count"),
    [
        ("queen", "", "songs by Queen", 2),
        ("Bohemian Rapsody", "", "Bohemian Rhapsody (Remastered 2011) by Queen", 1),
        ("night at the opera", "album", "the album A Night at the Opera", 2),
        ("acdc", "", "songs by AC/DC", 1),
        ("Beyonce", "", "songs by Beyoncé", 1),
        ("Leonard Skinnerd", "artist", "songs by Lynyrd Skynyrd", 1),
        ("halo by beyonce", "", "Halo by Beyoncé", 1),
        ("Lynyrd Skynyrd's Halo", "", "Halo by Lynyrd Skynyrd", 1),
        ("stand by me", "", "Stand by Me by Ben E. King", 1),
        ("beethoven", "", "songs by Ludwig van Beethoven", 1),
        ("rock", "", "Rock", 4),
        ("R and B", "", "R&B", 1),
        ("workout", "playlist", "the playlist Work out", 1),
        ("sinnerman", "", "Sinnerman by Nina Simone", 1),
        ("cane", "", None, 0),
        ("symphony no. 6", "", None, 0),
    ],
)
async def test_music_is_found_by_its_sound(user, collection, query, kind, name, count):
    await user.configure("music.folder", str(collection))
    index = user.core.features.of(MediaFeature).index
    await index.renew()
    found = await index.read(partial(library.find, query, kind))
    assert (found and found.name, len(found.tracks) if found else 0) == (name, count)


async def test_with_no_player_open_it_plays_by_itself(listener, room):
    began = time.monotonic()
    assert await listener.reply("Play the album A Night at the Opera") == "Playing the album A Night at the Opera."
    assert await comes_true(lambda: asyncio.to_thread(room.speaker.first_sound, began), 10)
    assert await listener.reply("What's playing?") == "Playing Death on Two Legs by Queen."
    assert await listener.reply("Skip ahead 30 seconds") == "Went ahead 30 seconds."
    assert await listener.reply("Start this song again") == "It is back at the start."
    assert await listener.reply("Next song") == "Now on Bohemian Rhapsody (Remastered 2011) by Queen."
    assert await listener.reply("Next song") == "The player stayed on this track."
    assert await listener.reply("Turn on repeat") == "Repeat is on."
    assert await listener.reply("Next song") == "Now on Death on Two Legs by Queen."
    assert await listener.reply("Shuffle") == "Shuffle is on."
    assert await listener.reply("Pause") == "Paused."

    async def is_quiet():
        return not len(room.speaker.sounds(time.monotonic() - 0.5))

    assert await comes_true(is_quiet, 10)
    assert await listener.reply("Play") == "Playing."
    assert await listener.reply("Play some music") == "Playing your music, shuffled."
    assert "I can't find Bon Jovi in your music folder" in await listener.reply("Play Bon Jovi")


async def test_an_open_mpv_gets_the_music(listener, room, home):
    room.spawn([*mpv(), "--idle"])
    assert await comes_true(lambda: listener.core.services.bus.has(f"{PREFIX}mpv"), 20)
    assert await listener.reply("Play Halo by Beyonce") == "Playing Halo by Beyoncé."
    assert (await playing(listener)).name == f"{PREFIX}mpv"
    assert not await listener.core.services.bus.has(PREFIX + home.bus_name)
    assert await listener.reply("Repeat this song") == "This track will repeat."
    await listener.ask("Pause")
    assert await listener.reply("Put on some Queen") == "Playing songs by Queen."
    await listener.ask("Undo that")
    assert (await playing(listener)).status == "Paused"


async def test_a_file_that_does_not_play_is_no_success_and_new_music_is_found(listener, tmp_path, collection):
    shutil.copy(collection / "broken.mp3", tmp_path)
    await listener.configure("music.folder", str(tmp_path))
    answer = await listener.ask("Play broken")
    assert (answer.calls[0].outcome, "didn't start" in answer.reply) == (Outcome.FAILED, True)
    track(tmp_path / "new.mp3", title="Fresh")
    assert await listener.reply("Play fresh") == "Playing Fresh."


async def test_an_audiobook_goes_on_where_it_stopped(listener):
    assert await listener.reply("Play chapter two of Emma") == "Playing Emma, part 2."
    await listener.ask("Skip ahead 90 seconds")
    await listener.ask("Play Queen")
    assert await listener.reply("Resume my audiobook") == "Playing Emma, from where you stopped."
    player = await playing(listener)
    assert (player.title, 80 < player.seconds < 120) == ("Chapter 2", True)


@pytest.fixture
def on_air(outside, tmp_path, clock):
    outside.files["/1.mp3"] = outside.files["/2.mp3"] = track(tmp_path / "sound/a.mp3", 200).read_bytes()
    episodes = [("Bees", "", f"{outside.url}/2.mp3"), ("Ants", "", f"{outside.url}/1.mp3")]
    outside.files["/feed"] = rss("Small Things", episodes, clock())
    outside.podcasts = [("Small Things", f"{outside.url}/feed")]
    outside.stations = [
        ("Radio 4 Extra", "talk", f"{outside.url}/gone"),
        ("Radio 4", "talk", f"{outside.url}/1.mp3"),
        ("Blue Note FM", "jazz,soul", f"{outside.url}/2.mp3"),
        ("Trick FM", "trick", "file:///etc/passwd"),
    ]
    return outside


async def test_radio_by_name_and_by_kind(listener, on_air):
    assert "leads to your own network" in await listener.reply("Play Radio 4")
    await listener.configure("web.private_sites", on_air.url)
    assert await listener.reply("Play the radio") == "Which station?"
    assert await listener.reply("Radio four") == "Playing Radio 4."
    assert await listener.reply("Put on a jazz station") == "Playing Blue Note FM."
    assert "can't find a station" in await listener.reply("Play Trick FM")


async def test_a_podcast_is_found_by_name_and_resumed(listener, on_air):
    assert "leads to your own network" in await listener.reply("Play the Small Things podcast")
    await listener.configure("web.private_sites", on_air.url)
    assert await listener.reply("Play the Small Things podcast") == "Playing “Bees” from Small Things."
    await listener.ask("Skip ahead one minute")
    await listener.ask("Pause")
    await listener.ask("Play Queen")
    assert "“Bees” from Small Things, from where you stopped" in await listener.reply("Continue my podcast")
    assert 50 < (await playing(listener)).seconds < 90
    assert sum(each.startswith("/search") for each in on_air.asked) == 1


async def test_a_podcast_by_its_feed(listener, on_air):
    assert await listener.reply(f"Play the podcast {on_air.url}/feed") == "Playing “Bees” from Small Things."
    refused = await listener.calls("media", action="play", kind="podcast", query=f"{on_air.url}/other")
    assert refused.outcome is Outcome.REFUSED
