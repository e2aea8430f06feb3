import re
import subprocess
import sys
from pathlib import Path

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome, Tier
from agents.contracts.events import CallOutput
from agents.contracts.tool import MAX_RESULT


async def test_a_failure_gives_its_status_and_output(user):
    user.decision = Decision.ONCE
    receipt = await user.calls("shell", command="echo oops >&2; exit 4")
    assert (receipt.outcome, receipt.result) == (Outcome.FAILED, "The command ended with status 4.\noops")


async def test_long_output_keeps_its_start_and_end(user):
    user.decision = Decision.ONCE
    result = (await user.calls("shell", command="seq 200000")).result
    assert result.startswith("1\n2\n")
    assert result.endswith("200000")
    assert len(result) < MAX_RESULT + 100


async def test_the_rest_of_a_long_result_comes_on_request(user):
    cut = (await user.calls("shell", command="seq 5000")).result
    start = int(re.search(r"id=1, start=(\d+)", cut)[1])
    rest = (await user.calls("more", action="result", id=1, start=start)).result
    assert (cut[:start] + rest).startswith("\n".join(map(str, range(1, 1500))))


async def test_the_working_directory_persists_but_not_from_an_attempt_that_was_turned_down(user, home):
    (home.workspace / "a b").mkdir()
    await user.calls("shell", command="cd 'a b'")
    assert (await user.calls("shell", command="cd ..; touch made")).outcome is Outcome.DENIED
    assert (await user.calls("shell", command="pwd")).result == str(home.workspace / "a b")
    assert user.questions[0].reason.startswith(f"It wants to change {home.workspace}/made.")


@pytest.mark.parametrize("outside", [False, True])
async def test_output_streams_and_a_time_out_ends_even_what_has_detached(user, outside):
    user.decision = Decision.ONCE
    command = "(setsid sh -c 'echo $$; exec sleep 60' &); sleep 60"
    receipt = await user.calls("shell", command=command, seconds=1, outside=outside)
    stopped, pid = receipt.result.splitlines()
    assert (receipt.outcome, stopped) == (Outcome.FAILED, "It took longer than 1 second and was stopped.")
    assert CallOutput(pid) in user.events
    assert not Path(f"/proc/{pid}").exists()  # noqa: ASYNC240


async def test_a_change_that_the_sandbox_stopped_is_never_passed_off_as_done(user, home):
    (home.workspace / "kept").touch()
    receipt = await user.calls("shell", command="rm kept 2>/dev/null; echo removed")
    assert f"didn't let it change {home.workspace}/kept" in receipt.result


async def test_where_no_sandbox_works_every_command_asks(user, monkeypatch):
    monkeypatch.setattr(
        "agents.platform.sandbox.syscalls.compiled", lambda: {"program": "", "install": -1, "watched": []}
    )
    assert (await user.calls("shell", command="echo hello")).outcome is Outcome.DENIED
    assert "No sandbox works here" in user.questions[0].reason


async def test_root_goes_through_polkit_and_other_commands_cannot_gain_rights(user, tmp_path, monkeypatch):
    (tmp_path / "pkexec").write_text('#!/bin/sh\necho "polkit: $*"; grep NoNewPrivs /proc/self/status')
    (tmp_path / "pkexec").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    user.decision = Decision.SESSION
    receipt = await user.calls("shell", command="sudo -E apt update")
    assert (receipt.tier, user.questions[0].scope) == (Tier.NEVER_GRANTABLE, "")
    assert re.fullmatch(r"polkit: .* apt update\nNoNewPrivs:\t\d", receipt.result)
    hidden = await user.calls("shell", command="grep NoNewPrivs /proc/self/status", outside=True)
    assert hidden.result.endswith("1")


def test_the_kernel_guards_vaults_and_files_without_the_keeper(tmp_path):
    for name in ("vault", "plain", "scratch"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a").write_text(name)
    code = f"""
import os
from agents.platform.sandbox import landlock
landlock.prctl(38, 1)
landlock.confine(["{tmp_path}/vault"], "{tmp_path}/plain", "{tmp_path}/scratch")
os.system("cd {tmp_path}; cat vault/a plain/a; rm */a")
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "plain"
    assert sorted(path.parent.name for path in tmp_path.glob("*/a")) == ["plain", "vault"]


async def test_what_was_made_in_the_scratch_folder_can_be_copied_out_after_a_yes(user, home):
    user.decision = Decision.ONCE
    await user.calls("shell", command="echo made > $TMPDIR/a")
    await user.calls("shell", command="cp $TMPDIR/a .")
    assert ((home.workspace / "a").read_text(), len(user.questions)) == ("made\n", 1)
