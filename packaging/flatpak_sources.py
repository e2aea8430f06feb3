"""Writes the Flatpak's Python sources from uv.lock, each pinned by its hash. Run it whenever the lock changes."""

import json
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from packaging.markers import Marker
from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import parse_wheel_filename

HERE = Path(__file__).parent
PYTHON, GLIBC = (3, 13), 41
ARCHITECTURES = ("x86_64", "aarch64")
FROM_THE_BASE = ("pyside6-essentials", "shiboken6")
ENVIRONMENT, SITE = "/app/lib/warden", "lib/python{}.{}/site-packages".format(*PYTHON)
Entry = dict[str, Any]


def _needed(lock: list[Entry], roots: list[Entry], machine: str) -> list[Entry]:
    version = "{}.{}".format(*PYTHON)
    place = {"python_version": version, "python_full_version": f"{version}.0", "platform_machine": machine}
    found: dict[str, Entry] = {}
    waiting, seen = list(roots), []
    while waiting:
        need = waiting.pop()
        if need in seen or ("marker" in need and not Marker(need["marker"]).evaluate(place)):
            continue
        seen.append(need)
        found[need["name"]] = package = next(
            each
            for each in lock
            if (each["name"], each["version"]) == (need["name"], need.get("version", each["version"]))
        )
        waiting += package.get("dependencies", [])
        waiting += [each for extra in need.get("extra", ()) for each in package["optional-dependencies"][extra]]
    return [found[name] for name in sorted(found) if name not in FROM_THE_BASE]


def _best_file(package: Entry, machine: str) -> Entry:
    names = [*(f"manylinux_2_{minor}" for minor in range(GLIBC, 4, -1)), "manylinux2014", "manylinux1"]
    platforms, interpreter = [f"{name}_{machine}" for name in names], "cp{}{}".format(*PYTHON)
    wheels = {
        tag: wheel
        for wheel in package.get("wheels", ())
        for tag in parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]
    }
    tags = (*cpython_tags(PYTHON, [interpreter], platforms), *compatible_tags(PYTHON, interpreter, platforms))
    if best := next((wheels[tag] for tag in tags if tag in wheels), None if wheels else package.get("sdist")):
        return dict(best)
    sys.exit(f"{package['name']} {package['version']} has no wheel for {machine}. Lock a version that has one.")


def _sources(lock: list[Entry], roots: list[Entry], folder: str) -> list[Entry]:
    users: dict[tuple[str, str], list[str]] = {}
    for machine in ARCHITECTURES:
        for file in (_best_file(each, machine) for each in _needed(lock, roots, machine)):
            users.setdefault((file["url"], file["hash"].removeprefix("sha256:")), []).append(machine)
    return [
        {"type": "file", "url": url, "sha256": digest, "dest": folder}
        | ({"only-arches": machines} if len(machines) < len(ARCHITECTURES) else {})
        for (url, digest), machines in sorted(users.items(), key=lambda each: each[0][0].rpartition("/")[2].lower())
    ]


def _lines(entries: Iterable[object]) -> str:
    return "[\n" + ",\n".join(f"  {json.dumps(each)}" for each in entries) + "\n]"


def files() -> dict[Path, str]:
    lock = tomllib.loads((HERE.parent / "uv.lock").read_text())["package"]
    own = next(each for each in lock if each["name"] == "warden-assistant")
    tools = _sources(lock, own["dev-dependencies"]["build"], "wheels")
    commands = (
        f"python3 -m venv --without-pip {ENVIRONMENT}",
        # The runtime shows pip the base's packages too, and the base's clean-up removes some of those.
        f"python3 -m pip --python {ENVIRONMENT}/bin/python install --ignore-installed --no-index --no-deps "
        "-f wheels needed/*",
        f"echo /app/{SITE} > {ENVIRONMENT}/{SITE}/base-app.pth",
    )
    sources = [*_sources(lock, own["dependencies"], "needed"), *tools]
    module = f'"name": "python-dependencies", "buildsystem": "simple", "build-commands": {_lines(commands)}'
    return {
        HERE / "python-build-tools.json": f"{_lines(tools)}\n",
        HERE / "python-dependencies.json": f'{{{module}, "sources": {_lines(sources)}}}\n',
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
