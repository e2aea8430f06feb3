"""How settings are declared. A feature declares its own in a `settings.py` in its folder."""

from typing import ClassVar, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of the settings file. Each field's title and description appear on the Settings page."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, str_max_length=4096)


class FeatureSection(Section):
    """A feature's settings. Several features may put theirs into one table."""

    table: ClassVar[str]
    """The table's name in the settings file."""
    heading: ClassVar[str]
    """Its heading on the Settings page."""


S = TypeVar("S", bound=FeatureSection)


class FeatureSettings(Protocol):
    """The settings in force, as a feature sees them."""

    def of(self, section: type[S]) -> S: ...
