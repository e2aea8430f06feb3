async def test_the_real_sound_server_changes(room, user):
    assert (await user.ask("set the volume to 40 percent")).reply == "Volume is 40%."
    assert (await user.ask("louder")).reply == "Volume is 50%."
    assert "50%" in room.pactl("get-sink-volume", "speaker")
    await user.ask("mute the microphone")
    assert (room.pactl("get-source-mute", "microphone"), room.pactl("get-sink-mute", "speaker")) == (
        "Mute: yes",
        "Mute: no",
    )


async def test_without_a_sound_server_it_says_so(user):
    assert "can't reach the sound server" in (await user.ask("louder")).reply
