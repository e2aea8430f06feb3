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

    def __init__(self, language: str, catalog: bytes) -> None:
        """`catalog` is a file in gettext's PO format."""
        from babel.messages import mofile, pofile

        self.language = language
        compiled = io.BytesIO()
        mofile.write_mo(compiled, pofile.read_po(io.BytesIO(catalog)))
        self.texts = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


UserLanguage = Callable[[], Translation | None]
"""Gives the translation that the settings ask for. There is none for English, or for a language that has none."""

_ENGLISH = gettext.NullTranslations()
_in_force: ContextVar[Translation | None] = ContextVar("translation", default=None)


@contextmanager
def speaking(translation: Translation | None) -> Iterator[None]:
    token = _in_force.set(translation)
    try:
        yield
    finally:
        _in_force.reset(token)


def other_language() -> str:
    """The code of the language that is being spoken. It is empty for English."""
    return translation.language if (translation := _in_force.get()) else ""


def tr(english: str, /, **values: object) -> str:
    return _texts().gettext(english).format(**values)


def tr_count(one: str, several: str, count: int, /) -> str:
    return _texts().ngettext(one, several, count).format(count=count)


def _texts() -> gettext.NullTranslations:
    return translation.texts if (translation := _in_force.get()) else _ENGLISH
