import socket

from agents.features.crew import sentry
from agents.features.crew.feature import CrewFeature
from agents.features.crew.jobs import Job
from agents.services.web.relay import relay


async def test_a_new_listener_is_reported_once_and_nothing_when_nothing_changed(
    user, model, boss, tmp_path, monkeypatch
):
    async def own_things():
        """The real inventory, less what other programs on this machine are up to."""
        return [
            each
            for each in await sentry.inventory()
            if f"port {port} " in each[1] or "sentry-test" in each[1] or each[0] == "service"
        ] + [("program", "init")]

    async def round_():
        await user.crew.start(Job(sentry.SENTRY, sentry.ROUND))
        return await boss.hears()

    assert (
        "Sentry is off" in (await user.directly("job", action="start", role="sentry", brief="Look around")).result
    )
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    user.core.features.of(CrewFeature).sentry.inventory = own_things
    model.will_as("You are Sentry", "It is a test.")
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
        assert await round_() == []
        listener.listen()
        (heard,) = await round_()
        assert heard.startswith("Sentry has finished. New listener: /")
        assert heard.endswith(
            f"on TCP port {port} of 127.0.0.1.\n\nA model's explanation, unchecked: It is a test."
        )
        assert (await round_(), len(model.requests)) == ([], 1)
    (tmp_path / "autostart").mkdir()
    (tmp_path / "autostart" / "sentry-test.desktop").write_text("Exec=/tmp/x")
    assert "New autostart entry: sentry-test.desktop (/tmp/x)." in (await round_())[0]
    assert [each.urgent for each in await user.crew.stored("status = 'done'") if each.sources] == [False, True]


async def test_the_browsers_relay_is_no_news():
    async with relay(judge=None) as port:
        assert not [words for _, words in await sentry.inventory() if f"TCP port {port} of 127.0.0.1" in words]
