"""Something to play: the tracks, a station or an episode that a request has come to."""

import random
from dataclasses import dataclass, replace

from agents.contracts.errors import ToolError
from agents.language.wording import counted

MOST_TRACKS = 1000


@dataclass(frozen=True)
class Track:
    """One file or stream."""

    url: str
    title: str = ""


@dataclass(frozen=True)
class Programme:
    """Tracks in their order, and how they are announced."""

    name: str
    tracks: tuple[Track, ...]
    source: str
    """Where the names came from. Tags, stations and feeds are all written by strangers."""
    bookmark: str = ""
    """The key under which the place is kept, for what is listened to over several sittings."""
    start: int = 0
    """The second of the first track at which to begin."""

    def shuffled(self) -> "Programme":
        return replace(self, tracks=tuple(random.sample(self.tracks, len(self.tracks))))

    def from_chapter(self, number: int) -> "Programme":
        """Each of a book's files counts as a chapter."""
        if number > len(self.tracks):
            raise ToolError(
                f"{self.name} is in {counted(len(self.tracks), 'file')}, so I can't find that chapter.", self.source
            )
        return replace(self, name=f"{self.name}, part {number}", tracks=self.tracks[number - 1 :])

    @property
    def as_playlist(self) -> bytes:
        entries = (f"#EXTINF:-1,{' '.join(each.title.split())}\n{each.url}\n" for each in self.tracks[:MOST_TRACKS])
        return "".join(["#EXTM3U\n", *entries]).encode()


def tracks_in(playlist: str) -> list[Track]:
    """Reads what `as_playlist` has written."""
    lines = playlist.splitlines()[1:]
    return [Track(url, about.partition(",")[2]) for about, url in zip(lines[::2], lines[1::2], strict=False)]
