"""Nothing is missed and nothing doubled, whatever the clock does."""

import asyncio
import tempfile
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from agents.language.cron import Cron
from agents.language.repeats import Repeat, on_clock
from agents.platform.store import Store
from agents.services.schedule.entries import Entries
from agents.services.schedule.firings import Firings, Status
from tests.support.schedule import due_now

EVES = [
    datetime(2027, 3, 27, 12, tzinfo=ZoneInfo("Europe/Berlin")),
    datetime(2027, 10, 30, 12, tzinfo=ZoneInfo("Europe/Berlin")),
    datetime(2027, 11, 6, 12, tzinfo=ZoneInfo("America/New_York")),
    datetime(2027, 4, 3, 12, tzinfo=ZoneInfo("Australia/Lord_Howe")),
    datetime(2027, 9, 4, 12, tzinfo=ZoneInfo("America/Santiago")),
]
JUMPS = st.sampled_from([600, 1800, 3600, 7200, 11 * 3600, 23 * 3600, 50 * 3600, -600, -3600, -5 * 3600])


def schedule(form, eve, hour, minute):
    """The recurrence, and each moment that it is due, worked out without it."""
    if form == "interval":
        return Repeat("hour", 3), [eve.timestamp() + 10800 * count for count in range(1, 400)]
    walls = (eve.replace(hour=hour, minute=minute) + timedelta(days) for days in range(1, 50))
    moments = [on_clock(wall, eve.tzinfo).timestamp() for wall in walls]
    repeat = {"once": None, "daily": Repeat("day"), "cron": Cron(f"{minute} {hour} * * *")}[form]
    return repeat, moments if repeat else moments[:1]


@given(
    st.sampled_from(EVES),
    st.sampled_from(["once", "daily", "cron", "interval"]),
    st.sampled_from([(0, 0), (1, 30), (1, 45), (2, 0), (3, 0), (9, 0)]),
    st.sampled_from(["reminder", "prompt"]),
    st.lists(st.tuples(JUMPS, st.booleans()), min_size=5, max_size=16),
)
def test_it_fires_once_whenever_a_due_moment_has_newly_passed(eve, form, wall, kind, steps):
    repeat, moments = schedule(form, eve, *wall)

    async def live(path):
        at = latest = eve.timestamp()

        def now():
            return datetime.fromtimestamp(at, eve.tzinfo)

        store = Store(path)
        entries = Entries(store, now, lambda: None)
        await entries.add(kind, "x", datetime.fromtimestamp(moments[0], eve.tzinfo), repeat)
        await store.write(
            "UPDATE entries SET start = ? WHERE ?", (f"{eve:%F}T{wall[0]:02}:{wall[1]:02}", form == "daily")
        )
        for jump, restarts in steps:
            at += jump
            if restarts:
                store.close()
                entries = Entries(store := Store(path), now, lambda: None)
            rings = await due_now(entries, store)
            for each in (queued := await Firings(store).having(Status.QUEUED)):
                await Firings(store).settle(each.id, Status.DONE)
            assert len(rings) + len(queued) == any(latest < moment <= at for moment in moments), now()
            latest = max(latest, at)
        store.close()

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(live(Path(folder, "db")))


async def test_a_clock_that_was_years_ahead_does_not_silence_a_schedule(user, clock):
    await user.ask("remind me every day at 10 am to stretch")
    core = user.core
    for jump, count in ((1000 * 86400, 1), (-1000 * 86400, 0), (1800, 1)):
        clock.advance(jump)
        assert len(await due_now(core.services.entries, core.records.store)) == count
