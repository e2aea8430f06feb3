"""The notes in a folder. The files are the only truth: each look reads again those that have changed."""

import contextlib
import os
import re
import threading
from dataclasses import dataclass
from pathlib import Path

from agents.contracts.errors import RefusedError, ToolError
from agents.features.notes import markup
from agents.language.naming import called, folded
from agents.language.wording import listed
from agents.platform.disk.editing import rewritten
from agents.platform.files import decode, write_atomically

MAX_NOTES = 50_000
MAX_BYTES = 2_000_000


@dataclass(frozen=True)
class Note:
    """One Markdown file of the vault, with the tags, links and aliases that were read from it."""

    path: Path
    name: str
    """Its path in the vault, without the ending."""
    modified: float
    text: str
    words: str
    tags: tuple[str, ...]
    links: tuple[str, ...]
    aliases: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.name.rpartition("/")[2]

    def answers_to(self, link: str) -> bool:
        link = re.sub(r"^(?:\.{0,2}/)+", "", link).casefold()
        return f"/{self.name.casefold()}".endswith(f"/{link}") or link in map(str.casefold, self.aliases)


def search(notes: list[Note], query: str) -> list[Note]:
    """The notes that have every word and #tag of `query`. Those with the words in their title come first."""
    terms = folded(query).split()[:20]
    tags = [each[1:] for each in terms if each[0] == "#"]
    words = [each for each in terms if each[0] != "#"]
    words = [word.removesuffix("s") or word for word in words if word not in ("the", "a", "my")] or words
    found = [
        note
        for note in notes
        if all(word in note.words for word in words)
        and all(any(f"{folded(own)}/".startswith(f"{tag}/") for own in note.tags) for tag in tags)
    ]
    return sorted(found, key=lambda note: -sum(word in folded(note.name) for word in words))


def backlinks(notes: list[Note], note: Note) -> list[Note]:
    return [each for each in notes if each.path != note.path and any(map(note.answers_to, each.links))]


def titled(notes: list[Note], title: str) -> Note | None:
    title = title.strip().removesuffix(".md")
    found = (
        [each for each in notes if each.name == title]
        or [each for each in notes if each.answers_to(title)]
        or called(title, notes, lambda each: each.title, alike=85)
    )
    if len(found) > 1:
        raise ToolError(f"Which note: {listed([each.name for each in found[:6]], 'or')}?")
    return next(iter(found), None)


class Vault:
    """Reads and saves the notes in a folder. Its methods block."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[str, tuple[tuple[int, int], Note]] = {}
        self._lock = threading.Lock()

    def notes(self) -> list[Note]:
        """All notes, the newest first. Hidden folders, links and files over the limit are passed over."""
        with self._lock:
            root = self.folder.resolve()
            known = self._read
            self._read = {}
            folders = [str(root)]
            while folders:
                with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
                    for entry in (each for each in entries if not each.name.startswith(".")):
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
                        elif entry.name.lower().endswith(".md") and entry.is_file(follow_symlinks=False):
                            self._take(root, entry, known.get(entry.path))
            return sorted((note for _, note in self._read.values()), key=lambda each: -each.modified)

    def path_for(self, title: str) -> Path:
        """The path for a new note, without the characters that a link or another system can't have."""
        parts = [
            " ".join(re.sub(r'[\\:*?"<>|#^\[\]\x00-\x1f]', " ", each).split()).strip(". ")
            for each in title.removesuffix(".md").split("/")
        ]
        parts = list(filter(None, parts))
        if not parts or len(parts) > 10 or any(len(each.encode()) > 240 for each in parts):
            raise RefusedError("A note's title needs between 1 and 240 letters.")
        return self.folder.joinpath(*parts[:-1], f"{parts[-1]}.md")

    def rewrite(self, note: Note, text: str) -> None:
        """Saves the user's own edit of a note. It never overwrites what another program has saved meanwhile."""
        if len(text.encode()) > MAX_BYTES:
            raise RefusedError("A note holds 2 MB. Split it.")
        try:
            old = note.path.read_bytes()
            if decode(old) != note.text or not write_atomically(note.path, rewritten(old, text), expected=old):
                raise ToolError(
                    "The note has been changed elsewhere, so this wasn't saved. Copy your text, and open it again."
                )
        except OSError as error:
            raise ToolError(f"{note.path} can't be saved: {error.strerror}.") from None

    def _take(self, root: Path, entry: os.DirEntry[str], known: tuple[tuple[int, int], Note] | None) -> None:
        if len(self._read) >= MAX_NOTES:
            raise ToolError(f"{root} has over {MAX_NOTES:,} notes. Choose a smaller folder in Settings.")
        with contextlib.suppress(OSError):
            status = entry.stat()
            stamp = status.st_mtime_ns, status.st_size
            if known and known[0] == stamp:
                self._read[entry.path] = known
            elif status.st_size <= MAX_BYTES:
                path = Path(entry.path)
                text = decode(path.read_bytes())
                if text is None:
                    return
                name = str(path.relative_to(root))[:-3].encode(errors="replace").decode()
                note = Note(
                    path=path,
                    name=name,
                    modified=status.st_mtime,
                    text=text,
                    words=folded(f"{name}\n{text}"),
                    tags=markup.tags(text),
                    links=markup.links(text),
                    aliases=markup.aliases(text),
                )
                self._read[entry.path] = stamp, note
