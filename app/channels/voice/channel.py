"""Joins the ears and the mouth to the seat: who is speaking, and whether Warden is meant."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from agents.contracts.approval import Decision, Question
from agents.contracts.calls import Tier
from agents.contracts.channel import Channel
from agents.contracts.events import CallStarted, Event, Origin, ReplyText, StopAsked, TurnEnded, TurnStarted
from agents.language.plain import is_aside, over_a_bell
from agents.language.translation import speaking, tr
from agents.seat.history import History
from agents.seat.seat import Seat
from app.channels.chat import Asked, ChatChannel, Settled
from app.channels.voice.approval_words import words_for
from app.channels.voice.dictation import TYPE_ONE, Dictation
from app.channels.voice.narrator import Narrator
from app.channels.voice.reply import SpokenReply
from app.channels.voice.spoken_approval import SpokenApproval
from app.languages import translation_for
from app.settings import VoiceSettings
from voice import chimes
from voice.ears import Ears
from voice.events import (
    Addressed,
    Dictated,
    DictationHeardOut,
    Heard,
    InvitationLapsed,
    NameAlone,
    Speaking,
    SpeechBegan,
    Stirred,
    Unheard,
    VoiceEvent,
    Woke,
)
from voice.hearing import ASK_WITHIN
from voice.mouth import Mouth

FOLLOW_UP_WITHIN = 4.0
MAX_FOLLOW_UPS = 4
"""The most follow-ups in a row, so that a television can't keep a conversation going."""
_WHILE_IT_LASTS = 3600.0


class Opening(Enum):
    """Why the user can speak without the wake word just now, if they can."""

    NONE = auto()
    ASKED = auto()
    FOLLOW_UP = auto()
    REPLYING = auto()
    STOP_ONLY = auto()


class VoiceChannel(Channel):
    """Submits what the user says to Warden, and speaks the replies. Its questions go to the dialog, and aloud."""

    origin = Origin.VOICE
    is_at_screen = True

    def __init__(
        self,
        *,
        seat: Seat,
        history: History,
        ears: Ears,
        mouth: Mouth,
        screen: ChatChannel,
        dictation: Dictation,
        settings: Callable[[], VoiceSettings],
        wants_quiet: Callable[[], bool],
        silence_ringing: Callable[[], None],
    ) -> None:
        self._screen = screen
        self._dictation = dictation
        self.narrator = Narrator(mouth, lambda: seat.busy or self._hearing, self._update_opening)
        self.speaking = False
        self.timing: dict[str, float] = {}
        """The timings of the last spoken request, for the benchmark."""
        self._seat = seat
        self._history = history
        self._ears = ears
        self._mouth = mouth
        self._settings = settings
        self._wants_quiet = wants_quiet
        self._approval: SpokenApproval | None = None
        self._began_at = 0.0
        self._silence_ringing = silence_ringing
        self._reply: SpokenReply | None = None
        self._overtaken: int | None = None
        """A spoken turn that the model still works on, while a reflex has answered a later one."""
        self._by_voice = False
        self._ringing = False
        self._hearing = False
        self._addressed = False
        self._over_own_voice = False
        self._opening = Opening.NONE
        self._follow_ups = 0

    @property
    def listening(self) -> bool:
        if self._dictation.is_on or self._opening in (Opening.ASKED, Opening.FOLLOW_UP):
            return True
        return self._hearing and (self._addressed or self._opening is Opening.REPLYING)

    @property
    def hearing(self) -> bool:
        """Whether speech is coming in. That is so from the wake word on, before it is sure that Warden is meant."""
        return self._hearing or self.listening

    def talk(self) -> None:
        """Listen for a request, as after the name."""
        self._dictation.finish()
        self._interrupt()
        self._mouth.prepare()
        self._follow_ups = 0
        if self._settings().chimes:
            self._mouth.say(chimes.prompt())
        self._open(Opening.ASKED)

    def stop(self) -> None:
        self._interrupt()
        self._seat.stop()
        self.stop_listening()

    def fall_silent(self) -> None:
        self.narrator.forget()
        self._interrupt()
        self.stop_listening()

    def make_way(self) -> None:
        """Stops speaking and waiting for a request, so that dictation can begin."""
        self._interrupt()
        self._open(Opening.NONE)

    def stop_listening(self) -> None:
        self._dictation.finish(may_type=False)
        self._ears.reset()
        self._open(Opening.NONE)

    async def run(self) -> None:
        await asyncio.gather(self._dictation.run(), self.narrator.run())

    async def ask(self, question: Question) -> Decision:
        return await self._screen.ask(question)

    def deliver(self, event: Event) -> None:
        if isinstance(event, Asked):
            self._ask_aloud(event.question)
        elif isinstance(event, Settled):
            self._settle(event.question)
        else:
            self._follow_the_turn(event)

    def set_ringing(self, ringing: bool) -> None:
        self._ringing = ringing
        if ringing:  # Or "stop" and "snooze" would be typed, or drowned out.
            self._dictation.finish()
            self.narrator.pause()
        self._update_opening()

    def on_voice(self, event: VoiceEvent) -> None:
        match event:
            case Dictated() | DictationHeardOut():
                self._dictation.on_voice(event)
            case Stirred() if self._opening is Opening.REPLYING:
                self._mouth.hesitate()
            case Woke() | SpeechBegan():
                self._hearing = True
                self._addressed = False
                self._began_at = time.monotonic() - event.ago
                self._over_own_voice = self.speaking or self._mouth.echoes_at(self._began_at)
                self._mouth.prepare()
                # Falling silent is undone if it turns out to have been a noise.
                self._mouth.hold(self._opening is Opening.REPLYING or (isinstance(event, Woke) and self.speaking))
            case Addressed():
                self._addressed = True
                self._interrupt()
            case NameAlone():
                self._hearing = False
                self.talk()
            case Heard():
                self._hearing = False
                self._take(event)
            case Unheard():
                self._hearing = False
                self._mouth.hold(False)
                self._update_opening()
            case InvitationLapsed():
                self._opening = Opening.NONE
                self._update_opening()
            case Speaking(active):
                self.speaking = active
                self._update_opening()

    def _ask_aloud(self, question: Question) -> None:
        """Put an approval aloud too, if the request was spoken."""
        voice = self._settings()
        reply = self._reply
        translation = translation_for(voice.language)
        if (
            not (reply and self._by_voice and (translation or voice.language == "en"))
            or reply.cut
            or question.asker
        ):
            return
        reply.aside("")
        words = words_for(question, voice.language)
        if words and question.tier is Tier.SENSITIVE and voice.approve_aloud and not self._wants_quiet():
            self._approval = SpokenApproval(question, words, translation, self._mouth, self._screen.answer)
        else:
            with speaking(translation):
                reply.aside(tr("That needs your approval on the screen."))

    def _settle(self, question: Question) -> None:
        if self._approval and self._approval.question is question:
            self._approval.close()
            self._approval = None
            self._mouth.hush()

    def _follow_the_turn(self, event: Event) -> None:
        if isinstance(event, ReplyText | CallStarted | TurnEnded) and event.turn == self._overtaken:
            self._overtaken = None
            if not (isinstance(event, TurnEnded) and event.answer.stopped):
                self._begin_reply(TurnStarted(event.turn, "", Origin.VOICE))
        reply = self._reply
        if isinstance(event, StopAsked):
            self._interrupt()
        elif isinstance(event, TurnStarted):
            self._begin_reply(event)
        elif (
            reply is None or not isinstance(event, ReplyText | CallStarted | TurnEnded) or event.turn != reply.turn
        ):
            return
        elif isinstance(event, ReplyText):
            reply.add(event.text)
        elif isinstance(event, CallStarted):
            reply.flush()
        elif isinstance(event, TurnEnded):
            self._end_reply(reply, event)
        if reply and reply.first_clause_at > self.timing.get("heard_at", 0):
            self.timing.setdefault("first_clause_at", reply.first_clause_at)

    def _take(self, heard: Heard) -> None:
        if self._approval and self._approval.hear(heard.text, self._began_at):
            self._mouth.hold(False)
            self._open(Opening.NONE if self._settings().push_to_talk_only else Opening.STOP_ONLY)
            return
        if self._ringing and self._opening is Opening.STOP_ONLY and not heard.named:
            heard = replace(heard, text=over_a_bell(heard.text))
        if not (heard.named or self._seat.is_stop(heard.text) or self._is_for_warden(heard.text)):
            self._mouth.hold(False)
            self._open(self._opening if self._opening is not Opening.FOLLOW_UP else Opening.NONE)
            self._update_opening()
            return
        self.timing = {"heard_at": time.monotonic(), "transcription": heard.seconds}
        overheard = not (heard.named or self._opening is Opening.ASKED)
        self._follow_ups = self._follow_ups + 1 if overheard else 0
        self._opening = Opening.NONE
        self._interrupt()
        # An everyday request is answered beside one that the model hasn't begun to answer. Any other replaces it.
        earlier = self._reply
        unanswered = earlier is not None and not (earlier.written or earlier.first_clause_at)
        if not (self._seat.overtakes(heard.text) and (unanswered or self._overtaken)):
            self._seat.stop(keep_question=True)
        typing = (
            None if overheard or self._seat.understand(heard.text) else self._dictation.one_sentence(heard.text)
        )
        self._seat.submit(TYPE_ONE if typing else heard.text, self, typing, overheard=overheard)

    def _is_for_warden(self, text: str) -> bool:
        reply = self._reply
        if self._opening is Opening.ASKED:
            return True
        if self.narrator.is_playing and not self._ringing:
            match = self._seat.understand(text)
            return match is not None and match.tool == "selection" and match.if_known
        if self._opening is Opening.STOP_ONLY or reply is None:
            match = self._seat.understand(text) if self._ringing else None
            return match is not None and match.args.get("action") == "snooze"
        return not (self._over_own_voice and reply.echoed_by(text)) and (reply.asks or not is_aside(text))

    def _begin_reply(self, event: TurnStarted) -> None:
        voice = self._settings()
        earlier = self._reply
        if earlier and earlier.turn < event.turn and not (earlier.written or earlier.first_clause_at):
            earlier.interrupt()
            self._overtaken = earlier.turn
        self._by_voice = event.origin == Origin.VOICE
        aloud = self._by_voice or (event.origin == Origin.CHAT and voice.speak_typed)
        if aloud and not self._seat.is_stop(event.text):
            self._reply = SpokenReply(event.turn, self._mouth, voice.language)
        else:
            self._reply = None

    def _end_reply(self, reply: SpokenReply, event: TurnEnded) -> None:
        if event.answer.stopped:
            reply.interrupt()
        reply.finish(event.answer.error)
        if reply.cut:
            self._history.cut_reply(reply.turn, reply.heard)
        self._update_opening()

    def _interrupt(self) -> None:
        self._silence_ringing()
        self.narrator.pause()
        self._mouth.hush()
        reply = self._reply
        if reply and not reply.cut and not reply.heard_whole and not self._approval:
            reply.interrupt()
            if reply.written:
                self._history.cut_reply(reply.turn, reply.heard)

    def _update_opening(self) -> None:
        """Decides again whether to listen without the wake word, now that what is playing has changed."""
        if self._hearing or self._opening is Opening.ASKED:
            return
        reply = self._reply
        replying = (
            reply is not None and not reply.cut and not reply.heard_whole and (self.speaking or not reply.written)
        )
        voice = self._settings()
        answerable = self._by_voice and not self._wants_quiet()
        conversing = answerable and voice.follow_ups and self._follow_ups < MAX_FOLLOW_UPS
        if voice.push_to_talk_only or self._dictation.is_on:
            opening = Opening.NONE
        elif self._ringing or self._approval or self.narrator.is_playing:
            opening = Opening.STOP_ONLY
        elif replying and (self.speaking or self._opening is not Opening.NONE):
            opening = Opening.REPLYING if conversing else Opening.STOP_ONLY
        elif self._opening is Opening.FOLLOW_UP:
            return
        elif self._opening is not Opening.NONE and reply and reply.heard_whole and not reply.cut:
            opening = Opening.FOLLOW_UP if conversing or (answerable and reply.asks) else Opening.NONE
            self._by_voice = False
        else:
            opening = Opening.NONE
        if opening is not self._opening:
            self._open(opening)

    def _open(self, opening: Opening) -> None:
        self._opening = opening
        asks = self._reply is not None and self._reply.asks
        seconds = {
            Opening.NONE: 0.0,
            Opening.ASKED: ASK_WITHIN,
            Opening.FOLLOW_UP: ASK_WITHIN if asks else FOLLOW_UP_WITHIN,
        }
        self._ears.invite(seconds.get(opening, _WHILE_IT_LASTS))
