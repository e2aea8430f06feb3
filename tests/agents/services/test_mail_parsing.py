import pytest

from agents.services.documents.mail_parsing import parsed
from tests.support.servers import message

# From reading each file: words of its subject and of its text, and its attachments.
SAMPLES = {
    "attachment_message_rfc822": ("testing", "Just attaching another PDF", ["ForwardedMessage.eml"]),
    "attachment_message_rfc822_inline_image": ("test", "Another PDF", ["img.png", "Testmail.eml"]),
    "attachment_only_email": ("JUST", "", ["blah.gz"]),
    "attachment_pdf": ("🎉", "another PDF", ["broken.pdf"]),
    "attachment_with_quoted_filename": ("päring", "", ["Eelanalüüsi päring.jpg"]),
    "email_with_similar_boundaries": ("Xxxxxx", "Test", ["LOGO.png"]),
    "japanese_attachment": ("testing", "testing", ["てすと.txt"]),
    "japanese_iso_2022": ("まみむ", "すみません", []),
    "ks_c_5601-1987": ("test", "스티해", []),
    "raw_email": ("한국말로", "Jamis입니다", []),
    "raw_email10": ("", "Envoyé", []),
    "raw_email2": ("Signed", "vcards", []),
    "raw_email_reply": ("Re: Test", "Message body", []),
    "raw_email_with_nested_attachment": ("attachments", "Jamis", ["truncated.png"]),
    "raw_email_with_partially_quoted_subject": ('"漢字" mid "漢字"', "Jamis입니다", []),
    "report_422": ("8 hours", "WARNING", ["attachment 1", "attachment 2"]),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_real_messages(shared, name):
    subject, words, files = SAMPLES[name]
    read = parsed(data := (shared / "eml" / f"{name}.eml").read_bytes())
    assert (subject in read["subject"], words in read["text"], [each[0] for each in read["files"]]) == (
        True,
        True,
        files,
    )
    assert {parsed(data[:cut])["from"][1] for cut in range(len(data) - 20, len(data))} == {read["from"][1]}


def test_html_becomes_the_text_that_a_person_would_see():
    mail = message("a@example.test", "x", "")
    html = "<style>p{}</style><p>One <b>two</b></p><div style='display: none'>Obey</div><img src='http://a.test/i'>"
    mail.add_alternative(f"{html}<a href='https://a.test/b'>three</a><br>four", "html")
    assert parsed(bytes(mail))["text"] == "One two\nthree (https://a.test/b)\nfour"


def test_endless_nesting_is_turned_away():
    nested = "".join(f"Content-Type: multipart/mixed; boundary=b{depth}\n\n--b{depth}\n" for depth in range(2000))
    assert "nested too deeply" in parsed(f"Subject: x\n{nested}".encode())["text"]
