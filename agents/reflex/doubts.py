"""Signs that a request isn't the plain command that it looks like. A wrong action is far worse than a slow one."""

import re

_TURNS = re.compile(
    r"n't\b|\b(?:not|no|never|dont|cant|cannot|without|except|actually|instead|rather|sorry|wait|i mean"
    r"|scratch that|tv|television|phone|radio|stereo|car|room|kitchen|bedroom|upstairs|downstairs"
    r"|and|then|also|but|or|if|unless|until|while|because|when|whenever|before|after|once|maybe|might|why|later"
    r"|how (?:do|does|can|to|would|should)|what (?:does|happens|is an?)|explain|should i|means?|meaning|spell"
    r"|translate|say in|said|yesterday(?!$))\b"
)
_QUESTION = re.compile(
    r"^(?:did|is|are|do|does|have (?:i|you|we)|has|was|were|what|how|where|which|who|am)\b(?! it possible)"
)
_IN_TEXT = re.compile(
    r"n't\b|\b(?:not|no|never|actually|instead|i mean|wait|sorry|scratch that|if|unless|until|when|whenever|before"
    r"|after|then|while|what|how|why|where|who)\b|^(?:it|that|this|them|those|these|do (?:it|that|this)|something)$"
    r"|\b(?:and|also) (?:also )?(?:set|start|play|turn|add|put|remove|delete|take|remind|open|tell me|cancel|wake"
    r"|read)\b"
)


def is_doubtful(frame: str, *, acts: bool) -> bool:
    """A question may be answered, but never acted on."""
    return bool(_TURNS.search(frame) or (acts and _QUESTION.search(frame)))


def is_doubtful_text(words: str) -> bool:
    """For the free words of a reminder or a list entry."""
    return _IN_TEXT.search(words) is not None
