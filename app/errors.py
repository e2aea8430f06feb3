"""Failures that a person can act on. Each message names the cause and the fix."""


class WardenError(Exception):
    """A failure whose message is shown to the user. A command that raises it ends with `exit_code`."""

    exit_code = 1


class UsageError(WardenError):
    """The user gave an option or a value that isn't valid."""

    exit_code = 2


class NotFoundError(WardenError):
    """Something that was asked for, such as a file, a model or a setting, doesn't exist."""

    exit_code = 3
