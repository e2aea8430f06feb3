"""The settings of the calendar feature."""

from pydantic import Field

from agents.contracts.settings import FeatureSection


class CalendarSettings(FeatureSection):
    """Where new events go, and when events are announced."""

    table = "day"
    heading = "Calendar and notes"

    calendar: str = Field(
        default="",
        title="Calendar for new events",
        description="Where an event goes unless you name a calendar.\n"
        "Empty uses the first account’s, or this computer’s.",
    )
    alert_minutes: int = Field(
        default=10,
        ge=0,
        le=1440,
        title="Announce events",
        description="For events that have no alert of their own.\nWrite minutes. With 0, those aren’t announced.",
    )
