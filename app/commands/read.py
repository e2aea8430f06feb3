"""`warden read`: prints a document or a saved mail as Warden reads it."""

import argparse
import asyncio
from pathlib import Path

from agents.platform.child import apart
from app.commands.terminal import put
from app.errors import NotFoundError
from app.paths import Home


def run(args: argparse.Namespace, home: Home) -> None:
    path = Path(args.file).absolute()
    if not path.exists():
        raise NotFoundError(f"There is no file {path}.")
    text = asyncio.run(apart("agents.services.documents.formats:whole", str(path))).strip("\n")
    put(args, {"file": str(path), "text": text}, text)
