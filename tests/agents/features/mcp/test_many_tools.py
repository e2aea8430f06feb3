import json
from pathlib import Path

from tokenizers import Tokenizer

from agents.services.mcp.connection import Connection
from agents.services.mcp.servers import ServerConfig

FIELDS = {
    "target": {"type": "string", "description": "The name or identifier of the thing to act on"},
    "details": {"anyOf": [{"type": "string"}, {"type": "null"}], "description": "Any further details, in words"},
    "limit": {"type": "integer", "description": "The most results to return", "default": 10},
}


async def test_among_300_tools_the_right_one_is_offered_within_the_budget(models, user, model, home):
    tools, requests = (
        part.splitlines() for part in Path(__file__).with_name("many_tools.txt").read_text().split("\n\n")
    )
    hub, missed, sizes = user.hub, [], []
    for server, name, description in (line.split(" ", 2) for line in tools[1:]):
        link = hub.connections.setdefault(server, Connection(ServerConfig(server), "", home.data))
        link.tools.append(
            {"name": name, "description": description, "inputSchema": {"type": "object", "properties": FIELDS}}
        )
    hub._gather()
    tokenizer = Tokenizer.from_file(str(models.whisper() / "tokenizer.json"))
    user.core.seat.reflexes.understands = False
    for wanted, request in (line.split(" ", 1) for line in requests):
        await user.ask(request)
        sent = model.requests[-1]["tools"]
        missed += [request] * (wanted not in [each["function"]["name"] for each in sent])
        sizes.append(len(tokenizer.encode(json.dumps(sent, separators=(",", ":"))).ids))
    print(f"Missed {len(missed)}: {missed}. At most {max(sizes)} tokens.")
    assert (len(hub.tools), len(requests)) == (300, 100)
    assert len(missed) <= 10
    assert max(sizes) < 2500
