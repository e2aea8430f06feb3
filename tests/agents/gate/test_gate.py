import asyncio

import pytest

from agents.calls import Outcome, Tier
from agents.gate.approval import Decision


@pytest.mark.parametrize(
    ("tool", "arguments", "tier"),
    [
        ("clock", {"action": "time"}, Tier.READ),
        ("file", {"action": "list"}, Tier.READ),
        ("file", {"action": "write", "path": "a/b.txt", "content": ""}, Tier.REVERSIBLE),
        ("file", {"action": "write", "path": "../outside.txt", "content": ""}, Tier.SENSITIVE),
        ("file", {"action": "read", "path": ".env"}, Tier.SENSITIVE),
        ("file", {"action": "write", "path": "../config/settings.toml", "content": ""}, Tier.NEVER_GRANTABLE),
        ("shell", {"command": "ls"}, Tier.SENSITIVE),
        ("shell", {"command": "ls; sudo true"}, Tier.NEVER_GRANTABLE),
        ("shell", {"command": "warden config set voice.chimes false"}, Tier.NEVER_GRANTABLE),
    ],
)
async def test_the_tier_follows_from_the_arguments(user, tool, arguments, tier):
    receipt = await user.calls(tool, **arguments)
    asks = tier in (Tier.SENSITIVE, Tier.NEVER_GRANTABLE)
    assert (receipt.tier, receipt.outcome) == (tier, Outcome.DENIED if asks else Outcome.OK)
    assert len(user.questions) == asks
    (entry,) = await user.core.store.rows("SELECT * FROM audit")
    assert (entry["tool"], entry["tier"], entry["outcome"]) == (tool, tier, receipt.outcome)


async def test_a_session_grant_covers_one_file_and_never_the_shell_or_the_settings(user, tmp_path):
    user.decision = Decision.SESSION
    for path in ("../one", "../one", "../two", "../config/x", "../config/x"):
        await user.calls("file", action="write", path=path, content="x")
    for _ in range(2):
        await user.calls("shell", command="true")
    assert len(user.questions) == 6


async def test_no_answer_means_no(user, home):
    user.core.seat.loop._gate._patience = 0.05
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
    await user.calls("shell", command="echo \u202eok\r")
    assert user.questions[0].detail == "echo \\u202eok\\r"


async def test_a_call_that_cannot_be_logged_does_not_run(user, home):
    await user.core.store.write("DROP TABLE audit")
    assert (await user.calls("file", action="write", path="made", content="")).outcome is Outcome.REFUSED
    assert not (home.workspace / "made").exists()
