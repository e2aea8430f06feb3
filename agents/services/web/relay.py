"""A SOCKS5 server on this computer that makes a browser's connections, each to the very address that was judged."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable

Judge = Callable[[str], Awaitable[list[str]]]
"""Gives the IP addresses at which a site, written as a web address, may be reached."""
_Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_NO_PASSWORD = b"\x05\x00"
_CONNECT_BY_NAME = b"\x05\x01\x00\x03"
_CONNECTED, _REFUSED = (b"\x05" + code + b"\x00\x01" + bytes(6) for code in (b"\x00", b"\x02"))
_CONNECT_WITHIN = 5
_CHUNK = 1 << 16

open_ports: set[int] = set()
"""The ports on which this process's relays listen."""


@contextlib.asynccontextmanager
async def relay(judge: Judge) -> AsyncIterator[int]:
    """Runs a relay for as long as the block lasts, and yields its port."""
    serving: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(_serve(reader, writer, judge))
        serving.add(task)
        task.add_done_callback(serving.discard)
        task.add_done_callback(lambda _: writer.close())

    server = await asyncio.start_server(accept, "127.0.0.1")
    port = server.sockets[0].getsockname()[1]
    open_ports.add(port)
    try:
        yield port
    finally:
        open_ports.discard(port)
        server.close()
        for task in serving:
            task.cancel()
        await asyncio.gather(*serving, return_exceptions=True)


async def _serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, judge: Judge) -> None:
    try:
        async with asyncio.timeout(_CONNECT_WITHIN):
            host, port = await _read_destination(reader, writer)
    except (OSError, EOFError, ValueError):
        return
    if not (site := await _connect(await judge(f"http://{host}:{port}"), port)):
        writer.write(_REFUSED)
        return
    writer.write(_CONNECTED)
    with contextlib.closing(site[1]):
        await asyncio.gather(_pass_on(reader, site[1]), _pass_on(site[0], writer))


async def _read_destination(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    """Reads the host and port that the browser asks for. Chromium sends even an IP address as a name."""
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(_NO_PASSWORD)
    if await reader.readexactly(4) != _CONNECT_BY_NAME:
        raise ValueError("no connection by name")
    host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
    port = int.from_bytes(await reader.readexactly(2))
    if not (port and re.fullmatch(r"[\w.:-]+", host)):
        raise ValueError("no host and port")
    return f"[{host}]" if ":" in host else host, port


async def _connect(addresses: list[str], port: int) -> _Stream | None:
    # The last may be of the other family, for a network on which IPv6 leads nowhere.
    for address in dict.fromkeys(addresses[:1] + addresses[::-1][:2]):
        with contextlib.suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(address, port), _CONNECT_WITHIN)
    return None


async def _pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Copies from `reader` to `writer`, and then closes `writer`, which ends the other direction too."""
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while data := await reader.read(_CHUNK):
            writer.write(data)
            await writer.drain()
