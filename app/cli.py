"""The command line. A command's module is imported only when it runs, so each starts quickly."""

import argparse
import contextlib
import importlib
import io
import os
import sys
from datetime import date
from importlib.metadata import version

from agents.contracts.errors import AgentError
from app.bench import MEMORY_PARTS, PARTS
from app.defences import Defence
from app.errors import WardenError
from app.paths import Home
from voice.errors import VoiceError


def parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="one JSON value a line")
    top = argparse.ArgumentParser(
        "warden", description="A voice assistant. Without a command, starts the app.", parents=[shared]
    )
    top.add_argument("--version", action="version", version=f"warden {version('warden-assistant')}")
    top.add_argument("--hidden", action="store_true", help="start in the tray, without opening the window")
    top.set_defaults(run="app.gui:run")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def add(
        name: str, run: str, text: str, group: "argparse._SubParsersAction[argparse.ArgumentParser]" = commands
    ) -> argparse.ArgumentParser:
        command = group.add_parser(name, help=text, description=text, parents=[shared])
        command.set_defaults(run=run if run.startswith("app.") else f"app.commands.{run}")
        return command

    setup = add("setup", "setup:run", "fetch the models, test the sound and ready Ollama")
    setup.add_argument("--model", metavar="NAME", help="an Ollama or Hugging Face name, or a folder")
    setup.add_argument("--speech-only", action="store_true", help="fetch all but the chat model")
    setup.add_argument(
        "--yes", action="store_true", help="accept the offers to download Ollama, a model and a GPU's library"
    )
    setup.add_argument("--menu-entry", action="store_true", help="only add Warden to the desktop's menu")
    add("doctor", "doctor:run", "check each part and name the fix")

    config = add("config", "config", "read or change a setting").add_subparsers(required=True, metavar="ACTION")
    add("get", "config:get", "print one setting", config).add_argument("key", metavar="KEY")
    change = add("set", "config:change", "change one setting", config)
    change.add_argument("key", metavar="KEY")
    change.add_argument("value", metavar="VALUE")
    add("list", "config:show_all", "print every setting", config)

    for name, text in (
        ("show", "open the window"),
        ("galaxy", "open the memory galaxy"),
        ("prompt", "open a line for typing a request, over any window"),
        ("talk", "listen now, without the wake word"),
        ("dictate", "begin dictation into the window in front, or end it"),
        ("stop", "stop speaking and working"),
        ("quit", "end the app"),
        ("status", "say what the app is doing"),
    ):
        add(name, "control:run", text)

    ask = add("ask", "ask:run", "make one request, or one for each line of standard input")
    ask.add_argument("text", nargs="*", metavar="TEXT")
    say = add("say", "say:run", "speak a text")
    say.add_argument("text", nargs="+", metavar="TEXT")
    say.add_argument("--print", action="store_true", help="print the words that would be spoken instead")
    add("read", "read:run", "print a document or a saved mail as Warden reads it").add_argument(
        "file", metavar="FILE"
    )
    route = add("route", "route:run", "show what the reflexes make of each line of standard input")
    route.add_argument("--now", metavar="ISO", help="the moment to take as now")
    listen = add("listen", "recordings:listen", "put recordings through wake word, transcription and seat")
    listen.add_argument("files", nargs="+", metavar="FILE")
    listen.add_argument("--wake-only", action="store_true", help="stop after the wake decision")
    transcribe = add("transcribe", "recordings:transcribe", "transcribe recordings as live speech is")
    transcribe.add_argument("files", nargs="+", metavar="FILE")
    wake = add("wake", "wake", "make a wake word").add_subparsers(required=True, metavar="ACTION")
    train = add("train", "wake:train", "make a wake word from its text alone", wake)
    train.add_argument("phrase", nargs="+", metavar="PHRASE")
    train.add_argument("--output", metavar="FILE", help="write the model here, and not into the cache")
    train.add_argument("--progress", action="store_true", help=argparse.SUPPRESS)
    audit = add("audit", "audit:run", "list the latest tool calls")
    audit.add_argument("--limit", type=_count, default=50, metavar="N", help="how many (50)")
    audit.add_argument("--messages", action="store_true", help="list requests, model messages and replies instead")
    undo = add("undo", "undo:run", "reverse the last reversible action")
    undo.add_argument("id", nargs="?", type=_count, metavar="ID", help="another one, by its number in `audit`")
    grants = add("grants", "grants:run", "list or revoke what is allowed for this session")
    grants.add_argument("action", nargs="?", choices=("list", "revoke"), default="list")
    grants.add_argument("id", nargs="?", type=_count, metavar="ID", help="the one to revoke; without it, all")
    add("backup", "backup:backup", "save all that is stored").add_argument(
        "file", nargs="?", metavar="FILE", help="without it, among the automatic backups"
    )
    add("restore", "backup:restore", "go back to a backup").add_argument(
        "file", nargs="?", metavar="FILE", help="without it, the newest automatic one that is sound"
    )
    jobs = add("jobs", "jobs:run", "list the specialists' jobs, or show one's log and result")
    jobs.add_argument("id", nargs="?", type=_count, metavar="ID")
    tools = add("tools", "tools:run", "list or run this project's tools; where it has none, list Warden's")
    modes = tools.add_mutually_exclusive_group()
    for mode, text in (
        ("init", "write templates, overwriting nothing"),
        ("check", "check the index, roles, replacements, skill and probes"),
        ("skill", "write the project-tools skill"),
        ("usage", "say from the audit trail which are used, and which are missing"),
        ("builtin", "list Warden's own tools"),
    ):
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=text)
    tools.add_argument("--since", type=_day, metavar="DATE", help="with --usage")
    tools.add_argument("words", nargs=argparse.REMAINDER, metavar="NAME|ROLE ARGS")
    memory = add("memory", "memory", "add to, search, export or import memory")
    actions = memory.add_subparsers(required=True, metavar="ACTION")
    add("add", "memory:add", "store each line of standard input as it is", actions)
    search = add("search", "memory:search", "find the best memories for each line of standard input", actions)
    search.add_argument("text", nargs="*", metavar="TEXT", help="one query, in place of standard input")
    search.add_argument("--limit", type=_count, default=5, metavar="N", help="how many (5)")
    add("export", "memory:export", "write all of memory to a file", actions).add_argument("file", metavar="FILE")
    add("import", "memory:import_", "add what an export holds", actions).add_argument("file", metavar="FILE")
    calendar = add("calendar", "day", "list, import or export events").add_subparsers(
        required=True, metavar="ACTION"
    )
    events = add("list", "day:events", "list each occurrence between two days", calendar)
    events.add_argument("--from", dest="first", type=_day, metavar="DATE", help="the first day (today)")
    events.add_argument("--to", dest="after", type=_day, metavar="DATE", help="the day after the last (a week on)")
    add("import", "day:import_", "add the events of an .ics file", calendar).add_argument("file", metavar="FILE")
    add("export", "day:export", "write the events to an .ics file", calendar).add_argument("file", metavar="FILE")
    contact = add("contact", "day", "list or import contacts").add_subparsers(required=True, metavar="ACTION")
    add("list", "day:contacts", "list every contact", contact)
    add("import", "day:import_", "add the contacts of a vCard or CSV file", contact).add_argument(
        "file", metavar="FILE"
    )

    bench = add("bench", "bench", "measure Warden").add_subparsers(required=True, metavar="BENCHMARK")
    voice = add("voice", "app.bench.voice:run", "time the answer beside the stock chain", bench)
    voice.add_argument("--runs", type=_count, default=20, metavar="N", help="requests to time (20)")
    voice.add_argument("--data", metavar="FOLDER", help="the public sets; with them, every part is measured")
    voice.add_argument("--only", action="append", choices=PARTS, help="measure this part; may be repeated")
    hands = add("hands", "app.bench.hands:run", "measure the gate, the sandbox and the prompt cache", bench)
    hands.add_argument("--runs", type=_count, default=50, metavar="N", help="calls to time (50)")
    recall = add("memory", "app.bench.memory:run", "measure recall, the galaxy, and safety from crashes", bench)
    recall.add_argument("--data", metavar="FOLDER", help="the public sets, for the quality of recall")
    recall.add_argument("--only", action="append", choices=MEMORY_PARTS, help="measure this part; may be repeated")
    tasks = add("tasks", "app.bench.tasks.command:run", "see whether a model can really do the job", bench)
    tasks.add_argument("--model", metavar="NAME", help="in place of the chat model")
    tasks.add_argument("--repeats", type=_count, metavar="N", help="runs of each task (1)")
    tasks.add_argument("--only", action="append", metavar="NAME", help="a task or a family; may be repeated")
    tasks.add_argument("--data", metavar="FOLDER", help="run the WorkBench tasks in this folder instead")
    tasks.add_argument("--quick", action="store_true", help="a few tasks, for two minutes at most")
    tasks.add_argument(
        "--off", action="append", choices=[*map(str, Defence)], help="switch this off; may be repeated"
    )
    tasks.add_argument("--plain", action="store_true", help="switch them all off: the plain tool loop")
    tasks.add_argument("--resume", metavar="ID", help="go on with a paused campaign, or with the last")
    tasks.add_argument("--list", action="store_true", help="list the campaigns and their scores")
    crew = add("crew", "app.bench.crew:run", "time a turn's first token while three jobs run", bench)
    crew.add_argument("--runs", type=_count, default=10, metavar="N", help="turns to time (10)")
    start = add("start", "app.bench.start:run", "time the launch until the tray is up and Warden listens", bench)
    start.add_argument("--runs", type=_count, default=5, metavar="N", help="launches to time (5)")
    soak = add(
        "soak", "app.bench.soak:run", "make mixed requests while the servers around Warden are killed", bench
    )
    soak.add_argument("--runs", type=_count, default=1000, metavar="N", help="turns (1000)")
    add("day", "app.bench.day:run", "time the agenda, mail search and the window at a large size", bench)
    return top


def _day(text: str) -> date:
    with contextlib.suppress(ValueError):
        day = date.fromisoformat(text)
        if 1000 <= day.year <= 9000:
            return day
    raise argparse.ArgumentTypeError("give a day as YYYY-MM-DD, in the years 1000 to 9000")


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 1000000")
    return int(text)


def main(arguments: list[str] | None = None) -> int:
    args = parser().parse_args(arguments, argparse.Namespace(json=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    module, _, function = args.run.partition(":")
    try:
        command = getattr(importlib.import_module(module), function)
        return int(command(args, Home.from_environment()) or 0)
    except (WardenError, AgentError, VoiceError) as error:
        print(f"warden: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, WardenError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"warden: {error.filename or 'The system'}: {error.strerror or error}.", file=sys.stderr)
        return 1
