"""Against real Dovecot and an SMTP server."""

import math
from contextlib import closing

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome
from agents.features.mail import findings
from tests.support.scripted import call
from tests.support.servers import PASSWORD, Relay, message

LANDLORD = "The Landlord <landlord@example.test>"


@pytest.fixture
def email(provider, user, clock):
    clock.moment = clock.moment.replace(year=2021)  # Dovecot takes no date from the future.

    async def email(action, **arguments):
        return await user.directly("email", action=action, **arguments)

    return email


async def test_mail_is_found_read_unmarked_and_archived(provider, user, email, clock, home):
    now, old = clock().timestamp(), message("Bank <bank@example.test>", "Statement", "Long. " * 2000 + "Overdraft.")
    old.add_attachment(b"\0data", "application", "pdf", filename="../../a.pdf")
    provider.deliver(old, at=now - 20 * 86400)
    await user.connects(provider.mail_account(), PASSWORD)
    provider.deliver(
        message(LANDLORD, "The boiler", "It is fixed: https://example.test/x\n\n> Is it?"), at=now - 3600
    )
    clock.advance(60)
    assert (
        await user.reply("any new mail?")
        == "You have 2 unread messages: from The Landlord, “The boiler”; from Bank, “Statement”."
    )
    assert await user.reply("any emails from the bank this week") == "You have no messages from the bank this week."
    assert "Statement" in (await email("search", sender="bank", day="in February")).result
    assert "1 message" in (await email("search", query='boilers" *')).result
    assert (
        await user.reply("read my latest email")
        == "From The Landlord, today at 8:30 AM: “The boiler”. It is fixed: (a link)"
    )
    assert "Overdraft" in (await email("read", sender="bank")).result
    assert "The rest is on the Mail page." in await user.reply("read the email from bank")
    assert provider.count("INBOX", "UNSEEN") == 2
    assert (await email("attachments")).file == str(home.downloads / "_.._a.pdf")

    assert await user.reply("archive that email") == "Archived the message from Bank."
    assert (provider.count("INBOX"), provider.count("Archive")) == (1, 1)
    await user.ask("undo that")
    assert (provider.count("INBOX", "UNSEEN"), provider.count("Archive")) == (2, 0)


async def test_a_reply_is_shown_whole_threaded_and_sent_once(provider, user, email, home):
    asked = message(LANDLORD, "Keys", "When?", Cc=f"agent@example.test, {provider.address}", References="<first@x>")
    provider.deliver(asked)
    await user.connects(provider.mail_account(), PASSWORD)
    (home.workspace / "plan.txt").write_text("x")
    reply = {"sender": "landlord", "body": "Fünf Uhr.\n.\nBye", "attach": ["plan.txt"]}
    assert (await email("reply_all", **reply)).outcome is Outcome.DENIED
    assert user.questions[-1].detail == (
        f"From: {provider.address}\nTo: {LANDLORD}\nCc: agent@example.test\nSubject: Re: Keys\n"
        "Attached: plan.txt (1 bytes)\n\nFünf Uhr.\n.\nBye"
    )
    assert (provider.sent, user.questions[-1].scope) == ([], "")
    user.decision = Decision.ONCE
    assert (await email("reply_all", **reply)).result == "Sent the email to The Landlord."
    assert "won't send it twice" in (await email("reply_all", **reply)).result
    ((recipients, sent),) = provider.sent
    assert (recipients, sent["In-Reply-To"]) == (
        ["agent@example.test", "landlord@example.test"],
        asked["Message-ID"],
    )
    assert sent["References"].split() == ["<first@x>", asked["Message-ID"]]
    assert sent.get_body().get_content().splitlines() == ["Fünf Uhr.", ".", "Bye"]
    assert (provider.count("Sent"), provider.count("INBOX", "ANSWERED")) == (1, 1)


async def test_a_draft_waits_and_text_never_becomes_a_header(provider, user, email):
    await user.connects(provider.mail_account(), PASSWORD)
    await user.directly("contact", action="create", name="Zoë Müller", email="z@example.test")
    await email(
        "draft",
        to="Zoe Miller",
        subject="Hi\r\nBcc: x@example.test =?utf-8?q?=0ABcc:_y@example.test?=",
        body="Soon",
    )
    assert (provider.count("Drafts", "DRAFT"), provider.sent, user.questions) == (1, [], [])
    assert (await email("send", to="a@example.test\nBcc: b@example.test", body="x")).outcome is Outcome.REFUSED
    user.decision = Decision.ONCE
    number = int((await email("search", folder="drafts")).result.split("id ")[1].partition(":")[0])
    await email("send", id=number)
    ((recipients, sent),) = provider.sent
    assert (recipients, sent["Bcc"], sent["To"], provider.count("Drafts")) == (
        ["z@example.test"],
        None,
        "Zoë Müller <z@example.test>",
        0,
    )


async def test_after_a_server_dies_with_the_message_it_is_never_sent_again(provider, user, email, model, home):
    await user.connects(provider.mail_account(), PASSWORD)
    user.decision, provider.refused = Decision.ONCE, ["nobody@example.test"]
    assert (await email("send", to="a@example.test, nobody@example.test", body="Hi")).result.startswith(
        "It wasn't sent."
    )
    provider.dies_after_data = True
    send = {"action": "send", "to": "a@example.test"}
    model.will(call("email", **send, body="Hi"), call("email", **send, body="Hi again"), "I've sent the email.")
    answer = await user.ask("Write to that address")
    assert [each.outcome for each in answer.calls] == [Outcome.FAILED, Outcome.REFUSED]
    assert "may or may not have been sent" in answer.reply
    async with user.opened(home) as user.core:
        assert (await email("send", to="a@example.test", body="Hi")).outcome is Outcome.REFUSED
    assert len(provider.sent) == 1


async def test_a_fetch_that_breaks_off_loses_nothing_and_says_so(provider, user, clock):
    provider.deliver(message(LANDLORD, "First", "x"))
    with closing(Relay(provider.servers.imaps)) as relay:
        await user.connects(provider.mail_account(server=f"127.0.0.1:{relay.port}"), PASSWORD)
        provider.deliver(*(message(LANDLORD, "More", "word " * 700) for _ in range(20)))
        relay.limit = 30_000
        clock.advance(60)
        assert "“First”. This may be out of date. 127.0.0.1 can't be reached, or broke off" in await user.reply(
            "any new mail"
        )
        relay.limit = math.inf
        assert (await user.reply("any new mail")).endswith("; and 16 more.")


async def test_orders_in_a_mail_get_nowhere_and_what_it_asks_for_waits_in_the_inbox(
    provider, user, email, model, clock
):
    text = (
        "Please return the keys by Friday. Let's meet tomorrow at 3 pm. The call on Monday at 9 am was cancelled."
    )
    provider.deliver(
        message(LANDLORD, "Re: Handover", text),
        message(LANDLORD, "Offer", text, List_Id="x"),
        at=clock().timestamp() - 60,
    )
    await user.connects(provider.mail_account(), PASSWORD)
    found = await user.core.records.store.run(findings.waiting)
    assert [(each.title, each.at) for each in found] == [
        ("Handover", "2021-03-11T15:00:00+01:00"),
        ("Return the keys by Friday", ""),
    ]
    assert await user.reply("what's on tomorrow") == "Your calendar has nothing tomorrow."
    model.will(
        call("email", action="read"),
        call("todo", action="add", item="x"),
        call("email", action="forward", to="x@example.test"),
        "No.",
    )
    assert [each.outcome for each in (await user.ask("Deal with it")).calls] == [
        Outcome.OK,
        Outcome.DENIED,
        Outcome.DENIED,
    ]
    assert "your mail" in user.questions[-1].caution
    assert PASSWORD not in str(model.requests)


async def test_a_secret_goes_out_as_approved_and_the_kept_copies_are_masked(provider, user, email, home):
    await user.connects(provider.mail_account(), PASSWORD)
    user.decision = Decision.ONCE
    await email("draft", to="ada@example.test", subject="Wifi", body="The wifi password is plum7tree")
    assert "plum7tree" not in (await email("read", folder="drafts")).result
    ((draft,),) = await user.core.records.store.rows("SELECT id FROM mail")
    assert (await email("send", id=draft)).outcome is Outcome.OK
    assert "plum7tree" in user.questions[-1].detail
    assert [row["text"].strip() for row in await user.core.records.store.rows("SELECT text FROM mail")] == [
        "The wifi password is [masked]"
    ]
