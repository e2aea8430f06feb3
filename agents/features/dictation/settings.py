"""The settings of dictation."""

from pydantic import Field

from agents.contracts.settings import FeatureSection


class DictationSettings(FeatureSection):
    """What is done to dictated words before they are typed."""

    table = "dictation"
    heading = "Dictation"

    tidy: bool = Field(
        default=False,
        title="Tidy with the model",
        description="Let the chat model mend each sentence’s grammar and punctuation. It takes seconds longer.",
    )
