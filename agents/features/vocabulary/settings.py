"""The user's own words."""

from pydantic import Field

from agents.contracts.settings import FeatureSection

MOST_CHARACTERS = 4096


class VocabularySettings(FeatureSection):
    """Words that speech recognition should know, besides the names of contacts, music and applications."""

    table = "dictation"
    heading = "Dictation"

    vocabulary: str = Field(
        default="",
        title="Your own words",
        description="Names and terms that Warden misspells, with commas between. Add how one sounds in brackets, "
        "as in Siobhan (Shivon).",
    )
