import asyncio
import wave
from pathlib import Path

from agents.calls import Outcome


async def test_a_real_mpv_is_paused_resumed_and_skipped(room, user):
    assert (await user.ask("pause the music")).calls[0].outcome is Outcome.FAILED
    for name in ("one.wav", "two.wav"):
        with wave.open(str(room.folder / name), "wb") as file:
            file.setparams((1, 1, 8000, 0, "NONE", ""))
            file.writeframes(b"\x80" * 8000 * 120)
    script = next(path for lib in ("/usr/lib", "/usr/lib64") for path in Path(lib).glob("mpv*/mpris.so"))  # noqa: ASYNC240
    room.spawn(["mpv", "--no-config", f"--script={script}", "--ao=null", "--no-terminal", "one.wav", "two.wav"])
    while (await user.ask("what's playing")).reply != "Playing one.wav.":  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    assert (await user.ask("pause the music")).reply == "Paused."
    assert (await user.ask("what's playing")).reply == "one.wav is paused."
    assert (await user.ask("resume")).reply == "Playing."
    assert await user.reply("skip ahead 30 seconds") == "Went ahead 30 seconds."
    assert await user.reply("rewind 10 seconds") == "Went back 10 seconds."
    assert (await user.ask("next song")).reply == "Now on two.wav."
