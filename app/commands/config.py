"""`warden config`: reads and changes settings."""

import argparse
import asyncio

from app.commands.remote import writing
from app.commands.terminal import put, settings_of
from app.install import menu
from app.paths import Home
from app.settings import Settings, as_text, declared
from app.settings_file import SettingsFile
from app.terminal import tell


def get(args: argparse.Namespace, home: Home) -> int:
    loaded = SettingsFile(home).load()
    value = loaded.settings.get(args.key)
    put(args, value, as_text(value))
    if loaded.problem:
        tell(f"warden: {loaded.problem}")
    return 1 if loaded.problem else 0


def change(args: argparse.Namespace, home: Home) -> None:
    store(home, args.key, args.value)


def show_all(args: argparse.Namespace, home: Home) -> None:
    settings = settings_of(home)
    for key, field in declared().items():
        value = settings.get(key)
        put(
            args,
            {"key": key, "value": value, "description": str(field.description).replace("\n", " ")},
            f"{key} = {as_text(value)}",
        )


def store(home: Home, key: str, value: str) -> None:
    async def write() -> None:
        async with writing(home) as app:
            if app:
                await app.call("Configure", key, value)
                return
            if key == "app.start_at_login":
                await menu.start_at_login(home, wished.app.start_at_login)
            if problem := SettingsFile(home).set(key, value).problem:
                tell(f"warden: {problem}")

    wished = Settings().changed(key, value)
    asyncio.run(write())
