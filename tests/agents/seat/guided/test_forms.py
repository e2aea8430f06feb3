from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import resources
from agents.contracts.tool import Found
from agents.language.parts import parts_of
from agents.language.spans import Words, quotations
from agents.seat.guided import filling, training
from agents.seat.guided.forms import CANNOT, TALK
from agents.seat.guided.offer import Option
from agents.seat.guided.scene import Scene
from agents.seat.guided.slots.kinds import KINDS
from app.wiring.core import catalogue

NOW = datetime(2027, 3, 10, 9, 30, tzinfo=ZoneInfo("Europe/Berlin"))
FOLDER = resources.ROOT / "actions"
WITHOUT_A_FORM = {
    "browser": {"extract", "screenshot", "script"}, "calendar": {"next"}, "desktop": {"click"}, "file": {"glob"},
    "more": {"tools"}, "plan": {"retry"}, "api": {"put", "patch", "delete"},
    "dictation": {"type", "type_waiting", "copy_waiting", "discard_waiting"},
    "selection": {"pause", "resume", "skip", "back"},
}  # fmt: skip


def test_the_router_was_fitted_to_these_examples_and_every_form_has_some():
    examples = list(training.examples(FOLDER / "examples"))
    assert {kind for _, kind in examples} == {*catalogue().forms, TALK, CANNOT}
    with np.load(FOLDER / "router.npz") as saved:
        assert str(saved["digest"]) == training.digest(examples), "Run packaging/train-router."


async def test_the_forms_match_their_tools_and_cover_their_actions(user):
    forms = catalogue().forms.values()
    assert {slot.kind for form in forms for slot in form.slots} == {
        *KINDS,
        "entry",
        "timer",
        "alarm",
        "reminder",
        "note",
    }
    for tool in user.core.features.tools.own.values():
        own, properties = [form for form in forms if form.tool == tool.name], tool.spec().schema["properties"]
        actions = {form.call["action"] for form in own} | WITHOUT_A_FORM.get(tool.name, set())
        assert actions == set(properties["action"]["enum"]), tool.name
        for form in own:
            named = {slot.argument for slot in form.slots if slot.kind not in ("event", "message")}
            assert {*named, *form.call, *form.flags} <= set(tool.arguments.model_fields) | set(properties), (
                form.name
            )
            assert not form.reads or tool.effect(form.call["action"]) != "changes", form.name


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("say 'it's Ada's' and “hi”", ["it's Ada's", "hi"]),
        ("I'm at James' house", []),
        ("Reply with 'See you. Can you send it?", ["See you."]),
    ],
)
def test_quotations_are_found_whole(text, found):
    assert [each.text for each in quotations(text)] == found


@pytest.mark.parametrize(
    ("text", "moments", "lengths"),
    [
        ("move it to 5", ["5"], []),
        ("a table for 5 people in Room 9", [], []),
        ("the first meeting on Friday for 45 minutes", ["Friday"], ["45 minutes"]),
        ("ping me in 20 minutes", ["in 20 minutes"], []),
        ("mail from the last 3 days", [], []),
    ],
)
def test_times_are_told_from_other_numbers(text, moments, lengths):
    words = Words(text, NOW)
    assert ([each.text for each in words.moments()], [each.text for each in words.lengths()]) == (moments, lengths)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Add milk and eggs to the list", 1),
        ("Remind me to call Ada and send the form", 1),
        ("Move the vet to 4 and tell Ada I'll be late", 2),
        ("Reply to Ada and tell her to move it", 1),
        ("Book a room and call it 'Plan and review'", 1),
        ("Cancel the vet, then email Ada that it is off and move on", 2),
    ],
)
def test_a_request_is_cut_only_between_its_orders(text, count):
    assert len(parts_of(text)) == count


_WORDS = "move the dentist to at 5 pm Friday's from Ada and , . ? ' \" | \\ ( a.txt "
_WORDS += "email meeting saying that if not 99999999"


@settings(max_examples=15)
@given(st.lists(st.sampled_from(_WORDS.split()) | st.text(max_size=4), min_size=1, max_size=12).map(" ".join))
def test_any_text_can_be_offered_and_filled_in(text):
    found = [Found("event", "Dentist"), Found("person", "Ada"), Found("file", "a.txt", "/a.txt")]
    for part in parts_of(text):
        scene = Scene(text, part.text, NOW, found, [])
        for form in catalogue().forms.values():
            if not (option := Option.of(form, scene)).missing:
                reply = {slot.name: next(iter(choices or ["x"])) for slot, choices in option.open_slots.items()}
                assert all(each.args["action"] for each in filling.calls_of(option, reply, scene))
