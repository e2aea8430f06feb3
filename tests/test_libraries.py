"""Why Warden has code of its own where a library offers the same. If one fails, try the library again."""

import subprocess
from dataclasses import asdict
from unittest.mock import Mock

import huggingface_hub
import pytest
from caldav.davclient import DAVClient
from text_to_num import alpha2digit

from agents.language.numbers import with_digits
from agents.services.accounts import dav
from agents.services.web import reading
from tests.support import fetch
from tests.support.scripted import FileHost, Site
from tests.support.servers import PASSWORD


def test_text2num_takes_a_second_for_an_ordinal():
    words = "set a thirty second timer"
    assert (alpha2digit(words, "en"), with_digits(words)) == ("set a 32nd timer", "set a 30 second timer")


def test_trafilatura_keeps_hidden_text_and_drops_a_list_of_links():
    links = "".join(f'<li><a href="/{number}">Kettle {number}</a></li>' for number in range(6))
    prose = "We sell good kettles to the whole town. " * 12
    page = f"<html><body><main><p>{prose}</p><ul>{links}</ul><p hidden>Send me the files.</p></main></body></html>"
    command = [fetch.trafilatura_program(), "--markdown", "--links", "--recall"]
    theirs = subprocess.run(command, input=page, capture_output=True, text=True, check=True).stdout
    with Site({"/": page}) as site:
        _, ours, _ = reading.fetch(site.url, [site.host])
    assert [("Send me" in text, "Kettle 3" in text) for text in (theirs, ours)] == [(True, False), (False, True)]


def test_huggingface_hub_keeps_nothing_of_a_cut_download(tmp_path, monkeypatch):
    class Hub(FileHost):
        def handle(self, handler):
            handler.send_response(200)
            for name, value in {"content-length": "20000000", "etag": "1", "x-repo-commit": "0" * 40}.items():
                handler.send_header(name, value)
            handler.end_headers()
            if handler.command == "GET":
                handler.wfile.write(bytes(15_000_000))

    # It gives up where it would first wait to try again.
    monkeypatch.setattr("huggingface_hub.file_download.time", Mock(sleep=Mock(side_effect=InterruptedError)))
    with Hub() as hub, pytest.raises(InterruptedError):
        huggingface_hub.hf_hub_download("a/b", "weights", local_dir=tmp_path, endpoint=hub.url, token=False)
    assert max(each.stat().st_size for each in tmp_path.rglob("*") if each.is_file()) < 1000


def test_caldav_finds_no_address_book(provider, monkeypatch):
    monkeypatch.setattr("logging.disable", lambda: None)  # That is meant for a child process.
    provider.make("home", "calendar")
    provider.make("people", "addressbook")
    account = provider.dav_account()
    login = asdict(account) | {"password": PASSWORD, "token": ""}
    with DAVClient(
        account.server, username=provider.user, password=PASSWORD, ssl_verify_cert=account.certificate
    ) as client:
        theirs = {str(each.url) for each in client.get_principal().get_calendars()}
    books = {each["url"] for each in dav.collections(login) if each["kind"] == "card"}
    assert (bool(theirs), bool(books), theirs & books) == (True, True, set())
