import json
from datetime import datetime

import pytest

from app.bench.tasks.task import Event
from app.bench.tasks.world import put_events

EVENTS = [
    Event(title="Dentist", at=datetime.fromisoformat("2027-03-11T15:00")),
    Event(title="Piano lesson", at=datetime.fromisoformat("2027-03-12T17:00")),
    Event(title="Review", at=datetime.fromisoformat("2027-03-12T10:00"), guests=("Ada Park <ada@example.test>",)),
]


@pytest.fixture
async def guided(models, user, model, tmp_path, monkeypatch):
    """A user of a small model, with a few events and no reflexes."""
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    (tmp_path / "me" / "Documents").mkdir(parents=True)
    model.shown["model_info"]["general.parameter_count"] = 3e9
    user.core.seat.reflexes.understands = False
    await put_events(user.core, EVENTS)
    return user


@pytest.fixture
def offered(model):
    """What the grammar of a request allowed: the names of forms and of ways out."""

    def offered(number=-1):
        branches = model.requests[number]["format"]["anyOf"]
        return [each["properties"].get("do", {}).get("const") or each["required"][0] for each in branches]

    return offered


@pytest.fixture
def prompt(model):
    return lambda number=-1: json.dumps(model.requests[number]["messages"][1:], ensure_ascii=False)
