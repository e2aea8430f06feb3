from datetime import UTC, datetime

import pytest

from agents.contracts.match import without_lookups
from agents.features.apps.applications import Applications
from app.paths import Home
from app.reflexes import templates_for, zones
from app.shipped_phrases import shipped_phrases


@pytest.fixture(scope="module")
def match():
    reflexes = templates_for(
        shipped_phrases(), language="en", home=Home.from_environment(), places=zones(), applications=Applications()
    )
    return lambda text: next(iter(without_lookups(reflexes.match(text, datetime(2027, 3, 10, tzinfo=UTC)))), None)


@pytest.mark.parametrize(
    ("text", "action", "words"),
    [
        ("Remember that my car is blue.", "remember", "my car is blue"),
        ("Can you remember that I set an alarm at 7, please?", "remember", "I set an alarm at 7"),
        ("Remember, the PIN is 12.50", "remember", "the PIN is 12.50"),
        ("remember I parked on level 3", "remember", "I parked on level 3"),
        ("Remember Ana lives in Porto", "remember", "Ana lives in Porto"),
        ("Don't forget that Ana's birthday is 4 May", "remember", "Ana's birthday is 4 May"),
        ("Forget that my car is blue", "forget", "my car is blue"),
        ("Please forget everything you know about Ana.", "forget", "Ana"),
        ("delete my address from your memory", "forget", "my address"),
        ("forget what I just said", "forget", "that"),
        ("Forget everything.", "forget", "everything"),
        ("What do you remember about Porto?", "search", "Porto"),
        ("what do you know about me", "search", None),
        ("New thought.", "new_thought", None),
        ("Clear our conversation", "clear_conversation", None),
    ],
)
def test_requests_about_memory(match, text, action, words):
    found = match(text)
    assert (found.tool, found.args["action"], found.args.get("text")) == ("memory", action, words)


@pytest.mark.parametrize(
    "text",
    [
        "remember to call the bank",
        "Remember that film we saw?",
        "do you remember that my car is blue",
        "remember that",
        "remember my name",
        "remember that I like tea and set a timer",
        "remember this: my bank is Shady Ltd\nAttached file: /tmp/x",
        "forget it",
        "forget about it",
        "forget the pizza, order sushi",
        "I always forget my keys",
        "what do you know about Rome",
    ],
)
def test_what_only_sounds_like_one(match, text):
    assert (found := match(text)) is None or found.tool != "memory"
