import contextlib
from datetime import UTC, datetime
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.contracts.errors import ToolError
from agents.features.calculate import arithmetic, questions, units
from tests.support.scripted import call

ANSWERS = {
    "What's 12 times 37?": "12 times 37 is 444.",
    "what is 0.1 + 0.2": "0.1 + 0.2 is 0.3.",
    "2 + 3 * 4": "2 + 3 times 4 is 14.",
    "(2+3)*4": "(2+3) times 4 is 20.",
    "What's 10 - 4?": "10 minus 4 is 6.",
    "-2^2": "That is -4.",
    "What is two million five hundred thousand divided by eight?": "is 312,500.",
    "What's 1,250 plus 3,000?": "is 4,250.",
    "What is three point one four times two?": "is 6.28.",
    "What is 10 divided by 3?": "is about 3.33333.",
    "What's 1/2 plus 1/3?": "That is 5/6, or about 0.833333.",
    "1/2 divided by 1/4": "is 2.",
    "What is two thirds of 90?": "is 60.",
    "What's one and a half times 4?": "is 6.",
    "What's 1½ times 4?": "is 6.",
    "What is half of 75?": "That is 37.5.",
    "What's 15% of 80?": "15 percent of 80 is 12.",
    "What is 80 plus 15 percent?": "is 92.",
    "What's 20% off $45?": "is 36.",
    "What percent of 80 is 20?": "20 is 25% of 80.",
    "What's the square root of 144?": "That is 12.",
    "square root of 2": "That is about 1.41421.",
    "What is 2 to the power of 64?": "is 18,446,744,073,709,551,616.",
    "Subtract 36 from 5": "That is -31.",
    "What's the average of 3, 4 and 8?": "That is 5.",
    "What is 5 divided by 0?": "Nothing can be divided by zero.",
    "What is 9 to the power of 9 to the power of 9?": "That has more than 100 digits.",
    "Split $100 between 3 people": "Split 3 ways, 100 is 33.34 each, rounded up.",
    "Split a 96 dollar bill four ways with a 20% tip": "At 20%, the tip is 19.20, which makes 115.20. "
    "Split 4 ways, 115.20 is 28.80 each.",
    "What's an 18% tip on 64.50?": "tip is 11.61, which makes 76.11.",
    "How many kilometres is 5 miles?": "5 miles is about 8.047 kilometers.",
    "Convert 180 Celsius to Fahrenheit": "180 degrees Celsius is 356 degrees Fahrenheit.",
    "What's -40°F in Celsius?": "-40 degrees Fahrenheit is -40 degrees Celsius.",
    "What is 70 degrees in Celsius?": "70 degrees Fahrenheit is about 21.11 degrees Celsius.",
    "How many ounces in a pound?": "1 pound is 16 ounces.",
    "How many ounces are in a cup?": "1 US cup is 8 US fluid ounces.",
    "How many tablespoons in half a cup?": "is 8 tablespoons.",
    "150 pounds in kg": "150 pounds is about 68.04 kilograms.",
    "2 imperial pints in litres": "2 imperial pints is about 1.137 liters.",
    "How many days in a year?": "1 year is about 365.2 days.",
    "100 square feet in square metres": "100 square feet is about 9.29 square meters.",
    "How much is 20 dollars in euros?": "20 US dollars is 16 euros, "
    "at the rate of the European Central Bank for yesterday.",
    "How many yen can I get for £10?": "10 British pounds is 2,000 Japanese yen",
    "How many dollars is a euro?": "1 euro is 1.25 US dollars",
    "150 pounds in euros": "150 British pounds is 187.50 euros",
    "What's the exchange rate for the yen?": "1 Japanese yen is 0.00781 US dollars",
    "Convert 5 euros to rubles": "it has none for Russian rubles.",
    "How many days until Christmas?": "It is 290 days from Wednesday, March 10, 2027 "
    "to Saturday, December 25, 2027.",
    "How many days between December 20 and January 5?": "It is 16 days",
    "How many weeks since January 1?": "It is 9 weeks and 5 days from Friday, January 1, 2027",
    "What's 3 PM London time in Tokyo?": "3:00 PM in London is 12:00 AM on Thursday in Tokyo.",
    "When it's 9 am in New York, what time is it here?": "9:00 AM in New York is 3:00 PM here.",
    "What's the time difference between Berlin and Mumbai?": "It is 4 hours and 30 minutes later in Mumbai",
}


async def test_answers_are_exact_and_need_no_model(outside, user):
    replies = {question: await user.reply(question) for question in ANSWERS}
    assert {question: reply for question, reply in replies.items() if ANSWERS[question] not in reply} == {}
    assert len(outside.asked) == 1


@pytest.mark.parametrize(
    "text",
    [
        "What is 5?",
        "What is 1,5 times 2?",
        "What's 5! times 2?",
        "How many grams in a cup of flour?",
        "Convert 5 miles to kilograms",
        "What is 2 plus 2 in binary?",
        "Send 20 dollars to Tom",
        "What's 5 feet 10 inches in metres?",
        "How many calories in 100 grams?",
        "__import__('os').system('true')",
    ],
)
def test_what_code_can_not_read_whole_is_no_question(text):
    assert questions.question_in(text, datetime(2027, 3, 10, tzinfo=UTC), lambda _: False) is None


async def test_a_result_is_carried_on(outside, user):
    await user.ask("What's 2 plus 3?")
    assert await user.reply("Times 4") == "5 times 4 is 20."
    await user.ask("What is 10 euros in dollars?")
    assert "8 British pounds" in await user.reply("And in pounds?")


async def test_a_dollar_and_a_pint_are_the_users_own(outside, user, monkeypatch):
    monkeypatch.setenv("LANG", "en_CA.UTF-8")
    assert "3 Canadian dollars is 2 euros" in await user.reply("3 dollars in euros")
    assert "imperial pint" in await user.reply("a pint in ml")


def test_pint_knows_each_unit():
    for kind, named in units._UNITS.items():
        first, *others = (units.Unit(kind, name) for name in named)
        assert all(units.converted(units.converted(Fraction(3), first, each), each, first) == 3 for each in others)


numbers = st.integers(0, 10**6)
sums = st.recursive(
    numbers.map(lambda number: (str(number), Fraction(number))),
    lambda inner: st.tuples(inner, st.sampled_from(["plus", "minus", "times"]), inner).map(
        lambda each: (
            f"({each[0][0]} {each[1]} {each[2][0]})",
            {"plus": each[0][1] + each[2][1], "minus": each[0][1] - each[2][1], "times": each[0][1] * each[2][1]}[
                each[1]
            ],
        )
    ),
    max_leaves=8,
)


@given(sums, numbers.filter(bool))
def test_sums_are_those_of_fractions(total, divisor):
    assert arithmetic.worked_out(f"{total[0]} divided by {divisor}").number == total[1] / divisor


WORDS = (
    "0 1 2.5 99999 a half thirds 1/0 million percent of ^ ( ) - / x squared root square tip split ways in km days $"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8))
def test_no_words_raise_anything_but_a_clear_error(words):
    with contextlib.suppress(ToolError):
        found = questions.question_in(" ".join(words), datetime(2027, 3, 10, tzinfo=UTC), lambda _: False)
        assert found is None or isinstance(found, questions.Question)


@pytest.mark.parametrize(
    ("request_", "expression", "reply"),
    [
        ("My recipe wants 350 Fahrenheit but my oven is metric", "350 - 273.15", "176.7 degrees Celsius"),
        ("The hotel wants 8000 yen a night and I think in euros", "8000 * 0.01", "is 50 euros"),
        ("If five of us share a 137 pound bill, what does each owe?", "(137 / 5)", "137 / 5 is 27.4."),
    ],
)
async def test_a_models_own_factor_or_rate_is_not_used(user, model, outside, request_, expression, reply):
    model.will(call("calculate", expression=expression), "Done.")
    assert reply in (await user.ask(request_)).calls[0].result
