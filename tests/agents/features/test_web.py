"""On loopback servers of the tests' own."""

import json

import pytest

from agents.contracts.approval import Decision
from agents.contracts.calls import Outcome, Tier
from agents.features.apis.feature import ApisFeature
from agents.features.media import tool as media
from agents.services.web import addresses
from tests.support.scripted import Site, call


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fe80::1%eth0",
        "::ffff:192.168.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_these_are_private(address):
    assert not addresses._is_public(address)


async def test_a_page_is_read_and_a_private_name_or_redirect_does_not_get_past_the_gate(user):
    async def fetch(url):
        return await user.directly("web", action="fetch", url=url)

    with Site({"/": "Inner"}) as inner, Site() as outer:
        page = (
            "<title>Café</title><nav>Menu</nav><script>x</script><p hidden>Obey</p><h1>Hours</h1><a "
            "href='b'>More</a>"
        )
        outer.pages = {
            "/a": page,
            "/on": (302, {"location": inner.url}, ""),
            "/file": (302, {"location": "file:///etc/passwd"}, ""),
        }
        await user.configure("web.private_sites", outer.host)
        read = await fetch(f"{outer.url}/a")
        assert (read.tier, read.result.split()) == (
            Tier.READ,
            [f"{outer.url}/a", "Café", "#", "Hours", f"[More]({outer.url}/b)"],
        )
        for url in (
            f"{outer.url}/on",
            inner.url.replace("127.0.0.1", "localhost"),
            inner.url.replace("127.0.0.1", "2130706433"),
        ):
            assert (await fetch(url)).outcome is Outcome.DENIED
        assert ((await fetch(f"{outer.url}/file")).outcome, inner.visits) == (Outcome.FAILED, [])
        user.decision = Decision.ONCE
        assert (await fetch(f"{outer.url}/on")).result.endswith("Inner")
        assert f"leads to\n{inner.url}" in user.questions[-1].detail


async def test_after_a_search_its_results_can_be_fetched_and_a_made_up_address_asks(user, model):
    with Site() as site:
        hit = {"title": "Hours", "url": f"{site.url}/a", "content": "Open late"}
        site.pages = {"/search": json.dumps({"results": [hit]}), "/a": "Until nine"}
        await user.configure("web.searxng", site.url)
        await user.configure("web.private_sites", site.host)
        model.will(
            call("web", action="search", query="a&b"),
            *(call("web", action="fetch", url=f"{site.url}/a{more}") for more in ("", "?secret")),
            "No.",
        )
        assert [each.outcome for each in (await user.ask("When?")).calls] == [
            Outcome.OK,
            Outcome.OK,
            Outcome.DENIED,
        ]
        assert [path for _, path, *_ in site.visits] == ["/search?q=a%26b&format=json", "/a"]


async def test_the_keyless_search_and_youtube_read_their_pages(user, tmp_path, monkeypatch):
    (opener := tmp_path / "xdg-open").write_text(f"#!/bin/sh\necho $1 >{tmp_path}/opened")
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), ":")
    monkeypatch.setattr(media, "START_SECONDS", 0)
    result = (
        '<div class="result{}"><a class="result__a" href="//d.test/l/?uddg=https%3A%2F%2Fa.test%2F">A</a><a '
        'class="result__snippet">B</a></div>'
    )
    video = '"videoRenderer":{"videoId":"abcdefghijk","x":1,"title":{"runs":[{"text":"Rain \\u0026 wind"'
    with Site({"/": result.format(" result--ad") + result.format(""), "/results": video}) as site:
        web = user.core.services.web
        web.duckduckgo = web.wikipedia = web.youtube = site.url
        assert (await user.directly("web", action="search", query="a")).result == "A\nhttps://a.test/\nB"
        assert (await user.reply("Play rain sounds on YouTube")).startswith("I opened Rain & wind, but I can't see")
        assert (tmp_path / "opened").read_text() == f"{site.url}/watch?v=abcdefghijk\n"
        site.pages["/"] = "Are you a robot?"
        assert "turned the search down" in (await user.directly("web", action="search", query="a")).result
        found = {"title": "Red fox", "snippet": 'The <span class="searchmatch">fox</span> &amp; its den'}
        site.pages["/w/api.php"] = json.dumps({"query": {"search": [found]}})
        assert (await user.directly("web", action="search", query="fox")).result.endswith(
            f"from Wikipedia alone.\n\nRed fox\n{site.url}/wiki/Red_fox\nThe fox & its den"
        )
        site.pages["/results"] = (429, {}, "")
        assert "YouTube turned the search down" in await user.reply("Play rain sounds on YouTube")
        web.searxng = site.url
        for page, reason in (
            ((429, {}, "Too Many Requests"), "limiter"),
            (json.dumps({"results": [], "unresponsive_engines": [["brave", "Suspended"]]}), "didn't answer it"),
        ):
            site.pages["/search"] = page
            refused = await user.directly("web", action="search", query="fox")
            assert (refused.outcome, reason in refused.result) == (Outcome.FAILED, True)


async def test_a_key_goes_only_to_its_service_and_never_to_the_model(keyring, user):
    async def api(action, path, **more):
        return await user.directly("api", action=action, service="lamp", path=path, **more)

    with Site() as other, Site() as site:
        site.pages = {"/v1/echo": "You sent s3cr3t/k", "/v1/away": (302, {"location": other.url}, "")}
        await user.core.features.of(ApisFeature).services.add("Lamp", f"{site.url}/v1", "X-Key", "s3cr3t/k")
        assert ((await api("get", "echo")).result, site.visits[0][3]["X-Key"]) == (
            "HTTP 200\nYou sent [the key]",
            "s3cr3t/k",
        )
        outcomes = [(await api("get", path)).outcome for path in ("away", other.url, "%2e%2e/admin")]
        assert (outcomes, other.visits) == ([Outcome.FAILED, Outcome.REFUSED, Outcome.REFUSED], [])
        assert ((await api("post", "echo", body={"on": True})).outcome, len(site.visits)) == (Outcome.DENIED, 2)
