import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from app.bench.room import RunningApp, free_address, wait_for
from app.install import ollama_server
from app.paths import Home
from tests.e2e.conftest import Person
from tests.support.fetch import ollama_program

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
    assert re.search(r"for (5|five) minutes", answer)
    assert '"seconds": 300' in app.command("audit", "--json").stdout


def test_an_ollama_started_from_set_up_is_restarted_and_ends_with_warden(screen, room, app, settings, tmp_path):
    url = free_address()
    room.env |= {"OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1", "XDG_DATA_HOME": str(tmp_path)}
    room.env |= {"OLLAMA_MODELS": str(tmp_path / "models")}
    app.start()
    screen.click("Open Set-up")
    screen.scroll_to("Check again")
    (folder := Home.from_environment(room.env).programs / "ollama" / "bin").mkdir(parents=True)
    (folder / "ollama").symlink_to(ollama_program())
    screen.click("Check again", "button")
    assert screen.find(f"Running at {url}")

    (server,) = (each for each in psutil.Process(app.process.pid).children() if each.cmdline()[-1:] == ["serve"])
    server.kill()
    wait_for(lambda: not server.is_running() and ollama_server.version(url), "Ollama to be started again")
    app.quit()
    assert ollama_server.version(url) is None
