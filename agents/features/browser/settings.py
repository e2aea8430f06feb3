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
        description="Warden’s own profile, hidden or shown; or your own browser, through the Playwright Extension.",
    )
