"""One question put aloud, and whether a "yes" that is heard really is the user's answer to it."""

import asyncio
import re
from collections.abc import Callable

from agents.gate.approval import Decision, Question
from agents.reflex.wording import plain
from voice import streams
from voice.mouth import Mouth

_YES = re.compile(r"(?:(?:yes|yeah|yep|sure|go ahead|do it|allow it|approved?|i approve)(?: please)? )+")
_NO = re.compile(r"(?:no|nope|don't|do not|deny)\b")
_LOOK_EVERY = 0.1
_MOST_READ = 100


class SpokenApproval:
    def __init__(self, question: Question, mouth: Mouth, answer: Callable[[Question, Decision], None]) -> None:
        self.question = question
        self._mouth = mouth
        self._answer = answer
        self._watch = asyncio.create_task(self._until_other_sound())
        detail = question.detail.removeprefix("# in the workspace\n")
        readable = not question.is_diff and len(detail) <= _MOST_READ and re.fullmatch(r"[\w .,/-]*", detail)
        said = (
            "" if detail in question.summary else f" {detail}." if readable else " The details are on the screen."
        )
        caution = " Something that I read may have prompted this." if question.caution else ""
        self._line = mouth.say(f"I need your approval. {question.summary}.{said}{caution} Shall I?")

    def close(self) -> None:
        self._watch.cancel()

    def hear(self, text: str, began_at: float) -> bool:
        """Whether `text` was an answer. A no always counts."""
        if _NO.match(words := plain(text)):
            self._answer(self.question, Decision.NO)
        elif not _YES.fullmatch(f"{words} "):
            return False
        elif self._watch.done():
            self._mouth.say("Other sound is playing, so please answer on the screen.")
        elif not self._line.done or self._line.skipped:
            self._mouth.say("I hadn't finished asking, so please answer on the screen.")
        elif self._mouth.echoes_at(began_at):
            self._mouth.say("Once more, please?")
        else:
            self._answer(self.question, Decision.ONCE)
        return True

    async def _until_other_sound(self) -> None:
        while await asyncio.to_thread(streams.is_quiet):  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_EVERY)
