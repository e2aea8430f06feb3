"""The sections of Settings, the everyday ones first."""

from dataclasses import dataclass

from agents.language.translation import tr
from app.settings import ROLES, declared
from app.windows.places import Place


@dataclass(frozen=True)
class Section:
    """A line of the Settings page, and the settings that its own page holds."""

    place: Place
    icon: str
    title: str
    summary: str
    keys: tuple[str, ...] = ()


EVERYDAY = (
    Section(
        Place.GENERAL,
        "settings",
        tr("General"),
        tr("Looks, start at login and shortcuts"),
        ("app.start_at_login", "app.theme", "app.language", "app.overlay", "voice.shortcut", "app.name"),
    ),
    Section(
        Place.LISTENING,
        "microphone",
        tr("Listening"),
        tr("Language, microphone and wake word"),
        (
            "voice.language",
            "voice.microphone",
            "voice.push_to_talk_only",
            "voice.follow_ups",
            "voice.approve_aloud",
            "voice.wake_word",
            "voice.wake_threshold",
        ),
    ),
    Section(
        Place.SPEAKING,
        "speaker",
        tr("Speaking"),
        tr("Voice, speed and sounds"),
        ("voice.voice", "voice.speed", "voice.speaker", "voice.chimes", "voice.ducking", "voice.speak_typed"),
    ),
    Section(Place.ACCOUNTS, "contacts", tr("Accounts"), tr("Mail, calendars, contacts and Home Assistant")),
    Section(
        Place.DAY,
        "sun",
        tr("Your day"),
        tr("Events, weather, notes and music"),
        ("day.alert_minutes", "day.calendar", "weather.units", "day.notes", "music.folder"),
    ),
    Section(
        Place.WORDS,
        "notes",
        tr("Your words"),
        tr("Names, dictation, phrases and routines"),
        ("dictation.vocabulary", "dictation.tidy"),
    ),
    Section(
        Place.PRIVACY,
        "shield",
        tr("Privacy and memory"),
        tr("What Warden learns, keeps and sends"),
        ("memory.learn", "memory.idle_minutes", "app.keep_days", "models.local_only"),
    ),
    Section(Place.BACKUPS, "archive", tr("Backups"), tr("Save or restore all that Warden has")),
)
FURTHER = (
    Section(Place.SETUP, "setup", tr("Set-up"), tr("Check the sound, and get a chat model")),
    Section(Place.ACTIVITY, "activity", tr("Activity"), tr("All that Warden did, and what you have allowed")),
    Section(Place.SPECIALISTS, "agents", tr("Specialists"), tr("Long jobs, and models in the cloud")),
    Section(Place.EXTENSIONS, "extensions", tr("Extensions"), tr("MCP servers, skills and patterns")),
    Section(
        Place.CHAT_MODEL,
        "chat",
        tr("Chat model"),
        tr("Which one answers, and how"),
        ("models.seat", "models.server", "models.thinking", "models.keep_alive", "models.context", "models.calls"),
    ),
    Section(
        Place.OTHER_MODELS,
        "digests",
        tr("Other models"),
        tr("For speech, pictures and checks"),
        ("voice.whisper_model", "voice.gpu", "models.vision", "models.judge", "models.verdict"),
    ),
    Section(Place.MODEL_TEST, "model_test", tr("Model test"), tr("See whether a model can do the job")),
    Section(Place.KEYS, "keys", tr("Keys"), tr("Passwords, and keys for web services")),
)
_PLACED = {key for section in (*EVERYDAY, *FURTHER) for key in section.keys}
REST = Section(
    Place.WEB,
    "web",
    tr("Web and services"),
    tr("Search, the browser, and where outside services are"),
    # A new feature's settings appear here until they are given a section. The roles' are under Specialists.
    tuple(key for key in declared() if key not in _PLACED and key.partition(".")[0] not in ROLES),
)
SECTIONS = (*EVERYDAY, *FURTHER, REST)
