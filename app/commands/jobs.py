"""`warden jobs`: lists the specialists' jobs, or shows the log and result of one."""

import argparse
import asyncio
from dataclasses import asdict
from functools import partial

from agents.features.crew import jobs, wording
from agents.platform.store import Store
from app.commands.terminal import put
from app.errors import NotFoundError
from app.paths import Home
from app.storage import opened_store

_FIELDS = ("id", "role", "status", "brief", "report", "problem", "deeds")


def run(args: argparse.Namespace, home: Home) -> None:
    async def show(store: Store) -> None:
        found = await store.run(lambda db: jobs.select(db, "id = coalesce(?, id)", args.id))
        if args.id and not found:
            raise NotFoundError(f"There is no job {args.id}.")
        for job in found:
            log = await store.run(partial(jobs.log, job.id, 1000))
            line = f"{job.id:4}  {job.name:8} {job.status:8} {' '.join(job.brief.split())[:80]}"
            record = {name: asdict(job)[name] for name in _FIELDS} | {"log": log}
            put(args, record, "\n".join([*log, wording.result(job)]) if args.id else line)

    with opened_store(home) as store:
        asyncio.run(show(store))
