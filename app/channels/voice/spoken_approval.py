"""One question put aloud, and whether what is heard really is the user's answer to it."""

import asyncio
import re
from collections.abc import Callable

from agents.contracts.approval import Decision, Question
from agents.language.plain import plain
from agents.language.words import stem
from voice import streams
from voice.mouth import Mouth

_YES = re.compile(r"(?:(?:yes|yeah|yep|sure|go ahead|do it|allow it|approved?|i approve)(?: please)? )+")
_AROUND_THE_VERB = (
    "yes yeah yep sure ok okay please go ahead and i approve it that them the this mail email file command"
)
_ALSO_A_NO = ("cancel", "forget", "stop", "undo", "close", "pause", "skip")
"""Without a yes, "forget it" turns a question down."""
_NO = re.compile(r"(?:no|nope|don't|do not|deny)\b")
_LOOK_EVERY = 0.1
_MOST_READ = 100


def _verb(question: Question) -> str:
    """The words that name the action: the verb that opens its summary.

    "Do it" and "make it" would name nothing, so such a verb comes with the summary's last word.
    """
    verb, *rest = plain(question.summary).split()
    if verb not in ("do", "make", "take", "use", "go"):
        return verb
    noun = rest[-1] if rest else "thing"
    return f"{verb} the {noun}"


def _how(question: Question) -> str:
    verb = _verb(question)
    return f"To approve, say: yes, {verb}{'' if ' ' in verb else ' it'}."


def names_the_action(words: str, question: Question) -> bool:
    """Whether `words` have the summary's verb and no word from elsewhere.

    "Yes, send it" and "send the mail" do.
    """
    said = {*map(stem, words.split())}
    allowed = {*map(stem, plain(f"{question.summary} {_AROUND_THE_VERB}").split())}
    if _verb(question) in _ALSO_A_NO and not re.match(r"(?:yes|yeah|yep|sure|i approve)\b", words):
        return False
    return {*map(stem, _verb(question).split())} <= said <= allowed


class SpokenApproval:
    """Reads a question aloud. A spoken yes counts only if it names the action while nothing else is playing."""

    def __init__(self, question: Question, mouth: Mouth, answer: Callable[[Question, Decision], None]) -> None:
        self.question = question
        self._mouth = mouth
        self._answer = answer
        self._watch = asyncio.create_task(self._until_other_sound())
        detail = question.detail.removeprefix("# in the workspace\n")
        readable = not question.is_diff and len(detail) <= _MOST_READ and re.fullmatch(r"[\w .,/-]*", detail)
        if detail in question.summary:
            said = ""
        elif readable:
            said = f" {detail}."
        else:
            said = " The details are on the screen."
        caution = " Something that I read may have prompted this." if question.caution else ""
        self._line = mouth.say(f"I need your approval. {question.summary}.{said}{caution} {_how(question)}")

    def close(self) -> None:
        self._watch.cancel()

    def hear(self, text: str, began_at: float) -> bool:
        """Whether `text` was an answer. A no always counts."""
        words = plain(text)
        if _NO.match(words):
            self._answer(self.question, Decision.NO)
        elif _YES.fullmatch(f"{words} "):  # A television says that too.
            self._mouth.say(_how(self.question))
        elif not names_the_action(words, self.question):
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
