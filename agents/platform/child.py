"""Work that a bad file could make endless or huge runs in a process of its own, which can be ended."""

import asyncio
import contextlib
import importlib
import marshal
import os
import resource
import sys
from typing import Any

from agents.contracts.errors import ToolError

MOST_MEMORY = 1 << 30


async def within(seconds: float, late: str, function: str, *arguments: Any) -> Any:
    """Calls `function` as `apart` does, and raises ToolError with the text `late` when the time is up."""
    try:
        async with asyncio.timeout(seconds):
            return await apart(function, *arguments)
    except TimeoutError:
        raise ToolError(late) from None


async def apart(function: str, *arguments: Any) -> Any:
    """Calls "module:name" in a child process, with plain values. A ToolError there is raised again here."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, function),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        answer, complaint = await process.communicate(marshal.dumps(arguments))
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2][:200] or "it crashed"
        raise ToolError(f"The program that does this gave up ({cause}). The file may be damaged.")
    error, value = marshal.loads(answer)
    if error:
        raise ToolError(error)
    return value


def give_way() -> None:
    """In a child process: from now on it gets the processor and the disk only when nothing else wants them."""
    import psutil

    os.nice(19)
    with contextlib.suppress(OSError, psutil.Error):
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        psutil.Process().ionice(psutil.IOPRIO_CLASS_IDLE)


def _serve(function: str) -> None:
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    module, _, name = function.partition(":")
    error = ""
    value = None
    try:
        with contextlib.redirect_stdout(sys.stderr):
            value = getattr(importlib.import_module(module), name)(*marshal.loads(sys.stdin.buffer.read()))
    except ToolError as refusal:
        error = str(refusal)
    except MemoryError:
        error = "That needs more than 1 GB of memory. Split the file into smaller ones."
    except OSError as failure:
        error = f"{failure.strerror or failure}: {failure.filename or 'the file'}"
    sys.stdout.buffer.write(marshal.dumps((error, value)))


if __name__ == "__main__":
    _serve(sys.argv[1])
