"""One question put aloud, and whether what is heard really is the user's answer to it."""

import asyncio
import re
from collections.abc import Callable

from agents.contracts.approval import Decision, Question
from agents.language.translation import Translation, speaking, tr
from app.channels.voice.approval_words import ApprovalWords, Said
from voice import streams
from voice.mouth import Mouth

_LOOK_EVERY = 0.1
_MOST_READ = 100


class SpokenApproval:
    """Reads a question aloud. A spoken yes counts only if it names the action while nothing else is playing."""

    def __init__(
        self,
        question: Question,
        words: ApprovalWords,
        translation: Translation | None,
        mouth: Mouth,
        answer: Callable[[Question, Decision], None],
    ) -> None:
        self.question = question
        self._mouth = mouth
        self._answer = answer
        self._watch = asyncio.create_task(self._until_other_sound())
        self._words = words
        self._translation = translation
        with speaking(translation):
            self._how = tr("To approve, say: {words}.", words=words.approval)
            self._line = mouth.say(f"{_put(question)} {self._how}")

    def close(self) -> None:
        self._watch.cancel()

    def hear(self, text: str, began_at: float) -> bool:
        """Whether `text` was an answer. A no always counts."""
        said = self._words.read(text)
        if said is Said.SOMETHING_ELSE:
            return False
        if said is Said.NO:
            self._answer(self.question, Decision.NO)
        elif said is Said.A_BARE_YES:  # A television says that too.
            self._mouth.say(self._how)
        elif objection := self._objection(began_at):
            self._mouth.say(objection)
        else:
            self._answer(self.question, Decision.ONCE)
        return True

    def _objection(self, began_at: float) -> str:
        with speaking(self._translation):
            if self._watch.done():
                return tr("Other sound is playing, so please answer on the screen.")
            if not self._line.done or self._line.skipped:
                return tr("I hadn't finished asking, so please answer on the screen.")
            return tr("Once more, please?") if self._mouth.echoes_at(began_at) else ""

    async def _until_other_sound(self) -> None:
        while await asyncio.to_thread(streams.is_quiet):  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_EVERY)


def _put(question: Question) -> str:
    detail = question.detail.removeprefix("# in the workspace\n")
    readable = not question.is_diff and len(detail) <= _MOST_READ and re.fullmatch(r"[\w .,/-]*", detail)
    sentences = [tr("I need your approval."), f"{question.summary}."]
    if detail not in question.summary:
        sentences.append(f"{detail}." if readable else tr("The details are on the screen."))
    if question.caution:
        sentences.append(tr("Something that I read may have prompted this."))
    return " ".join(sentences)
