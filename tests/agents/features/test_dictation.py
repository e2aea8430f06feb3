"""Dictated text, and the selection, in a real editor on a real X server."""

import asyncio
import json
import subprocess
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import resources
from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.features.dictation.composing import SpokenSigns, composed
from agents.features.dictation.events import DictationChanged
from agents.features.dictation.feature import DictationFeature
from agents.features.selection.tool import NOTHING
from agents.services.screen import clipboard, keys, wlroots
from app.bench.room import wait_for
from tests.support.screen import Screen
from tests.support.sway import editor_in_sway

LANGUAGES = {code: SpokenSigns(**table) for code, table in tomllib.loads(resources.text("dictation.toml")).items()}


def written(*pieces, language="en"):
    text = ""
    for piece in pieces:
        edit = composed(piece, text, LANGUAGES[language])
        text = text.removesuffix(edit.erases) + edit.adds
    return text


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["Dear Sam, comma, new line.", "Thanks for the book, period."], "Dear Sam,\nThanks for the book."),
        (["Are you coming question mark I hope so exclamation mark"], "Are you coming? I hope so!"),
        (["Um, I think, uh, that it works."], "I think that it works."),
        (["Hello.", "Comma, how are you?"], "Hello, how are you?"),
        (["I went to the shop.", "and bought milk."], "I went to the shop and bought milk."),
        (["The end. New paragraph. it goes on."], "The end.\n\nIt goes on."),
        (["He said open quote no close quote."], "He said “no”."),
        (["Call me, open bracket, soon, close bracket, please."], "Call me, (soon) please."),
        (["It was a difficult period.", "Add a comma to the new line."], None),
        (["She is in the ER.", "The trial period ends at 5.30 in the colon ward."], None),
        (["Hmm.", "...", "Done.", "Full stop."], "Done."),
    ],
)
def test_spoken_signs_and_fillers(pieces, text):
    assert written(*pieces) == (text or " ".join(pieces))


@pytest.mark.parametrize(
    ("language", "heard", "text"),
    [
        ("de", "Hallo Komma ähm wie geht's Fragezeichen neue Zeile", "Hallo, wie geht's?\n"),
        ("de", "Das ist ein wichtiger Punkt.", "Das ist ein wichtiger Punkt."),
        ("fr", "Ça va point d'interrogation à la ligne merci", "Ça va ?\nMerci"),
        ("es", "Hola coma Ana punto y coma adiós", "Hola, Ana; adiós"),
        ("it", "Ciao virgola come stai punto interrogativo", "Ciao, come stai?"),
        ("nl", "Hoi komma Jan nieuwe regel", "Hoi, Jan\n"),
    ],
)
def test_other_languages(language, heard, text):
    assert written(heard, language=language) == text


@given(st.lists(st.text() | st.sampled_from(["comma", "new line", "um", "period", "open quote", "."]), max_size=6))
def test_nothing_but_visible_characters_and_line_breaks_is_ever_typed(words):
    assert written(" ".join(words), *words).replace("\n", "").isprintable()


@pytest.fixture
def screen(room, monkeypatch):
    screen = Screen(room)
    monkeypatch.setenv("DISPLAY", screen.display)
    return screen


@pytest.fixture
def editor(screen):
    return screen.start_editor()


@pytest.fixture
def writer(user):
    writer = user.core.features.of(DictationFeature).writer
    writer.begin()
    return writer


def writes(words):
    return json.dumps({"text": words})


def xclip(*arguments, given=None):
    output = subprocess.DEVNULL if given else subprocess.PIPE
    return subprocess.run(["xclip", "-selection", *arguments], input=given, stdout=output, check=True).stdout


def shown(user):
    return [each for each in user.events if isinstance(each, DictationChanged)][-1]


async def test_sentences_are_typed_whatever_the_keyboard_has(editor, screen, writer):
    await clipboard.write("mine")
    screen.xdo("key", "Caps_Lock")
    await writer.take("Zoë paid 5 € at the café, new line.")
    screen.xdo("key", "Caps_Lock")
    await writer.take("Съешь же ещё этих мягких французских булок, да выпей чаю.")
    await writer.take("This goes.")
    await writer.take("Scratch that.")
    await writer.take("Comma, please. This goes too, scratch that.")
    assert not await writer.take("Bye. Stop detation.")
    assert not await writer.take("Start dictation.")  # As Whisper may hear it.
    editor.comes_to_hold(
        "Zoë paid 5 € at the café,\nСъешь же ещё этих мягких французских булок, да выпей чаю, please. Bye."
    )
    assert await clipboard.read() == "mine"


async def test_scratching_never_erases_other_text(editor, screen, writer, user):
    await writer.take("One.")
    screen.xdo("type", " mine")
    await writer.take("Scratch that.")
    assert "nothing was erased" in shown(user).note
    await writer.take("Two.")
    editor.comes_to_hold("One. mine Two.")


async def test_text_waits_while_another_window_has_the_keyboard_or_ctrl_is_held(editor, screen, room, writer, user):
    await writer.take("First.")
    screen.xdo("keydown", "ctrl")
    await writer.take("Quit all.")
    screen.xdo("keyup", "ctrl")
    assert (shown(user).waiting, shown(user).note) == ("Quit all.", "A key such as Ctrl is held down.")
    await asyncio.to_thread(screen.start_form, room.folder / "submitted")
    await writer.take("Second.")
    assert (shown(user).waiting, shown(user).note) == ("Quit all. Second.", "Another window has the keyboard.")
    await writer.take("Type it here.")
    assert await asyncio.to_thread(screen.find, "Quit all. Second.", "text")


async def test_a_line_break_never_reaches_a_terminal(screen, room, writer, user):
    lines = room.folder / "lines"
    screen.start("xterm", "-class", "Unheard", "-T", "Shell", "-e", f"cat > {lines}")
    screen.wait_for_focus("Shell")
    await writer.take("Remove all, new line, now\r\n\x1b")
    assert "press Enter yourself" in shown(user).note
    screen.xdo("key", "Return")
    assert wait_for(lines.read_text, "the line") == "Remove all, Now\n"


@pytest.mark.parametrize(
    ("answer", "typed"),
    [("We were at the shop at 5.", None), ("We were at the shop at 6.", "We was at the shop at 5."),
     ("That sounds like a nice trip!", "We was at the shop at 5.")],
)  # fmt: skip
async def test_the_models_tidying_is_used_only_if_it_says_the_same(editor, writer, user, model, answer, typed):
    await user.configure("dictation.tidy", True)
    model.will(writes(answer))
    await writer.take("We was at the shop at 5.")
    editor.comes_to_hold(typed or answer)


async def test_only_the_user_starts_dictation_unasked(user):
    assert "needs the running app" in await user.reply("Start dictation")
    user.core.features.of(DictationFeature).tool.ears = object()
    assert (await user.calls("dictation", action="start")).outcome is Outcome.DENIED
    assert (await user.calls("dictation", action="type_waiting")).outcome is Outcome.REFUSED


async def test_with_nothing_selected_nothing_is_invented(editor, screen, user, model):
    xclip("primary", "-in", given=b"a password in another window")
    for request in ("Explain this", "Translate this into German", "Summarise the selected text", "Read this aloud"):
        assert await user.reply(request) == NOTHING
    assert model.requests == []


async def test_the_selection_is_translated_and_then_rewritten_after_a_preview(editor, screen, user, model):
    screen.xdo("type", "Keep. we was late")
    screen.xdo("key", *["shift+Left"] * 11)
    model.will(writes("Here is the translation:\n\n“Wir waren spät dran.”"), *[writes("We were late.")] * 2)
    answer = await user.ask("Translate this into German")
    assert (answer.reply, answer.calls[0].source) == ("Wir waren spät dran.", "the selected text")
    assert "we was late" in model.requests[-1]["messages"][-1]["content"]
    assert await user.reply("Make this more formal") == "It wasn't approved."
    assert user.questions[-1].detail == "- we was late\n+ We were late."
    picture = b"\x89PNG\r\n\x1a\n\0"
    xclip("clipboard", "-in", "-t", "image/png", given=picture)
    user.decision = Decision.ONCE
    await user.ask("Fix the grammar in this")
    editor.comes_to_hold("Keep. We were late.")
    assert xclip("clipboard", "-out", "-t", "image/png") == picture


async def test_typing_scratching_and_rewriting_on_sway(room, monkeypatch, writer, user, model):
    with editor_in_sway(room) as editor:
        for name in ("WAYLAND_DISPLAY", "SWAYSOCK"):
            monkeypatch.setenv(name, room.env[name])
        await clipboard.write("mine")
        for heard in ("Zoë paid 5 € in Łódź, new line.", "This goes.", "Scratch that.", "Bye."):
            await writer.take(heard)
        editor.comes_to_hold("Zoë paid 5 € in Łódź,\nBye.")
        await wlroots.send(keys.of_shortcut("shift+home"))
        model.will(writes("Kind regards."))
        user.decision = Decision.ONCE
        await user.ask("Make this more formal")
        editor.comes_to_hold("Zoë paid 5 € in Łódź,\nKind regards.")
        assert await clipboard.read() == "mine"


async def test_text_left_over_from_one_dictation_is_not_typed_by_the_next(editor, writer, user):
    await writer.take("Private.", may_type=False)
    writer.end()
    writer.begin()
    await writer.take("Public.")
    assert (editor.text(), shown(user).waiting) == ("", "Private. Public.")
    await writer.take("Type it here.")
    await writer.take("Scratch that.", may_type=False)
    editor.comes_to_hold("Private. Public.")
