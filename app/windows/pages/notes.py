"""The Notes page: search, read with links and backlinks, write, and dictate."""

import asyncio
from collections import Counter
from functools import partial
from itertools import chain
from urllib.parse import quote, unquote

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.contracts.events import TurnEnded
from agents.features.notes import markup
from agents.features.notes.feature import NotesFeature
from agents.features.notes.reflexes import DICTATION
from agents.features.notes.vault import Note, backlinks, search
from agents.language.translation import tr
from app.assistant.events import Event
from app.assistant.status import State, Status
from app.windows.form import Form, text_box
from app.windows.lines import Row, card, field, line, nothing, section
from app.windows.link import Controls, Link
from app.windows.markdown import Markdown
from app.windows.page import Page
from app.windows.parts import boxed, breakable, button, column, label, row
from app.windows.theme import Theme

_MOST_SHOWN = 50
_MOST_RENDERED = 50_000
_Shown = tuple[Note | None, list[Note], int, list[str]]
"""The open note and its backlinks, or else those found; their number; the commonest tags."""


class NotesPage(Page[NotesFeature]):
    """Lists the notes or shows one, with a form to write and edit them."""

    def __init__(self, theme: Theme, feature: Link[NotesFeature], controls: Link[Controls]) -> None:
        self._search = field(tr("Search the notes"), tr("Search for words or #tags"))
        self._title = field(tr("Title"))
        self._text = text_box(tr("Markdown, with [[links]] and #tags"), 300)
        self._form = Form(
            [(tr("Title"), self._title), ("", self._text)], button(tr("Save"), self._submit, "primary")
        )
        tools = [
            button(tr("Dictate"), self._dictate, "quiet"),
            button(tr("New note"), partial(self._edit, None), "primary"),
        ]
        super().__init__(feature, tr("Notes"), self._form, self._search, tools=tools)
        self._controls = controls
        self._theme = theme
        self._reading = ""
        self._editing: Note | None = None
        self._dictating = False
        self.follow(self._search)

    def load(self) -> None:
        words = self._search.text()
        link = self._reading

        def look(feature: NotesFeature) -> _Shown:
            notes = feature.vault.notes()
            fitting = sorted(
                (each for each in notes if link and each.answers_to(link)), key=lambda each: len(each.name)
            )
            found = backlinks(notes, fitting[0]) if fitting else search(notes, words)
            tags = [tag for tag, _ in Counter(tag for note in notes for tag in note.tags).most_common(4)]
            return next(iter(fitting), None), found[:_MOST_SHOWN], len(found), tags

        self.fetch(lambda feature: asyncio.to_thread(look, feature), self._drawn)

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        said_all = isinstance(event, TurnEnded) and not event.answer.calls
        fell_silent = isinstance(event, Status) and event.state in (State.IDLE, State.MUTED)
        if self._dictating and (said_all or fell_silent):
            self._dictating = False
            self.tell("")

    def _open(self, link: str) -> None:
        self._reading = link
        self.load()

    def _drawn(self, shown: _Shown) -> QVBoxLayout:
        note, found, total, tags = shown
        self._search.setVisible(note is None)
        further = [line(None, "", tr("And {count} more.", count=total - len(found)))] if total > len(found) else []
        lines = chain(map(self._line, found), further)
        if note is None:
            self._reading = ""
            chips = [button(f"#{tag[:16]}", partial(self._search.setText, f"#{tag}"), "quiet") for tag in tags]
            if found:
                return column(row(*chips, None, spacing=0), card(lines))
            if self._search.text():
                return column(nothing(tr("No note has that.")))
            empty = tr("No notes yet. Write one, or choose your Obsidian vault in Settings.")
            return column(nothing(empty, button(tr("New note"), partial(self._edit, None))))
        view = Markdown(self._theme)
        text = markup.body_of(note.text)[:_MOST_RENDERED]
        view.add(
            markup.WIKI_LINK.sub(lambda link: f"[{link[2] or link[1]}](note:{quote(link[1].strip(), '')})", text)
        )
        view.anchorClicked.connect(self._follow_link)
        delete = partial(
            self.order, tr("Delete a note"), "note", partial(self._open, ""), action="delete", title=note.name
        )
        bar = row(
            button(tr("Back"), partial(self._open, "")),
            None,
            button(tr("Edit"), partial(self._edit, note), "quiet"),
            button(tr("Delete"), delete, "quiet_danger"),
            spacing=2,
        )
        body = column(bar, boxed(column(label(breakable(note.name), "heading"), view, margin=14), "card"))
        section(body, tr("Linked from"), lines)
        return body

    def _follow_link(self, url: QUrl) -> None:
        def go(notes: list[Note]) -> None:
            if any(each.answers_to(link) for each in notes):
                self._open(link)
            else:
                self._edit(None, link)

        if url.scheme() == "note" or (not url.scheme() and url.path().endswith(".md")):
            link = unquote(url.path(QUrl.ComponentFormattingOption.FullyEncoded)).removesuffix(".md")
            self.ask(lambda each: asyncio.to_thread(each.vault.notes), go)

    def _line(self, note: Note) -> QWidget:
        start = " ".join(word for word in markup.spoken(note.text[:11_000]).split()[:16] if word.strip("#-*"))
        return Row(None, note.name, start, partial(self._open, note.name))

    def _edit(self, note: Note | None, title: str = "") -> None:
        self._editing = note
        if note:
            self._form.open(note.name, "", note.text, hidden=[self._title])
        else:
            self._form.open(tr("New note"), title)

    def _submit(self) -> None:
        def saved(_: None) -> None:
            self._form.hide()
            self.load()

        text = self._text.toPlainText()
        if note := self._editing:
            self.ask(lambda each: asyncio.to_thread(each.vault.rewrite, note, text), saved)
        elif text.strip() or self._title.text().strip():
            self.order(
                tr("Save a note"), "note", self._form.hide, action="create", title=self._title.text(), text=text
            )
        else:
            self.complain(tr("Write the note first."))

    def _dictate(self) -> None:
        async def dictate(controls: Controls) -> None:
            controls.talk()
            await controls.ask("Take a note", DICTATION)

        def begun(_: None) -> None:
            self._dictating = True
            self.tell(tr("Speak now. Say “that’s all” to finish."))

        self._dictating = False
        self.ask_of(self._controls, dictate, begun)
