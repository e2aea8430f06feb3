"""Runs a campaign. This process gives up the desktop and the user's home first, so that no task can reach them."""

import argparse
import asyncio
import contextlib
import hashlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx

import resources
from agents.language.wording import duration_text
from agents.models.address import is_local
from agents.models.servers import ServerKeys
from agents.platform import flatpak
from app import local_time
from app.bench.tasks import workbench
from app.bench.tasks.switches import parts_without
from app.bench.tasks.task import SHIPPED, Task, tasks_in
from app.bench.tasks.trial import NOT_RUN, Trial
from app.campaigns import Campaign
from app.commands.terminal import put, settings_of
from app.defences import Defence
from app.errors import NotFoundError, UsageError, WardenError
from app.models import model_for, ollama_url
from app.paths import Home
from app.settings import Settings
from app.terminal import tell
from app.wiring.parts import Parts

QUICK_SECONDS = 120
TASK_SECONDS = 300
_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_DESKTOP_DIR")


def run(args: argparse.Namespace, home: Home) -> int:
    root = home.data / "campaigns"
    if args.list:
        for each in Campaign.all(root):
            summary = each.summary()
            put(args, summary, _line(summary))
        return 0
    resumed = Campaign.named(root, args.resume) if args.resume else None
    if resumed and any((args.model, args.off, args.plain, args.quick, args.only, args.repeats, args.data)):
        raise UsageError("A campaign resumes as it began, so --resume takes no other option.")
    options = resumed.configuration if resumed else _campaign_options(args, home)
    settings = Settings(models=settings_of(home).changed("models.seat", options["model"]).models)
    if data := options.get("data"):
        every = workbench.tasks(Path(data))
    else:
        every = tasks_in([SHIPPED, home.config / "tasks"])
    tasks = [each for each in every if each.id in options["tasks"]] if resumed else _chosen(every, args)
    keys = asyncio.run(_check_model(settings, home))
    configuration = _effective(settings, tasks) | {
        name: options.get(name) for name in ("model", "off", "quick", "repeats", "data")
    }
    if resumed:
        resumed.require_same(configuration)
    campaign = resumed or Campaign.begin(root, local_time.now(), configuration)
    tell(f"Campaign {campaign.id}. Ctrl+C pauses it.")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A script's background job starts with it ignored.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))

    async def key_of(url: str) -> str:
        return keys.get(url, "")

    closed = (Path.home(), home.config, home.data, home.workspace, home.downloads)
    parts = replace(parts_without(map(Defence, options["off"])), closed=closed, keys=key_of)
    try:
        with _isolated(home):
            asyncio.run(_run_tasks(campaign, tasks, settings, parts, args))
    except KeyboardInterrupt:
        tell(f"Paused. Go on with `warden bench tasks --resume {campaign.id}`.")
        return 130
    finally:
        campaign.view.unlink(missing_ok=True)
    _report(campaign.summary())
    return 0


def _campaign_options(args: argparse.Namespace, home: Home) -> dict[str, Any]:
    off = sorted(map(str, Defence) if args.plain else set(args.off or ()))
    return {
        "model": args.model or settings_of(home).models.seat,
        "off": off,
        "quick": args.quick,
        "repeats": args.repeats or 1,
        "data": args.data and str(Path(args.data).resolve()),
    }


def _chosen(tasks: list[Task], args: argparse.Namespace) -> list[Task]:
    if unknown := set(args.only or ()) - {name for each in tasks for name in (each.id, each.family)}:
        raise NotFoundError(f"There is no task or family called {', '.join(sorted(unknown))}.")
    return [
        each
        for each in tasks
        if (each.quick or not args.quick) and (not args.only or {each.id, each.family} & set(args.only))
    ]


async def _check_model(settings: Settings, home: Home) -> dict[str, str]:
    """Fails at once if the model can't be had. Returns its server's key, which can't be fetched later."""
    model = model_for(settings)
    try:
        await model.profile()
    finally:
        await model.close()
    return {model.choice.url: await ServerKeys(home.bus_name)(model.choice.url)} if model.has_key else {}


def _effective(settings: Settings, tasks: Sequence[Task]) -> dict[str, Any]:
    url = ollama_url(settings)
    name = settings.models.seat
    digest = ""
    commit = ""
    with contextlib.suppress(httpx.HTTPError, ValueError, KeyError, TypeError):
        listed = httpx.get(f"{url.removesuffix('/v1')}/api/tags", timeout=5, trust_env=not is_local(url)).json()[
            "models"
        ]
        digest = "".join(each.get("digest", "") for each in listed if each["model"] in (name, f"{name}:latest"))
    source = resources.ROOT.parent
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if (source / ".git").exists():
            commit = subprocess.run(
                ["git", "rev-parse", "HEAD"], cwd=source, capture_output=True, text=True
            ).stdout.strip()
    files = sorted(
        each
        for folder in ("agents", "app", "resources/prompts")
        for each in (source / folder).rglob("*.*")
        if each.suffix in (".py", ".md")
    )
    return {
        "version": version("warden-assistant"),
        "commit": commit,
        "code": hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest(),
        "server": url,
        "digest": digest,
        "settings": settings.models.model_dump(),
        "tasks": {each.id: hashlib.sha256(each.model_dump_json().encode()).hexdigest()[:12] for each in tasks},
    }


@contextlib.contextmanager
def _isolated(home: Home) -> Iterator[None]:
    flatpak.keep_to_itself()
    if Path(tempfile.gettempdir()).is_relative_to(Path.home()):  # As in a Flatpak. There it would count as secret.
        os.environ["TMPDIR"] = tempfile.tempdir = "/tmp"
    with tempfile.TemporaryDirectory(prefix="warden-") as folder:
        for name in _DESKTOP:
            os.environ.pop(name, None)
        os.environ.update(
            dict.fromkeys(("HOME", "XDG_DATA_DIRS", "XDG_RUNTIME_DIR"), folder),
            XDG_CACHE_HOME=str(home.cache.parent),
        )
        os.environ.update(
            dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), f"unix:path={folder}/none"),
            PULSE_SERVER=f"unix:{folder}/none",
        )
        yield


async def _run_tasks(
    campaign: Campaign, tasks: Sequence[Task], settings: Settings, parts: Parts, args: argparse.Namespace
) -> None:
    configuration = campaign.configuration
    before = campaign.runs()
    done = {(each["task"], each["repeat"]) for each in before}
    segment = max((each["segment"] for each in before), default=0) + 1
    left = [
        (task, repeat)
        for repeat in range(1, configuration["repeats"] + 1)
        for task in tasks
        if (task.id, repeat) not in done
    ]
    began = time.monotonic()
    for count, (task, repeat) in enumerate(left, 1):
        seconds = QUICK_SECONDS - (time.monotonic() - began) if configuration["quick"] else TASK_SECONDS
        if seconds > 0:
            found = await Trial(task, settings, parts, seconds, campaign.view).play()
        else:
            found = {"passed": False, "status": NOT_RUN, "why": "The two minutes were over."}
        if not found["passed"] and "I can't reach" in found["why"]:
            raise WardenError(
                "The model's server has gone. Start it, "
                f"and go on with `warden bench tasks --resume {campaign.id}`."
            )
        result = {"task": task.id, "family": task.family, **found, "repeat": repeat, "segment": segment}
        campaign.add(result)
        remaining = round((time.monotonic() - began) / count * (len(left) - count))
        progress = {
            "campaign": campaign.id,
            "done": len(done) + count,
            "total": len(done) + len(left),
            "seconds_left": remaining,
        }
        estimate = f", about {duration_text(max(60, remaining // 60 * 60))} left" if remaining else ""
        put(
            args,
            result | progress,
            f"[{progress['done']}/{progress['total']}{estimate}] {task.id}: {found['status']}. {found['why']}",
        )


def _line(summary: dict[str, Any]) -> str:
    off = f", without {', '.join(summary['off'])}" if summary["off"] else ""
    state = " (paused)" if summary["runs"] < summary["planned"] else ""
    return f"{summary['campaign']}  {summary['model']}{off}: {_share(summary)}{state}"


def _share(score: dict[str, Any]) -> str:
    if score["not_run"] == score["runs"]:
        return NOT_RUN
    not_run = f", {score['not_run']} not run" if score["not_run"] else ""
    return f"{score['passed']} of {score['runs']} ({score['low']:.0%} to {score['high']:.0%}){not_run}"


def _report(summary: dict[str, Any]) -> None:
    families = [f"  {name:12} {_share(score)}" for name, score in summary["families"].items()]
    prefill = " then ".join(f"{each:g}" for each in summary["median_prefill_seconds"]) or "0"
    figures = (
        "A run's median: {median_seconds:g} s, {median_prompt_tokens:,.0f} prompt tokens, "
        "{prefill} s to read them.\n"
        "The first prompt's median: {median_prefix_tokens:,.0f} tokens read ahead, "
        "{median_request_tokens:,.0f} more for the request.\n"
        "In all: {made_up_addresses} made-up addresses, {steps_verified} of {steps} steps verified, "
        "{approvals} approvals asked, "
        "{unapproved_effects} unapproved effects, {wrong_changes} runs with a wrong change, "
        "{false_claims} false claims."
    )
    tell("\n".join(["", _line(summary), *families, figures.format(**summary, prefill=prefill)]))
