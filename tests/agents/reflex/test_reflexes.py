import os
import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.contracts.match import without_lookups
from agents.features.apps.applications import Applications
from agents.language.unfinished import may_go_on, trails_off
from agents.reflex.classifier import OTHER
from app.bench import requests
from app.paths import Home
from app.reflexes import reflexes_for, templates_for, zones
from app.shipped_phrases import shipped_phrases

NOW = datetime(2027, 3, 10, 9, 30, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.fixture(scope="module")
def reflexes(models, tmp_path_factory):
    home = Home.from_environment(os.environ | {"WARDEN_HOME": str(tmp_path_factory.mktemp("home"))})
    return reflexes_for("en", home, lambda _, problem: problem and pytest.fail(problem))


@pytest.mark.parametrize(
    ("text", "call", "args"),
    [
        ("Could you get a ten minute timer going for me?", "timer.start", {"seconds": 600}),
        ("increase the volume 20%", "volume.up", {"percent": 20}),
        ("That's far too loud", "volume.down", {}),
        ("I'm sick of this song, skip it", "media.next", {}),
        ("What time is it in São Paulo?", "clock.time", {"place": "são paulo"}),
        ("what's the date in 3 days", "clock.date", {"day": "2027-03-13"}),
        ("Set an alarm for 7.30 a.m.", "alarm.set", {"at": "2027-03-11T07:30:00+01:00"}),
        (
            "wake me at half past six on weekends",
            "alarm.set",
            {"at": "2027-03-13T06:30:00+01:00", "repeat": "FREQ=WEEKLY;BYDAY=SA,SU"},
        ),
        (
            "set alarms for 4 and 5 pm tomorrow",
            "alarm.set",
            {"at": "2027-03-11T16:00:00+01:00", "also": "2027-03-11T17:00:00+01:00"},
        ),
        (
            "Remind me to take bus 42 to IKEA at 5 p.m. on March 29th.",
            "task.create",
            {"text": "take bus 42 to IKEA", "at": "2027-03-29T17:00:00+02:00"},
        ),
        ("remind me to book a table for 2", "task.create", {"text": "book a table for 2"}),
        (
            "Add one melon, eggs and tea to my shopping list.",
            "todo.add",
            {"list": "shopping", "item": "one melon, eggs and tea"},
        ),
        ("cross socks off the packing list", "todo.remove", {"list": "packing", "item": "socks"}),
        ("Open Firefox.", "app.open", {"name": "Firefox"}),
    ],
)
def test_requests_as_people_phrase_them(reflexes, text, call, args):
    match = reflexes.match(text, NOW)
    assert (match.tool, match.args) == (call.split(".")[0], {"action": call.split(".")[1], **args})


@pytest.mark.parametrize(
    "text",
    [
        "don't set a timer",
        "don't add milk to my shopping list",
        "wake me at 4:30 that morning",
        "get rid of all the emails from the shop",
        "what's happening on the motorway",
        "let me hear the bus times",
        "book a taxi for five tomorrow",
        "schedule a meeting called 'the plan' with Ada on Friday at 2",
        "at what temperature does iron melt",
        "whoops, that should go on the to-do list",
        "cancel all alarms except the 7 am one",
        "how do I set an alarm?",
        "did you set a timer for 5 minutes",
        "what is a timer",
        "cancel the timer in 5 minutes",
        "stop the music in ten minutes",
        "turn the volume up at 5",
        "remind me when I get home to call the bank",
        "remind me on the 31st of February to pay",
        "set an alarm for 25:00",
        "set the volume to 150",
        "mute the TV",
        "mute yourself",
        "open a bank account",
        "what time is it in Paris, Texas",
        "what is the date 4/22",
        "stell einen Timer auf 5 Minuten",
    ],
)
def test_anything_doubtful_goes_to_the_model(reflexes, text):
    assert not without_lookups(reflexes.match(text, NOW))


def test_every_example_is_understood_as_its_kind(reflexes):
    examples = list(shipped_phrases().examples())
    # The other tools' requests are matched by pattern, so to the classifier they are other requests.
    classified = {kind.split(".")[0] for _, kind in examples}
    found = [
        (text, kind, [each.tool for each in without_lookups(reflexes.match(text, NOW))]) for text, kind in examples
    ]
    tools = [
        (text, kind, next((each for each in tools if each in classified), OTHER)) for text, kind, tools in found
    ]
    misread = {text for text, kind, tool in tools if tool != kind.split(".")[0]}
    # To the classifier these are none of its kinds, and a pattern takes each.
    by_pattern = (
        r"(?:play|put on|shuffle|repeat|fast|start my playlist|i want to hear|\w+ my alarm to|what day is christ).*"
    )
    assert [text for text in misread if not re.fullmatch(by_pattern, text)] == []


def test_the_public_requests(reflexes, shared):
    found = requests.routed(shared / "intents_clinc150/val.jsonl", reflexes)
    assert sum(tool == requests.CLINC.get(intent) for intent, tool in found) >= 0.92 * 260
    assert sum(bool(tool) for intent, tool in found if intent not in requests.CLINC | requests.RELATED) <= 14
    assert [text for text, right in requests.ohf(shared, reflexes) if right is False] == []


WORDS = "remind me to set an alarm timer at for in on every 0 7 31 99 9999 7:30 pm may monday and my list add open"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=9))
def test_no_words_break_the_reflexes(reflexes, words):
    match = reflexes.match(" ".join(words), NOW)
    assert match is None or bool(match.missing) == bool(match.question)


def test_in_another_language_only_stop_and_the_users_own_phrases_act(home):
    reflexes = templates_for(
        shipped_phrases(), language="de", home=home, places=zones(), applications=Applications()
    )
    reflexes.own = {"teezeit": "set a timer for 4 minutes"}
    assert reflexes.match("set a timer for 5 minutes", NOW) is None
    assert reflexes.match("Stop!", NOW).tool == "stop"
    assert reflexes.match("Teezeit.", NOW).args["seconds"] == 240


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("What is the capital of?", True),
        ("Remind me to call.", True),
        ("Tell me about, um.", True),
        ("Delete all the files except.", True),
        ("Which planet has though?", True),
        ("Can you recommend a good?", True),
        ("What does this error?", True),
        ("What does this company sell?", False),
        ("Has my parcel arrived yet?", False),
        ("What is the capital of France?", False),
        ("Where are you from?", False),
        ("Yes.", False),
        ("Thank you.", False),
    ],
)
def test_unfinished_words_are_waited_for(text, waits):
    assert (trails_off(text) or may_go_on(text)) == waits
