import asyncio

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.contracts.events import Origin, TurnStarted
from agents.features.reminders.feature import RemindersFeature
from agents.services.schedule.events import ScheduleEdited
from agents.services.schedule.firings import Status
from tests.support.schedule import ran, rung
from tests.support.scripted import HANG, call


@pytest.mark.parametrize(
    ("when", "said"),
    [
        ({"repeat": "30 8 * * 1-5"}, "8:30 AM tomorrow, then at 8:30 AM on Monday through Friday"),
        ({"repeat": "every 2 hours"}, "11:30 AM today, then every 2 hours"),
        ({"at": "2027-03-12T17:00"}, "5:00 PM on Friday, March 12"),
    ],
)
async def test_a_schedule_is_read_back_with_its_next_run(user, when, said):
    assert (await user.calls("task", action="create", prompt="Look", **when)).result.startswith(
        f"Task scheduled for {said}: Look."
    )


@pytest.mark.parametrize("rule", ["61 * * * *", "* * *", "0 0 31 2 *", "now and then"])
async def test_a_wrong_schedule_is_refused(user, rule):
    assert (await user.calls("task", action="create", prompt="Look", repeat=rule)).outcome is Outcome.REFUSED
    assert await user.core.services.entries.all() == []


async def test_a_prompt_reaches_the_seat_verbatim_once_and_says_that_it_is_late(user, model, clock):
    prompt = "Count  the “files”,\nthen stop."
    await user.calls("task", action="create", prompt=prompt, repeat="every hour")
    clock.advance(5 * 3600)
    model.replies[:] = [["There are three."]]
    assert await ran(user) == ["This is late. It was due 4 hours ago.\n\nThere are three."]
    sent = model.requests[-1]["messages"][-1]["content"]
    assert sent.endswith(prompt)
    assert "From Scheduler" in sent
    assert [each.origin for each in user.events if isinstance(each, TurnStarted)][-1] is Origin.SCHEDULER
    assert await ran(user) == []


async def test_pausing_passes_over_what_falls_due_and_an_update_keeps_the_rest(user, clock):
    await user.ask("remind me every day at 10 am to stretch")
    assert await user.reply("pause the stretch reminder") == "Paused: stretch, at 10:00 AM every day."
    clock.advance(86400)
    assert await rung(user) == []
    assert (await user.reply("resume the stretch reminder")).endswith("The next is today.")
    changed = await user.calls("task", action="update", name="stretch", at="11 am")
    assert changed.result.startswith("Changed the reminder: stretch, at 11:00 AM every day.")
    await user.ask("undo that")
    clock.advance(1800)
    assert await rung(user) == ["Reminder: stretch."]


async def test_an_unattended_run_that_needs_approval_waits_in_the_inbox(user, model, clock, tmp_path):
    target = tmp_path / "report.txt"
    await user.calls("task", action="create", prompt="Write the report", at="in 5 minutes")
    clock.advance(300)
    model.replies[:] = [[call("file", action="write", path=str(target), content="x")], ["It is written."]]
    user.decision = Decision.ONCE
    assert "waits on the Today page" in (await ran(user))[0]
    assert (user.questions, target.exists()) == ([], False)
    (waiting,) = await user.core.services.firings.having(Status.WAITING)

    user.decision = Decision.NO
    await user.core.features.of(RemindersFeature).runs.review(waiting.id)
    assert await user.core.services.firings.having(Status.WAITING)
    user.decision = Decision.ONCE
    await user.core.features.of(RemindersFeature).runs.review(waiting.id)
    assert (target.read_text(), await user.core.services.firings.having(Status.WAITING)) == ("x", [])


async def test_a_run_gives_way_to_the_user_and_comes_again(user, model, clock):
    await user.calls("task", action="create", prompt="Think hard", at="in 5 minutes")
    clock.advance(300)
    model.replies[:], asked = [[HANG], ["Thought."]], len(model.requests)
    run = asyncio.create_task(ran(user))
    while len(model.requests) == asked:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    user.core.seat.stop(keep_question=True)
    assert await run == []
    assert await ran(user) == ["Thought."]


async def test_the_heartbeat_is_off_at_first_and_silent_without_news(user, model, clock, home):
    (home.workspace / "HEARTBEAT.md").write_text("Tell me if the disk is full.")
    clock.advance(3600)
    assert (await ran(user), model.requests) == ([], [])
    assert "quarter to" in await user.reply("turn on the heartbeat")
    user.events.clear()
    model.will("NOTHING", "The disk is full.")
    clock.advance(900)
    assert (await ran(user), set(user.events) - {ScheduleEdited()}, len(model.requests)) == ([], set(), 1)
    clock.advance(3600)
    assert await ran(user) == ["The disk is full."]
    assert sum("disk is full" in each["content"] for each in model.requests[-1]["messages"]) == 1
