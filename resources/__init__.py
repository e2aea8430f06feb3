"""Prompts, phrases and icons that ship with Warden."""

from pathlib import Path

ROOT = Path(__file__).parent


def text(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")
