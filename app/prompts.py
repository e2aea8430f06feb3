"""The prompts in resources/prompts, with the assistant's name and language put in."""

from functools import cache

import resources
from agents.seat.loop import Instructions
from app.settings import Settings
from voice.languages import LANGUAGES


@cache
def prompt(name: str) -> str:
    return resources.text(f"prompts/{name}.md")


def prompt_for(settings: Settings, name: str = "seat") -> str:
    return prompt(name).strip().format(name=settings.app.name, language=LANGUAGES[settings.voice.language])


def instructions_for(settings: Settings, added: str) -> Instructions:
    """`added` is what the features put at the start of the prompt, such as a persona."""
    return Instructions(
        native=f"{prompt_for(settings, 'seat')}\n\n{added}".strip(),
        guided=f"{prompt_for(settings, 'guided')}\n\n{added}".strip(),
        language=LANGUAGES[settings.voice.language],
    )
