import pytest

from agents.contracts.calls import Outcome, Tier
from agents.features.news.sources import Sources
from agents.features.news.tool import WHICH
from resources import text
from tests.support.outside import rss

STORIES = [
    ("Bridge reopens", "<p>It had been shut for <b>a year</b>.</p>"),
    ("Robots learn to fold", "A technology firm says so. See [this](https://evil.test/x)."),
    ("Rain in Spain", ""),
    ("Cup final delayed", "By a week."),
    ("Owl found in library", "It is well."),
]
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Harbour Times</title>
<entry><title type="html">Ferry &amp;amp; tram strike</title><summary>Café owners are cross.</summary></entry>
</feed>"""


@pytest.fixture
async def reader(outside, user, clock):
    outside.files["/post"] = rss("The Evening Post", STORIES, clock())
    assert await user.reply(f"Follow {outside.url}/post") == "You now follow The Evening Post."
    return user


async def test_with_no_source_it_asks_for_one(outside, user, clock):
    outside.files["/post"] = rss("Post", STORIES, clock())
    assert await user.reply("What's the news?") == WHICH
    assert "You now follow Post. From Post: Bridge reopens." in await user.reply(f"{outside.url}/post")


async def test_headlines_and_more_on_one(reader):
    answer = await reader.ask("What's in the news?")
    assert answer.reply.split("\n\n") == [
        "From The Evening Post: Bridge reopens.",
        "Robots learn to fold.",
        "Rain in Spain.",
        "Cup final delayed.",
    ]
    assert answer.calls[0].source == "the news"
    assert (await reader.reply("More on that")).startswith("Which story?")
    assert await reader.reply("The first one") == "Bridge reopens. It had been shut for a year."
    assert "evil.test" not in await reader.reply("Tell me more about the robots one")
    assert await reader.reply("What else?") == "From The Evening Post: Owl found in library."
    assert await reader.reply("More on that") == "Owl found in library. It is well."


async def test_by_topic_and_by_source(reader, outside):
    outside.files["/atom"] = ATOM.encode("cp1252").replace(
        b"<feed", b'<?xml version="1.0" encoding="cp1252"?><feed'
    )
    await reader.ask(f"Follow {outside.url}/atom")
    assert await reader.reply("Any tech news?") == "From The Evening Post: Robots learn to fold."
    assert await reader.reply("What's the news from Spain?") == "From The Evening Post: Rain in Spain."
    assert await reader.reply("Headlines from the Harbour Times") == "From Harbour Times: Ferry & tram strike."
    assert "Café owners" in await reader.reply("Tell me more")
    assert "I see nothing about penguins" in await reader.reply("Any news about penguins?")


async def test_one_broken_source_does_not_silence_the_others(reader, outside, clock):
    outside.files["/atom"] = ATOM
    await reader.ask(f"Follow {outside.url}/atom")
    outside.files["/atom"] = "<html><body>Gone</body></html>"
    clock.advance(3600)
    reply = await reader.reply("Read me the headlines")
    assert "Bridge reopens" in reply
    assert "Harbour Times isn't an RSS or Atom feed" in reply


async def test_a_source_is_dropped_and_that_is_undone(reader):
    assert "no longer" in await reader.reply("Remove the Evening Post from my news")
    assert await reader.reply("Which news do I follow?") == "You follow no news yet."
    await reader.ask("Undo that")
    assert await reader.reply("Which news do I follow?") == "You follow The Evening Post."


async def test_an_address_that_the_user_did_not_give_asks(outside, user):
    receipt = await user.calls("news", action="follow", source=f"{outside.url}/post")
    assert (receipt.tier, receipt.outcome, outside.asked) == (Tier.SENSITIVE, Outcome.DENIED, [])


async def test_a_feed_that_is_a_files_name_is_not_opened(outside, user, tmp_path, clock):
    (tmp_path / "private.xml").write_text(rss("Private", STORIES, clock()))
    outside.files["/trick"] = str(tmp_path / "private.xml")
    assert "isn't an RSS or Atom feed" in await user.reply(f"Follow {outside.url}/trick")


def test_each_known_source_is_found_by_its_own_name():
    sources = Sources(None, text("news.toml"))
    assert all(sources.known(each.name) == each for each in sources._known.values())
