"""Files as people really save them."""

import itertools
import re

import docx
import openpyxl
import pytest
from docx.oxml.parser import parse_xml
from reportlab.pdfgen.canvas import Canvas

from agents.platform.files import decode
from agents.services.accounts.address_books import cards
from agents.services.accounts.calendars import ics, reading
from agents.services.documents import formats
from agents.services.documents.mail_parsing import parsed
from agents.services.documents.totals import total
from agents.services.documents.word_text import M, W

TEXTS = {
    "cp1251": "Встреча в пятницу, в три часа.",
    "cp1250": "Spotkanie w piątek w Łodzi, przy żółtym domu.",
    "cp1252": "Jürgen’s café takes £12.50",
    "shift_jis": "会議は金曜日の三時です。",
    "gbk": "会议在星期五下午三点举行。",
    "utf-16-le": "Plain words, without a mark.",
}


@pytest.mark.parametrize("encoding", TEXTS)
def test_text_in_an_old_encoding_reads_the_same_everywhere(encoding, tmp_path):
    text = TEXTS[encoding]
    for name, form in (("a.txt", "{}"), ("a.html", "<p>{}</p>"), ("a.csv", 'what;when\n"{}";3\n')):
        (tmp_path / name).write_bytes(form.format(text).encode(encoding))
        assert text in formats.whole(str(tmp_path / name))
    assert parsed(b"Subject: a\r\n\r\n" + text.encode(encoding))["text"] == text


def test_a_log_with_colours_is_text_and_a_program_is_not():
    assert decode(b"\x1b[31mred\x1b[0m") == "\x1b[31mred\x1b[0m"
    assert decode(bytes(range(256)) * 4) is None


def test_a_word_file_keeps_its_margins_equations_ticks_and_raised_digits(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Ref 77"
    document.sections[0].footer.paragraphs[0].text = "Due in May"
    line = document.add_paragraph("5 m")
    line.add_run("2").font.superscript = True
    line.add_run(" of H")
    line.add_run("2").font.subscript = True
    line.add_run("O on the 4")
    line.add_run("th").font.superscript = True
    names = f'xmlns:w="{W.strip("{}")}" xmlns:m="{M.strip("{}")}"'
    run = "<m:r><m:t>{}</m:t></m:r>".format
    power = f"<m:sSup><m:e>{run('x')}</m:e><m:sup>{run(2)}</m:sup></m:sSup>"
    for part in (
        f"<m:oMath {names}><m:f><m:num>{run('a+b')}</m:num><m:den>{power}</m:den></m:f></m:oMath>",
        f'<w:r {names}><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>',
        f"<w:r {names}><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>",
    ):
        document.add_paragraph()._p.append(parse_xml(part))
    document.save(path := tmp_path / "a.docx")
    assert formats.whole(str(path)).split("\n\n") == [
        "Header: Ref 77", "5 m² of H₂O on the 4th", "(a+b)/x²", "✓", "☒", "Footer: Due in May",
    ]  # fmt: skip


def test_a_sheet_keeps_its_currencies_units_and_percentages(tmp_path):
    cells = {
        "€12.345": (12.345, "[$€-x-euro2]#,##0.00"),
        "-£5": (-5, '"£"#,##0;[Red]\\-"£"#,##0'),
        "$7.5": (7.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)'),
        "12.5%": (0.125, "0.0%_);(0.0%)"),
        "3 kg": (3, '0" kg"'),
        "9 zł": (9, "#,##0.00\\ [$zł-415]"),
        "1500": (1500, "General"),
    }
    book = openpyxl.Workbook()
    for column, (value, style) in enumerate(cells.values(), 1):
        book.active.cell(1, column, value).number_format = style
    book.save(path := tmp_path / "a.xlsx")
    assert formats.table_of(path, 5) == [list(cells)]


def test_a_filled_form_has_its_values(tmp_path):
    page = Canvas(str(path := tmp_path / "a.pdf"))
    page.acroForm.textfield(name="town", value="Oslo", x=50, y=700)
    page.acroForm.checkbox(name="c1", tooltip="Member", checked=True, x=50, y=600)
    page.acroForm.checkbox(name="Smoker", x=50, y=500)
    page.showPage()
    page.save()
    assert formats.whole(str(path)).splitlines() == ["town: Oslo", "Member: ticked", "Smoker: not ticked"]


def starts(*lines):
    text = "\r\n".join(
        ["BEGIN:VCALENDAR", "BEGIN:VEVENT", "UID:1", "SUMMARY:A", *lines, "END:VEVENT", "END:VCALENDAR"]
    )
    (event,), _, _ = reading.of_text(text, "a.ics", "2027-06-01")
    return [row[2] for row in event["occurrences"]]


@pytest.mark.parametrize(
    ("zone", "offset"),
    [
        ('"(UTC-05:00) Eastern Time (US & Canada)"', "-04:00"),
        ("(GMT-08:00) Pacific Time (US & Canada)", "-07:00"),
        ('"(UTC-07:00) Arizona"', "-07:00"),
        ('"(UTC+05:30) Chennai, Kolkata, Mumbai, New Delhi"', "+05:30"),
        ('"(UTC+00:00) Dublin, Edinburgh, Lisbon, London"', "+01:00"),
        ("GMT+0530", "+05:30"),
        ("UTC-03:30", "-03:30"),
        ("GMT+2", "+02:00"),
    ],
)
def test_zones_go_by_the_names_that_outlook_and_java_give_them(zone, offset):
    assert starts(f"DTSTART;TZID={zone}:20270701T090000") == [f"2027-07-01T09:00:00{offset}"]


@pytest.mark.parametrize("start", ["DTSTART;TZID=America/Los_Angeles:20270701T220000", "DTSTART:20270701T220000"])
def test_a_series_includes_its_last_day_and_survives_empty_lines(start):
    found = starts(start, "RRULE:FREQ=DAILY;UNTIL=20270703", "EXDATE;TZID=UTC:", "RDATE:")
    assert [each[:10] for each in found] == ["2027-07-01", "2027-07-02", "2027-07-03"]


@pytest.mark.parametrize(
    "head",
    [
        "First Name,Last Name,Cell,Business Street,Business City,Shoe size",
        "Vorname,Name,Handy,Straße geschäftlich,Ort geschäftlich,Shoe size",
        "Prénom,Nom,Tél. mobile,Rue (bureau),Ville (bureau),Shoe size",
    ],
)
def test_a_table_of_contacts_loses_no_column(head, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"{head}\nUma,Vale,0171 555,9 Mill Lane,Reno,38\n")
    (card,), _, noted = cards.of_file(str(path), "")
    assert [card["facts"][each] for each in ("name", "phones", "address")] == [
        "Uma Vale",
        ["0171 555"],
        "9 Mill Lane, Reno",
    ]
    assert (noted, "NOTE:Shoe size: 38" in card["data"]) == (["Shoe size"], True)


def test_an_import_that_reuses_a_uid_replaces_nothing(warden, tmp_path):
    event = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:{}\nDTSTART:202707{}T090000\nEND:VEVENT\nEND:VCALENDAR\n"
    for title, day in (("Dentist", "01"), ("Concert", "02"), ("Concert", "02"), ("Dentist", "03")):
        (path := tmp_path / "a.ics").write_text(event.format(title, day))
        warden("calendar", "import", path)
    listed = warden("calendar", "list", "--from", "2027-07-01", "--json").records
    assert [(each["title"], each["start"][8:10]) for each in listed] == [("Concert", "02"), ("Dentist", "03")]
    for name in ("Ada Park", "Ben Ode"):
        (path := tmp_path / "a.vcf").write_text(f"BEGIN:VCARD\nVERSION:3.0\nUID:1\nFN:{name}\nEND:VCARD\n")
        warden("contact", "import", path)
    assert len(warden("contact", "list", "--json").records) == 2


def test_the_commands_show_what_is_read_and_what_would_be_said(warden, tmp_path):
    (path := tmp_path / "a.eml").write_bytes(
        b'From: Ada <ada@example.test>\nSubject: Plan\nContent-Type: multipart/mixed; boundary="a\n b"\n\n'
        b"--a b\n\nSee it.\n"
        b'--a b\nContent-Disposition: attachment; filename="plan.pdf"\n\nx\n--a b--\n'
    )
    assert warden("read", path).stdout.endswith("Subject: Plan\nAttachments: plan.pdf\n\nSee it.\n")
    warden("read", tmp_path / "none.pdf", code=3)
    assert warden("say", "--print", "It is 68°").stdout == "It is 68 degrees\n"


@pytest.mark.parametrize("amounts", [("１２.５０", "1300"), ("1.25E+01", "1.3e+03")])
def test_a_total_takes_numbers_however_a_spreadsheet_wrote_them(tmp_path, amounts):
    (table := tmp_path / "costs.csv").write_text("name,amount\nTea,{}\nRent,{}\n".format(*amounts))
    assert re.search(r"adds up to 1,312.50?, over all 2 rows.$", total(str(table), "amount"))


@pytest.mark.parametrize("head", list(itertools.permutations(["METHOD:CANCEL", "X-WR-TIMEZONE:Europe/Berlin"])))
def test_a_calendars_own_lines_count_in_any_order(head):
    assert ics.blocks("\n".join(["BEGIN:VCALENDAR", *head, "END:VCALENDAR"]))[0] == list(head)
