"""Warden's own sentences in the user's language.

Code writes a sentence in English and passes it through `tr`. It comes out in another language only inside
`speaking`, so that a tool whose sentences aren't all translated never mixes two languages.
"""

import gettext
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Translation:
    """The sentences of one language."""

    def __init__(self, language: str, *catalogs: bytes) -> None:
        """Each catalog is a file in gettext's PO format. The first that has a sentence translates it."""
        from babel.messages import mofile, pofile

        self.language = language
        self.texts = gettext.NullTranslations()
        for catalog in catalogs:
            compiled = io.BytesIO()
            mofile.write_mo(compiled, pofile.read_po(io.BytesIO(catalog)))
            self.texts.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled.getvalue())))


UserLanguage = Callable[[], Translation | None]
"""Gives the translation that the settings ask for. There is none for English, or for a language that has none."""

_ENGLISH = gettext.NullTranslations()
_in_force: ContextVar[Translation | None] = ContextVar("translation", default=None)
_locale: ContextVar[str] = ContextVar("locale", default="")


@contextmanager
def speaking(translation: Translation | None) -> Iterator[None]:
    token = _in_force.set(translation)
    try:
        yield
    finally:
        _in_force.reset(token)


def write_in(translation: Translation | None, locale: str) -> None:
    """From now on, this thread words its sentences in that language, and its times and dates as `locale` does."""
    _in_force.set(translation)
    _locale.set(locale)


def written_locale() -> str:
    """Such as "en_GB". It is empty where times and dates are worded to be spoken."""
    return _locale.get()


def other_language() -> str:
    """The code of the language that is being spoken. It is empty for English."""
    return translation.language if (translation := _in_force.get()) else ""


def tr(english: str, /, **values: object) -> str:
    return _texts().gettext(english).format(**values)


def translated(english: str) -> str:
    """For a text that is declared elsewhere, such as a setting's title."""
    return _texts().gettext(english)


def tr_count(one: str, several: str, count: int, /) -> str:
    return _texts().ngettext(one, several, count).format(count=count)


def _texts() -> gettext.NullTranslations:
    return translation.texts if (translation := _in_force.get()) else _ENGLISH
