"""The settings of the calculate feature."""

from pydantic import Field

from agents.contracts.settings import Address, OutsideServices


class RateServices(OutsideServices):
    """Where the exchange rates come from."""

    rates: Address = Field(
        default="https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml",
        title="Exchange rates",
        description="The European Central Bank’s daily file. It isn’t told what you convert.",
    )
