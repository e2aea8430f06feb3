import json
from argparse import Namespace

import pytest

from agents.contracts.errors import ToolError
from agents.features.memory import archive, galaxy
from agents.features.memory.feature import MemoryFeature
from app.bench import kills
from app.bench.report import Report
from app.paths import Home


def test_lines_are_stored_as_they_are_and_found_with_no_threshold(warden, models):
    lines = ['  "Quoted" - and indented', "The router is a Fritzbox", "Zoë plays the cello", "x" * 100_001]
    added = warden("memory", "add", "--json", stdin="\r\n\r\n".join(lines).encode("utf-16"), code=1)
    assert [each["text"] for each in added.records] == lines[:3]
    assert "Line 7 wasn't stored" in added.stderr
    found = warden(
        "memory", "search", "--json", "--limit", "2", stdin="who is musical?\n\nquoted\nvolcano\n"
    ).records
    assert [each["query"] for each in found] == ["who is musical?", "", "quoted", "volcano"]
    assert [[hit["text"] for hit in each["hits"][:1]] for each in found[:3]] == [[lines[2]], [], [lines[0]]]
    first, second = found[3]["hits"]
    assert first["score"] >= second["score"]


async def test_memory_exports_and_imports_whole_and_twice_changes_nothing(user, new_user, home, tmp_path):
    for request in ("remember that I live in Paris", "remember that I live in Lyon", *["Tell me of kayaks"] * 28):
        await user.ask(request)
    await user.memory.add_notes(["A note on the violin"] * 2)
    await galaxy.lay_out(user.core.records.store)
    assert await user.memory.export(first := tmp_path / "first.json") == 33
    assert first.stat().st_mode & 0o077 == 0
    async with new_user.opened(Home.from_environment({"WARDEN_HOME": str(tmp_path / "other")})) as other:
        assert [await other.features.of(MemoryFeature).memory.import_from(first) for _ in range(2)] == [33, 0]
        await galaxy.lay_out(other.records.store)
        await other.features.of(MemoryFeature).memory.export(second := tmp_path / "second.json")
        assert json.loads(second.read_text()) == json.loads(first.read_text())
    await user.ask("remember that I live in Nice")
    assert await user.memory.import_from(first) == 0
    assert "Lyon" not in (home.workspace / "MEMORY.md").read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"warden_memory": 2}', "newer Warden"),
        ('{"warden_memory": 1, "files": {}, "memories": [{"kind": "fact"', "Export it again"),
        ('{"warden_memory": 1, "files": {}, "stars": [], "memories": [{"kind": "fact"}]}', "memories.0.text"),
        ("[" * 100_000, "Export it again"),
    ],
    ids=["newer", "cut", "field", "nested"],
)
def test_a_bad_export_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "memory.json").write_text(content)
    with pytest.raises(ToolError, match=cause):
        archive.read(path)


def test_an_export_overwrites_no_other_file(warden, tmp_path):
    (path := tmp_path / "thesis.txt").write_text("Years of work")
    assert "Choose another name" in warden("memory", "export", path, code=1).stderr
    assert path.read_text() == "Years of work"
    assert "no file" in warden("memory", "import", tmp_path / "absent", code=3).stderr


def test_a_few_kills_lose_nothing(capsys):
    kills.measure(Report(Namespace(json=True)), 3)
    assert [json.loads(line)["met"] for line in capsys.readouterr().out.splitlines()] == [True] * 3
