"""Turns a transcript into the text that is meant: signs for their names, no fillers, and a proper joint."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from agents.services.screen.cursor import typeable

_NEVER = "(?!)"
_WHISPERS_SIGNS = r"[\s,.;:!?…]*"
_OPENING = "(“"
_CLOSING = ".,;:!?)”"


@dataclass(frozen=True)
class SpokenSigns:
    """One language's table in resources/dictation.toml, which explains the fields."""

    signs: Mapping[str, str] = field(default_factory=dict)
    ordinary: str = _NEVER
    articles: str = _NEVER
    fillers: str = _NEVER
    scratch: str = _NEVER
    stop: str = "^stop"
    here: str = _NEVER
    copy: str = _NEVER
    one_sentence: str = _NEVER


@dataclass(frozen=True)
class Edit:
    """What a sentence does to the text before the cursor."""

    erases: str
    adds: str


def before_the_order(order: str, heard: str) -> str | None:
    """The words before `order`, if the transcript ends with that."""
    found = re.search(rf"(?i)(?<!\w)(?:{order})\W*$", heard.strip())
    return heard.strip()[: found.start()].rstrip(" ,") if found else None


def composed(heard: str, before: str, language: SpokenSigns) -> Edit:
    """`before` is the text that has been dictated so far."""
    text = _with_signs(_without_fillers(" ".join(typeable(heard).split()), language), language)
    if not re.search(r"\w", heard) or not text.strip(" "):
        return Edit("", "")
    # Whisper ends whatever comes before a pause with a full stop, even if a comma or more of the sentence follows.
    goes_on = text.lstrip(" ")[0] in ".,;:!?–" or (heard[0].islower() and text[0].islower())
    erases = "." if goes_on and re.search(r"\w\.$", before) else ""
    before = before.removesuffix(erases)
    if re.search(r"(?:^|[.!?]|\n)[”)]?$", before) and not goes_on:
        text = text[0].upper() + text[1:]
    elif before and re.match(rf"(?i)(?:{language.articles})\b", text):
        text = text[0].lower() + text[1:]
    needs_a_space = before and before[-1] not in f"\n {_OPENING}" and text[0] not in f"\n {_CLOSING}"
    return Edit("", "") if erases == text else Edit(erases, f" {text}" if needs_a_space else text)


def _without_fillers(text: str, language: SpokenSigns) -> str:
    """A filler in capitals is an abbreviation, as in "the ER"."""
    filler = rf"(?<![\w'’-])(?=\w[^A-Z])(?i:{language.fillers})(?![\w'’-])"
    text = re.sub(rf"(?:^|(?<=[.!?] ))(?:{filler}[,.…]* ?)+(\w?)", lambda found: found[1].upper(), text)
    return re.sub(rf",? {filler}(?:,|…|\.\.\.)?", "", text)


def _with_signs(text: str, language: SpokenSigns) -> str:
    names = "|".join(language.signs.values()) or _NEVER
    written = ""
    rest = text
    for found in re.finditer(rf"(?i)(?<![\w'’-])(?:{names})(?![\w'’-])", text):
        sign = next(each for each, name in language.signs.items() if re.fullmatch(name, found[0], re.IGNORECASE))
        if sign not in ")”" and _is_meant_as_a_word(found, language):
            continue
        words = rest[: max(0, found.start() - (len(text) - len(rest)))]
        # Whisper's own signs around a spoken one go, but a sentence keeps its end before a line break.
        keeps_its_end = sign[0] in f"\n{_OPENING}"
        written = _joined(written, words.rstrip(" ") if keeps_its_end else re.sub(f"{_WHISPERS_SIGNS}$", "", words))
        written = _joined(written, sign) if sign in _OPENING else written + sign
        rest = text[found.end() :]
        rest = re.sub(r"^[\s,]*" if sign in ")”" else f"^{_WHISPERS_SIGNS}", "", rest)
    return _joined(written, rest)


def _is_meant_as_a_word(found: re.Match[str], language: SpokenSigns) -> bool:
    before, after = found.string[: found.start()], found.string[found.end() :]
    if not re.fullmatch(language.ordinary, found[0], re.IGNORECASE):
        return re.search(rf"(?i)\b(?:{language.articles}) $", before) is not None
    is_set_off = re.match(r"$|[.,:!?]", after) or re.match(rf"(?i) (?:{language.signs[chr(10)]})", after)
    return not is_set_off or re.search(rf"(?i)\b(?:{language.articles})(?: \w+)? $", before) is not None


def _joined(start: str, words: str) -> str:
    if not (start and words):
        return start + words
    if start[-1] in ".!?\n":
        words = words[0].upper() + words[1:]
    return start + words if start[-1] in f"\n{_OPENING}" or words[0] in _CLOSING else f"{start} {words}"
