"""The language of the windows, and the locale of their times and dates.

Both are set once, before the pages are imported, so a table at the top of a module may use `tr`.
"""

import os

from babel import Locale, localedata
from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from agents.language.translation import other_language, write_in
from agents.platform.region import locale_name
from app.languages import windows_translation, with_reflexes
from app.settings import Settings
from voice.languages import LANGUAGES, of_locale


def adopt(app: QCoreApplication, settings: Settings) -> None:
    language = _wanted(settings)
    locale = locale_for(language)
    write_in(windows_translation(language), locale)
    QLocale.setDefault(QLocale(locale))
    qts_own = QTranslator(app)
    if qts_own.load(f"qtbase_{other_language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(qts_own)


def is_in_force(settings: Settings) -> bool:
    language = _wanted(settings)
    return other_language() == (language if language in with_reflexes() else "")


def locale_for(language: str) -> str:
    """The desktop's locale for times. With windows in another language, it is that language in the same country."""
    desktops = locale_name("LC_TIME")
    wanted = [desktops] if language == of_locale(os.environ) else []
    wanted += [f"{language}_{desktops.partition('_')[2]}", language]
    return next(filter(localedata.exists, filter(None, wanted)), "en")


def name_of(language: str) -> str:
    """A language's name, in the language of the windows."""
    name = Locale(other_language() or "en").languages.get(language) or LANGUAGES[language]
    return f"{name[0].upper()}{name[1:]}"


def _wanted(settings: Settings) -> str:
    return settings.app.language or settings.voice.language
