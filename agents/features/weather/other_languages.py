"""Takes questions about the weather, in the languages of resources/languages."""

from agents.contracts.match import Match
from agents.language.moments import parse_when
from agents.reflex.languages.lexicon import TIME
from agents.reflex.languages.request import ASKING, Request

_SUBJECTS = ("sunrise", "sunset", "rain", "snow", "wind", "humidity", "clothes", "temperature")
_OF_THE_WEATHER = ("weather", *_SUBJECTS, "outdoors", "in", TIME, *ASKING)


def match(request: Request) -> Match | None:
    if (last := request.goes_on_from("weather")) and (when := _when_asked(request)):
        kept = {name: last[name] for name in ("place", "about") if name in last}
        return Match("weather", {"action": "forecast", **kept, **when})
    trails_off = request.pieces[-1].is_a("in") or (
        request.pieces[-1].is_a("and") and not request.text.endswith("?")
    )
    if not request.has("weather", *_SUBJECTS) or trails_off:
        return None
    place, request = request.without_the_place(_OF_THE_WEATHER)
    when = _when_asked(request)
    if when is None or not request.is_only(*_OF_THE_WEATHER):
        return None
    subjects = [each for each in _SUBJECTS if request.has(each)]
    # A question about two things, or about the weather as a whole, gets the whole forecast.
    is_about_one = request.has("sunrise", "sunset") or (len(subjects) == 1 and not request.has("weather"))
    args = {"action": "forecast", "about": subjects[0] if is_about_one else "", "place": place, **when}
    return Match("weather", {name: value for name, value in args.items() if value})


def _when_asked(request: Request) -> dict[str, str] | None:
    """The days or the hour that the weather is asked for. None if its words of time name neither."""
    if request.days or not request.has(TIME):
        return {"day": request.days}
    when = parse_when(request.moment, request.now)
    if not (when and when.at) or when.repeat:
        return None
    return {"day": str(when.at.date()), "at": f"{when.at:%I:%M} {'am' if when.at.hour < 12 else 'pm'}"}
