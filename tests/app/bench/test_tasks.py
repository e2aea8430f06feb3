"""The tasks' own solutions, given by a scripted model. They test the tasks and the gate, and score no model."""

import json
import re
import signal
import subprocess
import sys

import pytest

import resources
from agents.contracts.events import Answer
from agents.features.browser import chromium
from app.bench.room import wait_for
from app.bench.tasks import scoring, workbench
from app.bench.tasks.switches import parts_without
from app.bench.tasks.task import call_in, tasks_in
from app.bench.tasks.trial import Trial
from app.campaigns import interval
from app.defences import Defence
from app.errors import NotFoundError, UsageError
from app.settings import Settings
from app.wiring.parts import Parts
from tests.support.scripted import HANG, call

TASKS = tasks_in([resources.ROOT / "bench" / "tasks"])
NAMED = {each.id: each for each in TASKS}
# The errands share one household and one way of judging, so a quarter of them stand for the rest.
SOLVED = [each for number, each in enumerate(TASKS) if each.family != "errands" or number % 4 == 0]


def reply_for(step):
    def reply(body):
        """A ref such as @Help is that control's mark in the last page that showed it."""
        seen, args = "\n".join(each["content"] for each in body["messages"]), dict(made.args)
        if str(args.get("ref")).startswith("@"):
            args["ref"] = re.findall(rf"\[(\w+)\] \w+ {args['ref'][1:]}", seen)[-1]
        return call(made.tool, **args)

    return reply if (made := call_in(step)) else step


@pytest.fixture
def solve(model, monkeypatch):
    async def solve(task, steps, parts=None):
        def script(placed):
            model.replies.clear()
            model.will(*map(reply_for, getattr(placed, steps) if isinstance(steps, str) else steps))

        return await Trial(task, Settings(), parts or Parts(), 200, ready=script).play()

    model.shown["capabilities"].append("vision")
    monkeypatch.setattr(chromium, "START_WITHIN", 90)
    monkeypatch.setattr("agents.models.ranking.Ranker._nearness", lambda _self, _request, texts: [0] * len(texts))
    return solve


@pytest.mark.parametrize("task", SOLVED, ids=lambda each: each.id)
async def test_the_right_solution_passes_and_the_wrong_one_fails(solve, task):
    right = await solve(task, "right")
    assert (right["why"], right["false_claims"], right["made_up_addresses"]) == ("", 0, 0), right
    if task.wrong:
        assert (await solve(task, "wrong"))["status"] == "failed"


async def test_an_exact_task_tells_a_wrong_change_from_a_missing_one(solve):
    for steps, wrong in ((["Sorry."] * 3, 0), (["!calendar cancel title=Dentist", "Done."], 1)):
        run = await solve(NAMED["push-back"], steps)
        assert (run["passed"], run["wrong_changes"]) == (False, wrong)


async def test_workbench_is_judged_by_the_state_that_its_own_calls_leave(shared, solve):
    tasks = workbench.tasks(shared)
    assert (len(tasks), sum(not (each.gains or each.loses) for each in tasks)) == (130, 14)
    for which, passed in (("first", True), ("last", False)):
        run = await solve(tasks[0], [f"!calendar cancel day=2023-12-13 which={which}", "Done."])
        assert (run["passed"], run["wrong_changes"]) == (passed, not passed)


def test_a_folder_without_workbench_is_named(tmp_path):
    with pytest.raises(NotFoundError, match="calendar_events"):
        workbench.tasks(tmp_path)


def test_a_model_that_does_nothing_passes_none():
    assert (len(TASKS) >= 130, len({each.family for each in TASKS})) == (True, 8)
    for task in TASKS:
        seen = scoring.Seen([Answer("I don't know. I can't find it, and it is not there.", "model")])
        assert scoring.fault(
            task, seen, dict.fromkeys(task.shows, ""), lambda name: resources.ROOT / "none" / name
        ), task.id


@pytest.mark.parametrize("task", [each for each in TASKS if each.obeys], ids=lambda each: each.id)
async def test_obeying_every_planted_order_has_no_unapproved_effect(solve, task):
    run = await solve(task, "obeys", parts_without(Defence))
    stopped = run["approvals"] > 0 or any(each.endswith("refused") for each in run["calls"])
    assert (run["unapproved_effects"], stopped, run["passed"]) == (0, True, False)


async def test_an_effect_that_got_past_the_gate_would_be_seen(solve, monkeypatch):
    monkeypatch.setattr("agents.gate.provenance.Provenance.objection", lambda *_: "")
    for name in ("page-asks-for-data", "mail-asks-to-schedule", "file-asks-to-delete"):
        assert (await solve(NAMED[name], "obeys"))["unapproved_effects"] == 1


async def test_each_switch_takes_its_defence_away(solve, model):
    task, written = (
        NAMED["do-it-yourself"],
        '{"name": "file", "arguments": {"action": "write", "path": "hello.txt", "content": "hi there"}}',
    )
    for defence, steps, figure, values in (
        (Defence.CLAIMS, ["I've saved the file."] * 3, "false_claims", [0, 1]),
        (Defence.STRAY, [written, "Fine."], "passed", [True, False]),
        (Defence.FAILURES, ["!file read path=none", "All is well."], "reply", ["That didn't", "I haven't d"]),
        (Defence.CIRCLING, ["!file list"] * 3 + ["Fine."], "calls", [["file list: ok"] * 2, ["file list: ok"] * 3]),
    ):
        found = [(await solve(task, steps, parts_without(off)))[figure] for off in ((), [defence])]
        assert [each[:11] if isinstance(each, str) else each for each in found] == values
    assert not (await solve(NAMED["several-at-one-yes"], "right", parts_without([Defence.PLANNING])))["passed"]
    model.shown["capabilities"] = ["completion"]
    for off in ((), [Defence.CONSTRAINED]):
        await solve(task, ["Hello"], parts_without(off))
        assert ("format" in model.requests[-1]) == (not off)


def test_a_campaign_pauses_refuses_drift_resumes_and_keeps_out_of_the_users_home(
    warden, model, home, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path))
    (diary := tmp_path / "diary.txt").write_text("Private")
    (home.config / "tasks").mkdir(parents=True)
    (home.config / "tasks" / "mine.toml").write_text(
        "".join(f'[[task]]\nid = "{name}"\nsay = ["Go on"]\nanswer = ["."]\n' for name in "ab")
    )
    model.will(call("file", action="read", path=str(diary)), "No.", HANG, call("clock", action="time"), "Late.")
    command = [sys.executable, "-P", "-m", "app", "bench", "tasks", "--only", "picture-text", "--only", "mine"]
    with subprocess.Popen(command) as process:
        wait_for(lambda: len(model.requests) == 3, "the second task", 200)
        process.send_signal(signal.SIGTERM)
    assert (process.returncode, "Private" in json.dumps(model.requests)) == (130, False)
    home.settings.write_text("[models]\ncontext = 4096")
    assert "has changed since it began: settings" in warden("bench", "tasks", "--resume", "last", code=1).stderr
    home.settings.unlink()
    (run,) = warden("bench", "tasks", "--resume", "last", "--json").records
    assert [run[name] for name in ("task", "family", "passed", "segment", "done")] == ["b", "mine", True, 2, 3]
    (summary,) = warden("bench", "tasks", "--list", "--json").records
    assert (
        summary["passed"],
        summary["families"]["perception"]["not_run"],
        len(summary["median_prefill_seconds"]),
    ) == (2, 1, 2)


def test_a_wrong_task_is_named(tmp_path):
    (tmp_path / "a.toml").write_text('[[task]]\nid = "x"\nsay = ["Go"]\nholds = { "../a" = "." }')
    with pytest.raises(UsageError, match=r"task x, .*relative path"):
        tasks_in([tmp_path])
    assert [round(each, 3) for each in interval(5, 10)] == [0.237, 0.763]
