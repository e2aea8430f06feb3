"""The list of the app's channels. Each gets what it works with here."""

from agents.contracts.channel import Channel
from app.channels.chat import ChatChannel
from app.channels.dbus import BusChannel, Controls
from app.channels.voice.channel import VoiceChannel
from app.paths import Home
from app.wiring.core import Core


def channels_of(
    *, core: Core, home: Home, chat: ChatChannel, voice: VoiceChannel, controls: Controls
) -> list[Channel]:
    """Lists the channels. The app makes the chat and the voice itself, since it owns the windows and the sound."""
    return [
        chat,
        voice,
        BusChannel(
            bus=core.services.bus,
            name=home.bus_name,
            seat=core.seat,
            features=core.features,
            controls=controls,
            screen=chat,
            emit=core.emit,
        ),
    ]
