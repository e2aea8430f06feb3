"""Countries by their English names."""

from functools import cache

_ALSO = {"us": "US", "usa": "US", "america": "US", "uk": "GB", "england": "GB", "britain": "GB", "korea": "KR"}


def country_called(words: str) -> str:
    """The ISO 3166 code for lower-case words such as "mexico" or "the uk". Empty if they name no country."""
    return _codes().get(words.removeprefix("the "), "")


@cache
def _codes() -> dict[str, str]:
    from babel import Locale

    return {name.lower(): code for code, name in Locale("en").territories.items()} | _ALSO
