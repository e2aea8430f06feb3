"""The settings of the weather feature."""

from typing import Literal

from pydantic import Field

from agents.contracts.settings import Address, FeatureSection, OutsideServices


class WeatherSettings(FeatureSection):
    """In which units the weather is told."""

    table = "weather"
    heading = "Weather"

    units: Literal["auto", "celsius", "fahrenheit"] = Field(
        default="auto",
        title="Temperatures",
        description="The weather data is by Open-Meteo.com, under CC BY 4.0.\n"
        "Write celsius, fahrenheit, or auto for your locale’s.",
    )


class WeatherServices(OutsideServices):
    """Where Open-Meteo is. Anyone can run its server."""

    forecasts: Address = Field(
        default="https://api.open-meteo.com/v1/forecast",
        title="Forecasts",
        description="An Open-Meteo server. It gets a place’s position, to about a kilometre.",
    )
    places: Address = Field(
        default="https://geocoding-api.open-meteo.com/v1/search",
        title="Places",
        description="Open-Meteo’s search for places. It gets the names of those that you ask about.",
    )
