"""vCard 2.1, 3 and 4. A line that Warden doesn't understand is kept as it is."""

import quopri
import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.platform.content_lines import one_line
from agents.platform.files import decode

_LONGEST_VALUE = 100_000
_LINE = re.compile(r'(?:[\w-]+\.)?([\w-]+)((?:;(?:[^";:]|"[^"]*")*)*):(.*)', re.DOTALL)
_QUOTED = re.compile(r"[^:]{0,300}QUOTED-PRINTABLE[^:]*:", re.IGNORECASE)
# Some programs end a value with a soft line break.
_NEXT = re.compile(r"(?:END|N|FN|TEL|EMAIL|ORG|ADR|LABEL|NOTE|URL|PHOTO|TITLE|BDAY|REV|X-[\w-]+)(?:;[^: ]*)?:")


@dataclass(frozen=True)
class Property:
    """One line of a card. `line` is all of it, and `raw` is its value, still encoded."""

    name: str
    parameters: str
    line: str
    raw: str

    @classmethod
    def of(cls, line: str) -> "Property":
        found = _LINE.fullmatch(line)
        return cls(found[1].upper(), found[2].upper(), line, found[3]) if found else cls("", "", line, "")

    @property
    def parts(self) -> list[str]:
        return [_unescaped(each) for each in re.split(r"(?<!\\);", self._decoded())]

    @property
    def text(self) -> str:
        return _unescaped(self._decoded())

    def _decoded(self) -> str:
        if "QUOTED-PRINTABLE" not in self.parameters:
            return self.raw
        charset = "".join(re.findall(r'CHARSET="?([\w-]+)', self.parameters))
        return decode(quopri.decodestring(self.raw.encode()), charset) or ""


def _unescaped(text: str) -> str:
    return one_line(re.sub(r"\\([\\,;:nN])", lambda found: " " if found[1] in "nN" else found[1], text))


def escaped(text: str) -> str:
    return re.sub(r"[\\,;]", r"\\\g<0>", one_line(text, _LONGEST_VALUE))


def _lines(text: str) -> Iterator[str]:
    pieces: list[str] = []
    is_version_2 = False
    for line in text.replace("\r", "").split("\n"):
        if not line.strip():
            if pieces and line and not is_version_2:
                pieces.append(line[1:])
        elif pieces and pieces[-1].rstrip().endswith("=") and _QUOTED.match(pieces[0]) and not _NEXT.match(line):
            pieces[-1:] = pieces[-1].rstrip()[:-1], line
        elif pieces and line[0] in " \t" and not re.match(r"(?i)\s+BEGIN:VCARD", line):
            pieces.append(line if is_version_2 else line[1:])  # Version 2.1 folds at a space, which stays.
        else:
            yield from filter(None, ["".join(pieces)])
            pieces = [line.lstrip()]
            is_version_2 = line.strip() == "VERSION:2.1" if line.upper().startswith("VERSION:") else is_version_2
    yield from filter(None, ["".join(pieces)])


def cards(text: str) -> Iterator[tuple[list[Property], bool]]:
    """Each card's properties, and whether it is whole."""
    card: list[Property] | None = None
    agents = 0
    for line in _lines(text):
        for mark in (
            ["END:VCARD", "BEGIN:VCARD"] if line.upper() == "END:VCARDBEGIN:VCARD" else [line.strip().upper()[:12]]
        ):
            if mark == "BEGIN:VCARD" and card and card[-1].name == "AGENT":
                agents += 1
            elif mark == "END:VCARD" and agents:
                agents -= 1
            elif mark in ("BEGIN:VCARD", "END:VCARD"):
                if card is not None:
                    yield card, mark == "END:VCARD"
                card = [] if mark == "BEGIN:VCARD" else None
            elif card is not None and not agents:
                card.append(Property.of(line))
    if card is not None:
        yield card, False


def written(card: list[Property]) -> str:
    """The card as text. Its lines aren't folded, so every version of vCard reads them the same."""
    return "".join(f"{line}\r\n" for line in ("BEGIN:VCARD", *(each.line for each in card), "END:VCARD"))
