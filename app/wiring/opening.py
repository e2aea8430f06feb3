"""Opens a core with all its features, and closes it again."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agents.contracts.channel import Channel
from agents.contracts.errors import StoreError
from agents.contracts.events import EventHub
from app.paths import Home
from app.settings import Settings
from app.wiring.core import Core
from app.wiring.features import features_of
from app.wiring.parts import Parts

log = logging.getLogger(__name__)


def wired_core(
    home: Home,
    settings: Settings,
    channel: Channel,
    *,
    events: EventHub | None = None,
    resident: bool = False,
    parts: Parts | None = None,
) -> Core:
    """Builds a core with its features, without reading or writing any records yet.

    `channel` gets every event, and asks for approval where a turn has no channel of its own.
    """
    events = events or EventHub()
    parts = parts or Parts()
    core = Core(home, settings, emit=events.emit, resident=resident, parts=parts)
    features = features_of(core, home, channel, parts.guards)
    core.features.add([each for each in features if not isinstance(each, parts.features_left_out)])
    events.add_listener(core.features.follow)
    events.add_listener(channel.deliver)
    return core


@asynccontextmanager
async def opened_core(
    home: Home,
    settings: Settings,
    channel: Channel,
    *,
    events: EventHub | None = None,
    resident: bool = False,
    parts: Parts | None = None,
) -> AsyncIterator[Core]:
    """A core that is ready for requests. The caller must hold the home's lock."""
    home.create()
    core = wired_core(home, settings, channel, events=events, resident=resident, parts=parts)
    try:
        await core.apply(settings)
        for feature in core.features:
            await feature.load()
        await core.records.expire(settings.app.keep_days)
        if core.records.backups.has_anything_to_keep and not resident:  # The app does this once it has started.
            try:
                await core.records.back_up_if_due()
            except StoreError as error:
                log.warning("%s", error)
        yield core
    finally:
        await core.close()
