"""The settings of the browser feature."""

from typing import Literal

from pydantic import Field

from agents.contracts.settings import FeatureSection


class BrowserSettings(FeatureSection):
    """Which browser Warden drives."""

    table = "web"
    heading = "Web"

    browser: Literal["hidden", "shown", "own"] = Field(
        default="hidden",
        title="Browser",
        description="The browser that Warden uses pages with. Your own needs the Playwright Extension.\n"
        "Write hidden or shown, for Warden’s own profile, or own.",
    )
