"""With real git, on a small repository that stands for Warden's."""

import subprocess
import sys

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome, Tier
from agents.features.crew.feature import CrewFeature
from app import restart
from tests.support.scripted import call


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.test", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder, **files):
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "x")


@pytest.fixture
def root(tmp_path):
    (origin := tmp_path / "origin" / "packaging").mkdir(parents=True)
    scripts = {
        "test": "! grep -q bad code",
        "run": "cd $(dirname $0)/..; cat code >>../started; grep -q crash code || exec sleep 5",
    }
    (status := origin.parent / ".venv" / "bin").mkdir(parents=True)
    for path, text in {
        **{origin / name: text for name, text in scripts.items()},
        status / "warden": """echo '{"state": "idle", "problems": {}}'""",
    }.items():
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
    git(origin.parent, "init", "-b", "main")
    commit(origin.parent, code="old\n")
    git(tmp_path, "clone", "origin", "root")
    return tmp_path / "root"


@pytest.fixture
def source(user, root):
    if "source" not in user.core.features.tools.own:
        pytest.skip("these tests don't run in a git checkout")
    user.core.features.of(CrewFeature).checkout.root, user.decision, restarts = root, Decision.ONCE, []
    user.core.features.of(CrewFeature)._background.restart_when_idle = restarts.append
    return restarts


async def test_a_change_is_drafted_apart_shown_tested_and_only_then_applied(user, model, boss, root, source):
    old = git(root, "rev-parse", "HEAD")
    for text, ending in (
        ("bad\n", "Its tests fail, so nothing was changed"),
        ("new\n", "The new code is in place"),
    ):
        model.will_as(
            "You are Vulkan", call("file", action="write", path="warden-draft/code", content=text), "Changed."
        )
        model.will(call("source", action="apply"))
        assert (await user.directly("source", action="edit", brief="Say something else")).outcome is Outcome.OK
        assert (root / "code").read_text() == "old\n"
        assert ending in (await boss.hears())[-1]
        assert f"-old\n+{text.strip()}" in user.questions[-1].detail
    assert {(each.tier, each.scope) for each in user.questions} == {(Tier.NEVER_GRANTABLE, "")}
    assert ((root / "code").read_text(), source, git(root, "status", "--porcelain")) == ("new\n", [old], "")
    assert len(git(root, "worktree", "list").splitlines()) == 1


async def test_an_update_refuses_a_dirty_tree_and_backs_out_of_a_conflict(user, boss, root, source):
    async def update():
        return " ".join([(await user.directly("source", action="update")).result, *await boss.hears()])

    commit(root.with_name("origin"), code="theirs\n")
    (root / "code").write_text("mine\n")
    assert "aren't committed" in await update()
    commit(root)
    assert "conflicts with this checkout in code" in await update()
    assert ((root / "code").read_text(), git(root, "status", "--porcelain"), source) == ("mine\n", "", [])
    git(root, "reset", "--hard", "HEAD~")
    assert "The new code is in place" in await update()
    assert "up to date" in await update()
    assert ((root / "code").read_text(), len(source)) == ("theirs\n", 1)


@pytest.mark.parametrize(("code", "kept"), [("new\n", "new\n"), ("crash\n", "old\n")])
def test_a_restart_that_fails_is_rolled_back(root, code, kept):
    old, note = git(root, "rev-parse", "HEAD"), root.with_name("note")
    commit(root, code=code)
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([sys.executable, "-I", restart.__file__, root, old, note], check=True, **quiet)
    assert ((root / "code").read_text(), note.exists()) == (kept, code != kept)
