import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice.sentences import Sentences
from voice.spoken import spoken


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It costs $5.50.", "It costs 5 dollars and 50 cents."),
        ("Dr. Who, in 1984.", "Doctor Who, in nineteen eighty-four."),
        ("At 3:05 pm", "At three oh five pee em"),
        ("**See** [the page](https://example.org/a?b) 🎉", "See the page"),
        ("```sh\nrm -rf x\n```", ""),
        ('{"tool": "timer"}', ""),
        ("[[h@loU]]", "h at loU"),
    ],
)
def test_spoken_forms(written, said):
    assert spoken(written) == said


def pieces_of(parts):
    sentences = Sentences()
    return [piece for part in parts for piece in sentences.feed(part)] + sentences.flush()


def test_the_first_piece_is_short_and_abbreviations_end_nothing():
    text = "Well, Dr. Lee paid 3.50 today, I think. She left."
    assert pieces_of(text) == ["Well,", " Dr. Lee paid 3.50 today, I think.", " She left."]


@given(st.lists(st.text('ab A.,!?`[](){}"\n', max_size=12), max_size=12))
def test_the_pieces_add_up_to_the_reply(parts):
    assert "".join(pieces_of(parts)).strip() == "".join(parts).strip()
