"""The kinds of slot. Each gives the choices for a slot, or None where the model must write the value itself."""

from collections.abc import Callable

from agents.seat.guided.forms import Slot
from agents.seat.guided.scene import Choices, Scene
from agents.seat.guided.slots import files, pages, people, things, values, wording

Finder = Callable[[Scene, Slot], Choices | None]
KINDS: dict[str, Finder] = {
    "raw": lambda _scene, _slot: None,
    "prose": lambda _scene, _slot: None,
    "words": wording.phrases,
    "entries": wording.entries,
    "name": wording.names,
    "text": wording.texts,
    "dictation": wording.dictation,
    "place": wording.places,
    "command": wording.command,
    "line": wording.line,
    "request": wording.the_part,
    "brief": wording.the_request,
    "when": values.moments,
    "start": values.start,
    **dict.fromkeys(values.LITERAL, values.literal),
    "people": people.people,
    "name_only": people.people,
    "guests": people.guests,
    "sender": people.sender,
    "event": things.event,
    "other_event": things.other_event,
    "message": things.message,
    "which": things.which,
    "list_name": things.list_name,
    "file": files.file,
    "file_words": files.words_to_find,
    "folder": files.folder,
    "known_folder": files.known_folder,
    "path": files.path,
    "destination": files.destination,
    "format": files.new_format,
    "url": pages.address,
    "control": pages.control,
    "field": pages.control,
}


def choices_for(scene: Scene, slot: Slot) -> Choices | None:
    """Finds a slot's choices by its kind.

    A kind that isn't in `KINDS` is a kind of thing that a tool's `look_for` finds, and the user names.
    """
    lacks_its_lead = slot.optional and slot.after and not scene.part.matches(rf"(?i)\b(?:{slot.after})\b")
    if lacks_its_lead:
        return {}
    find = KINDS.get(slot.kind, things.named)
    return find(scene, slot)
