"""Cuts a reply into pieces to speak while it is still being written. The pieces add up to the reply."""

import re

_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|mt|vs|no|approx|e\.g|i\.e|jr|sr)|(?<![\w'’])(?-i:[A-Z])|(?:^|\n)\s*\d+)\.$",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"""[.!?…]+["”’')\]*_]*(?=\s+[^\sa-z]|\s*\n)|[。！？]|(?<=\S)(?=[ \t]*\n)""")
_CLAUSE = re.compile(r"[,;:—](?=\s)")
_JOINT = re.compile(
    r"(?<=\w)(?= (?:and|but|or|so|because|which|that|when|where|while|with|by|from|for|in|to|is|are|was|were) )"
)
_BLOCK = re.compile(r"```|~~~")

_FIRST_WORDS = 4
_LONG_WORDS = 25
_MOST_CHARACTERS = 400


def _open_span(text: str) -> bool:
    """Whether `text` ends inside code, a link or a JSON object, none of which may be cut."""
    if len(_BLOCK.findall(text)) % 2:
        return True
    line = _BLOCK.split(text)[-1].rpartition("\n")[2]
    in_link = re.search(r"\[[^\]]*$|\]\([^)]*$", line) is not None
    in_json = re.search(r'\{\s*"|\{\s*$', text) is not None and text.count("{") > text.count("}")
    return line.count("`") % 2 == 1 or in_link or in_json


class Sentences:
    """Collects a reply as it streams in, and gives back each piece that is ready to be spoken."""

    def __init__(self) -> None:
        self._text = ""
        self._first = True

    def feed(self, text: str) -> list[str]:
        self._text += text
        pieces = []
        while cut := self._cut():
            pieces.append(self._text[:cut])
            self._text = self._text[cut:]
            self._first = False
        return pieces

    def flush(self) -> list[str]:
        rest = self._text
        self._text = ""
        return [rest] if rest.strip() else []

    def _cut(self) -> int:
        text = self._text
        if len(_BLOCK.findall(text)) == 1 and _BLOCK.match(text.lstrip()):
            return 0
        # The first piece is kept short, since nothing is heard until it has been synthesized.
        clause, joint = (1, _FIRST_WORDS) if self._first else (_LONG_WORDS // 2, _LONG_WORDS)
        cuts = []
        for pattern, least in ((_SENTENCE, 1), (_CLAUSE, clause), (_JOINT, joint)):
            for match in pattern.finditer(text):
                before = text[: match.end()]
                if (
                    len(before.split()) >= least
                    and not _ABBREVIATION.search(before[-40:])
                    and not _open_span(before)
                ):
                    cuts.append(match.end())
                    break
        cut = min(cuts, default=len(text))
        if cut > _MOST_CHARACTERS and not _open_span(text[:_MOST_CHARACTERS]):
            return text.rfind(" ", _MOST_CHARACTERS // 2, _MOST_CHARACTERS) + 1 or _MOST_CHARACTERS
        return cut if cuts else 0
