import numpy as np

from voice.hush import Batcher


def test_a_quiet_room_comes_in_batches_and_any_sound_at_once_with_nothing_lost():
    hiss = np.random.default_rng(0).normal(0, 0.001, (303, 320)).astype(np.float32)
    blocks = [*hiss, 30 * hiss[0], hiss[1]]
    delivered = []
    batcher = Batcher(delivered.append)
    for block in blocks:
        batcher.add(block)
    assert len(delivered) < 125
    assert np.array_equal(np.concatenate(delivered), np.concatenate(blocks))
    assert len(delivered[-1]) == 320
