"""Failures that a person can act on. Each message names the cause and the fix."""


class WardenError(Exception):
    exit_code = 1


class UsageError(WardenError):
    exit_code = 2


class NotFoundError(WardenError):
    exit_code = 3
