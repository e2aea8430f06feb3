"""The settings of the notes feature."""

from pydantic import Field

from agents.contracts.settings import FeatureSection


class NotesSettings(FeatureSection):
    """Where the notes are kept."""

    table = "day"
    heading = "Calendar and notes"

    notes: str = Field(
        default="",
        title="Notes folder",
        description="A folder of Markdown files, such as an Obsidian vault.\nEmpty uses Notes in the workspace.",
    )
