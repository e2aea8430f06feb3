"""The settings of the calendar feature."""

from pydantic import Field

from agents.contracts.settings import FeatureSection


class CalendarSettings(FeatureSection):
    """Where new events go."""

    table = "day"
    heading = "Calendar and notes"

    calendar: str = Field(
        default="",
        title="Calendar for new events",
        description="Its name. Empty uses the first account’s, or without one, this computer’s.",
    )
