import json

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome, Tier
from tests.support.scripted import call


def shell(command, check="succeeds", **more):
    return {"tool": "shell", "args": {"command": command}, "check": check, **more}


def statuses(answer):
    plans = [receipt for receipt in answer.calls if receipt.call.tool == "plan"]
    return [json.loads(each.result)["status"] if each.result[0] == "{" else each.outcome for each in plans]


async def test_one_dialog_covers_the_steps_and_nothing_else(user, model, home):
    user.decision = Decision.ONCE
    write = {"action": "write", "path": "a.txt", "content": "hello"}
    steps = [
        {"tool": "file", "args": write, "check": "file_has", "text": "hello"},
        {"tool": "file", "args": {"action": "move", "path": "a.txt", "to": "../b.txt"}, "check": "file_exists"},
        shell("cp ../b.txt ../c.txt", "file_exists", path="../c.txt"),
    ]
    model.will(
        call("plan", goal="file the note", steps=steps), call("shell", command="cp ../b.txt ../c.txt"), "Done."
    )
    answer = await user.ask("File my note")
    plan, other = user.questions
    assert (plan.tier, plan.summary, plan.scope) == (Tier.SENSITIVE, "Take 3 steps: file the note", "")
    assert "cp ../b.txt ../c.txt\n   Done when ../c.txt exists." in plan.detail
    assert other.summary.startswith("Run")
    assert (statuses(answer), answer.reply[:31]) == (["done"], "I did all of it: create a.txt, ")
    assert (home.workspace.parent / "c.txt").read_text() == "hello"


async def test_the_tier_is_that_of_the_riskiest_step_and_a_no_starts_nothing(user, home):
    first = {"tool": "file", "args": {"action": "write", "path": "a", "content": ""}, "check": "file_exists"}
    receipt = await user.calls("plan", steps=[first, shell("sudo true")])
    assert (receipt.tier, receipt.outcome) == (Tier.NEVER_GRANTABLE, Outcome.DENIED)
    assert not (home.workspace / "a").exists()


async def test_a_step_whose_path_an_earlier_one_redirected_asks_again(user, home, tmp_path):
    user.decision = Decision.ONCE
    write = {"tool": "file", "args": {"action": "write", "path": "../note", "content": "x"}, "check": "succeeds"}
    await user.calls("plan", steps=[shell(f"ln -s {tmp_path}/other ../note"), write])
    assert f"{tmp_path}/other" in user.questions[1].summary


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ({"tool": "teleport", "args": {}, "check": "succeeds"}, "no tool"),
        ({"tool": "timer", "args": {"action": "start"}, "check": "succeeds"}, "length"),
        ({"tool": "clock", "args": {"action": "time"}}, "check"),
        (shell("ls", "output_has"), "needs text"),
        (shell("ls", "file_gone"), "needs path"),
        ({"tool": "plan", "args": {}, "check": "succeeds"}, "can't be a step"),
    ],
)
async def test_the_rules_turn_a_bad_plan_down_before_anyone_is_asked(user, step, fault):
    receipt = await user.calls("plan", steps=[shell("touch a"), step])
    assert (receipt.outcome, fault in receipt.result, user.questions) == (Outcome.REFUSED, True, [])


async def test_a_judge_is_asked_once_and_can_object(user, model):
    user.decision = Decision.ONCE
    await user.configure("models.judge", "judge")
    plan = call("plan", steps=[shell("true")])
    model.will(plan, '{"fits": false, "reason": "It does nothing."}', plan, '{"fits": true, "reason": ""}', "Fine.")
    answer = await user.ask("Tidy up")
    assert "It does nothing." in answer.calls[0].result
    assert statuses(answer) == [Outcome.REFUSED, "done"]
    assert [request["model"] for request in model.requests].count("judge") == 2


async def test_a_retry_must_differ_keeps_the_check_and_goes_on_with_the_rest(user, model, home):
    user.decision = Decision.ONCE
    failing = shell("touch wrong", "file_exists", path="right")
    model.will(
        call("plan", steps=[failing, shell("touch last")]),
        *(
            call("plan", action="retry", steps=[shell(command)])
            for command in ("touch wrong", "true", "touch right")
        ),
        "Done.",
    )
    assert statuses(await user.ask("Make it")) == ["retry", Outcome.REFUSED, "retry", "done"]
    assert (home.workspace / "last").exists()


async def test_a_spent_budget_leads_to_a_new_plan_and_then_to_an_honest_report(user, model):
    user.decision = Decision.ONCE
    actions = ["propose", "retry", "retry"] * 2
    plans = [
        [shell(f"exit {number}"), shell("touch never")][: 1 + (how == "propose")]
        for number, how in enumerate(actions, 1)
    ]
    plans[0].insert(0, shell("touch first"))
    model.will(
        *(call("plan", action=how, steps=steps) for how, steps in zip(actions, plans, strict=True)), "All done!"
    )
    answer = await user.ask("Make it")
    assert statuses(answer) == ["retry", "retry", "replan", "retry", "retry", "gave_up"]
    assert answer.reply == (
        "I didn't finish. Done: run “touch first”. This failed: run “exit 6”. The command ended with status 6. "
        "Steps not started: 1."
    )


async def test_a_model_that_walks_away_from_a_failed_plan_cannot_gloss_over_it(user, model):
    step = {"tool": "clock", "args": {"action": "time"}, "check": "output_has", "text": "noon"}
    model.will(call("plan", steps=[step]), "No problem, all went well.")
    assert (await user.reply("See to it")).startswith("I didn't finish.")
