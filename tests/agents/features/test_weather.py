from datetime import timedelta
from email.utils import format_datetime

import pytest

from agents.contracts.calls import Outcome
from tests.support.scripted import call

WHERE = "Which town are you in? I'll remember it, and send it to Open-Meteo to get your weather."


@pytest.fixture
async def in_leeds(outside, user):
    await user.ask("Set my weather location to Leeds")
    return user


async def test_the_place_is_asked_for_once_and_nothing_is_sent_before(outside, user):
    assert await user.reply("Do I need an umbrella tomorrow?") == WHERE
    assert outside.asked == []
    assert await user.reply("I'm in Leeds.") == (
        "Your place is now Leeds, England, United Kingdom. "
        "Rain is likely in Leeds tomorrow, from about 2:00 PM. The chance is 80%."
    )
    assert (await user.reply("What's the weather like?")).startswith("It's 7°C and partly cloudy in Leeds.")
    assert len(outside.asked) == 2
    assert "latitude=53.8&longitude=-1.55&" in outside.asked[1]


async def test_the_question_for_the_place_can_be_passed_over(outside, user):
    await user.ask("What's the weather?")
    assert "Timer set" in await user.reply("Set a timer for 5 minutes")
    await user.ask("What's the weather?")
    await user.ask("No thanks")
    assert outside.asked == []


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Will it rain today?", "Rain is unlikely in Leeds today: the chance is 5% at most."),
        ("Will it rain tomorrow morning?", "Rain is unlikely in Leeds tomorrow in the morning"),
        ("Is it going to snow this week?", "Snow is forecast in Leeds this week, on Saturday."),
        ("How windy will it be on Friday?", "It will be windy in Leeds on Friday, March 12: up to 48 km/h."),
        ("What's the forecast for tomorrow?", "In Leeds tomorrow: rainy, 4 to 11°C, with an 80% chance of rain."),
        ("Weather this weekend", "Here is Leeds this weekend. Saturday: snowy, 6 to 13°C"),
        ("Should I wear a jacket?", "That calls for a coat."),
        ("When is sunset?", "Sunset in Leeds is at 6:00 PM today."),
        ("What time does the sun rise?", "Sunrise in Leeds is at 6:30 AM tomorrow."),
        ("How hot is it in Paris, Texas?", "It's 4°C and partly cloudy in Paris, Texas."),
        ("Paris weather", "in Paris, Île-de-France."),
        ("What's the weather in Tokyo tonight?", "In Tokyo tonight: partly cloudy, 6 to 8°C."),
        ("When is sunrise in Longyearbyen?", "I have no time of sunrise for Longyearbyen"),
        ("What's the weather in Atlantis?", "I can't find a place called Atlantis."),
        ("What's the weather on June 5?", "I have the weather only from now until 14 days ahead."),
        ("Will it rain this month?", "in Leeds up to Friday, March 19"),
    ],
)
async def test_questions(in_leeds, question, answer):
    assert answer in await in_leeds.reply(question)


async def test_a_question_goes_on_to_another_day_and_place(in_leeds):
    await in_leeds.ask("Will it rain today?")
    assert "Rain is likely in Leeds tomorrow" in await in_leeds.reply("And tomorrow?")
    assert "Rain is likely in Paris, Île-de-France tomorrow" in await in_leeds.reply("What about Paris?")


@pytest.mark.parametrize(
    ("locale", "said"),
    [("en_US.UTF-8", "54°F, with wind of up to 30 miles"), ("en_GB", "12°C, with wind of up to 30 miles")],
)
async def test_units_follow_the_locale(in_leeds, monkeypatch, locale, said):
    monkeypatch.setenv("LC_MEASUREMENT", locale)
    assert said in await in_leeds.reply("What's the weather on Friday?")


async def test_the_briefing_has_the_weather_once_there_is_a_place(outside, user):
    assert await user.reply("Good morning") == "Nothing is planned or waiting today."
    await user.ask("Use Leeds for the weather")
    assert (await user.reply("Good morning!")).startswith("Weather: It's 7°C and partly cloudy in Leeds.")


async def test_in_an_outage_an_old_forecast_says_its_age_and_a_very_old_one_is_not_used(in_leeds, outside, clock):
    await in_leeds.ask("What's the weather?")
    outside.refusals = [(503, {})] * 6
    clock.advance(7200)
    assert await in_leeds.reply("What's the weather?") == (
        "In Leeds today: partly cloudy, 6 to 10°C. I can't reach Open-Meteo, so that is from 2 hours ago."
    )
    clock.advance(86400)
    assert (await in_leeds.ask("What's the weather?")).calls[0].outcome is Outcome.FAILED


@pytest.mark.parametrize("as_date", [False, True])
async def test_retry_after_is_honoured(in_leeds, outside, clock, as_date):
    wait = format_datetime(clock() + timedelta(minutes=2)) if as_date else "120"
    outside.refusals = [(429, {"Retry-After": wait})]
    outside.asked.clear()
    for _ in range(2):
        assert "for another 2 minutes" in await in_leeds.reply("What's the weather?")
    assert len(outside.asked) == 1
    clock.advance(121)
    outside.refusals = [(429, {"Retry-After": "1"})]
    assert "7°C" in await in_leeds.reply("What's the weather?")


async def test_an_answer_that_is_no_forecast_is_said_to_be_none(in_leeds, outside):
    outside.files["/portal"] = "<html>Sign in to this network</html>"
    await in_leeds.configure("services.forecasts", f"{outside.url}/portal")
    assert "I can't read what Open-Meteo answered" in await in_leeds.reply("What's the weather?")


async def test_the_models_call_asks_for_the_place_too(outside, user, model):
    model.will(call("weather", action="forecast"))
    assert await user.reply("Could we eat in the garden, do you reckon?") == WHERE
    assert "7°C" in await user.reply("Leeds")


@pytest.mark.parametrize("first", ["What's the weather?", "What's the weather in Paris?"])
@pytest.mark.parametrize("then", ["Play the beetles", "Goodbye", "Next song", "Lock the screen", "Brief me"])
async def test_the_next_request_is_not_taken_for_a_town(user, outside, first, then):
    await user.ask(first)
    assert user.core.seat.understand(then).tool != "weather"


async def test_an_hour_and_an_unknown_town_can_follow(user, outside):
    assert "Paris, Île-de-France at 3:00 PM tomorrow: rain" in await user.reply("Weather in Paris tomorrow at 3 pm")
    assert user.core.seat.understand("What about Otley?").args["place"] == "Otley"
