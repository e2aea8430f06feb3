import os

import pytest

from agents.calls import Outcome
from agents.tools.tool import MAX_RESULT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
async def test_a_file_reads_the_same_however_it_was_saved(user, home, encoding, line_end):
    (home.workspace / "menu.txt").write_bytes(f"café au lait{line_end}two euros".encode(encoding))
    assert (await user.calls("file", action="read", path="menu.txt")).result == "café au lait\ntwo euros"


async def test_a_long_file_is_read_in_parts(user, home):
    (home.workspace / "long").write_text("a" * MAX_RESULT + "the end")
    assert f"start={MAX_RESULT}" in (await user.calls("file", action="read", path="long")).result
    assert (await user.calls("file", action="read", path="long", start=MAX_RESULT)).result == "the end"


async def test_what_a_write_replaces_is_kept(user, home):
    (home.workspace / "note").write_text("old")
    await user.calls("file", action="write", path="note", content="new")
    assert (home.workspace / "note").read_text() == "new"
    assert [kept.read_text() for kept in (home.data / "replaced").iterdir()] == ["old"]


@pytest.mark.parametrize(("path", "cause"), [("absent", "no file"), ("pipe", "pipe"), ("photo", "isn't a text")])
async def test_what_cannot_be_read_says_why(user, home, path, cause):
    os.mkfifo(home.workspace / "pipe")
    (home.workspace / "photo").write_bytes(bytes(range(256)))
    receipt = await user.calls("file", action="read", path=path)
    assert receipt.outcome is not Outcome.OK
    assert cause in receipt.result
