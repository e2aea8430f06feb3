"""Hosted servers, by stand-ins that refuse what each is reported to refuse, in its own words."""

import json

import pytest

from agents.contracts.calls import Call
from agents.contracts.errors import ModelError
from agents.contracts.messages import Message, ToolSpec
from agents.models.address import is_compatible, server_url
from agents.models.advisers import VERDICT, Advisers
from agents.models.presets import PRESETS
from agents.models.served import ModelChoice
from agents.models.servers import served
from tests.support.scripted import ScriptedModel

ASKED = [Message("user", "Time?")]


class Hosted(ScriptedModel):
    """`refusal` gives a status, a body and perhaps headers, or None for a request that it takes."""

    def __init__(self, refusal, deltas=({"content": "Hello"},)):
        super().__init__()
        self.refusal, self.deltas = refusal, deltas

    def handle(self, handler):
        body = json.loads(handler.rfile.read(int(handler.headers.get("content-length", 0))) or "{}")
        is_chat = handler.path.endswith("/chat/completions")
        self.requests += [body] * is_chat
        refused = self.refusal(handler.path, handler.headers["Authorization"], body)
        status, error, *headers = refused or ((200, None) if is_chat else (404, {}))
        handler.send_response(status)
        for header in headers:
            handler.send_header(*header)
        handler.end_headers()
        chunks = [*({"delta": each} for each in self.deltas), {"finish_reason": "stop"}]
        events = "".join(f"data: {json.dumps({'choices': [each]})}\n\n" for each in chunks)
        handler.wfile.write((events if error is None else json.dumps(error)).encode())


@pytest.fixture
async def model_at():
    made = []

    async def key(_):
        return "sesame"

    def model_at(url):
        made.append(served(ModelChoice(url, "any"), key))
        return made[-1]

    yield model_at
    for each in made:
        await each.close()


def test_every_preset_is_taken_for_the_right_kind_of_server_with_or_without_its_scheme():
    for name, url in PRESETS.items():
        assert is_compatible(server_url(url)) == (name != "Ollama’s cloud")
        assert server_url(url.partition("://")[2]) == server_url(url)
    assert all(map(is_compatible, ("https://a.test/v1/openai", "https://a.test/api/paas/v4")))
    assert server_url("gemini") == "http://gemini:11434"


async def test_gpt_gets_only_the_parameters_that_it_takes(model_at):
    def gpt(_path, _key, body):
        for name, message in (
            ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
            ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
            ("chat_template_kwargs", "Unknown parameter: 'chat_template_kwargs'."),
        ):
            if name in body:
                return 400, {"error": {"message": message, "type": "invalid_request_error", "param": name}}
        return None

    with Hosted(gpt) as server:
        model = model_at(f"{server.url}/v1")
        assert await model.answer("Fine?", schema=VERDICT) == "Hello"
        assert {"max_completion_tokens", "response_format"} <= server.requests[-1].keys()
        server.requests.clear()
        await model.answer("Fine?", schema=VERDICT)
        assert len(server.requests) == 1


async def test_claude_works_though_its_list_refuses_the_key_and_it_ignores_schemas(model_at):
    def claude(path, key, _body):
        if path == "/v1/models" or key != "Bearer sesame":
            return 401, {"type": "error", "error": {"message": "Invalid bearer token"}}
        return None

    with Hosted(claude, [{"content": '```json\n{"fits": false, "reason": "It deletes."}\n```'}]) as server:
        model = model_at(f"{server.url}/v1")
        advisers = Advisers(lambda: model, "Judge.")
        advisers.judge = "any"
        assert await advisers.objection("A plan") == "It deletes."
        assert json.dumps(VERDICT) in server.requests[-1]["messages"][-1]["content"]


async def test_gemini_gets_its_key_after_a_400_and_its_signatures_back(model_at):
    def gemini(_path, key, _body):
        return None if key else (400, [{"error": {"code": 400, "message": "Missing Authorization header."}}])

    signature = {"google": {"thought_signature": "c2ln"}}
    first, second = ({"index": 0, "id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab")
    with Hosted(gemini, [{"tool_calls": [first | {"extra_content": signature}, second]}]) as server:
        model = model_at(f"{server.url}/v1beta/openai")
        calls = [each async for each in model.chat(ASKED, [ToolSpec("a", "", {})])]
        assert calls == [Call("a", {}, "a"), Call("b", {}, "b")]
        await model.warm([*ASKED, Message("assistant", "", calls=tuple(calls))], ())
        sent = server.requests[-1]["messages"][1]["tool_calls"]
        assert [each.get("extra_content") for each in sent] == [signature, None]


async def test_a_busy_server_is_asked_again_unless_it_wants_a_long_wait(model_at):
    refusals = [(503, {"error": "Overloaded"})]
    with Hosted(lambda path, *_: refusals.pop() if refusals and "chat" in path else None) as server:
        model = model_at(f"{server.url}/v1")
        assert await model.answer("Hi") == "Hello"
        refusals.append((429, {"error": {"message": "Slow down."}}, ("Retry-After", "120")))
        with pytest.raises(ModelError, match=r"over its limit: Slow down. Ask again in 2 min"):
            await model.answer("Hi")
        refusals += [(400, {"object": "error", "message": "It requires --enable-auto-tool-choice"})] * 2
        with pytest.raises(ModelError, match="--enable-auto-tool-choice"):
            await model.answer("Hi")


@pytest.mark.parametrize(
    ("properties", "sees"),
    [
        ({"error": "Unexpected endpoint"}, True),
        ({"total_slots": 1}, True),
        ({"modalities": {"vision": False}}, False),
    ],
)
async def test_only_a_server_that_says_so_is_taken_for_blind(model_at, properties, sees):
    with Hosted(lambda path, *_: (200, properties) if path == "/props?model=any" else None) as server:
        assert (await model_at(f"{server.url}/v1").profile()).vision is sees
