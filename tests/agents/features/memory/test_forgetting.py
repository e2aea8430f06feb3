import sqlite3

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.contracts.events import HistoryChanged
from agents.contracts.match import Match
from agents.features.memory import galaxy
from agents.features.memory.memory import Memory


@pytest.fixture(autouse=True)
def _approving(new_user):
    new_user.decision = Decision.ONCE


async def test_a_forgotten_thing_is_in_no_byte_on_the_disk_and_no_prompt(
    user, memory, prompt, on_disk, facts, home
):
    await user.ask("remember that my cat is called Miso")
    await user.ask("remember that my locker code at Quillgym is zx4417")
    await prompt("What do I type at the gym?", "Type zx4417.")
    await prompt("Where is my locker with the code?", "Quillgym.")
    await user.calls("shell", command="echo zx4417")
    await prompt("Why is the sky blue?", "Scattering.")
    for _ in range(24):
        await user.ask("what time is it")
    await memory.search.embed_all()
    await galaxy.lay_out(user.core.records.store)
    assert {"MERCURY_MEMORY.md", "MEMORY.md", "JOURNAL.md"} <= {*on_disk("zx4417")}
    assert "Quillgym" in (await user.core.records.store.run(galaxy.stored)).names

    answer = await user.ask("forget my locker code zx4417")
    assert answer.reply == "Forgotten. I erased 1 memory and 4 turns of conversation."
    assert "You said: What do I type at the gym?" in user.questions[-1].detail
    assert on_disk("zx4417") == on_disk("Quillgym") == on_disk("locker") == []
    assert "zx4417" not in str([event for event in user.events if isinstance(event, HistoryChanged)])
    whole = "".join(await prompt("What is my code, and why is the sky blue?"))
    assert ("zx4417" in whole, "Miso" in whole, "Scattering" in whole) == (False, True, True)
    assert facts() == ["My cat is called Miso."]
    assert "Miso" in (await user.core.records.store.run(galaxy.stored)).names
    assert "can't undo" in await user.reply("undo")
    erased = [each for each in await user.core.records.audit.latest(99) if each["result"] == "[erased]"]
    assert [(each["tool"], each["outcome"]) for each in erased] == [
        ("memory", "ok"),
        ("memory", "ok"),
        ("shell", "ok"),
        ("memory", "ok"),
    ]


async def test_a_thing_that_was_only_said_is_forgotten_too(user, prompt, on_disk):
    await prompt("My wifi password is swordfish", "I see.")
    await prompt("What was the word?", "It was swordfish.")
    assert await user.reply("forget my wifi password") == "Forgotten. I erased 2 turns of conversation."
    assert on_disk("swordfish") == []


async def test_forgetting_takes_earlier_versions_and_spares_a_like_fact(user, facts, on_disk, workspace):
    for fact in ("I am vegetarian", "my sister is vegetarian", "my desk number is 7001", "my desk number is 7002"):
        await user.ask(f"remember that {fact}")
    await user.ask("forget that I am vegetarian")
    await user.ask("forget that my desk number is 7002")
    assert facts() == ["My sister is vegetarian."]
    assert "My sister is vegetarian." in (workspace / "JOURNAL.md").read_text()
    assert on_disk("number is 700") == []


async def test_what_was_misheard_goes_with_its_corrections(user, memory, facts, on_disk):
    await user.ask("remember that the spare keys in the garden")
    for text in ("A key lies by the pond", "Look under the shed"):
        (fact,) = await user.core.records.store.run(memory.facts.current)
        correction = Match("memory", {"action": "remember", "id": fact.id, "text": text})
        await user.core.seat.submit("Change it", user.channel, correction).answer()
    await user.ask("forget the shed")
    assert (facts(), on_disk("garden"), on_disk("pond")) == ([], [], [])


async def test_forget_that_means_what_was_just_said(user, facts, on_disk):
    await user.ask("remember that my cat is called Miso")
    await user.ask("remember that I owe money to a quokka")
    await user.ask("forget that")
    assert (facts(), on_disk("quokka")) == (["My cat is called Miso."], [])


async def test_only_the_thing_goes_and_a_long_turn_keeps_the_rest(user, prompt, on_disk):
    essay = " ".join(f"Bridge number {number} of Paris crosses the Seine." for number in range(20))
    await user.ask("remember that my sister lives in Paris")
    await prompt("Write an essay on Paris", essay)
    await prompt("Plan a trip. My sister lives in Paris.", essay.replace("Bridge", "Tunnel"))
    await prompt("Where does my sister live?", "Paris.")
    await user.ask("forget that my sister lives in Paris")
    whole = "".join(await prompt("Go on"))
    assert ("Bridge number 19" in whole, "Tunnel number 19" in whole, on_disk("sister")) == (True, True, [])


async def test_no_copy_stays_in_a_removed_entry_or_with_undo(user, on_disk):
    await user.ask("remember that I owe Quillfox money")
    await user.directly("todo", action="add", item="pay Quillfox")
    await user.directly("todo", action="remove", item="pay Quillfox")
    for content in ("Quillfox gets 40", "All paid"):
        await user.directly("file", action="write", path="debts.txt", content=content)
    await user.ask("forget Quillfox")
    assert on_disk("Quillfox") == []


async def test_all_forgetting_needs_a_yes(user, memory, facts):
    user.decision = Decision.NO
    await memory.add_notes([f"Garden bed {number} has beans" for number in range(5)])
    await user.ask("remember that I am allergic to peanuts")
    assert await user.reply("forget the moon landing") == "I don't remember anything like that."
    for request in (
        "forget my nut allergies",
        "forget about the garden",
        "forget everything",
        "Oh, forget the peanuts",
    ):
        assert (await user.ask(request)).calls[0].outcome is Outcome.DENIED
    assert (await user.calls("memory", action="forget", text="peanuts")).outcome is Outcome.DENIED
    assert ["peanuts" in user.questions[0].detail, "bed 4" in user.questions[1].detail] == [True, True]
    assert facts() == ["I am allergic to peanuts."]
    user.decision = Decision.ONCE
    await user.ask("forget everything")
    assert (facts(), await user.core.records.store.rows("SELECT * FROM memories")) == ([], [])


async def test_clearing_deletes_every_conversation_and_keeps_the_facts(home, model, clock, new_user, on_disk):
    async with new_user.opened(home) as new_user.core:
        await new_user.ask("remember that my cat is called Miso")
        for _ in range(31):
            await new_user.calls("shell", command="echo quokka")
        await new_user.ask("Tell me of the quokka")
        new_user.decision = Decision.NO
        assert (await new_user.ask("clear the conversation")).calls[0].outcome is Outcome.DENIED
        new_user.decision = Decision.ONCE
        assert await new_user.reply("clear the conversation") == "The conversation is deleted."
        assert on_disk("quokka") == on_disk("Go on with it") == []
        assert len(await new_user.core.records.audit.latest(99)) == 34
    clock.advance(90 * 86400)
    for _ in range(2):  # The second start finds the audit trail expired, and so no turn's number.
        async with new_user.opened(home) as new_user.core:
            pass
    async with new_user.opened(home) as new_user.core:
        await new_user.ask("My kayak is red")
        assert [("Miso" in each["content"]) for each in model.requests[-1]["messages"]] == [True, False]
        assert "kayak" in await new_user.memory.recall("kayak", 1 << 30)


async def test_the_request_to_forget_is_erased_even_after_a_crash(
    home, model, clock, new_user, on_disk, monkeypatch
):
    async def never(*_):
        pass

    with monkeypatch.context() as patched:
        patched.setattr(Memory, "turn_ended", never)
        async with new_user.opened(home) as new_user.core:
            await new_user.ask("remember that my locker code is zx4417")
            await new_user.ask("forget that my locker code is zx4417")
    assert on_disk("zx4417")
    async with new_user.opened(home):
        assert on_disk("zx4417") == []


async def test_one_memory_is_corrected_or_forgotten_by_its_number(user, memory, facts, on_disk):
    wrong, private = await memory.add_notes(["The boiler is due in Martch", "A quokka bit me"])
    for args in (
        {"action": "remember", "id": wrong, "text": "The boiler is due in May"},
        {"action": "forget", "id": private},
    ):
        await user.core.seat.submit("Change it", user.channel, Match("memory", args)).answer()
    assert (facts(), on_disk("quokka")) == (["The boiler is due in May."], [])
    assert await user.reply("what do you remember about the boiler") == "The boiler is due in May."


async def test_a_tombstone_is_the_only_change_that_the_audit_trail_takes(user):
    await user.ask("what time is it")
    blank = "args = '{}', intent = '[erased]', summary = '[erased]', result = '[erased]'"
    for change in ("result = 'other'", f"{blank}, outcome = 'denied'"):
        with pytest.raises(Exception, match="cannot change") as refusal:
            await user.core.records.store.write(f"UPDATE audit SET {change}")
        assert isinstance(refusal.value.__cause__, sqlite3.IntegrityError)
