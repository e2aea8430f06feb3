async def test_several_named_timers(user, clock):
    reply = user.reply
    assert await reply("set a pasta timer for 10 minutes") == "Pasta timer set for 10 minutes."
    await reply("set a timer for an hour")
    clock.advance(60)
    assert (await reply("cancel the timer")).startswith("Which timer: the pasta timer or the 1 hour timer")
    assert await reply("pause the pasta timer") == "The pasta timer is paused with 9 minutes left."
    clock.advance(120)
    await reply("resume the pasta timer")
    assert await reply("add 2 minutes to the pasta timer") == "The pasta timer has 11 minutes left."
    assert "more than is left" in await reply("take 20 minutes off the pasta timer")
    assert await reply("cancel the 1 hour timer") == "Cancelled the 1 hour timer."
    assert "There is no egg timer" in await reply("cancel the egg timer")
    assert "30 days" in await reply("set a timer for 90 days")


async def test_a_timer_that_ended_unheard_says_how_late_it_is(user, clock):
    await user.ask("set a tea timer for 3 minutes")
    clock.advance(600)
    assert (await user.ask("list my timers")).reply == "Your tea timer ended 7 minutes ago."
