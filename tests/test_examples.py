"""Runs the worked examples of docs/extending.md."""

import re
import sys
from pathlib import Path

import pytest

from agents.contracts.approval import Decision
from tests.support.scripted import call

FILES = dict(
    re.findall(
        r"(?s)`([^`\n]+)`:\n\n```\w+\n(.*?)```", (Path(__file__).parents[1] / "docs" / "extending.md").read_text()
    )
)


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(FILES[name])


@pytest.mark.timeout(200)
async def test_the_mcp_server(user, home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), ":")
    put(tmp_path, "dice.py")
    put(home.config, "mcp.json")
    await user.hub.load()
    await user.hub.settle(100)
    user.decision = Decision.ONCE
    assert (await user.calls("dice__roll", sides=1)).result == "1"


async def test_the_skill(models, user, model, home):
    put(home.config, "skills/expense-claim/SKILL.md")
    model.will(call("skill", action="load", name="expense-claim"), "Which receipts?")
    assert "one row for each receipt" in (await user.ask("Help me claim my travel expenses")).calls[0].result
    assert "Skill expense-claim" in model.requests[0]["messages"][-1]["content"]


def test_the_project_tool(warden, tmp_path, monkeypatch):
    put(tmp_path, *(name for name in FILES if name.startswith(".warden")))
    (tmp_path / "a.txt").write_text("TODO: mend\n")
    monkeypatch.chdir(tmp_path)
    assert warden("tools", "loose-ends", "a.txt").stdout == "1:TODO: mend\n"
    assert "FAIL" not in warden("tools", "--check").stdout
