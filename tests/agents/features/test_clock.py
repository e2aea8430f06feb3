import pytest


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("what time is it in Tokyo", "It's 5:30 PM in Tokyo."),
        ("what time is it in Paris, France", "It's 9:30 AM in Paris France."),
        ("what time is it in Hawaii", "It's 10:30 PM on Tuesday in Hawaii."),
        ("what time is it in Australia", "Australia has more than one time zone. Name a city."),
        ("what day is it tomorrow", "That's Thursday, March 11, 2027."),
    ],
)
async def test_other_places_and_days(user, text, reply):
    assert await user.reply(text) == reply
