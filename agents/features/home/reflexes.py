"""Makes calls of what the phrases in resources/phrases/en/home.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard

_SAYS_MORE = re.compile(
    r"^(?:is|are|did|do|what|which|who|how|why|when|i|we)\b|n't\b"
    r"|\b(?:and|or|but|not|except|if|when|until|after|before|then|at|for|tomorrow|tonight|it|that|them|minutes?|hours?"
    r"|[ap]m|screen|keyboard|computer|laptop|phone|car)\b"
)
_SURELY_OF_THE_HOME = re.compile(
    r"\b(?:lights?|lamps?|lighting|heating|thermostat|smart plug|plug socket)(?: in (?:the|my) [\w ]+)?$"
)
_LONGEST_NAME = 6


def with_the_thing(match: Match, heard: Heard) -> Match | None:
    """Unless its words plainly name a part of a home, the request holds only if Home Assistant has such a thing."""
    args = dict(match.args)
    name = re.sub(r"^(?:the|my|our) ", "", args["name"])
    if (
        _SAYS_MORE.search(name)
        or re.search(r"(?<!^all)(?<! in)(?<! of) the ", name)
        or len(name.split()) > _LONGEST_NAME
        or float(args.get("value", 0)) > 100
    ):
        return None
    args |= {"name": name, **({"value": float(args["value"])} if "value" in args else {})}
    return replace(
        match, args=args, if_known=not (_SURELY_OF_THE_HOME.search(name) or heard.last_args.get("name") == name)
    )
