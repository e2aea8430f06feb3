"""Makes calls of what the phrases in resources/phrases/en/mail.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.language.periods import parse_period
from agents.reflex.patterns import cuts, plain_values
from agents.reflex.phrases import Heard


def with_sender_and_day(match: Match, heard: Heard) -> Match | None:
    """Tells the sender from the day. A name may have several words, and "from yesterday" names nobody."""
    values = {name: value for name, value in match.args.items() if name != "action"}
    if "sender" in values:
        for sender, day in cuts(f"{values['sender']} {values.get('day', '')}"):
            if (not day or parse_period(day, heard.now)) and len(sender.split()) <= 3:
                values = {name: value for name, value in (("sender", sender), ("day", day)) if value}
                break
    plain = plain_values(values, heard)
    return None if plain is None else replace(match, args={"action": match.args["action"], **plain})
