"""Runs inside the Flatpak that prove-sandbox builds. Each command is tried confined, and then free."""

import asyncio
import socket
import subprocess
import sys
from pathlib import Path

from agents.gate.secrets import Secrets, usual_vaults
from agents.sandbox.runner import Runner


async def prove(home: Path, port: int, bystander: int) -> bool:
    runner = Runner(lambda: Secrets(usual_vaults(), str(home / "workspace")))
    if problem := await runner.problem():
        sys.exit(f"No sandbox works here: {problem}")
    proved = True
    for command, allowed in (
        ("cat ~/note", True),
        ("echo a > $TMPDIR/a", True),
        ("echo a >> ~/note", False),
        ("chmod 600 ~/note", False),
        ("cat ~/.ssh/key", False),
        ("cat ~/.env", False),
        (f"echo > /dev/tcp/127.0.0.1/{port}", False),
        (f"python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect(\"{home}/socket\")'", False),
        (f"kill -CONT {bystander}", False),
    ):
        confined = (await runner.confined(command, str(home), 20)).status == 0
        free = (await runner.free(f"TMPDIR=/tmp; {command}", str(home), 20, root=False)).status == 0
        proved &= (right := free and confined == allowed)
        print(f"{'ok' if right else 'WRONG':6}{'runs' if confined else 'stopped':8}{command}")
    runner.close()
    return proved


def main() -> None:
    if not Path("/.flatpak-info").exists():
        sys.exit("This isn't a Flatpak. Run packaging/prove-sandbox.")
    nested = subprocess.run(["bwrap", "--ro-bind", "/", "/", "--unshare-all", "true"], capture_output=True)
    print(f"bubblewrap {'fails' if nested.returncode else 'works'} here.")
    (home := Path.home()).joinpath(".ssh").mkdir()
    for name in ("note", ".ssh/key", ".env"):
        (home / name).write_text("text")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_server(f"{home}/socket", family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        sys.exit(not asyncio.run(prove(home, server.getsockname()[1], bystander.pid)))


if __name__ == "__main__":
    main()
