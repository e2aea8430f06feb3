import asyncio
from zoneinfo import ZoneInfo

from agents.contracts.calls import Outcome
from agents.features.alarms.feature import AlarmsFeature
from agents.platform.waiting import comes_true
from tests.support.schedule import rung


async def test_a_repeating_alarm_rings_snoozes_and_comes_again(user, clock):
    reply = await user.reply("wake me up at 7 on weekdays")
    assert reply == "Alarm set for 7:00 AM on weekdays. It can't ring while the computer is asleep."
    assert await rung(user) == []
    clock.advance(21.5 * 3600)
    assert await rung(user) == ["This is your 7:00 AM alarm."]
    assert await user.reply("snooze for 5 minutes") == "Snoozed until 7:05 AM."
    assert await user.reply("snooze") == "Nothing has just rung."
    clock.advance(300)
    assert await rung(user) == ["This is your 7:05 AM alarm."]
    clock.advance(5 * 86400)
    assert await rung(user) == ["You missed your 7:00 AM alarm. It was due 4 days and 5 minutes ago."]
    assert await user.reply("cancel my 7 o'clock alarm") == "Cancelled the alarm: 7:00 AM on weekdays."


async def test_an_unclear_cancel_asks_and_a_past_moment_is_refused(user):
    await user.calls("alarm", action="set", at="7 am", also="7 pm")
    assert await user.reply("cancel the alarm") == "Which alarm: 7:00 PM today or 7:00 AM tomorrow?"
    assert await user.reply("cancel the 7 pm alarm") == "Cancelled the alarm: 7:00 PM today."
    assert await user.reply("set an alarm for 8 am today") == "8:00 AM today has already passed."
    assert (await user.calls("alarm", action="set", at="whenever")).outcome is Outcome.REFUSED
    assert "every Monday" in (await user.calls("alarm", action="set", at="6 am", repeat="on Mondays")).result


async def test_stopping_the_alarm_that_rings_leaves_the_next_one(user, clock):
    await user.ask("set an alarm for 7 am")
    user.core.seat.conversation.rings_until = clock().timestamp() + 5
    assert await user.reply("turn off the alarm") == "Stopped."
    assert len(await user.core.services.entries.all()) == 1


async def test_setting_one_warns_when_the_sound_is_muted(room, user):
    assert "muted" not in await user.reply("set an alarm for 6")
    room.pactl("set-sink-mute", "speaker", "1")
    assert "The sound is muted" in await user.reply("set an alarm for 7")


async def test_a_reminder_is_asked_for_piece_by_piece_and_says_when_it_is_late(user, clock):
    assert await user.reply("set a reminder for tomorrow") == "What should I remind you about?"
    assert await user.reply("Call the Town Hall.") == "For what time?"
    assert await user.reply("half past three") == "Reminder set for 3:30 PM tomorrow: Call the Town Hall."
    clock.advance(31 * 3600)
    assert await rung(user) == ["Reminder: Call the Town Hall. It was due 1 hour ago."]
    assert await user.reply("list my reminders") == "You have no reminders."


async def test_after_a_journey_an_alarm_keeps_its_clock_time_and_a_reminder_its_moment(user, clock):
    await user.ask("set an alarm for 7 am")
    await user.ask("remind me in 3 hours to board")
    clock.moment = clock.moment.astimezone(ZoneInfo("Europe/London"))
    assert [f"{entry.at:%H:%M}" for entry in await user.core.services.entries.all()] == ["11:30", "07:00"]


async def test_a_moment_that_passed_while_it_was_asked_for_rings_at_once(user, clock):
    moment = clock().isoformat()
    clock.advance(2)
    assert (await user.calls("alarm", action="set", at=moment)).outcome is Outcome.OK
    assert await rung(user) == ["This is your 9:30 AM alarm."]


async def test_systemd_is_asked_to_wake_the_computer_for_the_next_alarm(user, tmp_path, monkeypatch):
    async def was_asked(words):
        async def is_last():
            return words in " ".join(asked.read_text().splitlines()[-2:])

        return await comes_true(is_last, 20)

    (asked := tmp_path / "asked").touch()
    for name in ("systemd-run", "systemctl"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" >>{asked}\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    running = asyncio.create_task(user.core.features.of(AlarmsFeature).run())
    await user.ask("Wake me tomorrow at 7 am")
    assert await was_asked("--on-calendar=2027-03-11 05:59:45 UTC --timer-property=WakeSystem=true")
    await user.ask("Cancel my alarm")
    assert await was_asked(".wake-up.timer --user stop")
    running.cancel()
