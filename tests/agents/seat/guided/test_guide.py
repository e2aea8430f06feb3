"""The model's choices are scripted, so these test what code offers, fills in and says. They score no model."""

import json
import sys
from pathlib import Path

import pytest

from agents.contracts.approval import Decision
from agents.features.mcp.feature import McpFeature
from agents.models import budget
from tests.support.scripted import chooses, says


@pytest.mark.parametrize(
    ("request_", "choice", "args"),
    [
        (
            "Shove the dentist back half an hour",
            chooses("delay_event"),
            {"title": "Dentist", "at": "half an hour later"},
        ),
        (
            "Reschedule Friday's piano lesson to Monday at 4",
            chooses("move_event"),
            {"title": "Piano lesson", "day": "Friday", "at": "Monday at 4"},
        ),
        ("Cancel my last meeting on March 12", chooses("cancel_event"), {"day": "March 12", "which": "last"}),
        (
            "Ada is ill. Could you cancel all my meetings with her?",
            chooses("cancel_event"),
            {"person": "Ada", "which": "all"},
        ),
        (
            "Rename the first event on Friday to Piano lesson",
            chooses("rename_event", event="Piano lesson"),
            {"day": "Friday", "which": "first", "new_title": "Piano lesson"},
        ),
        (
            "Please schedule a 1.5 hour meeting called 'Ada's plan' at 2 with Ada for March 18",
            chooses("create_event"),
            {"title": "Ada's plan", "at": "March 18 at 2", "length": "1.5 hour", "guests": "Ada"},
        ),
        (
            "Send an email to Ada and bo@example.test saying 'I've read 'Dune'.\nBye' and title it 'Books'",
            chooses("send_email"),
            {"to": "Ada, bo@example.test", "subject": "Books", "body": "I've read 'Dune'.\nBye"},
        ),
        (
            "Bin all my emails from Ada from the past 3 days",
            chooses("delete_email"),
            {"sender": "Ada", "day": "from the past 3 days", "which": "all"},
        ),
        (
            "The dentist can't do tomorrow, so I'm going on Monday at ten",
            chooses("move_event"),
            {"title": "Dentist", "day": "tomorrow", "at": "Monday at ten"},
        ),
        ("Cancel whatever I have with Ada on Friday", chooses("cancel_event"), {"person": "Ada", "day": "Friday"}),
        (
            "I've got choir on Monday from seven till quarter to nine, stick it in the diary",
            chooses("create_event", title="choir"),
            {"title": "choir", "at": "Monday from seven till quarter to nine"},
        ),
        (
            "Put in ten minutes for notes right after the dentist",
            chooses("create_event_after", title="notes"),
            {"title": "notes", "after": "Dentist", "length": "ten minutes"},
        ),
        (
            "Sunday's a long day, so I'll need an alarm that morning at six",
            chooses("set_alarm"),
            {"at": "Sunday in the morning at six"},
        ),
        (
            "Start a camping list with a torch on it",
            chooses("add_to_list", item="a torch"),
            {"item": "a torch", "list": "camping"},
        ),
        (
            "Change Ada's phone number to +44 7700 900123",
            chooses("change_phone"),
            {"name": "Ada", "phone": "+44 7700 900123"},
        ),
    ],
)
async def test_code_takes_the_values_from_the_users_words(guided, model, request_, choice, args):
    model.will(choice)
    (receipt,) = (await guided.ask(request_)).calls
    assert {name: value for name, value in receipt.call.args.items() if name != "action"} == args


async def test_a_question_before_if_not_is_the_condition(guided, model, offered):
    model.will(chooses("show_agenda"), chooses("create_event", title="Chat"))
    answer = await guided.ask("Have I met Ada in the last 7 days? If not, book 'Chat' for Monday at 10")
    assert [each.call.args["action"] for each in answer.calls] == ["agenda", "create"]
    assert offered(0) == ["show_agenda"]


async def test_chores_in_a_row_become_an_entry_each(guided, model):
    model.will(chooses("add_to_list", item="feed the cat and water the roses"))
    answer = await guided.ask("For my to-do list, I have to feed the cat and water the roses")
    assert [each.call.args["item"] for each in answer.calls] == ["feed the cat", "water the roses"]


async def test_a_change_is_told_by_code_and_history_never_shows_the_confirmation(guided, model, prompt):
    model.will(chooses("delay_event"), chooses("bring_event_forward"))
    assert (
        await guided.reply("Push the dentist back an hour")
        == "Moved Dentist at 3:00 PM tomorrow to 4:00 PM tomorrow."
    )
    assert (await guided.reply("Make it two hours earlier")).endswith("to 2:00 PM tomorrow.")
    first, second = (each["messages"] for each in model.requests)
    assert (first[0], budget.tokens(first[0]["content"]) < 1000) == (second[0], True)
    assert [json.loads(each["content"]) for each in second if each["role"] == "assistant"] == [
        {"do": "delay_event"}
    ]


async def test_a_question_is_offered_no_change_and_an_order_no_words(guided, model, offered):
    model.will(chooses("find_event"), chooses("cancel_event"))
    assert "3:00 PM tomorrow" in await guided.reply("When did I say I'd move the dentist to?")
    forms = guided.core.seat.loop._planner.router.catalogue.forms
    assert all(forms[name].reads for name in offered() if name in forms)
    model.replies.insert(0, chooses("show_agenda"))
    await guided.ask("Check my calendar, I might cancel the dentist")
    assert all(forms[name].reads for name in offered() if name in forms)
    await guided.ask("Call off the piano lesson")
    assert "say" not in offered()


async def test_a_server_that_ignores_the_schema_gets_no_claim_through(guided, model):
    model.will("Dentist moved to 4 PM.", chooses("delete_file", file="a.txt"))
    assert (await guided.reply("Push the dentist back an hour")).startswith("I haven't done that.")
    answer = await guided.ask("Push the dentist back an hour")
    assert (answer.calls, "garbled" in answer.error) == ((), True)


async def test_an_order_that_no_tool_can_do_ends_in_a_plain_no(guided, model):
    model.will(chooses("cannot"))
    assert await guided.reply("Order me a pizza with olives") == "I can't do that."


async def test_code_asks_for_a_missing_value_and_the_answer_completes_the_request(guided, model):
    assert (await guided.reply("Reschedule the dentist"), model.requests) == ("To when?", [])
    model.will(chooses("move_event"))
    assert (await guided.reply("Friday at 2")).endswith("to 2:00 PM on Friday, March 12.")


async def test_something_that_only_shares_a_word_is_left_alone(guided, model):
    model.will(lambda body: chooses("cancel_event", event="yoga lesson"))
    assert "nothing like “yoga lesson”" in await guided.reply("Cancel the yoga lesson on Friday")


async def test_only_the_user_chooses_between_files_that_fit_equally(guided, model):
    for name in ("lease 2025.txt", "lease 2026.txt"):
        (Path.home() / "Documents" / name).write_text("Rent")
    reply = await guided.reply("Delete the lease file")
    assert (reply.startswith("Which one: lease 202"), model.requests) == (True, [])
    guided.decision = Decision.ONCE
    model.will(chooses("delete_file"))
    assert await guided.reply("the 2025 one") == "Moved lease 2025.txt in Documents to the trash."


@pytest.mark.parametrize(("day", "made"), [("Friday", False), ("Thursday", True)])
async def test_code_decides_whether_a_condition_holds(guided, model, day, made):
    model.will(chooses("show_agenda"), chooses("create_event"))
    answer = await guided.ask(
        f"If I have no meeting with Ada on {day}, schedule a meeting called 'Chat' for Monday at 3"
    )
    assert [each.acted for each in answer.calls] == [False, True][: 1 + made]
    assert answer.reply.endswith("I haven't changed anything.") != made


async def test_each_part_of_a_request_is_done_and_what_is_left_is_said(guided, model):
    model.will(chooses("cancel_event"), chooses("add_to_shopping_list", items="floss"))
    reply = await guided.reply("Cancel the dentist and put floss on the shopping list")
    assert reply.split("\n\n") == ["Cancelled Dentist at 3:00 PM tomorrow.", "Added floss to your shopping list."]
    model.will(chooses("cancel_event", event="dentist"))
    assert (await guided.reply("Cancel the dentist and put gum on the shopping list")).endswith("the rest undone.")


async def test_an_answer_keeps_to_the_figures_of_its_result(guided, model):
    (Path.home() / "Documents" / "Flat lease.txt").write_text("Rent: 840 a month.")
    model.will(chooses("read_file"), says("It is $840."), chooses("read_file"), says("It is 1,680."))
    assert await guided.reply("What is the rent according to my lease?") == "It is 840."
    reply = await guided.reply("What is the deposit according to my lease?")
    assert ("1,680" in reply, "Rent: 840" in reply) == (False, True)


async def test_a_draft_streams_whole(guided, model, offered):
    model.will(['{"say": "I opened the door.', '\\nI sent for help."}'])
    assert await guided.reply("Write a two-line story about a fox") == "I opened the door.\nI sent for help."
    assert "say" in offered()


async def test_the_model_can_ask_for_another_area(guided, model, offered):
    model.will(chooses("other", area="timer"), chooses("start_timer", name=""))
    guided.decision = Decision.ONCE
    assert await guided.reply("The dentist thing, an hour") == "Timer set for 1 hour."
    assert "delay_event" not in offered()
    assert "isn’t sure" in guided.questions[0].reason


async def test_a_deletion_that_is_only_implied_is_confirmed_and_an_order_is_not(guided, model):
    model.will(chooses("cancel_event"), chooses("cancel_event"))
    assert "wasn't approved" in await guided.reply("My tooth is fine again, so the dentist is off")
    assert (await guided.reply("My tooth is fine again, so cancel the dentist")).startswith("Cancelled Dentist")


async def test_a_form_that_leaves_an_hour_unused_is_not_offered(guided, model, offered):
    model.will(chooses("move_event"))
    guided.decision = Decision.ONCE
    assert "to 4:30 PM tomorrow" in await guided.reply("I can't make the dentist till half four")
    assert "cancel_event" not in offered()


async def test_it_means_what_the_last_turn_was_about(guided, model):
    await guided.directly("task", action="create", text="wash the kit", at="Sunday at 5 pm")
    guided.decision = Decision.ONCE
    model.will(chooses("show_reminders"), chooses("move_reminder"))
    await guided.ask("When were you going to nudge me about the kit?")
    assert "10:00 AM on Saturday" in await guided.reply("It'll never dry. Make it Saturday at ten in the morning.")


async def test_an_entry_moves_to_another_list_and_a_folder_is_made(guided, model, tmp_path):
    guided.decision = Decision.ONCE
    await guided.directly("todo", action="add", list="shopping", item="tape")
    model.will(chooses("move_to_list"), chooses("make_folder", name="Flat"))
    assert await guided.reply("The tape belongs on the office list") == (
        "Moved tape from your shopping list to your office list."
    )
    await guided.ask("Create a new folder called Flat inside Documents")
    assert (tmp_path / "me/Documents/Flat").is_dir()
    guided.core.seat.reflexes.understands = True
    await guided.ask("Undo that")
    assert not (tmp_path / "me/Documents/Flat").exists()


@pytest.mark.parametrize("decision", [Decision.ONCE, Decision.NO])
async def test_in_another_language_the_model_must_call_and_its_change_asks(guided, model, offered, decision):
    guided.decision = decision
    model.sorts_as = {"area": "calendar", "changes": True}
    model.will(chooses("move_event", event="Dentist", to="4 pm"))
    reply = await guided.reply("Verschiebe meinen Zahnarzttermin auf vier Uhr")
    assert (len(guided.questions), reply.startswith("Moved Dentist")) == (1, decision is Decision.ONCE)
    assert "say" not in offered()


async def test_an_mcp_tool_is_offered_with_its_own_arguments(guided, model, home, offered):
    server = {"command": sys.executable, "args": ["-m", "mcp_server_time"]}
    (home.config / "mcp.json").write_text(json.dumps({"mcpServers": {"zones": server}}))
    await guided.core.features.of(McpFeature).hub.load()
    await guided.core.features.of(McpFeature).hub.settle(60)
    guided.decision = Decision.ONCE
    zones = {"source_timezone": "Europe/Oslo", "time": "16:00", "target_timezone": "Asia/Tokyo"}
    model.will(chooses("zones__convert_time", **zones), says("It is midnight there."))
    answer = await guided.ask("Convert 16:00 from the Oslo timezone to the Tokyo timezone")
    assert "zones__convert_time" in offered(0)
    assert (answer.calls[0].outcome, answer.reply) == ("ok", "It is midnight there.")


@pytest.mark.parametrize(
    ("calls", "parameters", "speed", "is_guided"),
    [
        ("auto", 3e9, 900, True), ("auto", 8e9, 20, True), ("auto", 8e9, 900, False), ("auto", 30e9, 20, False),
        ("auto", 0, 20, False), ("native", 3e9, 20, False), ("guided", 30e9, 900, True),
    ],
)  # fmt: skip
async def test_auto_goes_by_size_and_measured_speed(user, model, calls, parameters, speed, is_guided):
    model.shown["model_info"]["general.parameter_count"] = parameters
    model.tokens_a_second = speed
    await user.configure("models.calls", calls)
    assert await user.core.model.is_guided() == is_guided
    measured = model.warmed
    await user.configure("models.context", 4096)
    assert (await user.core.model.is_guided(), model.warmed) == (is_guided, measured)


async def test_a_day_that_is_named_for_its_occasion_is_read_or_asked_for(guided, model):
    model.will(*[chooses("set_reminder", text="defrost the goose")] * 2)
    assert "December 24" in await guided.reply("Remind me on Christmas Eve at 9 am to defrost the goose")
    assert await guided.reply("Remind me on my birthday at 9 am to defrost the goose") == "When?"
    assert len(await guided.core.services.entries.all()) == 1


async def test_two_lists_in_one_request_each_get_their_entry_and_a_fraction_stays_whole(guided, model):
    beef = "two and a half pounds of beef"
    model.will(chooses("add_to_shopping_list", items=beef), chooses("add_to_list", item="the bins"))
    answer = await guided.ask(f"Put {beef} on the shopping list and the bins on the to-do list")
    assert [(each.call.args["list"], each.call.args["item"]) for each in answer.calls] == [
        ("shopping", beef),
        ("to-do", "the bins"),
    ]
