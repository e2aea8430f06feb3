from datetime import datetime, timedelta

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.features.calendar import alerts
from agents.features.calendar.feature import CalendarFeature
from app.bench.tasks.task import Event
from app.bench.tasks.world import put_events


@pytest.fixture
async def calendar(user):
    ada = ("Ada Park <ada@example.test>",)
    week = [
        ("Stand-up", "11T09:00", ada),
        ("Lunch with Ada", "11T12:00", ()),
        ("Vet", "11T15:00", ()),
        ("Plan", "16T09:00", ada),
    ]
    await put_events(
        user.core,
        [Event(title=title, at=datetime.fromisoformat(f"2027-03-{at}"), guests=who) for title, at, who in week],
    )

    async def calendar(action, **args):
        return (await user.directly("calendar", action=action, **args)).result

    return calendar


async def test_events_are_picked_by_person_day_and_order(calendar):
    assert (await calendar("cancel", day="tomorrow")).startswith("Which one: Stand-up")
    assert await calendar("cancel", day="tomorrow", which="last") == "Cancelled Vet at 3:00 PM tomorrow."
    assert (await calendar("cancel", person="ada", which="next")).startswith("Cancelled Stand-up")
    assert (
        await calendar("cancel", person="Adam", which="all")
        == "Your calendar has nothing with Adam in the coming year."
    )


async def test_several_go_under_one_approval_and_come_back_with_one_undo(user, calendar):
    assert (await user.directly("calendar", action="cancel", person="Ada", which="all")).outcome is Outcome.DENIED
    user.decision = Decision.ONCE
    assert (await calendar("cancel", person="Ada", which="all")).startswith("Cancelled 3 events")
    assert len(user.questions[-1].detail.splitlines()) == 3
    await user.ask("undo that")
    assert (await calendar("agenda", day="March")).startswith("You have 4 events")


async def test_details_change_and_the_rest_stays(calendar):
    await calendar(
        "update", title="Plan", new_title="Roadmap", place="Hall", guests="bo@example.test", uninvite="Ada"
    )
    assert await calendar("details") == (
        "Roadmap at 9:00 AM on Tuesday, March 16 (Hall) lasts 1 hour, until 10:00 AM. It is with bo@example.test."
    )


async def test_one_occurrence_of_a_series_can_be_renamed_alone(calendar):
    await calendar("create", title="Yoga", at="Saturday at 8 am", repeat="every week")
    await calendar("update", title="Yoga", day="March 20", new_title="Pilates")
    assert ["Yoga" in await calendar("agenda", day=f"March {day}") for day in (13, 20, 27)] == [True, False, True]


async def test_code_does_the_arithmetic(calendar):
    assert (await calendar("until", title="Plan")).startswith("Plan is in 6 days")
    assert "at 10:00 AM tomorrow" in await calendar(
        "create", title="A", first_free=True, day="tomorrow", length="2 hours"
    )
    assert "at 1:00 PM tomorrow" in await calendar("create", title="B", first_free=True, day="from tomorrow")
    assert "at 4:00 PM tomorrow" in await calendar("create", title="C", after="Vet")
    assert "at 2:40 PM tomorrow" in await calendar("create", title="D", before="Vet", length="20 minutes")
    assert "for 1 hour and 15 minutes" in await calendar("move", title="Plan", length="15 minutes longer")


async def test_an_alert_falls_due_once_and_follows_its_event(user, calendar, clock):
    await calendar("update", title="Vet", alert="30 minutes")
    await calendar("move", title="Vet", at="today at 11 am")
    rung = []
    for _ in range(4):
        since = clock()
        clock.advance(1800)
        rung.append(
            [
                each.text
                for each in await alerts.due(
                    user.core.features.of(CalendarFeature).agenda, since, clock(), timedelta()
                )
            ]
        )
    assert rung == [[], ["Vet is at 11:00 AM today."], [], []]


async def test_a_short_word_picks_no_event_that_only_has_it_inside_another_word(calendar):
    assert "nothing like" in await calendar("cancel", title="tan")
    assert await calendar("create", title="Drive", before="it") == "Which event do you mean?"
    await calendar("search", title="Vet")
    assert "2:00 PM tomorrow" in await calendar("create", title="Drive", before="it")


async def test_an_event_that_gets_only_a_part_of_the_day_stays_on_its_day(calendar):
    assert (await calendar("move", title="Plan", at="8 in the morning")).endswith("8:00 AM on Tuesday, March 16.")
