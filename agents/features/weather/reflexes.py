"""Makes calls of what the phrases in resources/phrases/en/weather.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.periods import parse_period
from agents.language.plain import as_written, plain
from agents.reflex.patterns import cuts
from agents.reflex.phrases import Heard
from agents.reflex.pointing import is_a_value

_SUBJECTS = {
    "sunrise": r"sun ?rise|dawn|sun (?:\w+ )?(?:rises?|rising|up)|get light",
    "sunset": r"sun ?set|dusk|sun (?:\w+ )?(?:sets?|setting|down)|get dark",
    "rain": r"rain(?!coat)\w*|raincoat|umbrella|brolly|wet|dry|drizzl\w+|showers?|precipitation",
    "snow": r"snow\w*|sleet|shovel",
    "wind": r"wind|windy|breezy",
    "humidity": r"humid\w*|muggy",
    "clothes": r"wear\w*|dress|jacket|coat|sweater|jumper|gloves|scarf|shorts|layers|boots|hat",
    "temperature": r"temp|temperatures?|degrees|hot(?:ter)?|cold\w*|warm\w*|cooler|chilly|freez\w+|highs?|lows?",
}
_NOT_A_PLACE = re.compile(
    r"^(?:my|our|your|an?|me|this|that|case|order|work|school|it|him|her|them|celsius|fahrenheit)\b|\d"
    r"|(?:room|kitchen|house|office|oven|fridge|freezer|\bcar|\bpool|\bwater|party|game|meeting|wedding|interview|rain|temperature|rainy)$"
)


def with_subject_and_place(match: Match, heard: Heard) -> Match | None:
    args = {**match.args, **_subject_of(heard.words)}
    if "count" in args:
        args["day"] = f"next {args.pop('count')}s"
    if place := args.get("place"):
        args["place"] = as_written(place, heard.text)
        # Any word may follow "the temperature for". Before "in", it is a town more often than not.
        is_named = (
            heard.is_place(place)
            or args["place"][0].isupper()
            or re.search(f"in {re.escape(place)}|weather|forecast", heard.words)
        )
        if _NOT_A_PLACE.search(place) or not is_named:
            return None
    return replace(match, args=args)


def with_the_town(match: Match, heard: Heard) -> Match | None:
    town = match.args["home"]
    return (
        replace(match, args={**match.args, "home": as_written(town, heard.text)})
        if is_a_value(town, heard)
        else None
    )


def like_the_last(match: Match, heard: Heard) -> Match | None:
    """Asks the last question again for another day, another place or both, as "and tomorrow?" does."""
    args = {name: value for name, value in heard.last_args.items() if name != "home"}
    for place, day in cuts(match.args["rest"]):
        if day and not parse_period(day, heard.now):
            continue
        town = re.sub(r"^(?:in|for|at) ", "", place)
        # Every sentence starts with a capital, so there it shows no name.
        has_a_capital = as_written(town, heard.text)[:1].isupper() and not plain(heard.text).startswith(town)
        is_named = heard.is_place(town) or (
            (town != place or has_a_capital) and is_a_value(town, replace(heard, text=town))
        )
        if place == "here":
            args.pop("place", None)
        elif place and (not is_named or _NOT_A_PLACE.search(town) or len(town.split()) > 3):
            return None
        elif place:
            args["place"] = as_written(town, heard.text)
        return replace(match, args=args | ({"day": day} if day else {}))
    return None


def _subject_of(words: str) -> dict[str, str]:
    """A question about two things, or about the weather as a whole, gets the whole forecast."""
    found = [name for name, pattern in _SUBJECTS.items() if re.search(rf"\b(?:{pattern})\b", words)]
    if found and found[0] in ("sunrise", "sunset"):
        return {"about": found[0]}
    return {"about": found[0]} if len(found) == 1 and not re.search(r"weather|sunny", words) else {}
