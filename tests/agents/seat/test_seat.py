import asyncio
import json
import threading

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.contracts.events import Origin, ReplyText, Route, TurnQueued
from agents.seat import loop, seat
from agents.seat.conversation import ANSWER_WITHIN
from agents.seat.guards.accounts import CUT_SHORT
from tests.support.scripted import CUT, HANG, call, chooses


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.01)


async def test_a_reflex_needs_no_model_and_lands_in_the_same_history(user, model):
    answer = await user.ask("What time is it?")
    assert (answer.reply, answer.route, model.requests) == ("It's 9:30 AM.", Route.REFLEX, [])
    await user.ask("Is that late?")
    roles = [message["role"] for message in model.requests[0]["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "assistant", "user"]


@pytest.mark.parametrize(("then", "is_shown"), [("How many legs has a spider?", False), ("Try that again", True)])
async def test_a_request_that_got_no_answer_is_shown_only_to_one_that_points_back(user, model, then, is_shown):
    model.will(CUT, "So.")
    assert (await user.ask("Why is the sky blue?")).error
    await user.ask(then)
    assert ("sky blue" in str(model.requests[-1]["messages"])) is is_shown


async def test_the_reply_streams_and_the_prompt_keeps_its_prefix(user, model, clock):
    model.will(["One. ", "Two."], "Three.")
    await user.ask("Count")
    clock.advance(600)
    await user.ask("Go on")
    assert [event.text for event in user.events if isinstance(event, ReplyText)] == ["One.", " Two.", "Three."]
    first, second = model.requests
    assert second["messages"][:2] == first["messages"]
    assert (second["tools"], second["options"]) == (first["tools"], first["options"])
    assert "09:40" in second["messages"][-1]["content"]
    assert (first["truncate"], first["think"]) == (False, False)


async def test_wrong_arguments_go_back_to_the_model_in_words(user, model):
    model.will(call("timer", action="begin"), call("timer", action="start", duration="an hour and a half"), "Set.")
    answer = await user.ask("Time my roast")
    assert [receipt.outcome for receipt in answer.calls] == [Outcome.REFUSED, Outcome.OK]
    told = model.requests[1]["messages"][-1]
    assert "'start'" in told["content"]
    assert (told["tool_name"], told["tool_call_id"]) == ("timer", "id_timer")
    assert [timer.seconds for timer in await user.timers.all()] == [5400]


@pytest.mark.parametrize("attempt", [call("shell", command="touch a"), call("email"), call("file", action="read")])
async def test_a_claim_after_a_call_that_came_to_nothing_is_never_given_out(user, model, attempt):
    model.will(attempt, "All done, it worked!")
    answer = await user.ask("Do the thing")
    assert answer.reply.startswith(("I didn't do that", "That didn't work"))
    assert "All done" not in "".join(event.text for event in user.events if isinstance(event, ReplyText))


async def test_history_survives_a_restart(home, model, clock, new_user):
    model.will("Noted.")
    for text in ("My cat is called Åsa", "What is she called?"):
        async with new_user.opened(home) as new_user.core:
            await new_user.ask(text)
    assert "Åsa" in model.requests[1]["messages"][1]["content"]


async def test_stop_ends_the_stream_and_keeps_what_was_written(user, model):
    model.will(["Once upon", HANG])
    turn = user.core.seat.submit("Tell a story", user.channel)
    await until(lambda: turn.reply)
    await user.ask("stop")
    assert (await turn.answer()).stopped
    assert await asyncio.to_thread(model.hung_up.wait, 10)
    assert user.core.records.history.turns()[turn.number][-1].text == "Once upon"


async def test_cancelling_ends_a_running_command(user, model, home):
    user.decision = Decision.ONCE
    model.will(call("shell", command="echo $$ > pid.new; mv pid.new pid; exec sleep 60"))
    turn = user.core.seat.submit("Wait", user.channel)
    await until((home.workspace / "pid").exists)
    turn.cancel()
    (receipt,) = (await turn.answer()).calls
    assert receipt.outcome is Outcome.FAILED
    assert not (home.workspace / f"/proc/{(home.workspace / 'pid').read_text().strip()}").exists()


@pytest.mark.parametrize(
    ("reply", "error"),
    [(["Half", CUT], "stopped before it finished"), ([{"error": "boom"}], "boom"), ([""], "empty answer")],
)
async def test_a_broken_reply_is_an_error_and_the_next_turn_works(user, model, reply, error):
    model.will(reply, "Fine.")
    assert error in (await user.ask("Tell me a story")).error
    assert (await user.ask("Hello again")).reply == "Fine."


async def test_a_model_that_never_stops_calling_is_stopped(user, model):
    model.will(*(call("clock", action="date", day=f"in {days} days") for days in range(1, 30)))
    assert len((await user.ask("Loop")).calls) == loop.MAX_STEPS


async def test_old_turns_go_whole_and_an_overlong_request_harms_none(user, model):
    for number in range(12):
        await user.ask(f"Note {number}: " + "word " * 400)
    sent = model.requests[-1]["messages"]
    assert [message["role"] for message in sent[:2]] == ["system", "user"]
    assert "Note 0:" not in [line[:7] for message in sent for line in message["content"].splitlines()]
    assert "too long" in (await user.ask("word " * 15_000)).error
    assert "characters" in (await user.ask("x" * (seat.MAX_REQUEST + 1))).error
    await user.ask("And now?")
    assert "Note 11:" in json.dumps(model.requests[-1])


async def test_a_model_without_tools_calls_through_a_schema(user, model):
    model.shown["capabilities"] = ["completion"]
    model.will(chooses("start_timer", name=""))
    answer = await user.ask("Give the pasta ninety seconds and tell me when")
    assert (answer.reply, answer.calls[0].outcome) == ("Timer set for 1 minute and 30 seconds.", Outcome.OK)
    assert "tools" not in model.requests[0]
    assert "timer" in json.dumps(model.requests[0]["format"])


@pytest.mark.parametrize(
    "written",
    [
        ["<thi", "nk>secret</th", "ink>Four."],
        ["<REASONING>secret</REASONING>", "Four."],
        ["[THINK]secret[/THINK]Four."],
        ["<|channel>thought\nsecret<chan", "nel|>Four."],
        ["secret</think>Four."],
    ],
)
async def test_reasoning_is_no_part_of_the_reply(user, model, written):
    model.will([{"thinking": "Hm."}, *written])
    assert (await user.ask("How many legs has a cat?")).reply == "Four."


async def test_a_reply_that_reaches_a_limit_says_so(user, model, monkeypatch):
    model.will(["Once upon", {"done": True, "done_reason": "length"}])
    assert await user.reply("Tell a story") == f"Once upon {CUT_SHORT}"
    monkeypatch.setattr("agents.models.served.LARGEST_REPLY", 1000)
    model.will([f"Line {number}. " for number in range(500)])
    reply = await user.reply("Tell a story")
    assert (reply.endswith(CUT_SHORT), len(reply) < 1100) == (True, True)
    monkeypatch.setattr("agents.models.served.LONGEST_PAUSE", 0.1)
    model.will(["Once upon", HANG])
    assert "took too long" in (await user.ask("Tell a story")).error


async def test_a_reflex_overtakes_the_model_and_another_request_shows_that_it_waits(user, model):
    model.will([go_on := threading.Event(), "Once upon a time."], "Another.")
    story = user.core.seat.submit("Tell a story", user.channel)
    await until(lambda: model.requests)
    second = user.core.seat.submit("Tell another story", user.channel)
    assert user.events[-1] == TurnQueued(second.number, "Tell another story", Origin.CHAT)
    assert await user.reply("set a timer for five minutes") == "Timer set for 5 minutes."
    assert not story.reply
    go_on.set()
    assert [(await each.answer()).reply for each in (story, second)] == ["Once upon a time.", "Another."]
    await user.ask("Tell me a story")
    filed = await user.core.records.store.rows("SELECT turn FROM memories WHERE kind = 'turn'")
    assert [row["turn"] for row in filed][:2] == [story.number, second.number]


async def test_a_missing_value_is_asked_for_and_the_question_lapses(user, model, clock):
    assert (await user.ask("set a timer")).reply == "For how long?"
    assert (await user.ask("ten minutes")).reply == "Timer set for 10 minutes."
    await user.ask("set a timer")
    clock.advance(ANSWER_WITHIN + 1)
    assert (await user.ask("ten minutes")).route is Route.MODEL
