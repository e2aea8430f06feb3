import contextlib

import pytest

from agents.models.slots import Slot


@pytest.mark.parametrize(
    ("times", "abandoned", "wait"),
    [([5, 5.1, 5.2], True, 0.6), ([5, 5.1, 5.2], False, 0), ([], True, 0), ([5, 9], True, 1)],
)
def test_only_an_abandoned_reply_holds_up_the_next_and_by_its_own_pace(times, abandoned, wait):
    now = [0]
    slot = Slot(lambda: now[0])
    with contextlib.suppress(GeneratorExit), slot.replying() as token:
        for now[0] in times:
            token()
        if abandoned:
            raise GeneratorExit
    assert slot.free_in == pytest.approx(wait)
    now[0] += 1
    assert slot.free_in == 0
