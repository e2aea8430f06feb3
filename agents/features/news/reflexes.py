"""Makes calls of what the phrases in resources/phrases/en/news.yaml find."""

import re

from agents.contracts.match import Match
from agents.language.countries import country_called
from agents.reflex.doubts import names_another_service
from agents.reflex.patterns import plain_values
from agents.reflex.phrases import Heard

_A_SECTION = re.compile(
    r"(?:the )?(?:politics|sports?|business|science|tech\w*|health|world|news|middle east|\w+ball)"
)


def if_it_asks_for_news(match: Match, heard: Heard) -> Match | None:
    """The words "What's happening in Chile?" ask for news. The same about a town may ask where to go out."""
    args = dict(match.args)
    if args.pop("where", "") and not (country_called(args["topic"]) or _A_SECTION.fullmatch(args["topic"])):
        return None
    values = plain_values(args, heard)
    return None if values is None or names_another_service(heard.words) else Match(match.tool, values)
