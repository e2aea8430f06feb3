import json
import os

import pytest

from agents.contracts.approval import Decision
from agents.contracts.errors import StoreError
from agents.gate.masking import Masker
from tests.support.scripted import call


@pytest.mark.parametrize(
    "text",
    [
        "export API_KEY=hunter2hunter2",
        '{"password": "hunter2 hunter2"}',
        "curl -H 'Authorization: Bearer hunter2hunter2' -u ada:hunter2 https://ada:hunter2@example.org/",
        "my password is hunter2",
        "tool --token hunter2",
        "ghp_hunter2hunter2hunter2",
        "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n-----END OPENSSH PRIVATE KEY-----",
    ],
)
def test_secrets_are_masked(text):
    assert "hunter2" not in Masker().text(text)


def test_ordinary_text_is_not():
    text = "ls -p ~/tokens; https://example.org:8080/a@b"
    assert Masker().text(text) == text


async def test_the_trail_has_intent_decision_result_and_messages_but_no_secret(user, model, home):
    (home.workspace / ".env").write_text("DB=correct-horse-battery")
    user.decision = Decision.ONCE
    model.will(["Looking.", call("file", action="read", path=".env")], "It holds correct-horse-battery")
    await user.ask("What is in my env file?")
    (entry,) = await user.core.records.audit.latest(5)
    assert (entry["intent"], entry["decision"], entry["outcome"]) == ("What is in my env file?", "once", "ok")
    assert entry["messages"] == ["Looking.", "It holds [masked]"]
    transcript = await user.core.records.audit.transcript(10)
    assert [each["speaker"] for each in transcript] == ["user", "model", "model", "warden"]
    assert "correct-horse" not in json.dumps([entry, transcript])
    with pytest.raises(StoreError):
        await user.core.records.store.write("UPDATE audit SET result = 'other'")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("file", {"action": "write", "path": "../data/warden.db", "content": ""}),
        ("file", {"action": "delete", "path": "../data"}),
        ("file", {"action": "move", "path": "..", "to": "../../elsewhere"}),
        ("document", {"action": "create", "path": "../data/a.md", "content": "a"}),
        ("shell", {"command": "rm ../data/warden.db", "outside": True}),
        ("shell", {"command": "cd ..; cd data; rm warden.db"}),
    ],
)
async def test_not_even_a_yes_lets_a_tool_alter_it(user, tool, arguments):
    user.decision = Decision.ONCE
    assert "records" in (await user.calls(tool, **arguments)).result
    assert not user.questions


async def test_it_expires_with_the_undo_data(user, home, clock):
    (home.workspace / "a").write_text("old")
    await user.calls("file", action="write", path="a", content="new")
    await user.configure("app.keep_days", 2)
    for days, left in ((1, 1), (3, 0)):
        clock.advance(days * 86400)
        (copy,) = (home.data / "undo").iterdir()
        os.utime(copy, (0, copy.stat().st_mtime - days * 86400))
        await user.core.records.expire(user.settings.app.keep_days)
        kept = [
            await user.core.records.audit.latest(9),
            await user.core.records.journal.open(),
            [*(home.data / "undo").iterdir()],
        ]
        assert [len(each) for each in kept] == [left] * 3
    assert not await user.core.records.audit.transcript(9)
