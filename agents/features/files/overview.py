"""The file tool's questions about many files: where one is, and which are the largest or the newest."""

import asyncio
import re
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from agents.contracts.calls import Option
from agents.contracts.errors import ToolError
from agents.contracts.tool import Found, Result
from agents.features.files import finding, name_index
from agents.gate.places import Places
from agents.language import words
from agents.language.naming import folded
from agents.language.wording import counted, day_text, listed, size_text
from agents.platform.child import apart
from agents.platform.index_file import IndexFile
from agents.platform.user_folders import FOLDERS, user_folder

_QUICK_SEARCH_SECONDS = 0.3
_GLANCE_SECONDS = 0.08
"""How long a look for files that are newer than the index may take."""
_WRITTEN = re.compile(r"(?<![\w/])(?:[\w.+-]+/)*[\w+-]+\.[a-zA-Z]\w{0,4}\b")


class Overview:
    """Finds and ranks the user's files, words the answers, and remembers the last file spoken of."""

    def __init__(self, places: Places, index: IndexFile) -> None:
        self.last: Path | None = None
        """The file that "it" means."""
        self._places = places
        self._index = index

    async def named_in(self, text: str) -> list[Found]:
        return await asyncio.to_thread(self._named_in, text)

    async def called(self, wanted: str) -> list[Path]:
        """The files whose names have all the words, as far as that can be told at once."""

        def glance() -> list[Path]:
            needed = words.content(wanted)
            starts = [stem[:3] for stem in needed]
            walk = finding.Walk(roots_of(self._places), self._places.secrets(), _GLANCE_SECONDS)
            likely = (each for each in walk if starts and starts[0] in folded(each.name))
            return [each for each in likely if needed <= words.content(each.name)]

        indexed = await self._index.read(partial(name_index.having, wanted))
        return list(dict.fromkeys([*await asyncio.to_thread(glance), *(indexed or ())]))

    async def find(self, folder: Path | None, wanted: str) -> Result:
        by_name: Sequence[Path | str] = [] if folder else await self.called(wanted)
        by_text: dict[str, str] = {}
        finished = True
        if not by_name:
            secrets = self._places.secrets()
            by_name, by_text, finished = await apart(
                "agents.features.files.finding:find", self._roots(folder), wanted, secrets.vaults, secrets.workspace
            )
        paths = [Path(each) for each in by_name or by_text]
        self.last = paths[0] if len(paths) == 1 else None
        rest = "" if finished else " There were too many files to look at them all."
        if not paths:
            return Result(f"I can't find a file like “{wanted[:80]}”.{rest}", found=False)
        more = [f"{len(paths) - finding.MOST_TOLD} more"] if paths[finding.MOST_TOLD :] else []
        names = listed([*map(self._places.spoken, paths[: finding.MOST_TOLD]), *more])
        account = f"I found {names}.{rest}"
        source = ""
        if by_text:
            account += f" {'The first' if paths[1:] else 'It'} says: “{by_text[str(paths[0])]}”"
            source = self._places.source(paths[0])
        return Result(
            "\n".join([account, *map(str, paths[:50])]),
            account=account,
            source=source,
            found=True,
            options=_options(paths),
        )

    async def ranked(self, folder: Path | None, *, by_size: bool) -> Result:
        if folder and not await asyncio.to_thread(folder.is_dir):
            raise ToolError(f"There is no folder {folder}.")
        walk = finding.Walk(self._roots(folder), self._places.secrets(), finding.MAX_SECONDS)
        files = await asyncio.to_thread(finding.measured, walk)
        if not files:
            return Result("There are no files there.", found=False)
        files.sort(key=lambda each: -(each[1].st_size if by_size else each[1].st_mtime))
        top = files[: finding.MOST_TOLD]
        today = datetime.now().astimezone().date()
        self.last = files[0][0]
        lines = []
        for path, about in top:
            day = day_text(datetime.fromtimestamp(about.st_mtime).astimezone().date(), today)
            name = path.name if path.parent == folder else self._places.spoken(path)
            lines.append(f"{name}, {size_text(about.st_size) if by_size else f'changed {day}'}")
        size = size_text(sum(about.st_size for _, about in files))
        account = f"The {'largest' if by_size else 'newest'} is {lines[0]}."
        account += f" Then come {'; '.join(lines[1:3])}." if lines[1:] else ""
        account += f" There {'are' if files[1:] else 'is'} {counted(len(files), 'file')} in all, with {size}."
        account += "" if walk.finished else " There were too many files to look at them all."
        return Result(
            "\n".join([account, *(str(path) for path, _ in top)]),
            account=account,
            found=True,
            options=_options([path for path, _ in top[:3]]),
        )

    def _roots(self, folder: Path | None) -> list[str]:
        return [str(folder.resolve())] if folder else roots_of(self._places)

    def _named_in(self, text: str) -> list[Found]:
        """The files and folders that `text` mentions. A name written with its ending matches only exactly."""
        paths = list(finding.Walk(self._roots(None), self._places.secrets(), _QUICK_SEARCH_SECONDS))
        written = {each.casefold().rpartition("/")[2] for each in _WRITTEN.findall(text)}
        exact = [path for path in paths if path.name.casefold() in written]
        usual = [user_folder(name) for name in FOLDERS if re.search(rf"(?i)\b{name}\b(?!/)", text)]
        found = [
            *exact,
            *(each for each in usual if each and each.is_dir()),
            *finding.named_in(_WRITTEN.sub(" ", text), paths),
        ]
        if self.last and re.search(r"(?i)\b(?:it|that|this one)\b", text) and not any(map(Path.is_file, found)):
            found.append(self.last)
        found = list(dict.fromkeys(found))
        names = [path.name for path in found]
        return [
            Found(
                "folder" if path.is_dir() else "file",
                path.name if names.count(path.name) == 1 else f"{path.parent.name}/{path.name}",
                str(path),
            )
            for path in found
        ]


def roots_of(places: Places) -> list[str]:
    """The folders to search: the workspace, the user's usual folders and their home."""
    usual = [each for name in FOLDERS if (each := user_folder(name)) and each.is_dir()]
    real = dict.fromkeys(each.resolve() for each in (places.workspace, *usual, Path.home()))
    return [str(each) for each in real if not places.is_secret(each)]


def _options(paths: Sequence[Path]) -> tuple[Option, ...]:
    return tuple(
        Option(f"{each.name} in {each.parent.name}", {"path": str(each)}) for each in paths[: finding.MOST_TOLD]
    )
