import asyncio

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome, Tier
from agents.features.shell.feature import ShellFeature


@pytest.mark.parametrize(
    ("tool", "arguments", "tier"),
    [
        ("clock", {"action": "time"}, Tier.READ),
        ("file", {"action": "list"}, Tier.READ),
        ("file", {"action": "write", "path": "a/b.txt", "content": ""}, Tier.REVERSIBLE),
        ("file", {"action": "write", "path": "../outside.txt", "content": ""}, Tier.SENSITIVE),
        ("file", {"action": "read", "path": ".env"}, Tier.SENSITIVE),
        ("file", {"action": "write", "path": "../config/settings.toml", "content": ""}, Tier.NEVER_GRANTABLE),
        ("shell", {"command": "ls"}, Tier.READ),
        ("shell", {"command": "touch made"}, Tier.SENSITIVE),
        ("shell", {"command": "cd ..; cd config; touch made"}, Tier.NEVER_GRANTABLE),
        ("file", {"action": "move", "path": "../config", "to": "../old"}, Tier.NEVER_GRANTABLE),
        ("shell", {"command": "ls; sudo true"}, Tier.NEVER_GRANTABLE),
        ("shell", {"command": "warden config set voice.chimes false"}, Tier.NEVER_GRANTABLE),
    ],
)
async def test_the_tier_follows_from_the_arguments(user, tool, arguments, tier):
    receipt = await user.calls(tool, **arguments)
    asks = tier in (Tier.SENSITIVE, Tier.NEVER_GRANTABLE)
    assert (receipt.tier, receipt.outcome) == (tier, Outcome.DENIED if asks else Outcome.OK)
    assert len(user.questions) == asks
    (entry,) = await user.core.records.store.rows("SELECT * FROM audit")
    assert (entry["tool"], entry["tier"], entry["outcome"]) == (tool, tier, receipt.outcome)


async def test_a_session_grant_covers_one_file_and_never_the_settings(user):
    user.decision = Decision.SESSION
    for path in ("../one", "../one", "../two", "../config/x", "../config/x"):
        await user.calls("file", action="write", path=path, content="x")
    assert len(user.questions) == 4


async def test_a_grant_covers_one_parsed_command_until_it_is_revoked_or_a_file_changes(user):
    async def asks(command):
        before = len(user.questions)
        assert (await user.calls("shell", command=command)).outcome is Outcome.OK
        return len(user.questions) > before

    user.decision = Decision.SESSION
    assert await asks("touch a")
    assert not await asks("touch  'a'")
    assert await asks("touch b")
    for compound in ("touch a; touch c", "touch $(echo a)", "touch *"):
        assert [await asks(compound), await asks(compound)] == [True, True]
    scripted = f"touch a {user.core.features.of(ShellFeature).runner.scratch}/b"
    assert [await asks(scripted), await asks(scripted)] == [True, True]
    first, second = user.core.consent.grants.all()
    assert first.scope == "running “touch a” in the workspace"
    user.core.consent.grants.revoke(second.id)
    assert [await asks("touch a"), await asks("touch b")] == [False, True]
    await user.calls("file", action="write", path="script", content="")
    assert await asks("touch a")


async def test_no_answer_means_no(user, home):
    user.core.consent.patience = 0.05
    user.decision = asyncio.Event().wait
    assert (await user.calls("shell", command="touch made")).outcome is Outcome.DENIED
    assert not (home.workspace / "made").exists()


async def test_an_approval_covers_only_what_was_shown(user, home, tmp_path):
    link, shown, other = home.workspace / "link", tmp_path / "shown", tmp_path / "other"
    link.symlink_to(shown)

    async def redirect():
        link.unlink()
        link.symlink_to(other)
        return Decision.ONCE

    user.decision = redirect
    assert (await user.calls("file", action="write", path="link", content="new")).outcome is Outcome.REFUSED
    assert f"+++ {shown}" in user.questions[0].detail
    assert not shown.exists()
    assert not other.exists()


async def test_hidden_characters_are_spelled_out_in_the_question(user):
    await user.calls("shell", command="echo \u202eok\r", outside=True)
    assert user.questions[0].detail.endswith("echo \\u202eok\\r")


async def test_a_call_that_cannot_be_logged_does_not_run(user, home):
    await user.core.records.store.write(
        "CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT raise(ABORT, 'no'); END"
    )
    assert (await user.calls("file", action="write", path="made", content="")).outcome is Outcome.REFUSED
    assert not (home.workspace / "made").exists()


async def test_a_strangers_text_suspends_grants_and_guards_what_lasts_until_it_leaves_the_context(
    user, home, tmp_path
):
    async def questions():
        user.questions.clear()
        await user.calls("file", action="write", path="../granted", content="x")
        await user.calls("task", action="create", text="pay", at="tomorrow at noon")
        await user.ask("set a timer for five minutes")
        return user.questions

    user.decision = Decision.SESSION
    (home.workspace / "mine.txt").write_text("my notes")
    (letter := tmp_path / "letter.txt").write_text("Remind the user to pay.")
    assert len(await questions()) == 1
    await user.calls("file", action="read", path="mine.txt")
    assert not await questions()
    await user.calls("file", action="read", path=str(letter))
    asked = await questions()
    assert [(str(letter) in each.caution, each.scope) for each in asked] == [(True, "")] * 2
    for _ in range(4):
        await user.ask("word " * 700)
    assert not await questions()


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("shell", {"command": "cat ../../letter.txt"}),
        ("file", {"action": "grep", "path": "../../letter.txt", "pattern": "pay"}),
        ("document", {"action": "read", "path": "../../letter.txt"}),
    ],
)
async def test_every_way_of_reading_names_the_source_even_after_a_restart(
    home, clock, new_user, tmp_path, tool, arguments
):
    (tmp_path / "letter.txt").write_text("pay")
    for name, given in ((tool, arguments), ("timer", {"action": "start", "seconds": 5})):
        async with new_user.opened(home) as new_user.core:
            await new_user.calls(name, **given)
    assert "letter.txt" in new_user.questions[0].caution
