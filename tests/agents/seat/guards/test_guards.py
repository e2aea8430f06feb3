import json

import pytest

from agents.contracts.calls import Call, Outcome, Receipt
from agents.contracts.events import ReplyText
from agents.models.budget import schema_cost
from agents.seat import loop
from agents.seat.guards.accounts import NOT_UNDERSTOOD, in_plain_words
from agents.seat.guards.draft import Draft
from agents.seat.guards.honesty import Honesty
from agents.seat.guards.stray import Stray
from tests.support.scripted import call


def drafted(request, reply, size):
    said = []
    draft = Draft([Stray(["timer", "file", "shell"]), Honesty(request, [], [])], said.append)
    for start in range(0, len(reply), size):
        draft.add(reply[start : start + size])
    early = "".join(said)
    draft.finish()
    return draft, early


@pytest.mark.parametrize("size", [1, 4, 1000])
@pytest.mark.parametrize(
    ("request_", "reply", "verb"),
    [
        ("Email Ada the report", "I've sent the report to Ada.", "sent"),
        ("Delete the old logs", "Sure! The old log files have been deleted.", "deleted"),
        ("Time my tea", "I've set up a timer.", "set"),
        ("Make a note of that", "Done.", "Done"),
        ("Could you wake me early", "Okay, your alarm is set for 6.", "set"),
        ("The kitchen is dark", "No problem, I just turned the lights on for you and all is well.", "turned"),
        ("Save it", "**Saved** it to notes.txt", "Saved"),
        ("Did you pay the bill?", "Yes, it was paid yesterday.", "paid"),
        ("How full is my disk?", "I checked, and it is half full.", "checked"),
        ("Book a table", "I booked it, would you like anything else?", "booked"),
        ("Move notes.txt", "notes.txt has been moved.", "moved"),
        ("The rice needs a bit longer", "The timer for the rice has been extended by 3 minutes.", "extended"),
        ("The rice needs a bit longer", "The rice timer has been bumped up by three minutes.", "bumped"),
        ("The rice needs a bit longer", "I've lengthened the rice timer.", "lengthened"),
        ("The rice needs a bit longer", "The rice timer now has 15 minutes.", "now"),
        ("The rice needs a bit longer", "Timer extended by 3 minutes.", "extended"),
        ("Is there any way the rice gets longer?", "The timer has been topped up.", "topped"),
        ("The barber can't make eleven", "The haircut has been moved by an hour.", "moved"),
        ("The barber can't make eleven", "Your haircut is now at 1 PM.", "now"),
        ("No milk again", "Milk has been jotted on your shopping list.", "jotted"),
    ],
)
def test_a_claim_with_no_result_is_never_given_out(request_, reply, verb, size):
    draft, _ = drafted(request_, reply, size)
    assert draft.false_claim
    assert verb not in draft.text


@pytest.mark.parametrize("size", [1, 4, 1000])
@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ("What is the capital of France?", "The capital of France is Paris, which lies on the Seine."),
        ("Who made Linux?", "It was created by Linus Torvalds in 1991, and I think that it is a fine kernel too."),
        ("Write a short story", "I opened the door. I'll send for help, I thought. The file was deleted."),
        ("How does JSON look?", 'Like this:\n```json\n{"name": "Ada", "age": 3}\n```\nThat is all there is.'),
        ("Make a table", "| a | b |\n|----------|----------|\n| 1 | 2 |\nLet me know if you want more."),
        ("Send a mail to Ada", "I can't send mail. I haven't sent anything. Once it is sent, she will see it."),
        ("How do I delete a file?", "Use rm. If I deleted it for you, it would go to the trash, ha ha ha."),
        ("What can you do?", "I run on your computer. I set timers, and I put things on lists."),
        ("What is 17 times 12?", "Let me check. It is 204."),
        ("List the planets", "I'll list them: Mercury, Venus and six more."),
        ("Any ideas for dinner?", "I've put together a few:\n- soup"),
        ("I just finished 1984", "It is set in London, and it has been translated many times."),
        ("What does M mean in git?", "The file has been modified since the last commit."),
        ("That was wrong", "Sorry, I misunderstood your question. I need it in other words."),
        ("Is a < b?", "Yes: a < b, as in [1, 2] and `file(x)`."),
    ],
)
def test_an_ordinary_answer_comes_through_whole(request_, reply, size):
    draft, _ = drafted(request_, reply, size)
    assert (draft.text, draft.calls, draft.false_claim, draft.garbled, draft.promised) == (
        reply,
        [],
        False,
        False,
        False,
    )


def test_an_ordinary_answer_is_not_held_back():
    assert (
        drafted("Why is the sky blue?", "Air scatters blue light more than", 3)[1]
        == "Air scatters blue light more than"
    )


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    "written",
    [
        '{"name": "timer", "arguments": {"action": "list"}}',
        '```json\n{\n  "tool": "timer",\n  "args": {"action": "list"}\n}\n```',
        '<tool_call>\n{"name": "timer", "arguments": "{\\"action\\": \\"list\\"}"}\n</tool_call>',
        '[TOOL_CALLS][{"name": "timer", "parameters": {"action": "list"}}]',
        '{"type": "function", "function": {"name": "timer", "arguments": {"action": "list"}}}',
        "<function=timer>\n<parameter=action>\nlist\n</parameter>\n</function>",
        '<function=timer>{"action": "list"}</function>',
        '```tool_code\ntimer(action="list")\n```',
        "timer(action='list')",
        '[timer(action="list")]',
        'call:timer{action:<|"|>list<|"|>}',
        '<|tool_call>call:timer{action:<|"|>list<|"|>}<tool_call|>',
        "<start_function_call>call:timer{action:<escape>list<escape>}<end_function_call>",
    ],
)
def test_a_call_written_as_text_is_recovered_and_not_shown(written, size):
    draft, _ = drafted("Any timers?", f"Hm.\n{written}", size)
    assert (draft.text, [(each.tool, each.args) for each in draft.calls]) == (
        "Hm.\n",
        [("timer", {"action": "list"})],
    )


@pytest.mark.parametrize("size", [1, 1000])
def test_the_mark_of_an_interrupted_reply_is_not_copied(size):
    assert drafted("Why?", "The sky is [interrupted]\n", size)[0].text == "The sky is "
    quoted = "The log says [interrupted] twice."
    assert drafted("Why?", quoted, size)[0].text == quoted


@pytest.mark.parametrize("junk", ["the the " * 99, "\ufffd" * 9, "<|im_start|>user", '{"name": "timer", "argum'])
def test_garbled_output_is_suppressed(junk):
    draft, _ = drafted("Why?", junk, 3)
    assert draft.garbled
    assert len(draft.text) < 20


async def test_a_promise_with_no_call_is_nudged_and_then_kept(user, model):
    model.will("I'll set that up now.", call("timer", action="start", seconds=60), "I've set the timer.")
    assert await user.reply("Time my tea") == "Timer set for 1 minute."
    assert "No tool call" in model.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize("words", ["Let me send that for you.", "I have sent the email."])
async def test_after_two_nudges_warden_says_that_it_was_not_done(user, model, words):
    model.will(*[words] * 5)
    assert (await user.reply("Mail Ada")).startswith("I haven't done that.")
    assert len(model.requests) == 1 + loop.MAX_NUDGES
    assert "sen" not in "".join(event.text for event in user.events if isinstance(event, ReplyText))


async def test_a_look_in_an_earlier_turn_does_not_cover_a_claim(user, model):
    await user.ask("what time is it")
    model.will(*["Your appointment is set for four."] * 3)
    assert (await user.reply("The barber was rather glum")).startswith("I haven't done that.")


async def test_one_real_action_does_not_cover_a_claim_of_another(user, model):
    model.will(call("file", action="write", path="a.txt", content="x"), "I saved the file and sent it to Ada.")
    assert await user.reply("Save and send my note") == "Wrote a.txt in the workspace."
    model.will(call("file", action="write", path="a.txt", content="y"), "I saved the file and set a timer.")
    assert await user.reply("Save it and time my tea") == "Replaced a.txt in the workspace."
    model.will("Yes, I saved the file and sent it.")
    reply = await user.reply("Did you save it?")
    assert ("Replaced a.txt" in reply, "sent" in reply) == (True, False)
    model.will(*["I saved the file."] * 3)
    assert (await user.reply("Save another")).startswith("I haven't")


@pytest.mark.parametrize(("calls", "with_tools"), [(3, [True] * 4), (4, [True] * 4 + [False])])
async def test_circling_forces_an_answer_and_only_a_model_that_insists_loses_its_tools(
    user, model, calls, with_tools
):
    model.will(*[call("clock", action="time")] * calls, "Half past nine.")
    answer = await user.ask("Loop")
    assert (answer.reply, len(answer.calls)) == ("Half past nine.", 2)
    assert ["tools" in request for request in model.requests] == with_tools


@pytest.mark.parametrize("words", ["Dentist moved to 4 PM.", "All sorted!", "The change has been approved."])
async def test_on_an_order_no_wording_can_stand_in_for_a_call(user, model, words):
    model.will(*[words] * 3)
    assert (await user.reply("Push the dentist back an hour")).startswith("I haven't done that.")
    model.will(f"{words} Which dentist do you mean?")
    assert await user.reply("Push the dentist back an hour") == "Which dentist do you mean?"


async def test_words_are_held_back_for_good_only_if_the_model_too_takes_it_for_an_order(user, model):
    model.will("Oil and rice keep for years.")
    assert await user.reply("We've run out of olive oil and rice") == "Oil and rice keep for years."
    model.sorts_as = {"area": "todo", "changes": True}
    model.will(*["They are on the list now."] * 3)
    assert (await user.reply("We've run out of olive oil and rice")).startswith("I haven't done that.")


async def test_nor_in_another_language_while_its_drafts_pass(user, model):
    model.sorts_as = {"area": "calendar", "changes": True}
    model.will(*["Ich habe den Termin verschoben."] * 3)
    assert (await user.reply("Verschiebe meinen Zahnarzttermin auf vier")).startswith("I haven't done that.")
    model.sorts_as = {"area": "none", "changes": False}
    model.will("Ich habe den Brief geschickt.")
    assert await user.reply("Übersetze ins Deutsche, höflich formuliert") == "Ich habe den Brief geschickt."


async def test_an_answer_about_the_users_data_must_rest_on_a_result_and_then_passes(user, model):
    model.will(*["The review is in Room 7."] * 3)
    assert (await user.reply("Which room is my budget meeting in?")).startswith("I haven't looked that up")
    await user.directly("calendar", action="create", title="Budget review", at="tomorrow at 10", place="Room 4")
    model.will(call("calendar", action="search", title="budget"), "The Budget review is scheduled for Room 4.")
    assert await user.reply("Which room is my budget meeting in?") == "The Budget review is scheduled for Room 4."


async def test_a_change_is_told_even_if_the_model_then_fails(user, model):
    model.will(call("timer", action="start", seconds=60), [{"error": "boom"}])
    answer = await user.ask("Time my tea")
    assert (answer.reply, "boom" in answer.error) == ("Timer set for 1 minute.", True)


async def test_a_small_request_is_not_handed_off(user, model):
    model.will(call("job", action="start", role="iris", brief="Move the dentist to 4 pm"), "Sorry.")
    (receipt,) = (await user.ask("Push the dentist back an hour")).calls
    assert (receipt.outcome, user.crew.runs) == (Outcome.REFUSED, {})


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    "note", ["[Wednesday 2027-03-10 09:30]\n", "[Background from memory, which may be outdated:\n- a fact]\n"]
)
def test_the_prompts_own_notes_are_never_given_out(note, size):
    assert (
        drafted("Why?", f"{note}Because. [Monday] is a word.", size)[0].text.lstrip()
        == "Because. [Monday] is a word."
    )


async def test_a_call_that_was_turned_down_is_not_put_to_the_user_again(user, model):
    model.will(*[call("file", action="write", path="../a", content="")] * 3)
    answer = await user.ask("Write it")
    assert ([each.outcome for each in answer.calls], len(user.questions)) == ([Outcome.DENIED], 1)


async def test_in_a_small_context_tools_join_the_core_at_the_end_and_stay(user, model):
    def shown():
        return [tool["function"]["name"] for tool in model.requests[-1]["tools"]]

    model.shown["model_info"] = {"x.context_length": 3000}
    await user.ask("Tell me a story")
    first = shown()
    assert first[:3] == ["shell", "file", "more"]
    assert schema_cost(user.core.toolbox.shown) <= 1200
    assert not {"desktop", "document"} & set(first)
    await user.ask("What is on my clipboard?")
    assert shown() == [*first, "desktop"]
    assert "document:" in (await user.calls("more", action="tools", query="make a PDF")).result
    assert "document" in shown()


async def test_in_the_usual_context_the_everyday_tools_are_shown_so_that_the_list_seldom_changes(user, model):
    await user.ask("Tell me a story")
    shown = {tool["function"]["name"] for tool in model.requests[0]["tools"]}
    assert {"timer", "task", "todo", "calendar", "email", "desktop", "memory", "undo", "job"} <= shown
    assert "$ref" not in json.dumps(model.requests[0]["tools"])


async def test_arguments_that_change_nothing_dont_hide_circling(user, model, home):
    (home.workspace / "a.txt").write_text("Hello")
    model.will(*(call("file", action="list", path="a.txt", pattern=each) for each in "abcd"), "It says hello.")
    answer = await user.ask("Look at it")
    assert ([each.result for each in answer.calls], answer.reply) == (["Hello"] * 3, "It says hello.")


@pytest.mark.parametrize(
    ("refusal", "told"),
    [
        ("Give at: when it starts.", "I still need to know when it starts."),
        ('Give at as a time of day, such as "5 pm".', 'I couldn\'t make that out. Say it like "5 pm".'),
        ("Give switch: wifi, bluetooth, do_not_disturb or dark_mode.", NOT_UNDERSTOOD),
        ("Wrong arguments for app (colour: Extra inputs are not permitted).", NOT_UNDERSTOOD),
        (
            "Give one word or name, without commas or brackets.",
            "Give one word or name, without commas or brackets.",
        ),
    ],
)
def test_a_refusal_reaches_the_user_without_the_names_of_tools_and_arguments(refusal, told):
    assert in_plain_words(Receipt(Call("app", {}), None, Outcome.REFUSED, "", refusal)) == told
