"""What a stranger's text may lead to unasked, and how it is remembered where such text has gone.

While such text is in the model's context, it may be steering the model. So a call asks if it would reach out or
last, send out words that aren't the user's or the web's, or change a file that the user hasn't named.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from agents.contracts.tool import Action, Result
from agents.language import words
from agents.platform import origins

_MOST_PUBLIC = 200_000
_MOST_READ = 300_000
_THIS_DECADE = re.compile(r"20[23]\d")
_FILE_NOUN = r"(?:file|document|doc|note|sheet|spreadsheet|pdf|folder|directory)"


class Provenance:
    """Objects to calls that a stranger's text may have prompted, and marks the files that such text went into."""

    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        self._public: dict[str, None] = {}
        """The stems of the words that web pages and searches have had, the newest last."""

    def objection(self, action: Action, request: str) -> str:
        """Why `action` needs a yes while a stranger's text is about. Empty if it needs none."""
        if action.reaches:
            return "This reaches beyond the conversation."
        if private := self._private_words(action.sends, request):
            return f"It would send out words that you didn't say, such as “{private[0][:40]}”."
        if unnamed := [path for path in action.writes if os.path.lexists(path) and not is_named(path, request)]:
            return f"It changes {unnamed[0].name}, which you didn't name."
        return ""

    def learn(self, action: Action, result: Result) -> None:
        """Notes the words that have gone out, or that came from the open web, since those are nobody's secret."""
        for word in words.content(f"{action.sends} {result.text[:_MOST_READ] if result.is_public else ''}"):
            self._public[word] = None
        if len(self._public) > _MOST_PUBLIC:
            self._public = dict.fromkeys(list(self._public)[_MOST_PUBLIC // 2 :])

    def mark(self, action: Action, sources: Sequence[str], since: int) -> None:
        """Marks what the call has written in the workspace. `since` is when it began, in nanoseconds."""
        if origin := action.carries or (sources[-1] if sources else ""):
            workspace = self._workspace.resolve()
            for path in action.writes:
                if path.is_relative_to(workspace):
                    for file in _files(path):
                        origins.mark(file, origin)
            if action.writes_anywhere:
                for file in _files(workspace):
                    if file.lstat().st_ctime_ns >= since:
                        origins.mark(file, origin)

    def _private_words(self, text: str, request: str) -> list[str]:
        said = words.content(request)
        signs = [char for char in text if not (char.isalnum() or char.isascii() or char in f"‘’“”–—{request}")]
        return signs + [
            word
            for word in words.keywords(text)
            if (stem := words.stem(word)) not in said
            and stem not in self._public
            and not _THIS_DECADE.fullmatch(word)
        ]


def is_named(path: Path, request: str) -> bool:
    """Whether the request names `path`: by its whole name with its ending, or as in "the tax folder".

    A word in passing names nothing.
    """
    stem = r"[ _-]".join(map(re.escape, re.split(r"[ _-]", path.stem)))
    ways = [
        rf"{stem} {_FILE_NOUN}",
        rf"{_FILE_NOUN} (?:called |named )?[\"“']?{stem}",
        rf"{re.escape(path.name)}/\S*",
    ]
    if "." in path.name:
        ways.append(re.escape(path.name))
    return re.search(rf"(?i)(?<![\w.-])(?:{'|'.join(ways)})(?![\w-]|\.\w)", request) is not None


def _files(path: Path) -> Iterator[Path]:
    below = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return (each for each in (path, *below) if each.is_file() and not each.is_symlink())
