"""The model's choices are scripted: these test the running app around a guided model, and score none."""

import threading
import time

from app.bench.room import wait_for
from tests.support.scripted import chooses


def test_a_reflex_is_answered_while_the_model_chooses_and_the_models_change_is_told_after_it(
    app, person, model, history
):
    model.shown["model_info"]["general.parameter_count"] = 3e9
    app.start()
    app.ask("Add dentist to my calendar tomorrow at 3 pm")
    chosen = threading.Event()
    model.will([chosen, chooses("delay_event")])
    person.says(f"{person.name}, I need the dentist to be an hour later.")
    wait_for(lambda: model.requests, "the model to be asked")
    person.waits_for_quiet(person.says(f"{person.name}, what time is it?"))
    wait_for(lambda: any(each.startswith("It's") for each in history("assistant")), "the time to be told")

    since = time.monotonic()
    chosen.set()
    assert "tomorrow" in person.hears(since)
    wait_for(lambda: any(each.lower().startswith("moved dentist") for each in history("assistant")), "the change")
    assert "4:00" in app.ask("What's on my calendar tomorrow?")["reply"]
