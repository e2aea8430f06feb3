import hashlib
import io
import tarfile

import pytest
import zstandard

from app.errors import NotFoundError, WardenError
from app.install import ollama_server
from app.install.download import Remote, fetch_all
from tests.support.scripted import FileHost

DATA = bytes(range(256)) * 1000


@pytest.fixture
def host():
    with FileHost() as host:
        host.files["/weights"] = DATA
        yield host


def fetch(host, folder):
    remote = Remote(f"{host.url}/weights", "weights", len(DATA), hashlib.sha256(DATA).hexdigest())
    fetch_all([remote], folder, "Weights", lambda _: None)


@pytest.mark.parametrize("honours_range", [True, False])
def test_a_cut_download_says_so_shows_no_file_and_resumes(host, tmp_path, honours_range):
    host.cut_after, host.honours_range = 100_000, honours_range
    with pytest.raises(WardenError, match="resumes where it stopped"):
        fetch(host, tmp_path)
    assert not (tmp_path / "weights").exists()
    host.cut_after = None
    fetch(host, tmp_path)
    assert (tmp_path / "weights").read_bytes() == DATA
    assert host.starts[-1] == (100_000 if honours_range else 0)


def test_wrong_bytes_are_discarded(host, tmp_path):
    host.files["/weights"] = DATA[::-1]
    with pytest.raises(WardenError, match="checksum"):
        fetch(host, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_missing_file_is_not_found(host, tmp_path):
    host.files.clear()
    with pytest.raises(NotFoundError):
        fetch(host, tmp_path)


def test_ollama_is_installed_from_a_stand_in_release(host, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    home, packed, entry = ollama_server.Home.from_environment(), io.BytesIO(), tarfile.TarInfo("bin/ollama")
    entry.mode = 0o755
    with tarfile.open(fileobj=packed, mode="w") as tar:
        tar.addfile(entry)
    archive = host.files["/ollama-linux-amd64.tar.zst"] = zstandard.compress(packed.getvalue())
    host.files["/sha256sum.txt"] = f"{hashlib.sha256(archive).hexdigest()}  ./ollama-linux-amd64.tar.zst".encode()
    assert ollama_server.program(home) is None
    ollama_server.install(ollama_server.release(host.url), home, lambda _: None)
    assert ollama_server.program(home) == tmp_path / "warden/programs/ollama/bin/ollama"


def test_a_download_goes_on_for_as_long_as_it_gets_further(host, tmp_path, monkeypatch):
    def allow_more(_):
        host.cut_after += 40_000

    host.cut_after = 40_000
    monkeypatch.setattr("app.install.download.time.sleep", allow_more)
    fetch(host, tmp_path)
    assert ((tmp_path / "weights").read_bytes(), len(host.starts)) == (DATA, 7)
