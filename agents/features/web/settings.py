"""The settings of the web feature."""

import re

from pydantic import Field, field_validator

from agents.contracts.settings import FeatureSection


class WebSettings(FeatureSection):
    """Which search engine is used, and which private sites may be visited."""

    table = "web"
    heading = "Web"

    searxng: str = Field(
        default="",
        title="SearXNG server",
        description="The address of a SearXNG server to search with.\nEmpty searches with DuckDuckGo.",
    )
    private_sites: str = Field(
        default="",
        title="Private sites",
        description="Hosts on your own network that Warden may visit without asking, with commas between.",
    )

    @field_validator("searxng")
    @classmethod
    def _address(cls, value: str) -> str:
        if value and not re.fullmatch(r"https?://[^\s/@]+(?:/\S*)?", value):
            raise ValueError("use an address such as http://localhost:8888")
        return value
