import json
import subprocess

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Call, Outcome, Tier
from agents.features.shell import project_care
from agents.features.shell.project import Project
from agents.seat.turn import Turn

TOOL = (
    "import os\nfrom warden_tool import wrap\nname = {0!r}\nsummary = 'Does {0}'\nusage = '{0} X'\ncommands = "
    "[]\nprobe = lambda: True\nrun = {1}\n"
)


def write(root, roles=None, replaces=None, **runs):
    (folder := root / ".warden" / "tools").mkdir(parents=True, exist_ok=True)
    for name, value in (("index", list(runs)), ("roles", roles or {}), ("replaces", replaces or {})):
        (folder / f"{name}.json").write_text(json.dumps(value))
    for name, run in runs.items():
        (folder / f"{name}.py").write_text(TOOL.format(name, run))


@pytest.fixture
def root(tmp_path, monkeypatch):
    (inner := tmp_path / "repo" / "src").mkdir(parents=True)
    script = (
        "git init -q && git -c user.name=T -c user.email=t@example.test commit -q --allow-empty -m x && git "
        "worktree add -q ../tree"
    )
    subprocess.run(script, shell=True, cwd=inner.parent, check=True)
    monkeypatch.chdir(inner)
    return inner.parent


def test_init_passes_the_check_and_never_overwrites(warden, root):
    warden("tools", "--check", code=1)
    warden("tools", "--init")
    assert {line[:2] for line in warden("tools", "--check").stdout.splitlines()} == {"OK"}
    (tool := root / ".warden" / "tools" / "changes.py").write_text(text := tool.read_text().replace("List", "Show"))
    warden("tools", "--init")
    assert (tool.read_text(), "WARN skill" in warden("tools", "--check").stdout) == (text, True)
    warden("tools", "--skill")
    assert "Show the files" in (root / project_care.SKILL).read_text()


def test_running_tools_and_roles(warden, root, monkeypatch):
    where = "lambda args: print(os.getcwd(), os.environ['WARDEN_MAIN_ROOT']) or 4"
    write(
        root,
        {"verify": "say", "where": "say", "loop": "verify"},
        say="wrap('printf \"<%s>\"')",
        where=where,
        crash="lambda a: 1 / 0",
        odd="lambda a: True",
    )
    (root / ".warden" / "tools" / "unlisted.py").write_text("raise SystemExit(9)")
    assert warden("tools", "verify", "a b", "$(x); '", "--init").stdout == "<a b><$(x); '><--init>"
    assert warden("tools", "where", code=4).stdout == f"{root} {root}\n"
    assert warden("tools", "say", "-h").stdout.startswith("usage: warden tools say X")
    assert "is a role" in warden("tools", "loop", code=1).stderr
    assert "returned True" in warden("tools", "odd", code=1).stderr
    assert subprocess.run(Project(root).command("run", "crash"), capture_output=True).returncode == 1
    warden("tools", "unlisted", code=3)
    assert [each[:2] for each in project_care.check(Project(root))][:4] == [
        ("OK", "index"),
        ("FAIL", "roles"),
        ("OK", "replacements"),
        ("SKIP", "skill"),
    ]
    write(tree := root.with_name("tree"), where=where)
    monkeypatch.chdir(tree)
    assert warden("tools", "where", code=4).stdout == f"{tree} {root}\n"


async def test_the_seat_loads_only_trusted_tools_and_a_role_from_the_main_checkout(user, root):
    async def repo(action, *args, name="", path=root, turn=0):
        wish = {"action": action, "path": str(path), "name": name, "args": args}
        return await user.core.gate.run(Call("repo", wish), Turn(turn, "Go on", user.channel, lambda _: None))

    roles = {"verify": "check", "tickets": "jira", "pr": "forge"}
    write(
        root,
        roles,
        {"check": ["true x"]},
        check="wrap('echo main in $PWD')",
        jira="wrap('echo')",
        forge="wrap('cat state #')",
    )
    write(tree := root.with_name("tree"), roles, check="wrap('echo tree')")
    assert [(await repo("run", name="verify")).outcome, (await repo("list")).outcome] == [
        Outcome.REFUSED,
        Outcome.DENIED,
    ]
    user.decision = Decision.ONCE
    assert "`check X`: Does check. Role: verify." in (await repo("list")).result
    assert (user.questions[-1].tier, "echo main" in user.questions[-1].detail) == (Tier.NEVER_GRANTABLE, True)
    assert (await repo("run", name="verify", path=tree, turn=-1)).result == f"main in {tree}"
    assert (await repo("run", name="check", path=tree)).outcome is Outcome.REFUSED
    for state, outcome in (("OPEN", Outcome.REFUSED), ("MERGED", Outcome.OK)):
        (root / "state").write_text(state)
        assert (await repo("run", "done", "7", name="tickets")).outcome is outcome
    assert len(user.questions) == 2

    for command in (f"cd {root}; A=1 /bin/true x y", "echo true x --token s3cr3t", "echo true x --token s3cr3t"):
        result = (await user.directly("shell", command=command)).result
        assert ('name "check"' in result) == command.startswith("cd")
    records = list(project_care.usage(Project(root), await user.core.records.audit.latest(100)))
    assert [(each.get("tool"), each.get("command"), each["calls"]) for each in records] == [
        ("check", None, 1),
        ("jira", None, 1),
        ("forge", None, 0),
        ("check", "true x", 1),
        (None, "echo true x --token [masked]", 2),
    ]
    (root / ".warden" / "tools" / "roles.json").write_text('{"verify": "jira"}')
    assert "roles have changed" in (await repo("run", name="verify", turn=-1)).result
