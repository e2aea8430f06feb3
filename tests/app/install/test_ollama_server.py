import os
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from app.bench.room import free_address
from app.install.ollama_server import OwnServers, version
from tests.support import fetch


def test_wardens_own_ollama_can_be_paused_and_still_ends_with_it(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(fetch.ollama_program()).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("OLLAMA_NO_CLOUD", "1")
    url = free_address()
    with closing(OwnServers(home)) as servers:
        servers.start(url)
        servers.pause(True)
        with pytest.raises(httpx.ReadTimeout):
            httpx.get(url, timeout=0.3, trust_env=False)
        servers.pause(False)
        assert version(url)
        servers.pause(True)
    assert version(url) is None
