"""The app's own settings, and the features'. The file's comments and the Settings page are made from this."""

import os
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, ValidationError, field_validator
from pydantic.fields import FieldInfo

from agents.contracts.settings import S, Section
from agents.models.address import server_url
from app.errors import NotFoundError, UsageError
from app.feature_settings import feature_tables
from voice.languages import LANGUAGES, code_of, of_locale

Value = str | int | float | bool


def _language_code(value: str) -> str:
    code = code_of(value)
    if code not in LANGUAGES:
        raise ValueError("use the code of a language that Whisper knows, such as en, de or fr")
    return code


class VoiceSettings(Section):
    """The `[voice]` table: how Warden listens and speaks."""

    wake_word: str = Field(
        default="hey warden",
        min_length=1,
        title="Wake word",
        description="The phrase that gets Warden's attention.",
    )
    wake_threshold: float = Field(
        default=0.5,
        ge=0.05,
        le=0.99,
        title="How clearly the wake word must be said",
        description="Lower it if Warden misses its name. Raise it if Warden wakes unasked.",
    )
    language: str = Field(
        default_factory=lambda: of_locale(os.environ),
        title="Language",
        description="What you speak, and Warden answers in.\nWrite a code, such as en or de.",
    )
    whisper_model: str = Field(
        default="base",
        min_length=1,
        title="Speech recognition",
        description="A larger Whisper model hears better, and takes longer.\n"
        "Write tiny, base, small, a Hugging Face name, or the folder of a CTranslate2 model.",
    )
    gpu: bool = Field(
        default=True,
        title="Use the GPU",
        description="Recognise speech on an NVIDIA graphics card, if there is one.",
    )
    voice: str = Field(
        default="",
        title="Voice",
        description="The name of a Piper voice, or the path of its .onnx file.\nEmpty suits the language.",
    )
    speed: float = Field(
        default=1.0,
        ge=0.5,
        le=2.0,
        title="Speaking speed",
        description="How fast Warden talks.\n1 is the voice's own pace.",
    )
    microphone: str = Field(
        default="",
        title="Microphone",
        description="What Warden listens through.\nWrite part of a device's name. Empty follows the system.",
    )
    speaker: str = Field(
        default="",
        title="Speaker",
        description="What Warden speaks through.\nWrite part of a device's name. Empty follows the system.",
    )
    chimes: bool = Field(default=True, title="Chimes", description="Chime when Warden waits for you to speak.")
    follow_ups: bool = Field(
        default=True,
        title="Follow-ups",
        description="Let you interrupt a reply, or go on after it, without saying the name again.",
    )
    ducking: bool = Field(
        default=True, title="Lower other sound", description="Turn music down while you and Warden talk."
    )
    approve_aloud: bool = Field(
        default=True,
        title="Approve by voice",
        description="Let a spoken yes approve one action that you asked for aloud.",
    )
    shortcut: bool = Field(
        default=True,
        title="Keyboard shortcuts",
        description="Ask the desktop for keys to talk, type and dictate from any window.",
    )
    push_to_talk_only: bool = Field(
        default=False,
        title="Push to talk only",
        description="Keep the microphone closed until you press Talk. The wake word is off.",
    )
    speak_typed: bool = Field(
        default=False, title="Speak typed replies", description="Also answer aloud what you type in the chat."
    )

    @field_validator("language")
    @classmethod
    def _known_language(cls, value: str) -> str:
        return _language_code(value)


class ModelSettings(Section):
    """The `[models]` table: the chat model, its server, and the models that help it."""

    seat: str = Field(
        default="gemma4:e4b",
        min_length=1,
        title="Chat model",
        description="The model that answers everything but the everyday requests.",
    )
    server: str = Field(
        default="",
        title="Model server",
        description=(
            "An address such as 192.168.1.5:11434. One that ends in /v1 is OpenAI-compatible.\n"
            "Empty uses OLLAMA_HOST, or this computer."
        ),
    )
    calls: Literal["auto", "guided", "native"] = Field(
        default="auto",
        title="How the model is asked",
        description="A small model does better when it is guided step by step.\n"
        "Write guided, native, or auto, which goes by the model's size and speed.",
    )
    vision: str = Field(
        default="",
        title="Vision model",
        description="Reads screenshots, pictures and scans.\nEmpty uses the chat model, if that can see.",
    )
    judge: str = Field(
        default="",
        title="Plan judge",
        description="A model that checks each plan before you are asked.\nEmpty leaves that to the rules.",
    )
    context: int = Field(
        default=8192,
        ge=2048,
        le=262144,
        title="Context size",
        description="How much the model sees at once. More takes more memory.\nWrite a number of tokens.",
    )
    thinking: bool = Field(
        default=False,
        title="Think first",
        description="Let a model that can think do so before it answers: better, and much slower.",
    )
    keep_alive: int = Field(
        default=-1,
        ge=-1,
        le=10080,
        title="Keep loaded",
        description="How long the model stays in memory after a request.\n"
        "Write minutes. -1 keeps it until Warden quits.",
    )
    verdict: str = Field(
        default="",
        title="Verdict model",
        description="A model that checks each finished job against the request.\nEmpty leaves that to the rules.",
    )
    local_only: bool = Field(
        default=False,
        title="Local only",
        description="Refuse every model that runs on another computer, Ollama’s cloud included.",
    )

    @field_validator("server")
    @classmethod
    def _address(cls, value: str) -> str:
        server_url(value)
        return value


class RoleSettings(Section):
    """A specialist's model. What is left empty is as for the chat model."""

    model: str = Field(default="", title="Model", description="Empty uses the chat model.")
    server: str = Field(default="", title="Server", description="Empty uses the chat model’s.")
    context: int = Field(default=0, ge=0, le=262144, title="Context size", description="0 uses the chat model’s.")
    thinking: Literal["", "on", "off"] = Field(default="", title="Think first", description="on, off, or empty.")
    keep_alive: int = Field(
        default=5, ge=0, le=10080, title="Keep loaded", description="Minutes, unless it is the chat model."
    )

    @field_validator("server")
    @classmethod
    def _address(cls, value: str) -> str:
        server_url(value)
        return value

    @field_validator("context")
    @classmethod
    def _large_enough(cls, value: int) -> int:
        if 0 < value < 2048:
            raise ValueError("use 0, or at least 2048")
        return value


class SentrySettings(RoleSettings):
    """Sentry's model, and whether Sentry keeps watch."""

    watch: bool = Field(
        default=False,
        title="Keep watch",
        description="Look for new sockets, services and programs every 15 minutes.",
    )


class AppSettings(Section):
    """The `[app]` table: the assistant's name, its looks, its start at login and how long activity is kept."""

    name: str = Field(
        default="Warden",
        pattern=r"^[^\x00-\x1f]{1,40}$",
        title="Name",
        description="What the assistant calls itself. The wake word is set apart from it.",
    )
    theme: Literal["system", "light", "dark"] = Field(
        default="system", title="Theme", description="The colours of the windows.\nWrite system, light or dark."
    )
    language: str = Field(
        default="",
        title="Language of the windows",
        description="It changes when Warden next starts.\n"
        "Write a code, such as en or de. Empty is the spoken language.",
    )
    start_at_login: bool = Field(
        default=False, title="Start at login", description="Start in the tray when you log in."
    )
    overlay: bool = Field(
        default=True,
        title="Overlay",
        description="Show what Warden heard, and its answer, while you work in another window.",
    )
    keep_days: int = Field(
        default=30,
        ge=1,
        le=3650,
        title="Keep activity",
        description="How long Warden keeps the record of what it did, and can undo it.\nWrite days.",
    )

    @field_validator("language")
    @classmethod
    def _known_language(cls, value: str) -> str:
        return value and _language_code(value)


if TYPE_CHECKING:  # A type checker can't know the features' tables. `Settings.of` gives each with its type.
    _FeatureTables = Section
else:
    _FeatureTables = feature_tables()


class Settings(_FeatureTables):
    """All the settings in force. A change makes a new one, so it may cross threads."""

    voice: VoiceSettings = Field(default_factory=VoiceSettings, title="Voice")
    models: ModelSettings = Field(default_factory=ModelSettings, title="Model")
    app: AppSettings = Field(default_factory=AppSettings, title="Assistant")
    iris: RoleSettings = Field(default_factory=RoleSettings)
    vulkan: RoleSettings = Field(default_factory=RoleSettings)
    artemis: RoleSettings = Field(default_factory=RoleSettings)
    council: RoleSettings = Field(default_factory=RoleSettings)
    sentry: SentrySettings = Field(default_factory=SentrySettings)
    atlas: RoleSettings = Field(default_factory=RoleSettings)

    def of(self, section: type[S]) -> S:
        """The table that holds a feature's settings."""
        table: S = getattr(self, section.table)
        return table

    def get(self, key: str) -> Value:
        section, name = split_key(key)
        value: Value = getattr(getattr(self, section), name)
        return value

    def changed(self, key: str, value: object) -> "Settings":
        """A copy with `key` set. Text is read as the setting's type, so "off" and "0.4" both work."""
        section, name = split_key(key)
        data: dict[str, Any] = self.model_dump()
        data[section][name] = value
        try:
            return Settings.model_validate(data)
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Value error, ")
            if declared()[key].annotation is bool:
                reason = "use true or false"
            elif key == "app.name":
                reason = "use one line of 1 to 40 characters"
            raise UsageError(f"{key} can't be {str(value)[:80]!r}: {reason[0].lower()}{reason[1:]}.") from None


_SECTIONS = Settings()
ROLES = tuple(name for name, section in _SECTIONS if isinstance(section, RoleSettings))


@cache
def declared() -> dict[str, FieldInfo]:
    """Each setting's declaration, by its dotted key."""
    sections = dict.fromkeys(["voice", "models", *Settings.model_fields])  # Most people look for these two.
    return {
        f"{section}.{name}": field
        for section in sections
        for name, field in type(getattr(_SECTIONS, section)).model_fields.items()
    }


def split_key(key: str) -> tuple[str, str]:
    if key not in declared():
        close = get_close_matches(key, declared(), n=1)
        hint = f"Did you mean {close[0]}?" if close else "`warden config list` shows them all."
        raise NotFoundError(f"There is no setting called {key[:80]!r}. {hint}")
    section, name = key.split(".")
    return section, name


def as_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
