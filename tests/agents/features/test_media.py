import asyncio
import contextlib
import subprocess
import wave

import pytest
from dbus_next import Message, Variant

from agents.contracts.calls import Outcome
from agents.platform.bus import PROPERTIES, Bus, BusError
from tests.support.music import mpv


async def until_under_way(user):
    """mpv names a file before it has loaded it, and drops a seek until then."""
    position = ("/org/mpris/MediaPlayer2", f"{PROPERTIES}.Get", "ss", "org.mpris.MediaPlayer2.Player", "Position")
    while True:
        with contextlib.suppress(BusError):
            if (await user.core.services.bus.call("org.mpris.MediaPlayer2.mpv", *position))[0].value > 0:
                return
        await asyncio.sleep(0.05)


async def test_a_real_mpv_is_paused_resumed_and_skipped(room, user):
    assert (await user.ask("pause the music")).calls[0].outcome is Outcome.FAILED
    for name in ("one.wav", "two.wav"):
        with wave.open(str(room.folder / name), "wb") as file:
            file.setparams((1, 1, 8000, 0, "NONE", ""))
            file.writeframes(b"\x80" * 8000 * 120)
    room.spawn([*mpv(), "one.wav", "two.wav"])
    await until_under_way(user)
    assert await user.reply("what's playing") == "Playing one.wav."
    assert (await user.ask("pause the music")).reply == "Paused."
    assert (await user.ask("what's playing")).reply == "one.wav is paused."
    assert (await user.ask("resume")).reply == "Playing."
    assert await user.reply("skip ahead 30 seconds") == "Went ahead 30 seconds."
    assert await user.reply("rewind 10 seconds") == "Went back 10 seconds."
    assert (await user.ask("next song")).reply == "Now on two.wav."


async def test_playing_on_does_not_pass_for_a_seek(room, user):
    sound = room.spawn(["cat", "/dev/zero"], stdout=subprocess.PIPE).stdout  # A pipe, in which mpv can't seek.
    room.spawn([*mpv(), "--demuxer=rawaudio", "--cache=no", "-"], stdin=sound)
    await until_under_way(user)
    assert await user.reply("skip ahead 1 second") == "The player stayed where it was."


@pytest.mark.parametrize(
    ("command", "titles", "reply"),
    [
        ("next song", ["", "", "Two"], "Now on Two."),
        ("next song", [None, "Two"], "Now on Two."),
        ("pause the music", [None] * 9, "The player stopped answering, so I can't tell what it did."),
    ],
)
async def test_a_player_is_waited_for_and_its_silence_is_no_success(room, user, command, titles, reply):
    """After a command, the player shows each of `titles` once. At None it doesn't answer."""
    shown = []

    def player(message):
        if message.member in ("Next", "Pause"):
            shown.extend(titles)
            return Message.new_method_return(message)
        if message.member != "GetAll":
            return None
        if (title := shown.pop(0) if shown else "One") is None:
            return True
        about = Variant("a{sv}", {"xesam:title": Variant("s", title)})
        state = {"PlaybackStatus": Variant("s", "Playing"), "Metadata": about}
        return Message.new_method_return(message, "a{sv}", [state])

    with contextlib.closing(Bus()) as bus:
        (connection := await bus.connection()).add_message_handler(player)
        await connection.request_name("org.mpris.MediaPlayer2.slow")
        assert await user.reply(command) == reply
