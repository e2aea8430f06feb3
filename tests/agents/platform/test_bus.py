import asyncio

import pytest

from agents.platform.bus import Bus, BusError


@pytest.mark.filterwarnings("ignore::ResourceWarning")
async def test_a_bus_that_hangs_up_during_the_sign_in_is_an_error_and_no_endless_loop(tmp_path):
    async def hang_up(reader, writer):
        await reader.readline()
        writer.close()

    async with await asyncio.start_unix_server(hang_up, tmp_path / "bus"):
        with pytest.raises(BusError, match="can't be reached"):
            await Bus(f"unix:path={tmp_path}/bus").connection()
