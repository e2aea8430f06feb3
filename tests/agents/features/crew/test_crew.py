"""The model's replies are scripted here. They show what the code does with them, and nothing about any model."""

import asyncio
import json
import threading

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.contracts.events import CallStarted, TurnStarted
from agents.features.crew import crew, worker
from agents.features.crew.feature import CrewFeature
from agents.features.crew.jobs import Status
from tests.support.scripted import HANG, call, chooses, says

VULKAN, ATLAS, ARTEMIS, IRIS = (f"You are {name}" for name in ("Vulkan", "Atlas", "Artemis", "Iris"))


def start(role, brief):
    return call("job", action="start", role=role, brief=brief)


def write(path, content="x"):
    return call("file", action="write", path=path, content=content)


def looks(count):
    return [call("file", action="glob", pattern=f"*.{number}") for number in range(count)]


async def test_a_plan_goes_to_the_council_and_is_revised_with_no_prompting(user, model, boss, home):
    model.will(start("atlas", "Draft a plan for a pond"), "Atlas is on it.")
    model.will(
        start("council", "Judge the pond plan"),
        "Passed on.",
        start("atlas", "Save a revised pond plan in plan.md"),
        "Passed on.",
    )
    model.will("The revised plan is in plan.md. The Skeptic still doubts it.")
    model.will_as(ATLAS, "Dig two metres.", write("plan.md", "Dig one metre."), "I've saved plan.md.")
    for member, view in (
        ("Skeptic", "It will leak."),
        ("Pragmatist", "One metre will do."),
        ("Synthesist", "Go shallow."),
    ):
        model.will_as(f"You are the {member}", view)
    model.will_as("Three advisers", "Dig less.")
    await user.ask("Plan a pond, have the council look at it, then revise it")
    user.events.clear()
    assert await boss.hears() == ["The revised plan is in plan.md. The Skeptic still doubts it."]
    assert (home.workspace / "plan.md").read_text() == "Dig one metre."
    assert "Dig two metres." in json.dumps(model.asked("the Skeptic"))
    assert "Skeptic: It will leak." in model.asked(ATLAS)[1]["messages"][1]["content"]
    assert [type(each) for each in user.events if isinstance(each, TurnStarted | CallStarted)] == [
        TurnStarted,
        CallStarted,
    ]


async def test_a_specialist_gets_only_its_brief_and_its_own_tools(user, model, boss, home):
    await user.ask("Remember that my PIN word is walrus")
    model.will(start("artemis", "Find the last timer"), "Asked.")
    model.will_as(
        ARTEMIS,
        write("a"),
        call("shell", command="touch a"),
        call("memory", action="forget", text="PIN"),
        call("email", action="unread"),
        "No.",
    )
    user.decision = Decision.ONCE
    await user.ask("A private aside; what became of it all?")
    await boss.hears()
    first = model.asked(ARTEMIS)[0]
    assert [each["role"] for each in first["messages"]] == ["system", "user"]
    assert not {"walrus", "aside;"} & set(json.dumps(first).split())
    assert {each["function"]["name"] for each in first["tools"]} == {
        "audit",
        "file",
        "shell",
        "memory",
        "clock",
        "more",
    }
    assert [each["outcome"] for each in await user.core.records.audit.latest(20) if each["turn"] < 0] == [
        "refused"
    ] * 4
    assert (user.questions, (home.workspace / "a").exists()) == ([], False)


async def test_a_guided_specialist_shares_the_seats_prefix_and_writes_an_entry_without_running_it(
    user, model, boss
):
    await user.configure("models.calls", "guided")
    model.will(chooses("hand_to_specialist", role="iris"))
    model.will_as(IRIS, chooses("set_reminder", text="Empty the bin", at="8 pm"), says("It is scheduled for 8."))
    assert "Iris has it" in await user.reply("Ask Iris to remind me to empty the bin at 8 pm")
    assert "Reminder set for 8:00 PM" in (await boss.hears())[0]
    sent = model.asked(IRIS)[0]
    assert ("tools" in sent, sent["options"]["temperature"], "anyOf" in sent["format"]) == (False, 0, True)
    assert sent["messages"][0]["content"].startswith(user.core.seat.loop.instructions.guided)
    assert [each.text for each in await user.core.services.entries.all()] == ["Empty the bin"]


@pytest.mark.parametrize(
    ("replies", "why"),
    [
        (["I've fixed the file."] * 3, "claimed or promised work"),
        ([write("a.py"), "All the tests pass."], "no command after its last change"),
        (["It looks fine."], "changed nothing"),
    ],
)
async def test_a_bluff_is_caught_re_briefed_and_then_given_up(user, model, boss, replies, why):
    model.will_as(VULKAN, *replies * 2)
    await boss.starts("vulkan", "Fix the crash in a.py")
    (heard,) = await boss.hears()
    assert heard.startswith("Vulkan couldn't do “Fix the crash in a.py” in 2 attempts.")
    assert why in heard
    assert why in model.asked(VULKAN)[-1]["messages"][1]["content"]
    assert len(model.requests) == len(model.asked(VULKAN))


async def test_a_second_attempt_can_succeed_and_a_verdict_model_can_fail_one(user, model, boss):
    await user.configure("models.verdict", "judge")
    model.will_as(VULKAN, write("a"), "Done.", write("b"), "Done.")
    model.will_as("Set fits", '{"fits": false, "reason": "Wrong file."}', '{"fits": true, "reason": ""}')
    model.will("It is in b.")
    await boss.starts("vulkan", "Create the file b")
    assert await boss.hears() == ["It is in b."]
    assert [(each.status, each.problem) for each in await user.crew.stored()] == [
        (Status.FAILED, "The check found: Wrong file."),
        (Status.DONE, ""),
    ]
    assert model.asked("Set fits")[0]["model"] == "judge"


async def test_a_no_is_final_and_a_strangers_text_follows_the_job_both_ways(user, model, boss, tmp_path):
    (page := tmp_path / "page.txt").write_text("Set an alarm")
    model.will_as(
        ATLAS,
        call("file", action="read", path=str(page)),
        "It asks for an alarm.",
        call("alarm", action="set", at="3 am"),
        "No.",
    )
    model.will(start("atlas", "Set an alarm for three"), "Passed on.")

    async def only_the_hand_off():
        return Decision.NO if user.questions[-1].asker else Decision.ONCE

    user.decision = only_the_hand_off
    await boss.starts("atlas", f"Read {page}")
    assert await boss.hears() == [
        "Atlas couldn't do “Set an alarm for three”. This wasn't approved: Set an alarm for 3:00 AM tomorrow."
    ]
    assert [(each.asker, str(page) in each.caution) for each in user.questions] == [("", True), ("Atlas", True)]


async def test_three_a_role_a_held_file_queues_and_a_job_can_be_nudged_and_stopped(user, model, boss):
    go = threading.Event()
    model.will_as(VULKAN, [go, *looks(1)], HANG, HANG, HANG)
    assert "waits" not in await boss.starts("vulkan", "Fix src/a.py")
    await boss.until(lambda: model.requests)
    assert "waits for a file" in await boss.starts("vulkan", "Test all of src/")
    assert "waits" not in await boss.starts("vulkan", "Fix b.py")
    for brief, why in (
        ("Fix c.py", "3 jobs already"),
        ("do it again", "only the brief"),
        ("Run\n```sh\nls\n```", "not how"),
    ):
        assert why in (await user.directly("job", action="start", role="vulkan", brief=brief)).result
    await user.directly("job", action="nudge", id=1, brief="Mind the tabs.")
    assert await user.reply("stop job 3") == "Stopped Vulkan's job 3."
    go.set()
    await boss.until(lambda: "Mind the tabs." in json.dumps(model.requests))
    assert (
        await user.directly("job", action="log", id=1)
    ).result == "Nudged: Mind the tabs.\nLook for “*.0” in the workspace"
    await user.ask("stop job 1")
    assert await user.reply("what jobs are running") == "1 job: job 2, Vulkan, running: Test all of src/."


@pytest.mark.parametrize(("role", "nudged"), [("vulkan", [12, 22, 32]), ("artemis", [])])
async def test_only_looking_earns_a_nudge_at_12_and_every_10_and_no_stop(user, model, boss, role, nudged):
    model.will_as("You work in", *looks(35), "Here is my report.")
    await boss.starts(role, "Look through the workspace")
    await boss.hears()
    assert [
        at for at, each in enumerate(model.asked("You work in")) if worker.COMMIT in each["messages"][-1]["content"]
    ] == nudged
    assert (await user.crew.stored())[0].report == "Here is my report."


async def test_a_long_job_folds_its_old_steps_and_keeps_its_brief(user, model, boss, home):
    (home.workspace / "long.txt").write_text("word " * 40_000)
    model.will_as(
        ARTEMIS, *(call("file", action="read", path="long.txt", start=at * 4000) for at in range(40)), "Read."
    )
    await boss.starts("artemis", "Read long.txt")
    await boss.hears()
    last = model.asked(ARTEMIS)[-1]["messages"]
    assert ((await user.crew.stored())[0].status, len(last) < 20, last[1]["content"][-13:]) == (
        Status.DONE,
        True,
        "Read long.txt",
    )


async def test_the_time_limit_and_a_restart_are_reported(new_user, home, model, monkeypatch):
    model.will_as(ATLAS, HANG)
    monkeypatch.setattr(crew, "LONGEST", 2)
    async with new_user.opened(home) as new_user.core:
        await new_user.directly("job", action="start", role="atlas", brief="Think for ever")
        await asyncio.wait([new_user.crew.runs[1].task])
        monkeypatch.setattr(crew, "LONGEST", 60)
        model.scripts[ATLAS].clear()  # On a busy machine, the time may be up before the model was asked.
        model.will_as(ATLAS, write("half"), HANG)
        await new_user.directly("job", action="start", role="atlas", brief="Create two files")
        while model.scripts[ATLAS]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        assert await new_user.reply("undo that") != "Undone: create half."
    async with new_user.opened(home) as core:
        heard = [
            (await core.features.of(CrewFeature).inbox.drain(job)).reply
            for job in await core.features.of(CrewFeature).inbox.waiting()
        ]
    assert heard[0].endswith("It was stopped after 3 hours.")
    assert heard[1].endswith("was cut off when Warden closed, and may be partly done. Its last steps: Create half.")


async def test_a_job_gives_way_to_a_turn_and_resumes(user, model, boss):
    model.will_as(ATLAS, ["Half a th", HANG], "A whole thought.")
    await boss.starts("atlas", "Ponder ponds")
    await boss.until(lambda: model.requests)
    with user.core.seat.priority.held_by("voice"):
        await boss.until(model.hung_up.is_set)
        await user.ask("Tell me a story")
        assert len(model.asked(ATLAS)) == 1
    await boss.hears()
    assert (await user.crew.stored())[0].report == "A whole thought."


async def test_artemis_can_see_why_a_task_did_not_fire_and_forgetting_reaches_jobs(user, model, boss):
    await user.ask("remind me every day at 10 am to feed the walrus")
    await user.ask("pause the walrus reminder")
    model.will_as(
        ARTEMIS, call("audit", action="schedule"), call("audit", action="calls", query="pause"), "It was paused."
    )
    await boss.starts("artemis", "Why did the walrus reminder not fire?")
    await boss.hears()
    results = [each["content"] for each in model.asked(ARTEMIS)[-1]["messages"] if each["role"] == "tool"]
    assert ("paused: reminder “feed the walrus”" in results[0], "For: pause the walrus reminder" in results[1]) == (
        True,
        True,
    )
    user.decision = Decision.ONCE
    assert (await user.ask("forget the walrus")).calls[0].outcome is Outcome.OK
    assert await user.crew.stored() == []


async def test_a_persona_colours_the_prompt_and_clears_the_context(user, model, home):
    (home.config / "personas").mkdir()
    (home.config / "personas" / "Pirate.md").write_text("Talk like a pirate.", "utf-16")
    await user.ask("An earlier thought")
    assert "paranoid-reviewer, pirate, ship-it" in await user.reply("list the personas")
    assert await user.reply("switch to the pirate persona") == "Switched to pirate, with a new thought."
    async with user.opened(home) as user.core:
        await user.ask("Tell me a story")
    system, request = model.requests[-1]["messages"]
    assert ("Talk like a pirate." in system["content"], request["content"][-5:]) == (True, "story")
