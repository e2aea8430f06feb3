import os

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.contracts.errors import ToolError
from agents.services.documents.totals import total


@pytest.fixture
def documents(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    (folder := tmp_path / "me" / "Documents").mkdir(parents=True)
    for age, (name, text) in enumerate(
        [
            ("Flat_lease-2026.txt", "The boiler is new."),
            ("cat.jpg", "x" * 2000),
            ("server.key", "boiler"),
            ("a.part", ""),
        ]
    ):
        (folder / name).write_text(text)
        os.utime(folder / name, (1e9, 1.7e9 - age))
    return folder


async def test_files_are_found_by_rough_name_content_size_and_age_but_never_secrets(documents, user):
    async def told(action, **args):
        return (await user.directly("file", action=action, **args)).account

    assert await told("find", pattern="my lease") == "I found Flat_lease-2026.txt in Documents."
    assert (
        await told("find", pattern="boilers")
        == "I found Flat_lease-2026.txt in Documents. It says: “The boiler is new.”"
    )
    assert (await told("largest", path="Documents")).startswith("The largest is cat.jpg, 2.0 kB.")
    assert (await told("newest", path="documents")).startswith("The newest is Flat_lease-2026.txt")


async def test_a_folder_is_tidied_under_one_approval_and_one_undo(documents, user):
    before, user.decision = sorted(documents.rglob("*")), Decision.ONCE
    tidied = await user.directly("file", action="tidy", path="Documents")
    assert (tidied.result, len(user.questions)) == ("Sorted 2 files in Documents into Documents and Pictures.", 1)
    assert [(documents / name).exists() for name in ("Pictures/cat.jpg", "a.part", "server.key")] == [True] * 3
    await user.ask("undo that")
    assert sorted(documents.rglob("*")) == before


async def test_renaming_keeps_the_folder_and_the_ending_and_nothing_is_copied_over(documents, user, home):
    user.decision = Decision.ONCE
    await user.directly("file", action="rename", path="Documents/cat.jpg", to="Tom")
    over = await user.directly("file", action="copy", path="Documents/Tom.jpg", to="Documents/a.part")
    assert ((documents / "Tom.jpg").exists(), over.outcome) == (True, Outcome.FAILED)
    (home.workspace / "log.txt").write_bytes(b"one\r\ntwo")
    await user.directly("file", action="append", path="log.txt", content="three")
    assert (home.workspace / "log.txt").read_bytes() == b"one\r\ntwo\r\nthree\r\n"


@pytest.mark.parametrize(
    ("table", "wanted", "said"),
    [
        (
            "id,item,cost\n1,tea,0.10\n2,jam,0.20\n,Total,0.30",
            "",
            "cost in t.csv adds up to 0.30, over all 2 rows.",
        ),
        ("Spring\nPosten;Betrag\nMiete;1.200,50 €\nGas;-0,50 €", "", "adds up to 1,200.00"),
        (
            'kind,cost,km\nbus,"$1,000",3\nbus,(5),4\ncar,7,5',
            "the cost of the bus",
            "995, over the 2 rows with bus.",
        ),
        ("item,cost\na,1\nb,2\nc,ask", "", "I left out 1 cell"),
    ],
)
def test_a_table_is_added_up_exactly(tmp_path, table, wanted, said):
    (tmp_path / "t.csv").write_text(table)
    assert said in total(str(tmp_path / "t.csv"), wanted)


def test_of_several_columns_the_user_chooses(tmp_path):
    (tmp_path / "t.csv").write_text("cost,km\n1,2")
    with pytest.raises(ToolError, match="Which column: cost or km"):
        total(str(tmp_path / "t.csv"), "")
