"""Corrections, pointing back, compounds and routines, with no model."""

import pytest

from agents.contracts.calls import Outcome
from agents.contracts.events import Route
from agents.features.calendar import alerts
from agents.features.calendar.feature import CalendarFeature
from agents.features.files.feature import FilesFeature
from agents.seat.conversation import POINT_BACK_WITHIN
from app.bench import dialogues, requests
from app.bench.tasks import workbench
from app.bench.tasks.task import tasks_in
from app.paths import Home
from app.reflexes import reflexes_for

FOLDER = dialogues.FOLDER.with_name("tasks")


@pytest.fixture
def reflexes(models):
    return reflexes_for("en", Home.from_environment(), lambda _, problem: problem and pytest.fail(problem))


@pytest.mark.timeout(600)
async def test_the_benchmarks_dialogues_never_end_wrong(reflexes):
    sample = tasks_in([dialogues.FOLDER])[::3]  # The benchmark plays them all.
    verdicts = {each.id: (await dialogues.played(each, reflexes))[0] for each in sample}
    assert [name for name, verdict in verdicts.items() if verdict == dialogues.WRONG] == []
    assert list(verdicts.values()).count(dialogues.RIGHT) >= 0.85 * len(verdicts)


async def test_no_errand_for_the_model_ends_wrong_where_a_reflex_takes_it(reflexes, shared):
    errands = [each for each in (*tasks_in([FOLDER]), *workbench.tasks(shared)) if not each.needs]
    taken = [each for each in errands if reflexes.match(each.say[0], requests.NOW)][::2]
    verdicts = {each.id: (await dialogues.played(each, reflexes))[0] for each in taken}
    assert [name for name, verdict in verdicts.items() if verdict == dialogues.WRONG] == []
    assert dialogues.RIGHT in verdicts.values()


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        (["Set an alarm for six, no, six thirty"], "Alarm set for 6:30 AM tomorrow."),
        (["Set an alarm for 8 PM", "Make that 9"], "Changed the alarm: 9:00 PM today."),
        (["Remind me in 20 minutes to stir", "Make that 30"], "stir, at 10:00 AM today."),
        (["Set a timer for 5 minutes", "Thanks", "Cancel that"], "Cancelled the 5 minute timer."),
        (
            ["Set a tea timer for 3 minutes and an egg timer for 7", "Cancel the timer", "The egg one"],
            "the egg timer",
        ),
        (["Set an alarm for 7", "Cancel the alarm and set a timer"], "For how long?"),
        (["Set a timer", "Say that again"], "For how long?"),
        (["Set a timer", "What was that?", "Five minutes"], "Timer set for 5 minutes."),
        (
            ["Set a reminder for 5 pm", "Play football with Tom"],
            "Reminder set for 5:00 PM today: Play football with Tom.",
        ),
        (["Remember that my passport is in the desk", "Where's my passport?"], "Your passport is in the desk."),
        (["Remember that Sam's birthday is May 4", "When is Sam's birthday?"], "Sam's birthday is May 4."),
        (["Add milk to the shopping list", "Put wash and dry the towels on my to-do list"], "Added wash and dry"),
        (["Add tape to the office list and jam to the shopping list"], "office list.\n\nAdded jam"),
        (["Set a tea timer for 5 minutes", "Hi", "Put another 10 minutes on the tea timer"], "15 minutes"),
        (
            ["Wake me at 7 on weekdays", "Hi", "Delete my weekday alarm"],
            "Cancelled the alarm: 7:00 AM on weekdays.",
        ),
        (["Put parents evening in the calendar for March 18 at 6 PM"], "Added Parents evening to"),
        (["Add a meeting with Jo tomorrow from 2 to 4", "Any meetings tomorrow after 3 PM?"], "2:00 PM"),
        (
            ["Add a meeting with Jo tomorrow from 2 to 4", "Any meetings tomorrow after 5?"],
            "nothing tomorrow after",
        ),
        (["Add yoga on Monday at 7 PM", "Remind me an hour before yoga"], "1 hour before"),
        (["Remind me to pay the rent on the first of every month at 9 am"], "every month"),
        (["Add dinner with Sam to my calendar for Saturday at 7"], "7:00 PM on Saturday"),
        (["Add dinner with Sam", "Saturday at 7"], "7:00 PM on Saturday"),
        (["Add breakfast with Sam to my calendar for Saturday at 7"], "7:00 AM on Saturday"),
        (["What's 12 times 14, no, 12 times 15?"], "12 times 15 is 180."),
        (["What's 18 plus 27?", "Now double it"], "45 times 2 is 90."),
        (["What's 15% of 80?", "And of 120?"], "is 18."),
        (["Set an alarm for 6", "No, in the evening"], "6:00 PM today"),
        (["Set an alarm for 6 tomorrow", "Sorry, 6 PM"], "6:00 PM tomorrow"),
        (["Set an alarm for 7", "Forget it, I don't need that"], "Cancelled the alarm"),
        (["Set an alarm for 7", "No, that's fine, leave it"], "Okay."),
        (["Remind me at 5 to call Mum", "Not today, tomorrow"], "5:00 PM tomorrow"),
        (["Remind me at 5 to call Mum", "And again at 7"], "7:00 PM today: call Mum"),
        (["Add yoga on Monday at 7 PM", "Move it to the next day"], "to 7:00 PM on Tuesday"),
        (["Add yoga on Friday at 7 PM", "What's on tomorrow?", "And the day after?"], "Yoga at 7:00 PM"),
        (["Add yoga on Monday at 7 PM", "Am I free on Monday at 3?", "What about 7 PM?"], "No, you have Yoga"),
        (["Add yoga on Monday at 7 PM", "Add golf on Friday at 2 PM", "What's next?", "And after that?"], "Yoga"),
        (["Add a call with Jo on Monday at 2 and remind me ten minutes before"], "an alert 10 minutes before"),
        (["Add jam to my shopping list, no, not jam, honey"], "Added honey to"),
        (["Add tea, jam and rice to my shopping list and read it back", "Remove the last two"], "Removed rice"),
        (["Add rice to my shopping list and book the hall to my to-do list"], "Added book the hall to your to-do"),
        (["Set two timers, one for 5 minutes and one for 12"], "Timer set for 12 minutes."),
        (["Set a tea timer for 5 minutes", "Hi", "How long has the tea got left?"], "5 minutes left"),
        (["Set a timer for 5 minutes", "Set another for 10", "Cancel the first one"], "the 5 minute timer"),
        (["Remind me in ten minutes, no, twenty, to check the oven"], "9:50 AM today: check the oven."),
        (["Remind me at 4 to go out", "Actually, remind me at 3"], "Changed the reminder: go out, at 3:00 PM"),
        (["Add call the bank to my to-do list, and remind me about it at 2"], "2:00 PM today: call the bank."),
        (["Put tomatoes on the shopping list. Oh, and basil."], "Added basil"),
        (["Add coffee to my shopping list", "Swap the coffee for tea"], "Replaced coffee with tea"),
        (["Add jam to my shopping list", "Is butter on my shopping list?", "Add it"], "Added butter"),
        (["Remind me at 4 to call Mum", "Sorry, not Mum, Dad"], "call Dad, at 4:00 PM"),
        (["Wake me at 8 on Saturday", "And the same on Sunday"], "Alarm set for 8:00 AM on Sunday"),
        (["Remind me at 4 to call Mum", "Put it on my to-do list too"], "Added call Mum to your to-do list"),
        (["Set a timer for 6, now 7 minutes."], "Timer set for 7 minutes."),
        (["Create a new list", "Camping", "A tent"], "Added A tent to your camping list."),
        (["Add yoga on Monday at 7 PM", "Move yoga to Wednesday"], "to 7:00 PM on Wednesday, March 17."),
    ],
)
async def test_dialogues(user, said, reply):
    answers = [await user.ask(each) for each in said]
    assert reply in answers[-1].reply
    assert {each.route for each in answers} == {Route.REFLEX}


@pytest.mark.parametrize(
    "said",
    [
        ["Make that 7"],
        ["Add jam to the shopping list and call Tom"],
        ["Wake me at 6 tomorrow and remind me at 8 to take my tablets"],
        ["What's the date?", "What's on that day?"],
        ["Where's my passport?"],
        ["Cancel the subscription"],
        ["Set an alarm for 7", "No, set an alarm for 8"],
        ["Set an alarm for 7", "Set an alarm for 8", "What alarms do I have?", "Delete it"],
        ["Set an alarm for 7", "Set an alarm for 8", "Cancel it", "Delete it"],
        ["Add milk to my shopping list", "Make that 2 pints"],
        ["Set a timer for 5 minutes and tell me a joke"],
        ["Add yoga on Monday at 7 PM", "Remind me at 5 to ring the gym and cancel yoga"],
    ],
)
async def test_what_is_doubtful_goes_to_the_model(user, model, said):
    model.will("Hm.")
    last = [await user.ask(each) for each in said][-1]
    assert (last.route, last.calls) == (Route.MODEL, ())


async def test_it_lapses_and_a_locked_screen_ends_it(user, model, clock):
    await user.ask("Set an alarm for 7")
    clock.advance(POINT_BACK_WITHIN)
    assert await user.reply("Cancel that") == "Stopped."
    await user.ask("Add a gift for Ada to my shopping list")
    user.core.seat.set_locked(True)
    assert await user.reply("Say that again") == "I haven't said anything just now."


async def test_a_failed_part_does_not_hide_behind_one_that_worked(user):
    answer = await user.ask("Cancel the tea timer and add tea to my shopping list")
    assert [each.outcome for each in answer.calls] == [Outcome.FAILED, Outcome.OK]
    assert answer.reply == "You have no timers.\n\nAdded tea to your shopping list."


async def test_a_routine_runs_each_of_its_requests(user, model):
    user.core.seat.reflexes.own = {
        "bedtime": "set an alarm for 7; add milk to my shopping list; what's on tomorrow",
        "story time": "set a timer for 5 minutes; tell me a story",
    }
    assert [each.call.tool for each in (await user.ask("Bedtime!")).calls] == ["alarm", "todo", "calendar"]
    model.will("Once upon a time.")
    await user.ask("Story time")
    assert "tell me a story" in model.requests[-1]["messages"][-1]["content"]


def test_route_lists_the_further_calls(warden, models):
    (line,) = warden("route", "--json", stdin="pause the music and set a timer for 5 minutes\n").records
    assert line["tool"] is None
    assert line["requests"] == [
        {"tool": "media", "args": {"action": "pause"}, "missing": []},
        {"tool": "timer", "args": {"action": "start", "seconds": 300}, "missing": []},
    ]


async def test_a_file_is_found_by_the_index_or_though_it_is_newer_and_then_opened(user, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("PATH", str(tmp_path), ":")
    (opener := tmp_path / "xdg-open").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened')
    opener.chmod(0o755)
    (papers := tmp_path / "user/Documents").mkdir(parents=True)
    for name in ("Old leases.txt", "gone lease.txt", "lease.key"):
        (papers / name).touch()
    await user.core.features.of(FilesFeature).index.renew()
    (papers / "gone lease.txt").rename(papers / "Lease 2027.txt")
    assert sorted((await user.reply("Find my lease")).removeprefix("I found ").rstrip(".").split(" and ")) == [
        "Lease 2027.txt in Documents",
        "Old leases.txt in Documents",
    ]
    assert await user.reply("Open the 2027 one") == "Opening Lease 2027.txt."
    monkeypatch.setattr("agents.features.files.overview._GLANCE_SECONDS", -1)
    assert await user.reply("Where is my old lease?") == "I found Old leases.txt in Documents."
    assert await user.reply("Open it") == "Opening Old leases.txt."


async def test_an_event_without_an_alert_gets_the_usual_one(user, clock):
    await user.directly("calendar", action="create", title="Dentist", at="10 am today")
    await user.directly("calendar", action="create", title="Call", at="10 am today", alert="20 minutes")
    agenda, heard = user.core.features.of(CalendarFeature).agenda, {}
    for minute in range(31, 62):
        since = clock()
        clock.advance(60)
        heard |= {each.text: minute for each in await alerts.due(agenda, since, clock(), 600)}
    assert heard == {"Call is at 10:00 AM today.": 40, "Dentist is at 10:00 AM today.": 50}


async def test_a_person_is_pointed_back_to_or_corrected(user):
    await user.directly("contact", action="create", name="Tom Becker", email="tom@example.test", phone="555 0101")
    await user.directly("contact", action="create", name="Ada Moss", email="ada@example.test", phone="555 0102")
    assert "555 0102" in await user.reply("What's Tom's number, sorry, Ada's?")
    assert "ada@example.test" in await user.reply("And her email?")
    assert "tom@example.test" in await user.reply("And Tom's?")
    match = user.core.seat.understand("Email Tom, sorry, Ada, that the slides are ready.")
    assert (match.args["to"], match.args["body"], match.more) == ("Ada", "The slides are ready", ())
