"""Repeating alarms and reminders, and requests that name only one of several things."""

import pytest

from agents.contracts.calls import Outcome
from agents.contracts.match import without_lookups
from agents.language.naming import called
from app.reflexes import complete


async def days_of(user, count=4):
    (entry,) = await user.core.services.entries.all()
    times = [entry.at]
    while len(times) < count and (following := entry.after(times[-1])):
        times.append(following)
    return [each.day for each in times]


async def test_one_day_of_a_series_is_skipped_and_can_be_taken_up_again(models, user):
    await user.directly("alarm", action="set", at="7 am", repeat="every day")
    assert "rest of the series stays" in await user.reply("Turn off tomorrow's alarm")
    await user.directly("alarm", action="pause", day="Saturday")
    assert await days_of(user) == [12, 14, 15, 16]
    assert "but not tomorrow or on Saturday" in await user.reply("What alarms do I have")
    await user.directly("alarm", action="resume", at="tomorrow")
    assert await days_of(user) == [11, 12, 14, 15]
    await user.ask("Cancel my 7 am alarm")
    assert await user.core.services.entries.all() == []


async def test_cancelling_a_days_reminders_leaves_the_series(models, user):
    await user.directly("task", action="create", text="pills", at="8 pm", repeat="every day")
    await user.directly("task", action="create", text="bins", at="9 pm")
    assert (await user.directly("task", action="cancel_all", at="today")).outcome is Outcome.OK
    assert await days_of(user, 2) == [11, 12]
    await user.ask("Undo that")
    assert [each.at.day for each in await user.core.services.entries.all()] == [10, 10]


@pytest.mark.parametrize(
    ("arguments", "days"),
    [
        ({"at": "at 6 every day next week"}, [*range(15, 22)]),
        ({"at": "6 am", "repeat": "every weekday next week"}, [*range(15, 20)]),
        ({"at": "every day at 6 am until Saturday"}, [11, 12, 13]),
        ({"at": "every day at 6 am for 3 days starting Sunday"}, [14, 15, 16]),
        ({"at": "6 am", "repeat": "0 6 * * *", "until": "Friday"}, [11, 12]),
    ],
)
async def test_a_repetition_has_a_start_and_an_end(user, arguments, days):
    assert "until" in (await user.directly("alarm", action="set", **arguments)).result
    assert await days_of(user, 20) == days


async def test_a_series_goes_once_its_last_time_has_rung(user, clock):
    await user.directly("task", action="create", text="pills", at="every day at 10 am until today")
    clock.advance(3600)
    await user.core.services.entries._fire((await user.core.services.entries.all())[0], (rung := []).append)
    assert (len(rung), await user.core.services.entries.all()) == (1, [])


@pytest.mark.parametrize(
    ("said", "there", "same"),
    [
        ("invoice 1047", "invoice 1041", False),
        ("call Dan", "call Jan", False),
        ("phone Tim today", "phone Tom today", False),
        ("visit Maria", "visit Marta", False),
        ("call Jon", "call John", True),
        ("yogurt", "yoghurt", True),
        ("fishfingers", "fish fingers", True),
    ],
)
def test_another_number_or_name_is_another_thing(said, there, same):
    assert bool(called(said, [there], str)) is same


async def test_a_timer_is_changed_and_not_doubled(models, user):
    for request in ("Set a timer for 30 minutes", "Make that timer 45 minutes"):
        await user.ask(request)
    assert [each.seconds for each in await user.timers.all()] == [2700]


async def test_an_old_change_is_taken_back_only_after_a_yes(user, clock):
    await user.ask("Add tea to my shopping list")
    clock.advance(20 * 86400)
    assert (await user.ask("Take that back")).calls[0].outcome is Outcome.DENIED
    assert "20 days ago" in user.questions[0].reason


@pytest.mark.parametrize(
    "request_",
    [
        "Remind me to call Gran on Easter Sunday at 10 am",
        "Remind me to water the fern twice a week",
        "Remind me to pay the rent at the end of the month at 9 am",
        "Set an alarm for 7 on weekdays this week",
        "Hold the reminder about my hours till nine tonight",
        "Dan got the bananas, so they can come off the list",
    ],
)
async def test_a_reflex_leaves_what_it_cannot_account_for(models, user, home, request_):
    complete(user.core.seat.reflexes, home, user.core.sentence_model, lambda *_: None)
    assert not without_lookups(user.core.seat.understand(request_))
