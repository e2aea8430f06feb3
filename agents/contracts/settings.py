"""How settings are declared. A feature declares its own in a `settings.py` in its folder."""

import re
from typing import Annotated, ClassVar, Protocol, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict


class Section(BaseModel):
    """A table of the settings file.

    Each field's title, and the first line of its description, appear in Settings. A second line says how the value
    is written, and appears only in the file.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, str_max_length=4096)


class FeatureSection(Section):
    """A feature's settings. Several features may put theirs into one table."""

    table: ClassVar[str]
    """The table's name in the settings file."""
    heading: ClassVar[str]
    """Its heading on the Settings page."""


def _address(value: str) -> str:
    if not re.fullmatch(r"https?://[^\s/@]+(?:/\S*)?", value):
        raise ValueError("use an address that starts with https:// or http://")
    return value


Address = Annotated[str, AfterValidator(_address)]
"""A setting that says where an outside service is."""


class OutsideServices(FeatureSection):
    """The table in which features say where their outside services are."""

    table = "services"
    heading = "Outside services"


S = TypeVar("S", bound=FeatureSection)


class FeatureSettings(Protocol):
    """The settings in force, as a feature sees them."""

    def of(self, section: type[S]) -> S: ...
