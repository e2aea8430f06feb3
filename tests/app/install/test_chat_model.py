import pytest

from app.install.chat_model import fitting, verdict


@pytest.mark.parametrize(("memory", "name"), [(16e9, "gemma4:e4b"), (9e9, "qwen3.5:4b"), (4e9, "qwen3.5:2b")])
def test_the_offer_fits_the_memory(memory, name):
    assert fitting(memory).name == name


def test_a_slow_first_word_suggests_something_else():
    assert "try" not in verdict("gemma4:e4b", 2.9)
    assert "gemma4:e2b, or Ollama on a faster computer" in verdict("gemma4:e4b", 3.1)
