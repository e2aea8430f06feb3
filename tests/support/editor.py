"""Mousepad, a real editor, with a file that shows what it holds."""

from app.bench.room import wait_for


class Editor:
    def __init__(self, file, save):
        self.file, self._save = file, save

    def text(self):
        self._save()
        return self.file.read_text().removesuffix("\n")

    def comes_to_hold(self, text):
        try:
            wait_for(lambda: self.text() == text, "the text", 15)
        finally:
            assert (held := self.text()) == text, held
