"""Takes the user's secrets out of the words that a call would store, and puts them in the keyring."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from agents.contracts.tool import Action, Result
from agents.gate.masking import IN_THE_KEYRING, is_card, is_label, secrets_in, without
from agents.language.words import one_line, sentences

Keep = Callable[[str, int], Awaitable[None]]
"""Puts a sentence that holds a secret in the keyring. It also gets the turn's number."""


@dataclass(frozen=True)
class Parted:
    """A call's arguments without their secrets, and the sentences that held those."""

    args: Mapping[str, Any]
    sentences: Sequence[str]

    def keeping_first(self, action: Action, keep: Keep, turn: int) -> Action:
        return replace(action, run=partial(self._run, action, keep, turn)) if self.sentences else action

    async def _run(self, action: Action, keep: Keep, turn: int) -> Result:
        for sentence in self.sentences:
            await keep(sentence, turn)
        given = await action.run()
        result = Result(given) if isinstance(given, str) else given
        told = " The secret itself is in the keyring, and I'll give it when you ask for it."
        return replace(result, text=result.text + told, account=result.account and result.account + told)


def parted(args: Mapping[str, Any], stored: Sequence[str], request: str) -> Parted:
    """Only the secrets of the user's `request` count, and only in the arguments that are `stored`."""
    secrets = secrets_in(request) if stored else []
    clean = dict(args)
    held = []
    for name in stored:
        if isinstance(text := args.get(name), str):
            clean[name] = without(secrets, text, IN_THE_KEYRING)
            for sentence in sentences(text):
                found = [each for each in secrets if without([each], sentence) != sentence]
                held += [_named(one_line(sentence), found[0], request)] if found else []
    return Parted(clean, list(dict.fromkeys(held)))


def _named(sentence: str, secret: str, request: str) -> str:
    """A sentence that says what kind of secret it holds, so that the user can ask for it by that."""
    if is_card(secret) and not re.search(r"(?i)card number", sentence):
        return f"Card number: {sentence}"
    if secret not in secrets_in(sentence):  # The words that made it a secret stayed behind in the request.
        return next((one_line(each) for each in sentences(request) if secret in secrets_in(each)), sentence)
    return sentence if is_card(secret) or is_label(sentence) else f"API key: {sentence}"
