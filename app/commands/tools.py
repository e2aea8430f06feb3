import argparse
import asyncio

from agents.toolbox import CORE
from app.commands.terminal import approve, put, settings_of
from app.paths import Home
from app.wiring import Core


def run(args: argparse.Namespace, home: Home) -> None:
    async def show() -> None:
        core = Core(home, settings_of(home), approve, lambda _: None, resident=False)
        for spec in (tool.spec() for tool in core.tools):
            actions = spec.schema["properties"]["action"]["enum"]
            record = {"name": spec.name, "description": spec.description, "actions": actions}
            put(
                args,
                record | {"core": spec.name in CORE, "schema": spec.schema},
                f"{spec.name:9} {spec.description}",
            )
        await core.close()

    asyncio.run(show())
