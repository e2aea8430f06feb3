"""What the ears and the mouth tell the rest of Warden. All of it is frozen, so it may cross threads."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    """How loud the microphone is, from 0 to 1."""

    value: float


@dataclass(frozen=True)
class Woke:
    """The wake model fired. Whisper has yet to confirm the name."""

    ago: float = 0.0
    """Seconds since the speech began."""


@dataclass(frozen=True)
class Addressed:
    """Whisper heard the name: what is being said is meant for Warden."""


@dataclass(frozen=True)
class Stirred:
    """A first frame of what may be speech that needs no name."""


@dataclass(frozen=True)
class SpeechBegan:
    """Someone began to speak while no name was needed."""

    ago: float = 0.0


@dataclass(frozen=True)
class NameAlone:
    """The name was said, and then nothing."""


@dataclass(frozen=True)
class Heard:
    """The user has finished saying a request."""

    text: str
    """The request, without the name."""
    named: bool
    transcript: str
    seconds: float = 0.0
    """How long the transcription took."""


@dataclass(frozen=True)
class Unheard:
    """What seemed to be a request was a noise, or not meant for Warden."""


@dataclass(frozen=True)
class InvitationLapsed:
    """Nobody spoke, and the name is needed again."""


@dataclass(frozen=True)
class Dictated:
    """A sentence of a dictation."""

    text: str
    is_whole: bool = True
    """If not, it is still being said, and will come again."""


@dataclass(frozen=True)
class DictationHeardOut:
    """Dictation was ended, and its last sentence has been given."""


@dataclass(frozen=True)
class Speaking:
    """Warden has begun to speak, or has finished."""

    active: bool


@dataclass(frozen=True)
class Trouble:
    """A part, such as the microphone or the speaker, has stopped working or works again."""

    part: str
    message: str
    """Empty once the part works again."""


ListenerEvent = Woke | Addressed | Stirred | SpeechBegan | NameAlone | Heard | Unheard | InvitationLapsed
ScribeEvent = Dictated | DictationHeardOut
VoiceEvent = ListenerEvent | ScribeEvent | Level | Speaking | Trouble
