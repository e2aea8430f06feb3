import pytest


async def test_named_lists(user, clock):
    reply = user.reply
    assert (
        await reply("add milk, eggs and tea to my grocery list")
        == "Added milk, eggs and tea to your shopping list."
    )
    assert await reply("add Milk to the shopping list") == "Your shopping list already has Milk."
    await reply("put wash and dry the towels on my to-do list")
    assert await reply("is tea on my shopping list") == "Yes, your shopping list has tea."
    assert "removed nothing" in await reply("take eggs and jam off my shopping list")
    assert await reply("take the egg off my shopping list") == "Removed eggs from your shopping list."
    assert await reply("what lists do I have") == "You have 2 lists: to-do and shopping."
    clock.advance(1)
    assert await reply("clear my shopping list") == "Cleared 2 items from your shopping list."
    assert await reply("restore my list") == "Put 2 items back on your shopping list."
    assert await reply("what do I need to buy") == "Your shopping list has milk and tea."


async def test_an_entry_is_only_text(user):
    text = "'); DROP TABLE todos; -- 🥛"
    await user.calls("todo", action="add", item=text)
    assert await user.reply("read my to-do list") == f"Your to-do list has {text}."


@pytest.mark.parametrize(
    ("new", "entry"),
    [
        ("the electrician", "call the electrician"),
        ("electrician", "call the electrician"),
        ("Priya", "call Priya"),
        ("email the council", "email the council"),
        ("sort out receipts", "sort out receipts"),
    ],
)
async def test_a_corrected_chore_keeps_its_verb(user, new, entry):
    await user.ask("Add call the plumber to my to-do list")
    await user.directly("todo", action="replace", item="plumber", new=new)
    assert await user.reply("Read my to-do list") == f"Your to-do list has {entry}."
