"""Failures of the seat's parts. Each message names the cause and the fix."""

from collections.abc import Iterable

from agents.contracts.calls import Option


class AgentError(Exception):
    """The base of the errors whose messages are fit to show to the user."""


class StoreError(AgentError):
    """The database can't be read or written."""


class ModelError(AgentError):
    """The model server didn't give a whole answer."""


class ContextFullError(ModelError):
    """The prompt doesn't fit into the model's context."""

    def __init__(self) -> None:
        super().__init__("That is too long for the model's context. Shorten it, or raise models.context.")


class ToolError(AgentError):
    """A tool tried and failed, or was given something that it can't use."""

    def __init__(self, message: str, source: str = "", options: Iterable[Option] = ()) -> None:
        super().__init__(message)
        self.options = tuple(options)
        """What the user can choose among, if the message asks which one is meant."""
        self.source = source
        """Where the message's text came from, if it quotes a stranger's."""


class RefusedError(ToolError):
    """A tool won't do this, whatever the user would answer."""
