import json

import pytest


@pytest.fixture
def workspace(user, home):
    return home.workspace


@pytest.fixture
def memory(user, models):
    return user.memory


@pytest.fixture
def prompt(user, model):
    """The messages that the model gets for a request."""

    async def prompt(request, reply="Fine."):
        model.replies.clear()
        model.will(reply)
        await user.ask(request)
        return [message["content"] for message in model.requests[-1]["messages"]]

    return prompt


@pytest.fixture
def distil(user, model, clock):
    async def distil(*facts, relations=()):
        clock.advance(15 * 60)
        found = [{"fact": each, "replaces": []} if isinstance(each, str) else each for each in facts]
        model.replies.clear()
        model.will(*[json.dumps({"facts": found, "relations": relations})] * 20)
        await user.memory.distiller.run(user.core.seat.loop.aside)
        model.replies.clear()

    return distil


@pytest.fixture
def on_disk(home):
    """The files of the home that hold `text` anywhere in their bytes."""

    def on_disk(text):
        files = (path for path in home.data.parent.rglob("*") if path.is_file())
        return [path.name for path in files if text.lower().encode() in path.read_bytes().lower()]

    return on_disk


@pytest.fixture
def facts(workspace):
    def facts():
        lines = (workspace / "MEMORY.md").read_text().splitlines() if (workspace / "MEMORY.md").exists() else []
        return [line[2:].rpartition(" (")[0] or line[2:] for line in lines if line.startswith("- ")]

    return facts
