import os

import pytest

from agents.contracts.calls import Outcome, Tier


@pytest.fixture(autouse=True)
def opened(tmp_path, monkeypatch):
    """A desktop with two applications, and an xdg-open that notes what it is given."""
    for folder in ("bin", "share/applications"):
        (tmp_path / folder).mkdir(parents=True)
    opener = tmp_path / "bin/xdg-open"
    opener.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {tmp_path}/opened\n')
    opener.chmod(0o755)
    for name, command in (("Sketch Pad", 'xdg-open "two words" %U'), ("Broken", "false")):
        entry = f"\ufeff[Desktop Entry]\r\nType=Application\r\nName={name}\r\nExec={command}\r\n"
        (tmp_path / f"share/applications/{name}.desktop").write_text(entry)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "share"))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    return tmp_path / "opened"


async def test_an_application_starts_and_one_that_fails_or_is_absent_says_so(user, opened):
    assert await user.reply("open sketchpad") == "Opening Sketch Pad."
    assert opened.read_text() == "two words\n"
    assert "didn't open" in await user.reply("launch Broken")
    assert "can't find" in await user.reply("open Firefox")


async def test_a_file_and_a_folder_open_by_reflex(user, home, opened):
    (home.workspace / "Notes.txt").write_text("words")
    assert await user.reply("Open Notes.txt.") == "Opening Notes.txt."
    await user.ask("open the workspace")
    assert opened.read_text() == f"{home.workspace}\n"


@pytest.mark.parametrize(
    ("name", "content"), [("a.desktop", ""), ("a.html", ""), ("a.txt", "[Desktop Entry]"), ("a.pdf", "#!/bin/sh")]
)
async def test_a_file_that_could_run_asks_first(user, home, opened, name, content):
    (home.workspace / name).write_text(content)
    receipt = await user.calls("app", name=name)
    assert (receipt.tier, receipt.outcome, opened.exists()) == (Tier.SENSITIVE, Outcome.DENIED, False)
