import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.gate.masking import secrets_in
from agents.platform import keys
from tests.support.scripted import call


@pytest.mark.parametrize(
    ("text", "secrets"),
    [
        ("My wifi password is hunter2.", ["hunter2"]),
        (
            "the password for the router is correct horse battery staple, is that good?",
            ["correct horse battery staple"],
        ),
        ("My PIN is 4, 4, 7, 1 and I keep losing it", ["4, 4, 7, 1"]),
        ("log in with password Tr0ub4dor please", ["Tr0ub4dor"]),
        ("Is 4111 1111 1111 1111 a Visa?", ["4111 1111 1111 1111"]),
        ("use sk-abcdefghijklmnop1234 for it", ["sk-abcdefghijklmnop1234"]),
        ("My password is wrong, what now?", []),
        ("The secret is to stir slowly", []),
        ("Why does token = next(tokens) fail?", []),
        ("Order 4111 1111 1111 1112 and call +44 20 7946 0301", []),
    ],
)
def test_secrets_are_told_from_talk_about_them(text, secrets):
    assert secrets_in(text) == secrets


def holds(home, secret):
    files = (path for folder in (home.data, home.workspace) for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if secret.encode() in path.read_bytes()]


async def test_a_secret_serves_its_own_turn_and_is_stored_nowhere(user, model, home):
    model.will(call("clock", action="time", place="plum7tree"), "So plum7tree is weak.")
    await user.ask("My password is plum7tree, how strong is it?")
    assert "plum7tree" in str(model.requests[0]["messages"])
    model.will("Rivers bring salt.")
    await user.ask("Why is the sea salty?")
    assert "plum7tree" not in str(model.requests[-1]["messages"])
    assert holds(home, "plum7tree") == []
    refused = await user.calls("file", action="write", path="a.txt", content="It is [masked]")
    assert refused.outcome is Outcome.REFUSED


async def test_a_remembered_secret_is_in_the_keyring_and_is_given_only_on_request(keyring, user, model, home):
    assert "keyring" in await user.reply("Remember that my wifi password is plum7tree")
    assert "plum7tree" not in await user.reply("What do you remember about me?")
    assert "plum7tree" not in (await user.calls("memory", action="search", text="wifi password")).result
    assert "plum7tree" not in await user.reply("What is my bank password?")
    assert await user.reply("What's my wifi password?") == "Your wifi password is plum7tree."
    await user.ask("Remember that my wifi password is pear8tree")
    assert "pear8tree" in await user.reply("What is the wifi password")
    assert holds(home, "plum7tree") == holds(home, "pear8tree") == []
    assert "plum7tree" not in str(model.requests)
    user.decision = Decision.ONCE
    await user.ask("Forget my wifi password")
    assert await keys.names(home.bus_name) == []


@pytest.mark.parametrize(
    ("request_", "secret", "question"),
    [
        ("Make a note that the wifi password is plum7tree", "plum7tree", "What is the wifi password?"),
        ("Remind me tomorrow at 9 that my bank PIN is 4471", "4471", "What is my bank PIN?"),
        ("Add pay with 4111111111111111 to my to-do list", "4111111111111111", "What is my card number?"),
    ],
)
async def test_a_secret_in_stored_words_goes_to_the_keyring(keyring, user, home, request_, secret, question):
    answer = await user.ask(request_)
    assert (answer.calls[0].outcome, "in the keyring" in answer.reply) == (Outcome.OK, True)
    assert secret in await user.reply(question)
    assert holds(home, secret) == []


async def test_without_a_keyring_a_note_with_a_secret_is_not_made(user, home):
    assert "haven't kept it" in await user.reply("Make a note that the wifi password is plum7tree")
    assert list(home.workspace.glob("Notes/*")) == holds(home, "plum7tree") == []


async def test_without_a_keyring_a_secret_is_not_kept(user, home):
    assert "haven't kept it" in await user.reply("Remember that my card number is 4111111111111111")
    assert holds(home, "4111111111111111") == []


async def test_a_password_that_the_user_wrote_into_memory_stays_out_of_prompts(user, model, home):
    (home.workspace / "MEMORY.md").write_text("- My bank password is plum7tree\n- I like tea\n")
    model.will("Rivers bring salt.")
    await user.ask("Why is the sea salty?")
    assert "I like tea" in str(model.requests[-1])
    assert "plum7tree" not in str(model.requests[-1])
