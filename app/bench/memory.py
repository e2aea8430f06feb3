"""`warden bench memory`: every part runs in homes that are thrown away."""

import argparse
import asyncio
from pathlib import Path

from app.bench import MEMORY_PARTS, galaxy, kills, recall
from app.bench.report import Report
from app.errors import NotFoundError
from app.install.sentence_model import SentenceModel
from app.paths import Home
from app.terminal import tell


def run(args: argparse.Namespace, home: Home) -> None:
    parts = args.only or MEMORY_PARTS
    data = Path(args.data) if args.data else None
    if not SentenceModel(home.cache).ready():
        raise NotFoundError("The sentence model isn't downloaded yet. Run `warden setup --speech-only`.")
    if data and not (data / recall.CONVERSATIONS).is_file():
        raise NotFoundError(
            f"There is no {data / recall.CONVERSATIONS}. Give --data the folder of the public sets."
        )
    if "quality" in parts:
        if data:
            recall.quality(Report(args, ""), data)
        else:
            tell("The quality of recall is left out, because it needs --data.")
    if "speed" in parts:
        asyncio.run(recall.speed(Report(args, "BM25")))
    if "galaxy" in parts:
        galaxy.measure(Report(args, ""))
    if "kills" in parts:
        kills.measure(Report(args, ""))
