"""The answer to "what can you do?", made from what each feature says works on this computer just now."""

from collections.abc import Sequence

from agents.contracts.feature import Ability
from agents.language.wording import listed

_NO_MODEL = "For questions, files, commands and the web, I need a chat model: see Set-up in Settings."


def described(abilities: Sequence[Ability], *, has_model: bool) -> str:
    possible = [each for each in abilities if has_model or not each.needs_model]
    working = [each for each in possible if not each.lacks]
    sentences = [f"I can {_listed([each for each in working if not each.needs_model])}."]
    if has_model:
        sentences.append(f"I can also {_listed([each for each in working if each.needs_model])}.")
    for lacking in dict.fromkeys(each.lacks for each in possible if each.lacks):
        sentences.append(f"To {_listed([each for each in possible if each.lacks == lacking])}, I need {lacking}.")
    if not has_model:
        sentences.append(_NO_MODEL)
    return " ".join(sentences)


def _listed(abilities: Sequence[Ability]) -> str:
    """Such as "set timers and alarms, keep your notes and remember things"."""
    by_verb: dict[str, list[str]] = {}
    for each in abilities:
        by_verb.setdefault(each.verb, []).append(each.what)
    return listed([f"{verb} {listed(things)}" for verb, things in by_verb.items()])
