"""One reply on its way to the speaker."""

import asyncio
import re
import time

from rapidfuzz import fuzz

from agents.language.plain import plain
from agents.language.translation import speaking, tr
from app.languages import translation_for
from voice.mouth import Line, Mouth
from voice.sentences import Sentences
from voice.spoken import spoken

_ACKNOWLEDGE_AFTER = 1.8
_ECHO_LIKENESS = 80


class SpokenReply:
    """Speaks one turn's reply sentence by sentence, and knows how much of it the user has heard."""

    def __init__(self, turn: int, mouth: Mouth, language: str) -> None:
        """Warden's own remarks on a reply that is late, or not for the ear, are left out where it has no words."""
        self.turn = turn
        self.written = False
        self.cut = False
        self.first_clause_at = 0.0
        self._mouth = mouth
        translation = translation_for(language)
        has_words = language == "en" or translation is not None
        with speaking(translation):
            acknowledgement = tr("One moment.") if has_words else ""
            self._not_for_the_ear = tr("The answer is in the chat window.") if has_words else ""
        self._sentences = Sentences()
        self._lines: list[Line] = []
        self._asides: list[Line] = []
        self._waiting = asyncio.get_running_loop().call_later(_ACKNOWLEDGE_AFTER, self.aside, acknowledgement)

    @property
    def heard(self) -> str:
        return "".join(line.heard for line in self._lines)

    @property
    def heard_whole(self) -> bool:
        return self.written and all(line.done for line in self._lines)

    @property
    def asks(self) -> bool:
        return bool(self._lines) and str(self._lines[-1].sound).rstrip().endswith("?")

    def add(self, text: str) -> None:
        self._speak(self._sentences.feed(text))

    def flush(self) -> None:
        self._speak(self._sentences.flush())

    def aside(self, text: str) -> None:
        """Say something that is no part of the reply."""
        self._waiting.cancel()
        if text and not self.cut:
            self._asides.append(self._mouth.say(text))

    def finish(self, error: str) -> None:
        self.flush()
        silent = self._lines and not any(spoken(str(line.sound)) for line in self._lines)
        self.aside(error or (self._not_for_the_ear if silent else ""))
        self.written = True

    def interrupt(self) -> None:
        self._waiting.cancel()
        self.cut = True

    def echoed_by(self, text: str) -> bool:
        """Whether `text` could be this reply, come back through the microphone."""
        started = [str(line.sound) for line in (*self._asides, *self._lines) if line.track and line.track.position]
        said = plain(" ".join(started[-4:]))
        words = plain(text)
        if len(words.split()) < 3:
            return re.search(rf"\b{re.escape(words)}", said) is not None
        return len(words) < len(said) + 10 and fuzz.partial_ratio(words, said) >= _ECHO_LIKENESS

    def _speak(self, pieces: list[str]) -> None:
        if pieces and not self.cut:
            self._waiting.cancel()
            self.first_clause_at = self.first_clause_at or time.monotonic()
            self._lines += map(self._mouth.say, pieces)
