"""Projects, notes and digests."""

import pytest

from agents.contracts.calls import Outcome
from agents.contracts.errors import RefusedError, ToolError
from agents.features.notes.feature import NotesFeature
from agents.features.projects.money import parse_money
from tests.support.schedule import ran


@pytest.mark.parametrize(
    ("text", "money"),
    [
        ("$1,200.50", (120050, "USD")),
        ("1.200,5 €", (120050, "EUR")),
        ("40 pounds", (4000, "GBP")),
        ("5k", (500000, "")),
        ("SEK 0.1", (10, "SEK")),
        ("1.234", None),
        ("-5", None),
        ("lots", None),
        ("5 bananas", None),
    ],
)
def test_money(text, money):
    if money:
        assert parse_money(text) == money
    else:
        with pytest.raises(RefusedError):
            parse_money(text)


async def test_a_project_holds_work_money_and_time(user, clock):
    async def does(action, **arguments):
        return (await user.directly("project", action=action, **arguments)).result

    assert await user.reply("create a project called Shed") == "Created the project Shed."
    await does("add", text="Buy timber")
    await does("add", text="Paint", priority="high", day="Friday")
    await does("add", kind="blocker", text="the permit")
    for kind, amount in (("budget", "€500"), ("expense", 0.1), ("expense", "0.20"), ("income", "$9")):
        await does("add", kind=kind, amount=amount)
    await user.ask("create a project called Tax return")
    assert await does("add", text="x") == "Which project: Shed or Tax return?"
    await user.ask("start tracking time on the shed project")
    clock.advance(5400)
    assert (
        await user.reply("clock in to tax return")
        == "Stopped the clock on Shed after 1 hour and 30 minutes. Started the clock on Tax return."
    )
    assert await user.reply("log 30 hours on shed yesterday") == "Logged 30 hours on Shed yesterday."
    assert await does("time", project="shed", day="today") == "You tracked 1 hour and 30 minutes on Shed today."
    await does("done", project="shed", text="timber")
    await user.ask("undo that")
    assert await user.reply("what's the status of the shed project") == (
        "Shed: €0.30 spent of €500; $9 earned; 31 hours and 30 minutes tracked. 1 blocker: the permit. "
        "2 tasks: Paint, high priority, due on Friday, March 12; Buy timber."
    )
    await does("close", project="tax")
    assert await user.reply("list my projects") == "You have 1 project: Shed (blocked)."


async def test_an_obsidian_vault_is_shared(user, tmp_path):
    async def does(action, **arguments):
        return await user.directly("note", action=action, **arguments)

    (vault := tmp_path / "vault" / "Garden").mkdir(parents=True)
    (vault / "Pond.md").write_bytes(
        "---\r\ntags: [garden/water]\r\naliases:\r\n  - The lake\r\n---\r\nCafé `#code`\r\n".encode("cp1252")
    )
    (vault / "Frogs.md").write_text("See [[pond#Depth|it]] #wildlife #1")
    (vault / "Code.md").write_text("```\n[[Pond]]\n```")
    await user.configure("day.notes", str(vault.parent))
    assert (
        await does("create", title="../Plans: May", text="Dig [[The lake]]")
    ).result == "Saved the note “Plans May”."
    assert (await does("backlinks", title="pond")).result == "“Pond” is linked from “Plans May” and “Garden/Frogs”."
    assert (
        await does("search", query="#garden cafe")
    ).result == "You have 1 note about #garden cafe: “Garden/Pond”."
    assert set((await does("tags")).result[:-1].split()[5:]) == {"wildlife", "and", "garden/water"}
    assert (await does("create", title="plans may", text="Again")).outcome is Outcome.FAILED
    stale = next(each for each in user.core.features.of(NotesFeature).vault.notes() if each.title == "Pond")
    await user.ask("Add to my pond note: It's 2 m deep.")
    assert (vault / "Pond.md").read_bytes().endswith(b"Caf\xe9 `#code`\r\n\r\nIt's 2 m deep.\r\n")
    with pytest.raises(ToolError, match="changed elsewhere"):
        user.core.features.of(NotesFeature).vault.rewrite(stale, "lost")
    assert user.questions == []


async def test_dictation_takes_down_whatever_is_said_until_it_ends(user, home, model):
    assert await user.reply("Take a note.") == "What should it say?"
    for words in ("Ideas for the trip.", "Set a timer for 5 minutes."):
        assert await user.reply(words) == "Got it. Anything more?"
    assert await user.reply("That's all.") == "The note is saved."
    assert (
        home.workspace / "Notes" / "Ideas for the trip.md"
    ).read_text() == "Ideas for the trip.\n\nSet a timer for 5 minutes.\n"
    assert (await user.timers.all(), model.requests) == ([], [])
    assert await user.reply("Make a note that the gate squeaks") == "Saved the note “The gate squeaks”."


async def test_a_digest_holds_only_what_is_stored_and_comes_when_it_is_due(user, clock, model):
    assert await user.reply("brief me") == "Nothing is planned or waiting today."
    await user.directly("digest", action="schedule", span="hourly")
    await user.directly("digest", action="schedule", at="7", spoken=True)
    await user.directly("calendar", action="create", title="Dentist", at="tomorrow at 11 am")
    await user.directly("project", action="create", project="Shed")
    await user.directly("project", action="add", kind="deliverable", text="Roof", day="today")
    await user.ask("add call the vet to my to-do list")
    clock.advance(21.5 * 3600)
    assert await ran(user) == [
        "Today: Dentist at 11:00 AM.\n\nDue: Roof for Shed, was due yesterday.\n\nTo do: call the vet."
    ]
    clock.advance(3 * 3600 + 30)
    assert (await ran(user))[0].endswith("In the next hour: Dentist at 11:00 AM.")
    assert await user.reply("cancel my daily digest") == "Cancelled the daily digest."
    assert model.requests == []


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("the garden gate needs a new hinge. It squeaks.", "The garden gate needs a new hinge"),
        ("Ask Dr. Who about it", "Ask Dr. Who about it"),
        (
            "Check whether the ferry still runs on Sundays in the winter",
            "Check whether the ferry still runs on Sundays in…",
        ),
        ("字" * 100, "字" * 50 + "…"),
        ("?!", "Note"),
    ],
)
async def test_a_note_without_a_title_is_named_by_its_first_sentence(user, text, title):
    assert (await user.directly("note", action="create", text=text)).result == f"Saved the note “{title}”."
