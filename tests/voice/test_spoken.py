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
        ("Ring 020 7946 0301.", "Ring zero two zero, seven nine four six, zero three zero one."),
        ("It is (503) 555-0142", "It is five zero three, five five five, zero one four two"),
        ("The code is 1984.", "The code is one nine eight four."),
        ("It has 1234567 people, or 2,000,000", "It has 1234567 people, or 2,000,000"),
        ("£1.5bn, €20k and $5-10", "1.5 billion pounds, 20 thousand euros and 5 to 10 dollars"),
        ("From 9-11 am, -3°C to 1°", "From 9 to eleven ay em, minus 3 degrees Celsius to 1 degree"),
        ("Add 1½ lb or 3/4 cup, 24/7", "Add 1 and a half pounds or 3 quarters cup, 24/7"),
        ("Louis XIV, World War II and I", "Louis the fourteenth, World War 2 and I"),
        ("Dr. Lee of 4 Oak St. in St. Ives", "Doctor Lee of 4 Oak Street in Saint Ives"),
        ("On 2027-03-10, COVID-19", "On March tenth, twenty twenty-seven, COVID-19"),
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
