import os

import pytest

from agents.contracts.calls import Outcome
from agents.contracts.tool import PAGE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
async def test_a_file_reads_the_same_however_it_was_saved(user, home, encoding, line_end):
    (home.workspace / "menu.txt").write_bytes(f"café au lait{line_end}two euros".encode(encoding))
    assert (await user.calls("file", action="read", path="menu.txt")).result == "café au lait\ntwo euros"


async def test_a_long_file_is_read_in_parts(user, home):
    (home.workspace / "long").write_text("a" * PAGE + "the end")
    assert f"start={PAGE}" in (await user.calls("file", action="read", path="long")).result
    assert (await user.calls("file", action="read", path="long", start=PAGE)).result == "the end"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_an_edit_and_a_write_keep_the_encoding_and_the_line_ends(user, home, encoding, line_end):
    def saved(text):
        return f"{text}Déjà vu, à côté du château.\n".replace("\n", line_end).encode(encoding)

    (path := home.workspace / "menu").write_bytes(saved("café\ntea\nmilk\n"))
    await user.directly("file", action="edit", path="menu", old="café\ntea", new="thé\njuice")
    assert path.read_bytes() == saved("thé\njuice\nmilk\n")
    await user.directly("file", action="write", path="menu", content="crème\nDéjà vu, à côté du château.\n")
    assert path.read_bytes() == saved("crème\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("coffee", "", "doesn't hold"), ("a", "", "more than once"), ("tea", "茶", "has no “茶”")],
)
async def test_an_edit_that_is_not_exact_changes_nothing(user, home, old, new, cause):
    (path := home.workspace / "menu").write_bytes(before := b"caf\xe9\r\ntea\n\x81")
    assert cause in (await user.directly("file", action="edit", path="menu", old=old, new=new)).result
    assert path.read_bytes() == before


async def test_files_are_found_by_name_and_by_content(user, home):
    async def found(action, pattern):
        return (await user.directly("file", action=action, pattern=pattern)).result

    (home.workspace / "a/b").mkdir(parents=True)
    (home.workspace / "a/b/Tax Report.TXT").write_text("first\ntotal (net): 5\n", "utf-16")
    (home.workspace / "top.md").write_text("nothing")
    for pattern in ("*.txt", "report", "a/**/*.txt", f"{home.workspace}/a/*/*.txt"):
        assert await found("glob", pattern) == "a/b/Tax Report.TXT"
    for pattern in ("total (net)", r"to\w+l", "(net"):
        assert await found("grep", pattern) == "a/b/Tax Report.TXT:2: total (net): 5"
    assert await found("grep", "Total") == "Nothing was found."


async def test_a_deleted_file_is_in_the_desktops_trash_and_a_link_is_deleted_as_itself(user, home, tmp_path):
    (tmp_path / "target").write_text("stays")
    (home.workspace / "a link").symlink_to(tmp_path / "target")
    assert (await user.directly("file", action="delete", path="a link")).outcome is Outcome.OK
    assert (tmp_path / "share/Trash/files/a link").is_symlink()
    assert f"Path={home.workspace}/a%20link\n" in (tmp_path / "share/Trash/info/a link.trashinfo").read_text()
    assert (tmp_path / "target").read_text() == "stays"


@pytest.mark.parametrize(("path", "cause"), [("absent", "no file"), ("pipe", "pipe"), ("photo", "isn't a text")])
async def test_what_cannot_be_read_says_why(user, home, path, cause):
    os.mkfifo(home.workspace / "pipe")
    (home.workspace / "photo").write_bytes(bytes(range(256)))
    receipt = await user.calls("file", action="read", path=path)
    assert receipt.outcome is not Outcome.OK
    assert cause in receipt.result
