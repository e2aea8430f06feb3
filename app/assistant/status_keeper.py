"""Works out what Warden is doing from the state of its parts, and tells those that go by it."""

from collections.abc import Callable

from agents.contracts.events import Circumstances
from app.assistant.listening import Listening
from app.assistant.model_keeper import ModelKeeper
from app.assistant.problems import Problems
from app.assistant.readiness import Readiness
from app.assistant.ringer import Ringer
from app.assistant.status import State, Status
from app.assistant.surroundings import Surroundings
from app.channels.voice.channel import VoiceChannel
from app.wiring.core import Core
from voice.mouth import Mouth


class StatusKeeper:
    """Holds the current `status`. Whatever may have changed it calls `refresh`."""

    def __init__(
        self,
        *,
        core: Core,
        voice: VoiceChannel,
        mouth: Mouth,
        listening: Listening,
        ringer: Ringer,
        around: Surroundings,
        keeper: ModelKeeper,
        readiness: Readiness,
        problems: Problems,
        changed: Callable[[Status], None],
    ) -> None:
        self.status = Status()
        self.has_started = False
        self._core = core
        self._voice = voice
        self._mouth = mouth
        self._listening = listening
        self._ringer = ringer
        self._around = around
        self._keeper = keeper
        self._readiness = readiness
        self._problems = problems
        self._changed = changed
        self._circumstances = Circumstances()
        self._talking = False

    @property
    def is_speaking(self) -> bool:
        """The mouth is asked directly too, since its event comes just after the turn ends."""
        return self._voice.speaking or self._mouth.busy

    def is_quiet(self) -> bool:
        return self.status.is_quiet

    def refresh(self) -> None:
        self._listening.update_devices()
        around = self._around
        status = Status(
            state=self._state(),
            muted=self._listening.is_muted,
            problems=tuple(self._problems.items()),
            remote=self._keeper.remote,
            remote_roles=self._core.models.remote_roles,
            locked=around.locked,
            model_reading=self._keeper.reading,
        )
        # A spoken turn has the processor from the wake word until its reply has been heard.
        thinking = self._talking and status.state is State.THINKING
        self._talking = self._voice.hearing or self.is_speaking or thinking
        self._core.seat.priority.hold("voice", self._talking)
        self._keeper.make_way(self._talking)
        now = Circumstances(is_quiet=status.is_quiet, on_battery=around.on_battery, is_locked=around.locked)
        if now != self._circumstances:
            self._circumstances = now
            self._core.emit(now)
        if status.state is State.IDLE and self.status.state is not State.IDLE:
            self._readiness.between_requests(on_battery=around.on_battery)
        if status != self.status:
            self.status = status
            self._changed(status)

    def _state(self) -> State:
        if self._voice.listening:
            return State.LISTENING
        if self.is_speaking or self._ringer.ringing:
            return State.SPEAKING
        if self._core.seat.busy:
            return State.THINKING
        if not self.has_started or self._listening.is_opening:
            return State.STARTING
        return State.IDLE if self._listening.is_possible else State.MUTED
