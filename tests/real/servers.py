"""Warden with further real programs: Xandikos, KeePassXC and llama.cpp. packaging/prove-real runs this."""

import asyncio
import base64
import json
import subprocess

import httpx
import pytest

from agents.contracts.approval import Decision
from agents.contracts.errors import ToolError
from agents.contracts.messages import Message
from agents.platform import keys
from agents.platform.bus import Bus
from agents.platform.waiting import comes_true
from agents.services.accounts.account import Account
from app.bench.room import free_address, wait_for
from app.models import model_for
from tests.support import fetch
from tests.support.servers import listens

_GROUP = b"\x11" * 16
_VAULT = f"""<KeePassFile><Meta><CustomData><Item><Key>FDO_SECRETS_EXPOSED_GROUP</Key>
<Value>{{11111111-1111-1111-1111-111111111111}}</Value></Item></CustomData></Meta>
<Root><Group><UUID>{base64.b64encode(_GROUP).decode()}</UUID><Name>Root</Name></Group></Root></KeePassFile>"""


def started(room, *command):
    """Starts a server whose last option takes the port, and returns its address."""
    port = int((url := free_address()).rpartition(":")[2])
    room.spawn([*command, str(port)])
    wait_for(lambda: listens(port), command[0])
    return url


async def test_a_day_on_xandikos(room, user, keyring):
    def stored():
        return " ".join(each.read_text() for each in (room.folder / "dav").rglob("*.[iv]c[sf]"))

    url = started(room, "xandikos", "--defaults", "-d", room.folder / "dav", "-l", "127.0.0.1", "-p")
    await user.connects(Account("dav", "ada", server=url, lists=True), "any")
    user.decision = Decision.ONCE
    await user.ask("Book lunch with Sam tomorrow at 1 pm")
    assert "DTSTART:20270311T120000Z" in stored()
    await user.ask("Move lunch with Sam to 2 pm")
    assert "DTSTART:20270311T130000Z" in stored()
    await user.ask("Undo that")
    assert "DTSTART:20270311T120000Z" in stored()
    await user.ask("Cancel lunch with Sam")
    assert "Sam" not in stored()
    await user.ask("Undo that")
    await user.directly("contact", action="create", name="Zoë Marsh", phone="01632 960123")
    await user.ask("Add milk to my shopping list")
    await user.syncs()
    assert [words for words in ("Sam", "Zoë Marsh", "milk") if words not in stored()] == []
    assert [each.problem for each in await user.core.services.accounts.all()] == [""]


@pytest.mark.parametrize("confirms", [False, True])
async def test_keepassxc_keeps_a_password_or_its_setting_is_named(room, warden, home, confirms):
    (xml := room.folder / "vault.xml").write_text(_VAULT)
    (config := room.folder / "keepassxc.ini").write_text(
        f"[FdoSecrets]\nEnabled=true\nConfirmDeleteItem=false\nConfirmAccessItem={str(confirms).lower()}\n"
    )
    vault, own = room.folder / "vault.kdbx", {"HOME": str(room.folder)}
    making = ["keepassxc-cli", "import", "--set-password", "--decryption-time=100", xml, vault]
    await asyncio.to_thread(subprocess.run, making, input=b"test\ntest\n", env=room.env | own, check=True)
    program = room.spawn(["keepassxc", "--config", config, "--pw-stdin", vault], own, stdin=subprocess.PIPE)
    program.stdin.write(b"test\n")
    program.stdin.close()
    bus = Bus()
    assert await comes_true(lambda: bus.has("org.freedesktop.secrets"), 30)
    bus.close()
    await asyncio.sleep(3)
    await keys.keep(home.bus_name, "mail", "Mail", "sesame")
    if confirms:
        with pytest.raises(ToolError, match="Confirm when passwords"):
            await keys.fetch(home.bus_name, "mail")
    else:
        assert await keys.fetch(home.bus_name, "mail") == "sesame"
    (found,) = (each for each in warden("doctor", "--json").records if each["check"] == "keyring")
    assert ("Confirm when passwords" in found["detail"], found["status"] == "ok") == (confirms, not confirms)


async def test_llama_cpp_tells_its_context_and_keeps_to_a_schema(room, user):
    manifest = json.loads(next((fetch.TOOLS / "models/manifests").glob(f"*/*/{fetch.TINY}/*")).read_text())
    weights = fetch.TOOLS / "models/blobs" / manifest["layers"][0]["digest"].replace(":", "-")
    options = "-c", "8192", "--chat-template", "chatml"
    url = started(room, fetch.llama_server(), "-m", weights, *options, "--port")
    wait_for(lambda: httpx.get(f"{url}/health").is_success, "the model")
    await user.configure("models.server", f"{url}/v1")
    await user.configure("models.seat", fetch.TINY)
    model = model_for(user.settings)
    schema = {
        "type": "object",
        "properties": {"pet": {"enum": ["cat", "dog"]}},
        "required": ["pet"],
        "additionalProperties": False,
    }
    pieces = [each async for each in model.choose([Message("user", "Name a pet.")], schema)]
    assert json.loads("".join(each for each in pieces if isinstance(each, str)))["pet"] in ("cat", "dog")
    assert (await model.profile()).context == 8192
    await model.close()
