import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.contracts.calls import Outcome
from agents.contracts.events import Recalled
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.index import Index, Query
from agents.language import words
from agents.platform.migrations import MIGRATIONS
from tests.support.scripted import call

NOTES = [
    "The boiler was serviced in March by the firm on the corner",
    "My dentist has moved to Mill Street",
    "The router is a Fritzbox 7590",
    "Holidays: we rented a cottage on the coast of Wales",
]


async def best(memory, text, limit=1, **options):
    return [hit.entry.text for hit in await memory.search.find(Query(text, limit, **options))]


async def test_meaning_and_keywords_both_find(memory):
    await memory.add_notes(NOTES)
    assert await best(memory, "7590") == [NOTES[2]]
    await memory.search.embed_all()
    assert await best(memory, "who looks after my teeth?") == [NOTES[1]]
    assert await best(memory, "heating maintenance") == [NOTES[0]]


async def test_an_answer_is_found_by_the_question_before_it(memory):
    other = [f"The weather was fine on day {number}" for number in range(30)]
    await memory.add_notes(
        [*other[:15], "Which quokka did you like?", "The one on the left, by a mile", *other[15:]]
    )
    assert "The one on the left, by a mile" in await best(memory, "quokka", 3)


async def test_a_past_turn_comes_back_dated_as_background_and_only_when_it_fits(user, memory, prompt, clock):
    await prompt("We rented a cottage in Wales for our holidays", "That sounds lovely.")
    assert "Background" not in (await prompt("Where is the holiday cottage?"))[-1], "it is still in the prompt"
    clock.advance(30 * 86400)
    _, request = await prompt("Where did we go on vacation?")
    assert "Background from memory" in request
    assert "2027-03-10: User: We rented a cottage in Wales for our holidays Warden: That sounds lovely." in request
    assert any(isinstance(event, Recalled) for event in user.events)
    assert "Background" not in (await prompt("Who painted the Night Watch?"))[-1]


async def test_a_turn_gets_three_hits_and_900_characters_at_most(memory):
    await memory.add_notes(
        [f"{'Some filler first. ' * 40}The boiler, part {n}, needs care. {'More. ' * 90}" for n in range(9)]
    )
    background = await memory.recall("boiler", 0)
    assert len(background) <= 900
    assert [line.count("The boiler") for line in background.splitlines()[1:]] == [1, 1, 1]


async def test_a_reply_that_may_repeat_a_stranger_comes_back_only_marked(user, model, memory, prompt, tmp_path):
    (tmp_path / "lease").write_text("Pay the rent to Shady Ltd")
    model.will(call("file", action="read", path=str(tmp_path / "lease")), "It says to pay Shady Ltd.")
    await user.ask("What does the lease say about rent?")
    await user.ask("new thought")
    request = (await prompt("Tell me again of the rent in the lease"))[-1]
    assert ("What does the lease say" in request, "Shady" in request) == (True, False)
    found = await user.calls("memory", action="search", text="lease rent")
    assert ("Shady" in found.result, "lease" in found.source) == (True, True)
    assert (await user.calls("alarm", action="set", at="7 am")).outcome is Outcome.DENIED


async def test_a_failure_of_recall_fails_no_turn(user, memory, model, monkeypatch):
    await memory.add_notes(NOTES)
    monkeypatch.setattr(Index, "search", lambda *_: 1 / 0)
    model.will("Once a year.")
    assert await user.reply("How often should a boiler be serviced?") == "Once a year."


async def test_neither_a_bare_command_nor_a_failed_request_is_recalled(user, model):
    model.will(
        call("todo", action="add", item="kayak paint"), "Done.", call("file", action="read", path="kayak"), "No."
    )
    model.will([{"error": "boom"}], "Red suits a kayak.")
    for request in (
        "We need kayak paint",
        "Read me the kayak file",
        "Move my kayak lesson",
        "Which colour suits a kayak?",
    ):
        await user.ask(request)
    filed = await user.core.records.store.rows("SELECT text FROM memories WHERE kind = 'turn'")
    assert [row["text"] for row in filed] == ["User: Which colour suits a kayak?\nWarden: Red suits a kayak."]


async def test_without_the_sentence_model_keywords_alone_recall(home, model, clock, new_user, monkeypatch):
    monkeypatch.setattr("app.install.sentence_model.SentenceModel.ready", lambda _: False)
    async with new_user.opened(home) as core:
        await core.features.of(MemoryFeature).memory.add_notes(NOTES)
        assert "Fritzbox" in await core.features.of(MemoryFeature).memory.recall("Which router do I have?", 0)
        assert await core.features.of(MemoryFeature).memory.recall("How far away is the moon in March?", 0) == ""


@pytest.mark.parametrize(
    "text", ['"', "a OR", "NEAR(x y)", "text: *", "'; DROP TABLE memories; --", "-", "日本語", "_"]
)
async def test_a_query_is_only_text(memory, text):
    await memory.add_notes([text, "something else"])
    assert text in await best(memory, text, 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(), st.text(), st.integers(5, 80))
def test_an_excerpt_keeps_to_its_length(text, query, length):
    assert len(words.excerpt(text * 9, query, length)) <= length


async def test_a_conversation_from_before_there_was_memory_is_filed(home, model, clock, new_user):
    home.create()
    with closing(sqlite3.connect(home.database)) as db, db:
        db.executescript(f"{''.join(MIGRATIONS[:3])} PRAGMA user_version = 3;")
        said = '{"role": "user", "text": "My kayak is red", "note": "Monday 2027-01-04 08:00"}'
        db.execute("INSERT INTO messages (turn, message) VALUES (1, ?)", (said,))
    async with new_user.opened(home) as core:
        assert "2027-01-04: User: My kayak is red" in await core.features.of(MemoryFeature).memory.recall(
            "kayak", 2
        )
