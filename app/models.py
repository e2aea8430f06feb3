"""Which model each role has, by the settings."""

import os
from collections.abc import Callable
from dataclasses import replace

from agents.models.address import server_url
from agents.models.advisers import Advisers
from agents.models.served import ModelChoice, ServedModel
from agents.models.servers import ServerKeys, served
from app.errors import UsageError
from app.paths import Home
from app.prompts import prompt
from app.settings import ROLES, RoleSettings, Settings

SEAT = "seat"
VERDICT = "verdict"
_COMMAND_KEEP_ALIVE = 5


def ollama_url(settings: Settings) -> str:
    try:
        return server_url(settings.models.server or os.environ.get("OLLAMA_HOST", ""))
    except ValueError as error:
        raise UsageError(f"OLLAMA_HOST isn't valid: {error}.") from None


def choices(settings: Settings, *, resident: bool) -> dict[str, ModelChoice]:
    """The model that each role is to use.

    Only the resident app may keep a model loaded for good, since a command isn't there later to unload it.
    """
    models = settings.models
    minutes = models.keep_alive if resident or models.keep_alive >= 0 else _COMMAND_KEEP_ALIVE
    seat = ModelChoice(
        url=ollama_url(settings),
        name=models.seat,
        context=models.context,
        thinking=models.thinking,
        keep_alive_minutes=minutes,
        local_only=models.local_only,
        calls=models.calls,
    )

    def own(role: RoleSettings) -> ModelChoice:
        url = server_url(role.server) if role.server else seat.url
        name = role.model or seat.name
        # A role that shares the seat's model shares its keep-alive time too, since a shorter one would unload it.
        keep_alive = minutes if (url, name) == (seat.url, seat.name) else role.keep_alive
        thinking = role.thinking == "on" if role.thinking else seat.thinking
        return replace(
            seat,
            url=url,
            name=name,
            context=role.context or seat.context,
            thinking=thinking,
            keep_alive_minutes=keep_alive,
        )

    roles = {name: own(getattr(settings, name)) for name in ROLES}
    if models.verdict:
        roles[VERDICT] = own(RoleSettings(model=models.verdict))
    return {SEAT: seat} | roles


def model_for(settings: Settings, *, resident: bool = False) -> ServedModel:
    """The seat's model alone, for a command that checks or times it."""
    return served(choices(settings, resident=resident)[SEAT], ServerKeys(Home.from_environment().bus_name))


class Models:
    """The chat model of each role. Roles with the same settings as before keep their model when settings change."""

    def __init__(self, settings: Settings, serve: Callable[[ModelChoice], ServedModel], *, resident: bool) -> None:
        self.advisers = Advisers(lambda: self[SEAT], prompt("judge"))
        self._serve = serve
        self._resident = resident
        self._models: dict[str, ServedModel] = {}
        self.renew(settings)

    def __getitem__(self, role: str) -> ServedModel:
        return self._models.get(role) or self._models[SEAT]

    def __contains__(self, role: str) -> bool:
        return role in self._models

    @property
    def readings(self) -> list[tuple[int, float]]:
        return [each for model in self._models.values() for each in model.readings]

    @property
    def remote_roles(self) -> tuple[str, ...]:
        """The roles, other than the seat, whose text would go to a model on another computer."""
        if self._settings.local_only:
            return ()
        roles = [role for role, model in self._models.items() if model.remote and role != SEAT]
        for role, name in (("vision", self._settings.vision), ("judge", self._settings.judge)):
            if name and replace(self[SEAT].choice, name=name).looks_remote:
                roles.append(role)
        return tuple(roles)

    def renew(self, settings: Settings) -> dict[str, ServedModel]:
        """Applies new settings. Returns the models that were replaced, for the caller to close."""
        self._settings = settings.models
        self.advisers.vision = settings.models.vision
        self.advisers.judge = settings.models.judge
        old = self._models
        self._models = {}
        for role, choice in choices(settings, resident=self._resident).items():
            is_unchanged = role in old and old[role].choice == choice
            self._models[role] = old.pop(role) if is_unchanged else self._serve(choice)
        return old

    async def close(self) -> None:
        for model in self._models.values():
            await model.close()
