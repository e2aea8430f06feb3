"""Reads a desktop's screen as a person does, from its pixels."""

import csv
import io
import re
import subprocess
import time
from pathlib import Path

from PIL import ImageOps

PICTURES = Path(__file__).parents[2] / "dist" / "desktops"
_ENLARGED = 2


def _plain(text):
    return re.findall(r"[a-z0-9]+", text.lower())


class Eyes:
    def __init__(self, desktop):
        self._desktop = desktop

    def place_of(self, phrase, picture=None):
        """The middle of the phrase's first word, or None. Light text on a dark ground is read inverted."""
        self._last = picture or self._desktop.picture()
        factor = _ENLARGED / self._desktop.scale
        grey = self._last.convert("L").resize([round(side * factor) for side in self._last.size])
        wanted = _plain(phrase)
        for picture in (grey, ImageOps.invert(grey)):
            words = list(_words_in(picture))
            for at, (_, x, y) in enumerate(words):
                if [word for word, *_ in words[at : at + len(wanted)]] == wanted:
                    return round(x / factor), round(y / factor)
        return None

    def see(self, phrase, keep_as="", seconds=40):
        """Waits for the phrase, and returns its place. A picture is kept of each failure too."""
        deadline = time.monotonic() + seconds
        while not (place := self.place_of(phrase)) and time.monotonic() < deadline:
            time.sleep(0.2)
        if keep_as or not place:
            self.keep(keep_as if place else "failure", self._last)
        assert place, f"“{phrase}” isn't on the screen. See {PICTURES}."
        return place

    def glimpse(self, phrase, keep_as):
        """For what shows for a shorter time than reading takes."""
        pictures = [(time.sleep(1), self._desktop.picture())[1] for _ in range(4)]
        is_seen = any(self.place_of(phrase, each) for each in pictures)
        self.keep(keep_as, self._last)
        assert is_seen

    def click(self, phrase):
        self._desktop.click(*self.see(phrase))

    def keep(self, name, picture=None):
        PICTURES.mkdir(parents=True, exist_ok=True)
        (picture or self._desktop.picture()).save(PICTURES / f"{self._desktop.name.lower()}-{name}.png")


def _words_in(picture):
    picture.save(file := io.BytesIO(), "PPM")
    command = [
        "env",
        "OMP_THREAD_LIMIT=1",
        "tesseract",
        "-",
        "-",
        "--psm",
        "11",
        "-c",
        "thresholding_method=2",
        "tsv",
    ]
    table = subprocess.run(command, input=file.getvalue(), capture_output=True, check=True).stdout.decode()
    for row in csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        left, top, width, height = (int(row[name]) for name in ("left", "top", "width", "height"))
        for word in _plain(row["text"] or ""):
            yield word, left + width / 2, top + height / 2
