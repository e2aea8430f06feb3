"""Loads one of a repository's tools, in a process of its own: `FOLDER describe|probe|run NAME [ARGS]`.

A tool imports this file as `warden_tool`.
"""

import contextlib
import json
import runpy
import subprocess
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def wrap(*command: str) -> Callable[[Sequence[str]], int]:
    """A `run` for any command: its words, or one line of shell. Arguments are added as they are, never as shell."""
    words = ["bash", "-c", f'{command[0]} "$@"', "warden-tool"] if len(command) == 1 else list(command)

    def run(args: Sequence[str]) -> int:
        sys.stdout.flush()
        try:
            status = subprocess.run([*words, *args]).returncode
        except FileNotFoundError:
            print(f"{words[0]} isn't installed.", file=sys.stderr)
            return 127
        return status if status >= 0 else 128 - status

    return run


def _loaded(folder: Path, name: str) -> dict[str, Any]:
    sys.modules["warden_tool"] = sys.modules[__name__]
    sys.dont_write_bytecode = True
    sys.path.append(str(folder))
    with contextlib.redirect_stdout(sys.stderr):
        tool = runpy.run_path(str(folder / f"{name}.py"))
    kinds = {"name": str, "summary": str, "usage": str, "commands": list | tuple}
    wrong = [key for key, kind in kinds.items() if not isinstance(tool.get(key), kind)]
    wrong += [key for key in ("probe", "run") if not callable(tool.get(key))]
    if wrong or tool["name"] != name:
        sys.exit(f"{name}.py lacks {', '.join(wrong)}." if wrong else f"{name}.py calls itself {tool['name']}.")
    return tool


def main(folder: str, verb: str, name: str, *args: str) -> int:
    try:
        tool = _loaded(Path(folder), name)
        if verb == "describe":
            print(
                json.dumps(
                    {
                        "name": name,
                        "summary": tool["summary"],
                        "usage": tool["usage"],
                        "commands": [*map(str, tool["commands"])],
                    }
                )
            )
            return 0
        value = tool["probe"]() if verb == "probe" else tool["run"](list(args))
    except Exception:
        traceback.print_exc()
        return 1
    if verb == "probe" and isinstance(value, bool | str):
        print(json.dumps(value))
        return 0
    if verb == "run" and type(value) is int and 0 <= value <= 255:
        return value
    sys.exit(
        f"{name}'s {verb} returned {value!r:.60}, "
        f"not {'True or a reason' if verb == 'probe' else 'a status from 0 to 255'}."
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
