"""The user's own phrases: a TOML file in which each stands for a request."""

import tomllib

import tomlkit

from agents.language.plain import bare
from agents.platform.files import write_atomically
from agents.reflex.reflexes import MAX_LENGTH
from app.errors import UsageError, WardenError
from app.paths import Home
from app.settings_file import read_text

_TEMPLATE = """# Phrases of your own, each with the request that it stands for. For example:
# "tea time" = "set a tea timer for 4 minutes"
# A routine has several requests, with semicolons between:
# "bedtime" = "pause the music; set an alarm for 7; what's on tomorrow"
"""


class OwnPhrases:
    """Reads, checks and edits `phrases.toml`."""

    def __init__(self, home: Home) -> None:
        self.path = home.config / "phrases.toml"

    def load(self) -> dict[str, str]:
        try:
            phrases = tomllib.loads(read_text(self.path, _TEMPLATE))
            for phrase, request in phrases.items():
                _check(phrase, request)
        except (tomllib.TOMLDecodeError, RecursionError, WardenError) as error:
            raise WardenError(f"Your phrases in {self.path} are off until you correct this: {error}") from None
        return phrases

    def set(self, phrase: str, request: str | None) -> None:
        """Makes `phrase` stand for `request`, or removes it if that is None. The file's comments stay."""
        same = [each for each in self.load() if bare(each) == bare(phrase)]
        document = tomlkit.parse(read_text(self.path, _TEMPLATE))
        for each in same:
            del document[each]
        if request is not None:
            _check(phrase, request)
            document[phrase] = request
        try:
            write_atomically(self.path, tomlkit.dumps(document).encode())
        except OSError as error:
            raise WardenError(f"{self.path} can't be written: {error.strerror}.") from None


def _check(phrase: str, request: object) -> None:
    if len(phrase) > MAX_LENGTH or not bare(phrase):
        raise UsageError(f"A phrase needs a word of its own, and may have {MAX_LENGTH} characters.")
    if not isinstance(request, str) or not request.strip():
        raise UsageError(f"“{phrase}” needs a request, in quotes, to stand for.")
