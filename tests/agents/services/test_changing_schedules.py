async def test_a_timer_is_changed_and_no_second_one_started(user, clock):
    await user.ask("set a timer for 10 minutes")
    clock.advance(60)
    await user.directly("timer", action="change", duration="45 minutes")
    assert [each.left(clock().timestamp()) for each in await user.timers.all()] == [2700]


async def test_an_alarm_keeps_its_days_and_a_reminder_its_date(user):
    await user.directly("alarm", action="set", at="6:30 am", repeat="on weekdays")
    await user.directly("task", action="create", text="pay rent", at="March 20 at 9 am")
    for tool, args, said in (
        ("alarm", {"action": "change", "to": "7:15"}, "7:15 AM on weekdays"),
        ("alarm", {"action": "change", "at": "7:15", "to": "20 minutes earlier"}, "6:55 AM on weekdays"),
        ("task", {"action": "update", "name": "rent", "at": "5 pm"}, "5:00 PM on Saturday, March 20"),
        ("task", {"action": "update", "name": "rent", "at": "Friday"}, "5:00 PM on Friday, March 12"),
    ):
        assert said in (await user.directly(tool, **args)).result
    assert len(await user.core.services.entries.all()) == 2


async def test_an_entry_is_replaced_on_whichever_list_has_it(user):
    await user.directly("todo", action="add", list="shopping", item="milk")
    await user.directly("todo", action="add", list="to-do", item="sweep")
    replaced = await user.directly("todo", action="replace", item="milk", new="oat milk")
    assert replaced.result == "Replaced milk with oat milk on your shopping list."
    await user.ask("undo that")
    assert (await user.directly("todo", action="list", list="shopping")).result == "Your shopping list has milk."


async def test_the_clock_counts_the_days(user):
    assert (await user.directly("clock", action="until", day="March 19")).result.endswith("is in 9 days.")
