"""Against real Radicale, Dovecot and GNOME Keyring."""

import math
import re
from contextlib import closing

import httpx
import pytest
from dbus_next.signature import Variant

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.contracts.errors import ToolError
from agents.services.accounts import discovery, online
from agents.services.accounts.account import Account
from app.bench.room import end
from tests.support.scripted import FileHost, Site
from tests.support.servers import PASSWORD, Relay
from tests.support.services import Service

EVENT = (
    "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:x\nBEGIN:VEVENT\nUID:e\nDTSTAMP:20270101T000000Z\nSUMMARY:{}"
    "\nDTSTART:20270311T{}0000Z\nDURATION:PT1H\nEND:VEVENT\nEND:VCALENDAR\n"
)


async def test_a_wrong_password_or_certificate_adds_nothing_and_the_password_is_only_in_the_keyring(
    provider, user, home, keyring
):
    accounts = user.core.services.accounts
    for make in (provider.dav_account, provider.mail_account):
        with pytest.raises(ToolError, match="refused the password"):
            await accounts.add(make(), "wrong")
        with pytest.raises(ToolError, match=r"certificate of .* can't be trusted"):
            await accounts.add(make(certificate=""), PASSWORD)
    with pytest.raises(ToolError, match="must start with https"):
        await accounts.add(provider.dav_account(server="http://dav.invalid/"), PASSWORD)
    assert await accounts.all() == []

    await user.connects(provider.mail_account(server=f"127.0.0.1:{provider.servers.imap}"), PASSWORD)
    assert await user.reply("any new mail?") == "You have no unread messages."
    assert not any(PASSWORD.encode() in path.read_bytes() for path in home.data.parent.rglob("*") if path.is_file())
    end(keyring)
    await user.syncs()
    assert "No keyring can be reached" in await user.reply("any new mail?")
    with pytest.raises(ToolError, match="No keyring"):
        await accounts.add(provider.dav_account(), PASSWORD)


async def test_a_calendar_syncs_reads_offline_and_never_overwrites(provider, user):
    async def does(action, **arguments):
        return await user.directly("calendar", action=action, **arguments)

    provider.make("Work", "calendar")
    provider.http.put("Work/a%20b@c.ics", content=EVENT.format("Audit", "09")).raise_for_status()
    with closing(Relay(provider.servers.dav)) as relay:
        await user.connects(provider.dav_account(server=f"https://127.0.0.1:{relay.port}/"), PASSWORD)
        assert (await does("create", title="Yoga", at="every Friday at 6 pm")).result.startswith(
            "Added Yoga to “Work”"
        )
        await does("cancel", title="yoga", day="March 19")
        assert any("EXDATE;TZID=Europe/Berlin:20270319T180000" in text for text in provider.stored().values())

        provider.http.put("Work/a%20b@c.ics", content=EVENT.format("Audit", "13")).raise_for_status()
        assert "changed elsewhere" in (await does("move", title="audit", at="4 pm")).result
        assert "T130000Z" in provider.stored()["Work/a b@c.ics"]
        assert (await does("cancel", title="audit")).result == "Cancelled Audit at 2:00 PM tomorrow."
        assert len(provider.stored()) == 1
        await user.ask("undo that")
        assert len(provider.stored()) == 2

        relay.limit = 8000
        await user.syncs()
        assert re.match(
            "You have 1 event tomorrow: Audit at 2:00 PM. This may be out of date. .* broke off",
            await user.reply("what's on tomorrow"),
        )
        assert (await does("create", title="Lost", at="tomorrow at 8 pm")).outcome is Outcome.FAILED
        relay.limit = math.inf
        provider.http.delete("Work/a%20b@c.ics")
        await user.syncs()
        assert await user.reply("what's on tomorrow") == "Your calendar has nothing tomorrow."


async def test_lists_and_contacts_sync_both_ways(provider, user, home):
    provider.make("People", "addressbook")
    card = "BEGIN:VCARD\nVERSION:3.0\nUID:z\nFN:Zoë Müller\nN:Müller;Zoë;;;\nTEL:1\nX-KEPT:yes\nEND:VCARD\n"
    provider.http.put("People/z.vcf", content=card).raise_for_status()
    await user.ask("add milk and eggs to my shopping list")
    await user.connects(provider.dav_account(lists=True), PASSWORD)
    await user.directly("contact", action="update", name="Zoe Mueller", phone="2")
    assert {"TEL:2", "X-KEPT:yes"} <= set(provider.stored()["People/z.vcf"].split())

    def task(words):
        return next(each for each in provider.stored().items() if f"SUMMARY:{words}" in each[1])

    path, text = task("milk")
    provider.http.put(path, content=text.replace("NEEDS-ACTION", "COMPLETED")).raise_for_status()
    provider.http.put(
        path.replace(".ics", "2.ics"), content=text.replace("milk", "tea").replace("UID:", "UID:2")
    ).raise_for_status()
    await user.ask("remove eggs from my shopping list")
    for _ in range(2):
        await user.syncs()
        assert await user.reply("what's on my shopping list") == "Your shopping list has tea."
    assert "STATUS:COMPLETED" in task("eggs")[1]
    assert "- [ ] tea" in (home.workspace / "TODO.md").read_text()


async def test_a_subscription_is_read_only_and_survives_a_cut_download(keyring, user):
    with FileHost() as host:
        host.files["/secret.ics"] = EVENT.format("Holiday", "09").encode()
        await user.connects(Account("feed", "Holidays"), f"{host.url}/secret.ics")
        assert "read-only" in (await user.directly("calendar", action="cancel", title="holiday")).result
        host.cut_after = 40
        await user.syncs()
        assert re.fullmatch(
            "You have 1 event tomorrow: Holiday .* out of date. (?!.*secret).*",
            await user.reply("what's on tomorrow"),
        )


class OnlineAccounts(Service):
    name = online.NAME

    def __init__(self, room, account):
        self._account = account
        super().__init__(room)

    def GetManagedObjects(self):
        account = self._account
        mail = {
            "EmailAddress": account.name,
            "ImapHost": account.server,
            "SmtpHost": account.smtp,
            "ImapSupported": True,
            "SmtpSupported": True,
        }
        parts = {
            "Account": {},
            "OAuth2Based": {},
            "Mail": {name: Variant("b" if each is True else "s", each) for name, each in mail.items()},
        }
        return "a{oa{sa{sv}}}", [{"/account_1": {f"{self.name}.{name}": each for name, each in parts.items()}}]

    def GetAccessToken(self):
        return "si", [PASSWORD, 3600]


async def test_a_token_from_online_accounts_signs_in_and_sends(provider, room, user):
    OnlineAccounts(room, provider.mail_account())
    (offer,) = await online.offered(user.core.services.bus)
    await user.connects(Account(**offer, certificate=provider.servers.certificate), "")
    user.decision = Decision.ONCE
    assert (
        await user.directly("email", action="send", to="a@example.test", body="Hi")
    ).result == "Sent the email to a@example.test."


def test_servers_are_discovered():
    assert discovery.discover("mail", "x@Gmail.com")["server"] == "imap.gmail.com"
    with pytest.raises(ToolError, match="secret iCal address"):
        discovery.discover("dav", "x@gmail.com")
    server = (
        "<{0}Server type='{1}'><hostname>{2}.%EMAILDOMAIN%</hostname><port>{3}</port><socketType>{4}"
        "</socketType></{0}Server>"
    )
    servers = [
        ("incoming", "imap", "open", 143, "plain"),
        ("incoming", "imap", "in", 993, "SSL"),
        ("outgoing", "smtp", "out", 587, "STARTTLS"),
    ]
    with FileHost() as host:
        host.files["/a.test"] = (
            f"<clientConfig>{''.join(server.format(*each) for each in servers)}</clientConfig>".encode()
        )
        found = discovery.discover("mail", "x@a.test", (f"{host.url}/none", f"{host.url}/{{}}"))
    assert found == {"server": "in.a.test:993", "smtp": "out.a.test:587"}


class Altering(Site):
    """Stands before Radicale, and answers as Google, Nextcloud and a busy server are reported to."""

    def __init__(self, provider):
        super().__init__()
        self._provider, self._binned, self.is_busy = provider, set(), False

    def handle(self, handler):
        body = handler.rfile.read(int(handler.headers.get("content-length", 0)))
        method, path = handler.command, handler.path
        if self.is_busy:
            reply = httpx.Response(503, headers={"Retry-After": "60"})
        elif method == "PUT" and path in self._binned:
            reply = httpx.Response(400, text="Deleted calendar object with uid already exists in this calendar")
        else:
            kept = {name: value for name, value in handler.headers.items() if re.match("If-|Depth|Content-T", name)}
            altered = body.replace(b"END:VEVENT", b"TRANSP:OPAQUE\r\nEND:VEVENT") if b"TRANSP" not in body else body
            address = self._provider.http.base_url.join(path)
            reply = self._provider.http.request(method, address, content=altered, headers=kept)
        self._binned |= {path} if method == "DELETE" else set()
        handler.send_response(reply.status_code)
        for name in {"content-type", "retry-after"} & reply.headers.keys():
            handler.send_header(name, reply.headers[name])
        handler.end_headers()
        handler.wfile.write(reply.content)


async def test_what_was_just_written_can_be_changed_and_undone_on_a_server_that_alters_it(provider, user):
    async def does(action, **arguments):
        receipt = await user.directly("calendar", action=action, **arguments)
        assert receipt.outcome is Outcome.OK, receipt.result
        return receipt.result

    provider.make("Work", "calendar")
    with Altering(provider) as server:
        await user.connects(provider.dav_account(server=f"{server.url}/"), PASSWORD)
        await does("create", title="Lunch", at="tomorrow at 1 pm")
        await does("move", title="lunch", at="tomorrow at 2 pm")
        await user.syncs()
        assert (await user.reply("undo that")).startswith("Undone")
        await does("cancel", title="lunch")
        assert (await user.reply("undo that")).startswith("Undone")
        await user.syncs()
        assert (await does("agenda", day="tomorrow")).count("Lunch") == 1
        server.is_busy = True
        await user.syncs()
        assert "is busy" in await does("agenda", day="tomorrow")
