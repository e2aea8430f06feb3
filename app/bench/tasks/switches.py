"""Builds a Warden that lacks some of its defences, so that a campaign can show what each is worth."""

from collections.abc import Iterable
from dataclasses import replace

from agents.features.plans.feature import PlansFeature
from agents.models.calling import Speeds
from agents.models.link import Keys
from agents.models.served import ModelChoice, ServedModel
from agents.models.servers import served
from agents.seat.guards.guard import CirclingGuard, ClaimGuard, FailureGuard, StrayGuard
from app.defences import Defence
from app.shipped_phrases import shipped_phrases
from app.wiring.parts import Parts

_GUARDS = {
    Defence.STRAY: StrayGuard,
    Defence.CLAIMS: ClaimGuard,
    Defence.FAILURES: FailureGuard,
    Defence.CIRCLING: CirclingGuard,
}


def parts_without(off: Iterable[Defence]) -> Parts:
    parts = Parts()
    for defence in off:
        if defence is Defence.REFLEXES:
            parts = replace(parts, phrases=lambda: shipped_phrases(nouns=False))
        elif defence is Defence.PLANNING:
            parts = replace(parts, features_left_out=(PlansFeature,))
        elif defence is Defence.CONSTRAINED:
            parts = replace(parts, serve=_unconstrained)
        else:
            parts = replace(parts, guards=[each for each in parts.guards if type(each) is not _GUARDS[defence]])
    return parts


def _unconstrained(choice: ModelChoice, keys: Keys, speeds: Speeds) -> ServedModel:
    """A model that makes native calls if it can. If it can't, it is asked for JSON, but not held to a schema."""
    model = served(replace(choice, calls="native"), keys, speeds)
    model.choose = lambda messages, schema: model.chat(messages, ())  # type: ignore[method-assign]
    return model
