async def test_it_counts_up_with_laps_and_pauses(user, clock):
    assert await user.reply("Check the stopwatch") == "The stopwatch hasn't been started."
    await user.ask("Start a stopwatch")
    clock.advance(65)
    assert await user.reply("Lap") == "Lap 1 took 1 minute and 5 seconds. That is 1 minute and 5 seconds in all."
    assert "running already" in await user.reply("Start the stopwatch")
    clock.advance(5)
    assert await user.reply("Stop it") == "Stopped the stopwatch at 1 minute and 10 seconds."
    clock.advance(600)
    await user.ask("Resume the stopwatch")
    clock.advance(50)
    await user.ask("Reset the stopwatch")
    await user.ask("Undo that")
    assert await user.reply("What does the stopwatch say?") == "The stopwatch is at 2 minutes."
