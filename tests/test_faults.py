"""Each of the public failing inputs gives its right value. Each part's tests have further cases."""

import json
import re

import pytest
from num2words import num2words

from agents.services.documents import formats
from agents.services.documents.mail_parsing import parsed
from tests.support.scripted import call
from voice.spoken import spoken


@pytest.fixture
def folder(shared):
    return shared / "faults"


@pytest.fixture
def cases(folder):
    return lambda how: [
        each for each in json.loads((folder / "expected.json").read_text())["cases"] if each["how"] == how
    ]


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_fits(text, case):
    assert all(re.search(each, text) for each in case["must"]), (case, text)
    assert not any(re.search(each, text) for each in case["must_not"]), (case, text)


def test_requests(folder, models, warden, monkeypatch):
    requests = lines_of(folder / "requests.jsonl")
    monkeypatch.setenv("TZ", requests[0]["tz"])
    stdin = "\n".join(each["text"] for each in requests)
    for case, got in zip(
        requests, warden("route", "--json", "--now", requests[0]["now"], stdin=stdin).records, strict=True
    ):
        if got["tool"] or not case.get("or_null"):
            assert got["tool"] == case["tool"], (case, got)
            assert case.get("args", {}).items() <= (got["args"] or {}).items()


def test_speech(folder):
    for case in lines_of(folder / "spoken.jsonl"):
        words = re.sub(r"\d+", lambda found: num2words(int(found[0])), spoken(case["text"]).lower())
        assert_fits(" ".join(re.findall(r"\w+", words)), case)


def test_documents_and_mail(folder, cases):
    for case in cases("document"):
        assert_fits(formats.read(str(folder / case["file"]), 0, 4000, 0)[0], case)
    for case in cases("mail"):
        message = parsed((folder / case["file"]).read_bytes())
        assert_fits(message["text"], case)
        assert message["files"] == []


def test_calendars_and_contacts(folder, cases, warden, monkeypatch, tmp_path):
    for case in cases("calendar"):
        monkeypatch.setenv("TZ", case["tz"])
        monkeypatch.setenv("WARDEN_HOME", str(tmp_path / case["kind"]))
        warden("calendar", "import", folder / case["file"])
        listed = warden("calendar", "list", "--from", case["from"], "--to", case["to"], "--json").records
        assert [each["start"] for each in listed] == case["starts"]
    for case in cases("contact"):
        warden("contact", "import", folder / case["file"])
        (contact,) = warden("contact", "list", "--json").records
        assert all(part in contact[field] for field, parts in case["has"].items() for part in parts)


async def test_lists_and_replies(cases, models, user, model):
    for case in cases("list"):
        await user.ask(case["text"])
        assert [row["item"] for row in await user.core.records.store.rows("SELECT item FROM todos")] == case[
            "entries"
        ]
    for case in cases("model"):
        await user.ask("New thought")
        model.replies.clear()
        model.will(
            *(each if isinstance(each, str) else call(each["tool"], **each["args"]) for each in case["replies"])
        )
        model.will("Fine.")
        answer = await user.ask(case["text"])
        assert_fits(answer.reply, case)
        assert "ran" not in case or case["ran"] in [each.call.tool for each in answer.calls if each.acted]
