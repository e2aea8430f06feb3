"""The settings of the media feature."""

from pydantic import Field

from agents.contracts.settings import Address, FeatureSection, OutsideServices


class MusicSettings(FeatureSection):
    """Where the user's music is."""

    table = "music"
    heading = "Music"

    folder: str = Field(
        default="",
        title="Music folder",
        description="Where Warden looks for songs and audiobooks.\n"
        "Empty uses your Music folder, and Audiobooks beside it.",
    )


class MediaServices(OutsideServices):
    """Where stations and podcasts are looked up."""

    stations: Address = Field(
        default="https://all.api.radio-browser.info/json/stations/search",
        title="Radio stations",
        description="A Radio Browser server. It gets the name of the station that you ask for.",
    )
    podcasts: Address = Field(
        default="https://itunes.apple.com/search",
        title="Podcasts",
        description="Apple’s directory. It gets the name of a podcast that you don’t follow yet.",
    )
