import pytest

from agents.models.served import ModelChoice
from agents.models.servers import served
from app.install.chat_model import Timing, fitting, timed, verdict
from tests.support.fetch import TINY


@pytest.mark.parametrize(("memory", "name"), [(16e9, "qwen3.5:4b"), (9e9, "qwen3.5:4b"), (4e9, "qwen3.5:2b")])
def test_the_offer_is_the_best_that_fits_the_memory(memory, name):
    assert fitting(memory).name == name


def test_a_slow_first_word_or_a_missed_cache_suggests_something_else():
    assert "try" not in verdict("gemma4:e4b", Timing(2.9, caches=True))
    assert "qwen3.5:4b, or Ollama on a faster computer" in verdict("gemma4:e4b", Timing(3.1, caches=True))
    assert "whole prompt again" in (missed := verdict("qwen3.5:4b", Timing(2, caches=False)))
    assert "gemma4:e4b" in missed


def test_the_second_request_starts_as_the_one_that_was_read_ahead(model):
    model.will("Red.")
    assert timed(served(ModelChoice(model.url, TINY)), "Be brief.").first_word > 0
    assert (model.warmed, model.requests[0]["messages"][0]["content"][-9:]) == (2, "Be brief.")
