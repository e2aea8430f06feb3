import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from app.bench.room import RunningApp
from tests.e2e.conftest import Person

ROOT = Path(__file__).parents[2]


def run(*command, cwd=ROOT):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_does_the_same_job(source, tmp_path, room, settings, speak, transcriber):
    copy, environment = tmp_path / "copy", tmp_path / "environment"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, cwd=copy)
        (package,) = tmp_path.glob("*.whl")
    else:
        run("git", "init", cwd=copy)
        run("git", "add", ".", cwd=copy)
        run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "test", cwd=copy)
        package = f"git+file://{copy}"
    pins = tmp_path / "pins.txt"
    pins.write_text(run("uv", "export", "--frozen", "--no-hashes", "--no-emit-project"))
    run("uv", "venv", "--python", sys.executable, environment)
    run("uv", "pip", "install", "--python", environment, "--constraints", pins, package, cwd=tmp_path)
    shutil.rmtree(copy)
    assert not list(environment.glob("lib/*/site-packages/torch"))

    app = RunningApp(room, [environment / "bin" / "warden"])
    app.start()
    answer = Person(room, app, speak, transcriber).asks("set a timer for five minutes.")
    assert re.search(r"set for (5|five) minutes", answer)
    assert '"seconds": 300' in app.command("audit", "--json").stdout
