"""The words that stand for settings' values, where a number or a code would mean nothing to the user."""

from collections.abc import Callable, Sequence

from agents.language.translation import tr
from agents.language.wording import duration_text
from app.languages import with_reflexes
from app.settings import Value
from app.windows.language import name_of
from voice.languages import LANGUAGES

WHEN_EMPTY = {
    "voice.voice": tr("One that suits the language"),
    "voice.microphone": tr("The system’s default"),
    "voice.speaker": tr("The system’s default"),
    "models.server": tr("This computer"),
    "models.vision": tr("The chat model"),
    "web.searxng": "DuckDuckGo",
    "day.calendar": tr("The first account’s"),
    "day.notes": tr("Warden’s own"),
    "music.folder": tr("Your Music folder"),
}
FOLDERS = ("day.notes", "music.folder")
SLIDERS = {"voice.speed": (tr("Slow"), tr("Fast")), "voice.wake_threshold": (tr("Low"), tr("High"))}
_NAMES: dict[str, dict[Value, str]] = {
    "app.theme": {"system": tr("As the desktop"), "light": tr("Light"), "dark": tr("Dark")},
    "weather.units": {"auto": tr("As in your region"), "celsius": "Celsius", "fahrenheit": "Fahrenheit"},
    "models.calls": {
        "auto": tr("By its size"),
        "guided": tr("Step by step"),
        "native": tr("With its own tool calls"),
    },
    "web.browser": {"hidden": tr("Warden’s, hidden"), "shown": tr("Warden’s, shown"), "own": tr("Your own")},
    "models.keep_alive": {-1: tr("Until Warden quits"), 0: tr("Not at all")},
    "day.alert_minutes": {0: tr("Never")},
    "memory.idle_minutes": {0: tr("Never")},
    "app.language": {"": tr("The spoken language")},
}


def _minutes(value: Value) -> str:
    return duration_text(60 * int(value))


def _language(value: Value) -> str:
    return name_of(str(value))


_FURTHER: dict[str, tuple[Sequence[Value], Callable[[Value], str]]] = {
    "models.keep_alive": ((5, 30, 60, 240), _minutes),
    "day.alert_minutes": ((5, 10, 15, 30, 60), lambda value: tr("{length} before", length=_minutes(value))),
    "memory.idle_minutes": ((10, 30, 60, 240, 1440), _minutes),
    "app.keep_days": ((7, 30, 90, 365), lambda value: duration_text(86400 * int(value))),
    "models.context": ((4096, 8192, 16384, 32768, 65536, 131072), lambda value: tr("{count} tokens", count=value)),
    "app.language": (("en", *with_reflexes()), _language),
    "voice.language": (("en", *with_reflexes(), *sorted(LANGUAGES, key=name_of)), _language),
}


def choices_for(key: str, current: Value) -> dict[Value, str]:
    """A setting's values with their words. They include the current one, which may come from the file."""
    named = dict(_NAMES.get(key, {}))
    if key in _FURTHER:
        values, words = _FURTHER[key]
        named |= {each: words(each) for each in (*values, current) if each not in named}
    return named
