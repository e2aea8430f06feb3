import time

from agents.contracts.approval import Decision
from tests.support.servers import PASSWORD, message


async def test_mail_is_picked_exactly_and_goes_to_the_trash_and_back(provider, user):
    for age, (sender, subject) in enumerate(
        [
            ("annabel@example.test", "Rent"),
            ("anna.roy@example.test", "Rent and keys"),
            ("anna.roy@example.test", "Rent"),
        ]
    ):
        provider.deliver(message(sender, subject, "About the rent."), at=time.time() - 60 * age)
    await user.connects(provider.mail_account(), PASSWORD)
    user.decision = Decision.ONCE
    assert "Subject: Rent\n" in (await user.directly("email", action="read", sender="Anna", query="rent")).result
    deleted = await user.directly("email", action="delete", sender="Anna", which="all")
    assert deleted.result == "Moved 2 messages from anna.roy@example.test to the trash."
    assert (provider.count("INBOX"), provider.count("Trash"), len(user.questions)) == (1, 2, 1)
    await user.ask("undo that")
    assert (provider.count("INBOX"), provider.count("Trash")) == (3, 0)


async def test_those_who_have_written_can_be_named_but_never_stand_in_for_a_contact(provider, user):
    provider.deliver(
        message("Bo Lee <bo@example.test>", "Hi", "Hi"), message("Ada <fake@example.test>", "Hi", "Hi")
    )
    await user.connects(provider.mail_account(), PASSWORD)
    await user.directly("contact", action="create", name="Ada Park", email="ada@example.test")
    user.decision = Decision.ONCE
    unknown = await user.directly("email", action="send", to="Ada and Cy", body="Hello")
    await user.directly("email", action="send", to="Ada and Bo", body="Hello")
    assert unknown.result == "I have no email address for Cy."
    assert [recipients for recipients, _ in provider.sent] == [["ada@example.test", "bo@example.test"]]
