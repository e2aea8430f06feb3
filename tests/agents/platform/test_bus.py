import asyncio
import contextlib

import pytest

from agents.platform.bus import Bus, BusError
from agents.platform.waiting import comes_true
from app.bench.room import end
from tests.support.services import ScreenSaver


@pytest.mark.filterwarnings("ignore::ResourceWarning")
async def test_a_bus_that_hangs_up_during_the_sign_in_is_an_error_and_no_endless_loop(tmp_path):
    async def hang_up(reader, writer):
        await reader.readline()
        writer.close()

    async with await asyncio.start_unix_server(hang_up, tmp_path / "bus"):
        with pytest.raises(BusError, match="can't be reached"):
            await Bus(f"unix:path={tmp_path}/bus").connection()


async def test_signals_are_heard_again_once_the_bus_is_back(room):
    async def has_heard():
        with contextlib.suppress(BusError):
            await bus.connection()
        saver.lock(True)
        return bool(heard)

    bus, heard = Bus(), []
    await bus.subscribe(f"{ScreenSaver.interface}.ActiveChanged", heard.append)
    end(room.bus_server)
    room.start_bus()
    saver = ScreenSaver(room)
    assert await comes_true(has_heard, 10)
    bus.close()
