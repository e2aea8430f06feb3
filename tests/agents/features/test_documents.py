import base64
import io
import zipfile

import docx
import openpyxl
import pytest
from PIL import Image

from agents.contracts.calls import Outcome, Tier
from agents.contracts.errors import ToolError
from agents.services.documents import formats
from tests.support.scripted import call

TABLE = "| Name | Cost |\n| --- | --- |\n| Zoë, jr | 12.5 |\n| =1+1 | 007 |"
SOURCE = f"# Trip\n\nTake **boots** & a <map>.\n\n- tent\n- stove\n\n1. pack\n2. go\n\n{TABLE}"


def text_of(path, start=0, size=4000, page=0):
    return formats.read(str(path), start, size, page)[0]


def made(folder, name, source=SOURCE):
    (path := folder / name).write_bytes(formats.create(source, path.suffix, "title"))
    return path


@pytest.mark.parametrize("name", ["a.docx", "a.html", "a.md"])
def test_a_document_reads_back_as_it_was_made(tmp_path, name):
    assert text_of(made(tmp_path, name)) == SOURCE


@pytest.mark.parametrize("source", ["a.docx", "a.html", "a.md", "a.xlsx", "a.csv"])
@pytest.mark.parametrize("ending", [".pdf", ".docx", ".xlsx", ".html", ".md"])
def test_each_format_converts_to_the_others(tmp_path, source, ending):
    (result := tmp_path / f"b{ending}").write_bytes(formats.convert(str(made(tmp_path, source)), ending, "b", 0))
    assert all(cell in text_of(result) for cell in ("Zoë, jr", "12.5", "=1+1", "007"))


def test_a_cells_text_never_becomes_a_formula(tmp_path):
    sheet = openpyxl.load_workbook(made(tmp_path, "a.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in sheet[3]] == [("=1+1", "s"), ("007", "s")]
    assert sheet["B2"].value == 12.5
    assert "'=1+1" in made(tmp_path, "a.csv").read_text()


@pytest.mark.parametrize(
    "data",
    [
        'Name,Cost\n"Zoë, jr",5\n'.encode(),
        "sep=;\r\nName;Cost;;\r\n;;;\r\nZoë, jr;5;;\r\n".encode("cp1252"),
        'Name,Cost\n"Zoë,\0 jr",5\n'.encode(),
        "Name\tCost\nZoë, jr\t5".encode("utf-16"),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "a.csv").write_bytes(data)
    assert text_of(path) == "| Name | Cost |\n| --- | --- |\n| Zoë, jr | 5 |"


def test_a_long_document_is_read_in_pages_that_add_up(tmp_path):
    path = made(tmp_path, "a.docx")
    pages = [text_of(path, start, 50).partition("\n[There is more")[0] for start in range(0, len(SOURCE), 50)]
    assert "".join(pages) == SOURCE


def test_tracked_insertions_count_and_deletions_do_not(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Pay ")
    for tag, words in (("del", "ten"), ("ins", "five")):
        paragraph._p.append(mark := docx.oxml.OxmlElement(f"w:{tag}"))
        mark.append(paragraph.add_run(words)._r)
    document.save(tmp_path / "a.docx")
    assert text_of(tmp_path / "a.docx") == "Pay five"


def bomb():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(formats.MAX_BYTES + 1))
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", lambda: b"%PDF-1.7 cut", "damaged"),
        ("a.docx", lambda: formats.create("a", ".docx", "")[:900], "damaged"),
        ("a.docx", bomb, "50 MB"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0", "old Office format"),
        ("a.csv", bytes, "empty"),
        ("a.html", lambda: b"<b>" * 5000, "nested"),
        ("a.png", lambda: b"\x89PNG", "damaged"),
    ],
)
def test_a_bad_file_says_what_is_wrong(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data())
    with pytest.raises(ToolError, match=cause):
        text_of(tmp_path / name)


def test_a_pdf_is_refused_rather_than_made_with_letters_missing(tmp_path, monkeypatch):
    (no_fonts := tmp_path / "fonts.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(no_fonts))
    with pytest.raises(ToolError, match="font"):
        formats.create("\U00016e40\U0001e2c0\U00011700", ".pdf", "")


async def test_a_pdf_is_made_handed_over_and_undone(user, home):
    receipt = await user.calls("document", action="create", path="trip.pdf", content=SOURCE)
    assert (receipt.tier, receipt.file) == (Tier.REVERSIBLE, str(home.workspace / "trip.pdf"))
    assert "Take boots & a <map>." in (await user.calls("document", action="read", path="trip.pdf")).result
    await user.ask("undo that")
    assert not (home.workspace / "trip.pdf").exists()


@pytest.mark.parametrize("name", ["photo.png", "scan.pdf"])
async def test_a_picture_or_a_scan_goes_to_the_vision_model(user, model, home, name):
    Image.new("RGB", (3000, 2000), "red").save(home.workspace / name)
    assert "models.vision" in (await user.calls("document", action="read", path=name)).result
    model.shown["capabilities"].append("vision")
    await user.configure("models.vision", "eyes")
    model.will(call("document", action="read", path=name, question="Which colour?"), "Red.", "It is red.")
    assert (await user.ask("Look")).calls[0].result.startswith("Red.")
    (message,) = model.requests[-2]["messages"]
    seen = Image.open(io.BytesIO(base64.b64decode(message["images"][0])))
    assert (model.requests[-2]["model"], message["content"]) == ("eyes", "Which colour?")
    assert (seen.width in (1600, 1601), seen.getpixel((9, 9))[0] > 240) == (True, True)


async def test_a_picture_leaves_the_computer_only_after_a_yes(user, model, home):
    Image.new("RGB", (9, 9)).save(home.workspace / "a.png")
    model.shown["capabilities"].append("vision")
    await user.configure("models.vision", "eyes:cloud")
    assert (await user.calls("document", action="read", path="a.png")).outcome is Outcome.DENIED
    assert "images" not in str(model.requests)


async def test_the_question_names_only_the_file_that_would_be_made(user, home):
    await user.calls("document", action="create", path="unused.md", to="../made.md", content="x")
    assert f"+++ {home.workspace.parent}/made.md" in user.questions[0].detail
