import asyncio

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome, Tier
from tests.support.trees import snapshot

PATHS = st.sampled_from(["a", "b.txt", "d", "d/a", "d/e/f", "new/deep/é", "link", "d/run"])
TEXTS = st.text("ab\né", max_size=4)
ACTIONS = st.one_of(
    st.fixed_dictionaries({"action": st.just("write"), "path": PATHS, "content": TEXTS}),
    st.fixed_dictionaries({"action": st.just("edit"), "path": PATHS, "old": st.sampled_from("ab\n"), "new": TEXTS}),
    st.fixed_dictionaries({"action": st.just("move"), "path": PATHS, "to": PATHS}),
    st.fixed_dictionaries({"action": st.just("delete"), "path": PATHS}),
)


async def test_any_sequence_of_file_actions_undone_restores_every_byte(user, home, tmp_path):
    async def there_and_back(actions):
        receipts = [await user.directly("file", **action) for action in actions]
        assert "inside Warden" not in str(receipts)
        for receipt in reversed(receipts):
            if receipt.outcome is Outcome.OK:
                done.add(receipt.call.args["action"])
                assert (await user.directly("undo")).outcome is Outcome.OK
        assert snapshot(home.workspace) == before
        assert not list(tmp_path.glob("share/Trash/*/*"))

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.lists(ACTIONS, min_size=1, max_size=8))
    def check(actions):
        asyncio.run_coroutine_threadsafe(there_and_back(actions), loop).result()

    (home.workspace / "d").mkdir()
    for name, data in {"a": b"\xff\x00\x01a", "b.txt": "a\r\nb\n".encode("utf-16"), "d/run": b"b\xe9"}.items():
        (home.workspace / name).write_bytes(data)
    (home.workspace / "d/run").chmod(0o751)
    (home.workspace / "link").symlink_to("b.txt")
    before, done, loop = snapshot(home.workspace), set(), asyncio.get_running_loop()
    await asyncio.to_thread(check)
    assert done == {"write", "edit", "move", "delete"}


async def test_undo_that_works_after_a_restart_and_goes_back_step_by_step(home, clock, new_user):
    async with new_user.opened(home) as new_user.core:
        await new_user.calls("file", action="write", path="note", content="one")
        await new_user.ask("add milk to my shopping list")
        await new_user.ask("set an alarm for 7 am")
        await new_user.ask("set a timer for five minutes")
        await new_user.ask("cancel the timer")
    async with new_user.opened(home) as new_user.core:
        assert await new_user.reply("Undo that.") == "Undone: cancel a timer."
        assert len(await new_user.timers.all()) == 1
        for _ in range(4):
            assert (await new_user.reply("undo")).startswith("Undone")
        assert await new_user.reply("take that back") == "There is nothing to undo."
        assert await new_user.timers.all() == await new_user.core.services.entries.all() == []
        assert "empty" in await new_user.reply("what's on my shopping list")
    assert [path.name for path in home.workspace.iterdir()] == ["TODO.md"]
    assert "milk" not in (home.workspace / "TODO.md").read_text()


@pytest.mark.parametrize(
    "action", [{"action": "write", "content": "new"}, {"action": "delete"}, {"action": "move", "to": "b"}]
)
async def test_it_never_overwrites_a_later_change_by_the_user(user, home, action):
    (path := home.workspace / "a").write_text("old")
    await user.calls("file", path="a", **action)
    path.write_text("the user's")
    assert "I left" in await user.reply("undo that")
    assert path.read_text() == "the user's"


async def test_what_needed_approval_is_undone_unasked_only_on_the_users_own_word(user, home):
    user.decision = Decision.ONCE
    await user.calls("file", action="write", path="../outside", content="x")
    user.decision = Decision.NO
    assert (await user.calls("undo")).tier is Tier.SENSITIVE
    assert (home.workspace.parent / "outside").exists()
    await user.ask("undo that")
    assert not (home.workspace.parent / "outside").exists()


async def test_after_something_that_cannot_be_undone_it_says_so_and_leaves_the_earlier_action(user, home):
    user.decision = Decision.ONCE
    await user.calls("file", action="write", path="note", content="x")
    assert not (await user.calls("shell", command="touch made")).undo
    assert "can't undo the last thing: run “touch made”" in await user.reply("undo that")
    assert (home.workspace / "note").exists()


async def test_the_volume_is_put_back_unless_the_user_has_moved_it(room, user):
    await user.ask("set the volume to 40 percent")
    await user.ask("mute")
    await user.ask("undo that")
    assert room.pactl("get-sink-mute", "speaker") == "Mute: no"
    room.pactl("set-sink-volume", "speaker", "70%")
    assert "changed since" in await user.reply("undo that")
