import asyncio
import json

import httpx
import pytest

from agents.contracts.calls import Call
from agents.contracts.errors import ModelError
from agents.contracts.messages import Message, Thought, ToolSpec
from agents.features.crew.jobs import Status
from agents.models.served import ModelChoice
from agents.models.servers import ServerKeys, served
from app.assistant.model_keeper import ModelKeeper
from app.install.ollama_server import OwnServers
from tests.support.fetch import TINY, Ollama
from tests.support.scripted import ScriptedModel


@pytest.mark.timeout(300)
async def test_a_job_runs_to_its_end_on_real_ollama_through_both_apis(user, boss):
    with Ollama() as server:
        for path in ("", "/v1"):
            for name, value in (("model", TINY), ("server", server.url + path), ("context", 2048)):
                await user.configure(f"artemis.{name}", value)
            user.crew.roles["artemis"].tools[:] = ["clock"]
            await boss.starts("artemis", "What is the date today?")
            await boss.until(lambda: not user.crew.runs)
            job = (await user.crew.stored())[-1]
            # Whether so small a model gets it right isn't the point: it must have been heard, and judged.
            said = [each for each in await user.core.records.audit.transcript(50) if each["turn"] == -job.id]
            assert job.status in (Status.DONE, Status.FAILED)
            assert job.deeds or said
            assert "error" not in "".join(job.faults)


class Compatible(ScriptedModel):
    """Wants a key, and sends a call in pieces."""

    def handle(self, handler):
        self.requests.append(json.loads(handler.rfile.read(int(handler.headers.get("content-length", 0))) or "{}"))
        known = handler.path in ("/v1/models", "/v1/chat/completions")
        handler.send_response(401 if handler.headers["Authorization"] != "Bearer sesame" else 200 if known else 404)
        handler.end_headers()
        pieces = ({"name": "clock", "arguments": '{"action"'}, {"arguments": ': "time"}'})
        deltas = [
            {"reasoning_content": "Hm"},
            {"content": "Now"},
            *({"tool_calls": [{"index": 0, "id": "a", "function": each}]} for each in pieces),
        ]
        chunks = [{"delta": each} for each in deltas] + [{"finish_reason": "tool_calls"}] * self.loaded
        events = "".join(f"data: {json.dumps({'choices': [each]})}\n\n" for each in chunks)
        handler.wfile.write((events if "chat" in handler.path else "{}").encode())


async def test_a_compatible_server_gets_its_key_from_the_keyring_and_its_calls_are_put_together(
    home, keyring, user
):
    async def reply():
        return [piece async for piece in model.chat([Message("user", "Time?")], [ToolSpec("clock", "", {})])]

    with Compatible() as server:
        model = served(ModelChoice(f"{server.url}/v1", "any"), ServerKeys(home.bus_name))
        with pytest.raises(ModelError, match="wants an API key"):
            await reply()
        await ServerKeys(home.bus_name).keep(f"{server.url}/v1", "sesame")
        assert await reply() == [Thought("Hm"), "Now", Call("clock", {"action": "time"}, "a")]
        server.loaded = False
        with pytest.raises(ModelError, match="stopped before it finished"):
            await reply()
        await model.close()


async def test_local_only_sends_nothing_to_another_computer(user, model, boss, monkeypatch):
    await user.configure("atlas.model", "big:cloud")
    await user.configure("vulkan.server", "models.invalid")
    assert user.core.models.remote_roles == ("vulkan", "atlas")
    await user.configure("models.local_only", True)
    send = httpx.AsyncClient.send
    monkeypatch.setattr(
        httpx.AsyncClient,
        "send",
        lambda self, request, **more: (
            send(self, request, **more) if request.url.host == "127.0.0.1" else pytest.fail("it left")
        ),
    )
    for role in ("atlas", "vulkan"):
        await boss.starts(role, "Ponder ponds")
        assert "set to local only" in (await boss.hears())[0]
    await user.ask("Tell me a story")
    model.shown["remote_host"] = "https://cloud.invalid"
    assert "set to local only" in (await user.ask("Hello again")).error
    assert (len(model.requests), user.core.models.remote_roles) == (1, ())


async def test_a_model_that_was_unloaded_is_loaded_again_only_for_a_request(user, model, home):
    looked = asyncio.Queue()
    shares = []
    keeper = ModelKeeper(OwnServers(home), user.core, looked.put_nowait, lambda: shares.append(keeper.reading))
    running = asyncio.create_task(keeper.run())
    for loaded, step, warmed, in_pieces in (
        (True, lambda: None, True, True),
        (True, keeper.check, True, False),
        (False, keeper.check, False, False),
        (False, keeper.warm, True, True),
    ):
        model.loaded, model.warmed = loaded, 0
        shares.clear()
        step()
        assert (await looked.get(), model.warmed > 0, model.warmed > 1) == ("", warmed, in_pieces)
        if in_pieces:
            assert (shares[0], shares[-2] > 0.7, shares[-1]) == (0, True, None)
            assert shares[:-1] == sorted(shares[:-1])
    running.cancel()
