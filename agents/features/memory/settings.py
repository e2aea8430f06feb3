"""The settings of the memory feature."""

from pydantic import Field

from agents.contracts.settings import FeatureSection


class MemorySettings(FeatureSection):
    """When a new thought begins, and whether facts are learned unasked."""

    table = "memory"
    heading = "Memory"

    idle_minutes: int = Field(
        default=30,
        ge=0,
        le=10080,
        title="New thought when idle",
        description="After this much quiet, the next request starts afresh. Nothing is deleted.\n"
        "Write minutes. 0 is never.",
    )
    learn: bool = Field(
        default=True,
        title="Learn from conversations",
        description="Let the model pick lasting facts out of what you say. Off, only “remember that” makes one.",
    )
