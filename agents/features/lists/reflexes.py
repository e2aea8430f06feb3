"""Makes calls of what the phrases in resources/phrases/en/lists.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.chores import CHORE
from agents.language.list_names import TO_DO, list_name
from agents.language.parts import VERBS, is_question
from agents.language.plain import as_written, is_aside, plain
from agents.language.time_words import is_timely
from agents.language.words import content
from agents.reflex.doubts import is_a_sentence, is_doubtful_text
from agents.reflex.phrases import Heard

_NO_ENTRY = re.compile(
    r"\b(?:it|that|this|me|you|them|thanks?|instead|timer|alarm|reminder|calendar|meeting|weather|music"
    r"|volume|1 of|items?|entry|everything|all)\b"
    r"|^(?:no|never|undo|not|don't)\b|^\d+$|^(?:in|on|at|for|to)\b"
)
_LONGEST_ENTRY = 8
_NO_NAME = ("current", "last", "latest", "whole", "entire", "first", "full", "complete")
_WANTS_IDEAS = re.compile(
    r"\b(?:ideas|reasons|ways|names|best|top|recipes?|countries|planets|play|restaurants|movies)\b|^\d"
)


def with_the_entry(match: Match, heard: Heard) -> Match | None:
    """Checks words that name no list, and so go to the one that was just spoken of."""
    if both := match.args.get("both"):  # As in "not butter, peanut butter".
        old = f"{plain(match.args['item'])} "
        args = {name: value for name, value in match.args.items() if name != "both"}
        return (
            with_the_entry(replace(match, args={**args, "new": both.removeprefix(old)}), heard)
            if both.startswith(old)
            else None
        )
    name = "new" if "new" in match.args else "item"
    words = plain(match.args[name])
    the_list = heard.last_args.get("to") or heard.last_args.get("list", "")
    # On a to-do list an entry may begin with a verb, but not with one that could be meant for Warden.
    is_a_chore = list_name(the_list) == TO_DO and CHORE.match(words) and not words.startswith(("cancel", "check"))
    is_an_order = (words.partition(" ")[0] in VERBS or CHORE.match(words)) and not is_a_chore
    if is_an_order or _NO_ENTRY.search(words) or is_question(words) or is_aside(words):
        return None
    if is_doubtful_text(words) or is_a_sentence(words) or not 0 < len(words.split()) <= _LONGEST_ENTRY:
        return None
    if any(is_timely(word) and not word[0].isdecimal() and word != "half" for word in words.split()):
        return None
    # "Make that two pints" is an amount of the same thing, and no other entry.
    if name == "new" and words[0].isdecimal() and not content(words) & content(match.args["item"]):
        return None
    return replace(match, args={"list": the_list, **match.args, name: as_written(words, heard.text)})


def with_the_named_entry(match: Match, heard: Heard) -> Match | None:
    """Checks the words of an entry in a request that stands by itself."""
    words = match.args["item"]
    if _NO_ENTRY.search(words) or is_doubtful_text(words) or is_a_sentence(words):
        return None
    return replace(match, args={**match.args, "item": as_written(words, heard.text)})


def with_the_list(match: Match, heard: Heard) -> Match | None:
    """A request such as "make a list of ideas" asks for words, and not for a list to keep."""
    named = re.search(r"\b(?:my|the) (\w+) list", heard.words)
    name = match.args.get("list") or (named[1] if named and named[1] not in _NO_NAME else "")
    return (
        None
        if _WANTS_IDEAS.search(name)
        else replace(match, args={**match.args, **({"list": name} if name else {})})
    )


def with_the_same_list(match: Match, heard: Heard) -> Match:
    return replace(match, args={**match.args, "list": heard.last_args.get("to") or heard.last_args.get("list", "")})


def with_the_entry_asked_about(match: Match, heard: Heard) -> Match | None:
    """After "Is butter on the list?", "add it" means the butter."""
    return replace(match, args={**heard.last_args, "action": "add"}) if heard.last_args.get("item") else None


def with_the_reminders_words(match: Match, heard: Heard) -> Match:
    return replace(match, args={**match.args, "item": heard.last_args["text"]})
