import json

import pytest

from app.errors import WardenError
from app.install.library import Library, model_files
from tests.support.scripted import Site


def test_a_gguf_model_is_imported_with_every_shard_and_its_projector(tmp_path):
    names = ["qwen-Q4-00001-of-00002.gguf", "qwen-Q4-00002-of-00002.gguf", "mmproj-F16.gguf"]
    for name in names:
        (tmp_path / name).touch()
    for given in (tmp_path, tmp_path / names[0]):
        assert [each.name for each in model_files(given)] == names
    (other := tmp_path / "gemma-Q8.gguf").touch()
    assert model_files(other) == [other]
    with pytest.raises(WardenError, match="several models"):
        model_files(tmp_path)


def test_a_gated_model_is_not_taken_for_a_typo_and_gets_the_token(model, tmp_path, monkeypatch):
    listing = [{"type": "file", "oid": "0" * 40, "path": "model.safetensors", "size": 5}]
    pages = {
        "/api/models/maker/gated/tree/main": json.dumps(listing),
        "/maker/gated/resolve/main/model.safetensors": (401, {"x-error-code": "GatedRepo"}, ""),
    }
    with Site(pages) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_TOKEN", "hf_sesame")
        with pytest.raises(WardenError, match="is gated"):
            Library(model.url, tmp_path).obtain("maker/gated", lambda _: None)
        assert hub.visits[-1][3]["Authorization"] == "Bearer hf_sesame"
