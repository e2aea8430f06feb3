"""Slots for files and folders, named roughly or written out."""

import re
from dataclasses import replace

from agents.language import spans
from agents.language.spans import Span
from agents.language.words import content
from agents.seat.guided.forms import Slot
from agents.seat.guided.scene import Choice, Choices, Scene, labelled
from agents.seat.guided.slots import wording

_NEW_NAME = "to|as|into|called|named|(?:call|name) it"
_FORMATS = {
    "pdf": "pdf",
    "docx": "word|docx",
    "xlsx": "excel|xlsx|spreadsheet",
    "csv": "csv",
    "html": "html|web page",
    "md": "markdown",
    "txt": "text|plain text",
}
_OF_A_SEARCH = content("say said write wrote written down save put keep find look file document one somewhere")
_LONGEST_LABEL = 30


def file(scene: Scene, slot: Slot) -> Choices:
    """The choices for a file that exists. A name that is written out reaches the tool even if no file has it."""
    named = _named(scene, slot, "file")
    choices = {label: each for label, each in named.items() if re.search(rf"(?i)(?:{slot.ending})$", label)}
    if any(each.known for each in choices.values()):
        choices = {
            label: each
            for label, each in choices.items()
            if each.known or not scene.whole.follows(each.said[0], _NEW_NAME)
        }
    return scene.together(choices)


def words_to_find(scene: Scene, slot: Slot) -> Choices | None:
    """The words to search files for, without those that only speak of the search, as "where did I say" does."""
    choices = wording.phrases(scene, slot)
    return choices and (
        {label: each for label, each in choices.items() if content(label) - _OF_A_SEARCH} or choices
    )


def folder(scene: Scene, slot: Slot) -> Choices:
    choices = _after_its_lead(scene, slot, _named(scene, slot, "folder"))
    # "The School folder, under Documents" is one folder.
    inner = [each.value for each in choices.values() if each.known]
    choices = {
        label: each
        for label, each in choices.items()
        if not any(path.startswith(f"{each.value}/") for path in inner)
    }
    return choices or ({slot.otherwise: Choice(slot.otherwise)} if slot.otherwise else {})


def known_folder(scene: Scene, slot: Slot) -> Choices:
    return _after_its_lead(scene, slot, scene.things("folder"))


def path(scene: Scene, slot: Slot) -> Choices | None:
    """The choices for a file that may be new.

    A name that is written out comes first, in the folder that is named.
    """
    choices = _after_its_lead(scene, slot, _named(scene, slot, "file"))
    written = {
        label: each for label, each in choices.items() if each.said and each.said[0] in _written(scene, "file")
    }
    folders = [each for each in _named(scene, slot, "folder").values() if each.said]
    folders = [each for each in folders if scene.whole.follows(each.said[0], "(?:in|into|on)(?: the| my)?")]
    if folders:
        for label, each in written.items():
            name = each.said[0].text
            if "/" not in name:
                written[label] = replace(each, value=f"{folders[0].value}/{name}")
    # A file that shares only a word with the request mustn't be written over.
    pointed_at = {label: each for label, each in choices.items() if not each.said and not slot.after}
    if found := scene.together(written) or pointed_at:
        return found
    return {} if slot.optional else None


def destination(scene: Scene, slot: Slot) -> Choices:
    """The file or folder to copy or move to. A copy that is given only a name stays beside its original."""
    named = _named(scene, slot, "file") | _named(scene, slot, "folder")
    choices = _after_its_lead(scene, replace(slot, optional=True), named)
    homes = {each.value.rpartition("/")[0] for each in file(scene, slot).values() if each.known}
    if len(homes) != 1:
        return choices
    return {
        label: each if "/" in each.value else replace(each, value=f"{min(homes)}/{each.value}")
        for label, each in choices.items()
    }


def new_format(scene: Scene, slot: Slot) -> Choices:
    """The new file's name, or only its ending."""
    paths = scene.part.matches(spans.PATH)
    rest = scene.part.without(paths)
    endings = [each for each, said in _FORMATS.items() if rest.matches(rf"(?i)\b(?:an?|to|as|into) (?:{said})\b")]
    written = labelled(each for each in paths if scene.part.follows(each, _NEW_NAME))
    return written or {ending: Choice(ending) for ending in endings}


def _written(scene: Scene, kind: str) -> list[Span]:
    """Paths as they stand in the request. One with an ending is a file's."""
    found: list[Span] = []
    for text in (scene.part, scene.whole):
        paths = [each for each in text.matches(spans.PATH) if not each.overlaps(text.matches(spans.URL))]
        found = found or [each for each in paths if (kind == "file") == bool(re.search(r"\.\w+$", each.text))]
    if kind == "folder":
        return found + scene.part.matches(r"(?i)(?<=folder called )[\w-]+|(?<=folder named )[\w-]+")
    attached = re.finditer(r"(?m)^Attached file: (.+)", scene.whole.text)
    quoted = [each for each in scene.part.quotations if re.fullmatch(r"[^\n]{1,200}\.\w{1,5}", each.text)]
    return spans.longest([*found, *quoted, *(Span(each[1], *each.span(1)) for each in attached)])


def _named(scene: Scene, slot: Slot, kind: str) -> Choices:
    known = scene.things(kind, strictly=slot.strict)
    written = _written(scene, kind)
    renames = slot.kind == "file" and all(scene.whole.follows(each, _NEW_NAME) for each in written)
    # What is written out is more certain than a rough name, or than "it".
    choices = {
        label: each
        for label, each in known.items()
        if not all(span.overlaps(written) for span in each.said) or (not each.said and (not written or renames))
    }
    for span in written:
        same = [
            each for label, each in known.items() if label.casefold().rpartition("/")[2] == span.text.casefold()
        ]
        label = span.text if len(span.text) < _LONGEST_LABEL else "/".join(span.text.split("/")[-2:])
        choices[label] = Choice(same[0].value if len(same) == 1 else span.text, (span,), known=bool(same))
    return choices


def _after_its_lead(scene: Scene, slot: Slot, choices: Choices) -> Choices:
    if not slot.after:
        return choices
    lead = rf"(?:{slot.after})(?: (?:the|my|a|new|folder|called|named))*"
    led = {label: each for label, each in choices.items() if any(scene.whole.follows(s, lead) for s in each.said)}
    return led or ({} if slot.optional else choices)
