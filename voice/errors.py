"""The error that the voice package raises."""


class VoiceError(Exception):
    """A device, model or recording can't be used. The message names the cause and the fix."""
