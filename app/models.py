"""Which model each role has, by the settings."""

import os
from dataclasses import replace

from agents.models.address import server_url
from agents.models.calling import Speeds
from agents.models.served import Keys, ModelChoice, ServedModel
from agents.models.servers import served
from app.errors import UsageError
from app.settings import ROLES, RoleSettings, Settings

SEAT, VERDICT = "seat", "verdict"
_COMMAND_KEEP_ALIVE = 5


def ollama_url(settings: Settings) -> str:
    try:
        return server_url(settings.models.server or os.environ.get("OLLAMA_HOST", ""))
    except ValueError as error:
        raise UsageError(f"OLLAMA_HOST isn't valid: {error}.") from None


def choices(settings: Settings, *, resident: bool) -> dict[str, ModelChoice]:
    """Only the resident app may keep a model loaded for good, since only it is there to let go."""
    models = settings.models
    minutes = models.keep_alive if resident or models.keep_alive >= 0 else _COMMAND_KEEP_ALIVE
    seat = ModelChoice(
        ollama_url(settings), models.seat, models.context, models.thinking, minutes, models.local_only, models.calls
    )

    def own(role: RoleSettings) -> ModelChoice:
        url, name = server_url(role.server) if role.server else seat.url, role.model or seat.name
        # A shorter stay, asked for the same model, would unload the seat's.
        stay = minutes if (url, name) == (seat.url, seat.name) else role.keep_alive
        thinking = role.thinking == "on" if role.thinking else seat.thinking
        return replace(
            seat,
            url=url,
            name=name,
            context=role.context or seat.context,
            thinking=thinking,
            keep_alive_minutes=stay,
        )

    roles = {name: own(getattr(settings, name)) for name in ROLES}
    return {SEAT: seat} | roles | ({VERDICT: own(RoleSettings(model=models.verdict))} if models.verdict else {})


class Models:
    def __init__(
        self, settings: Settings, keys: Keys, speeds: Speeds, *, resident: bool, constrained: bool = True
    ) -> None:
        """Unless `constrained`, every model that has tool calls of its own makes them."""
        self._keys = keys
        self._speeds = speeds
        self._constrained = constrained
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
    def remote(self) -> list[str]:
        """The roles whose text would leave this computer."""
        return [role for role, model in self._models.items() if model.remote and not model.choice.local_only]

    def renew(self, settings: Settings) -> dict[str, ServedModel]:
        """Returns the models that were replaced, to be closed."""
        old, self._models = self._models, {}
        for role, given in choices(settings, resident=self._resident).items():
            choice = given if self._constrained else replace(given, calls="native", constrained=False)
            self._models[role] = (
                old.pop(role)
                if role in old and old[role].choice == choice
                else served(choice, self._keys, self._speeds)
            )
        return old

    async def close(self) -> None:
        for model in self._models.values():
            await model.close()
