"""Whether a form accounts for the times, lengths and numbers in a request, and has those that it needs.

"The sweep can't come till 11" isn't likely to be a cancellation, because cancelling has no use for the hour.
"""

from agents.language.plain import plain
from agents.language.spans import PATH, Span
from agents.seat.guided.forms import Form
from agents.seat.guided.scene import Scene
from agents.seat.guided.slots.values import LITERAL, SOONEST

_USED_BY = {"hour": ("when", "start", "hour"), "length": ("length",), "phone": ("phone",)}
"""The kinds of slot that take each kind of value."""
_TAKES_ANY = ("dictation", "text", "prose", "raw", "brief", "command")
_IF_UNUSED = {"hour": 0.2, "length": 0.5, "phone": 0.1}
"""How much of its chance a change keeps if it leaves such a value unused. An aside often has a length."""
_IF_LACKING = 0.3
_A_FILE = r"(?i)\b(?:files?|documents?|pdf|spreadsheet|photo|picture|attach\w*)\b"


class Evidence:
    """The values that a request holds and lacks, against which each form can be measured."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._values = {kind: LITERAL[kind](scene.part) for kind in _USED_BY}
        self._values["hour"] = [each for each in self._values["hour"] if self._is_a_new_time(each)]
        whole = scene.whole
        moments = [each for each in whole.moments() if not whole.is_possessive(each)]
        present = {
            "when": moments,
            "start": moments or whole.matches(SOONEST),
            "length": whole.lengths(),
            "phone": LITERAL["phone"](whole),
        }
        # The value may be in a result, or in a message that has yet to be read.
        elsewhere = scene.results or (scene.things("topic") and whole.matches(r"(?i)\b(?:e-?mail|mail|message)"))
        self._absent = set() if elsewhere else {kind for kind, found in present.items() if not found}
        if not (scene.things("file") or whole.matches(PATH) or whole.matches(_A_FILE) or whole.quotations):
            self._absent.add("file")

    def fit(self, form: Form) -> float:
        """Returns a factor for the form's chance, which is 1 where the form accounts for everything."""
        kinds = {slot.kind for slot in form.slots}
        factor = 1.0
        if any(slot.kind in self._absent and not (slot.optional or slot.implied) for slot in form.slots):
            factor *= _IF_LACKING
        if form.reads or kinds & set(_TAKES_ANY):
            return factor
        if {"file", "folder"} <= kinds and self._names_only_where_it_is():
            factor *= _IF_LACKING**2
        if "event" in kinds and not self._scene.things("event", strictly=True):
            kinds.add("hour")  # As in "my nine o'clock".
        for kind, found in self._values.items():
            if found and not kinds & set(_USED_BY[kind]):
                factor *= _IF_UNUSED[kind]
        return factor

    def _names_only_where_it_is(self) -> bool:
        """Whether the only folders named are those that the file is in.

        "The menu in Downloads" gives no folder to move the menu to.
        """
        homes = {each.value.rpartition("/")[0] for each in self._scene.things("file").values()}
        named = {each.value for each in self._scene.things("folder").values()}
        return bool(named) and named <= homes and not self._scene.whole.matches(r"(?i)\b(?:called|named)\b|/")

    def _is_a_new_time(self, hour: Span) -> bool:
        """Whether `hour` is a new time. One at which something is already set only says which one is meant."""
        when = self._scene.part.when(hour)
        if not (when and when.at) or not any(char.isdigit() for char in plain(hour.text)):
            return False
        taken = {(each.at.hour % 12, each.at.minute) for each in self._scene.found if each.at}
        return (when.at.hour % 12, when.at.minute) not in taken
