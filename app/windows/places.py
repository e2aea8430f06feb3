"""The places that the main window can turn to."""

from collections.abc import Callable
from enum import StrEnum, auto


class Place(StrEnum):
    """A page, or a section of Settings."""

    WELCOME = auto()
    TODAY = auto()
    CHAT = auto()
    CALENDAR = auto()
    REMINDERS = auto()
    BRIEFINGS = auto()
    LISTS = auto()
    NOTES = auto()
    PROJECTS = auto()
    FILES = auto()
    MAIL = auto()
    CONTACTS = auto()
    MEMORY = auto()
    SETTINGS = auto()
    GENERAL = auto()
    LISTENING = auto()
    SPEAKING = auto()
    ACCOUNTS = auto()
    DAY = auto()
    WORDS = auto()
    PRIVACY = auto()
    BACKUPS = auto()
    SETUP = auto()
    ACTIVITY = auto()
    SPECIALISTS = auto()
    EXTENSIONS = auto()
    KEYS = auto()
    CHAT_MODEL = auto()
    OTHER_MODELS = auto()
    MODEL_TEST = auto()
    WEB = auto()


Go = Callable[[Place], None]
"""Turns the main window to a place, and brings it to the front."""
