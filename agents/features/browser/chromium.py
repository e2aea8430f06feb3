"""The installed Chromium or Chrome, with a profile of Warden's own. Every request's address is judged first."""

import asyncio
import contextlib
import importlib
import os
import shlex
import shutil
import tempfile
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.features.browser.installed import Installed, installed
from agents.platform import flatpak
from agents.platform.disk.downloads import free_path
from agents.platform.files import write_atomically
from agents.services.web.addresses import is_allowed, resolved, site_of
from agents.services.web.relay import relay
from agents.services.web.web import Web

START_WITHIN = 5
_FLAGS = ("--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
# These flags keep all traffic in the relay, even for this computer's own addresses, DNS lookups and WebRTC.
_RELAYED = (
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_IDLE_SECONDS = 600
_LAUNCHES_WITHIN = 30


async def try_out() -> str:
    """Starts the browser with an empty profile, and ends it again. Returns its program."""
    found = await _required()
    with tempfile.TemporaryDirectory(prefix="warden-") as folder:
        browser = Chromium(Web(offline=True), Path(folder), Path(folder))
        try:
            async with browser._page(start_within=_LAUNCHES_WITHIN) as page:
                await page.title()
        finally:
            await browser.close()
            shutil.rmtree(found.place_for(Path(folder)), ignore_errors=True)
    return found.program


async def _required() -> Installed:
    flatpak.require_host("The browser")
    if not (found := await asyncio.to_thread(installed)):
        raise ToolError("Neither Chromium nor Chrome is installed. Install one, or use the web tool.")
    return found


class Chromium:
    """The `Driver` for Warden's own browser. It starts on first use, and closes after ten idle minutes."""

    logged_in = False

    def __init__(self, web: Web, profile: Path, downloads: Path) -> None:
        self.shown = False
        self._web = web
        self._profile = profile
        self._downloads = downloads
        self._starting: asyncio.Task[None] | None = None
        self._stack = contextlib.AsyncExitStack()
        self._context: Any = None
        self._allowed: set[str] = set()
        self._blocked: list[str] = []
        self._saving: list[asyncio.Task[str]] = []
        self._background_tasks: set[asyncio.Task[None]] = set()
        self._idle: asyncio.TimerHandle | None = None

    @property
    def is_open(self) -> bool:
        return self._context is not None

    def allow(self, site: str) -> None:
        self._allowed.add(site)

    async def go(self, url: str) -> None:
        async with self._page() as page:
            try:
                await page.goto(url, wait_until="domcontentloaded")
            except Exception as error:
                if "ERR_SOCKS" in str(error) and not self._blocked:
                    raise ToolError(
                        f"{site_of(url)} can't be reached. Check the address and the network."
                    ) from error
                if "ERR_CERT_" in str(error):
                    raise ToolError(
                        f"{site_of(url)} wasn't opened, because its certificate isn't valid. "
                        "Check the address and this computer's clock."
                    ) from error
                if "Download is starting" not in str(error) and not self._blocked:
                    raise
                if self._blocked:  # The error page takes the old one's place a moment later.
                    with contextlib.suppress(Exception):
                        await page.wait_for_url(lambda shown: not shown.startswith("http"), timeout=5000)
            await self._settle()

    async def back(self) -> None:
        async with self._page() as page:
            await page.go_back(wait_until="domcontentloaded")

    async def snapshot(self) -> tuple[str, str, str]:
        async with self._page() as page:
            return page.url, await page.title(), await page.aria_snapshot(mode="ai")

    async def click(self, ref: str) -> None:
        async with self._page() as page:
            await page.locator(f"aria-ref={ref}").click(timeout=5000)
            await self._settle()

    async def fill(self, ref: str, text: str, *, choice: bool, enter: bool) -> None:
        async with self._page() as page:
            element = page.locator(f"aria-ref={ref}")
            await (element.select_option if choice else element.fill)(text, timeout=5000)
            if enter:
                await element.press("Enter")
                await self._settle()

    async def evaluate(self, function: str, ref: str = "", argument: object = None) -> Any:
        async with self._page() as page:
            return await page.locator(f"aria-ref={ref}" if ref else ":root").evaluate(
                function, argument, timeout=2000
            )

    async def screenshot(self) -> bytes:
        async with self._page() as page:
            return bytes(await page.screenshot())

    async def aftermath(self) -> tuple[list[str], list[str]]:
        saving, self._saving = self._saving, []
        blocked, self._blocked = self._blocked, []
        return list(filter(None, await asyncio.gather(*saving))), blocked

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.wait([self._starting])
        if self._idle:
            self._idle.cancel()
        self._starting = self._context = None
        self._allowed.clear()
        with contextlib.suppress(Exception):  # It may have crashed.
            await self._stack.aclose()

    @contextlib.asynccontextmanager
    async def _page(self, start_within: float = 0) -> AsyncIterator[Any]:
        """Yields the newest tab, after starting the browser if need be.

        A slow start goes on in the background, so the next call finds it done.
        """
        if self._context is None:
            if self._starting is None or self._starting.done():
                await self.close()
                self._starting = asyncio.create_task(self._start())
            starting = self._starting
            seconds = start_within or START_WITHIN
            if not (await asyncio.wait([starting], timeout=seconds))[0]:
                raise ToolError(f"The browser didn't start within {seconds} seconds. Try again.")
        try:
            if self._starting:
                self._starting.result()
            if self._idle:
                self._idle.cancel()
            self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, lambda: self._spawn(self.close()))
            yield self._context.pages[-1] if self._context.pages else await self._context.new_page()
        except ToolError:
            raise
        except Exception as error:  # Playwright has one class for all errors, and is imported late.
            raise ToolError(
                f"The browser couldn't do that: {str(error).splitlines()[0].partition(': ')[2][:200] or error}"
            ) from error

    async def _start(self) -> None:
        found = await _required()
        profile = found.place_for(self._profile)
        library = await asyncio.to_thread(importlib.import_module, "playwright.async_api")
        port = await self._stack.enter_async_context(relay(self._addresses))
        playwright = await self._stack.enter_async_context(library.async_playwright())
        context = await playwright.chromium.launch_persistent_context(
            profile,
            executable_path=await asyncio.to_thread(self._launcher, found.program),
            downloads_path=profile / "downloading" if found.own_folder else None,
            headless=not self.shown,
            args=(*_FLAGS, *_RELAYED, f"--proxy-server=socks5://127.0.0.1:{port}"),
            chromium_sandbox=os.getuid() != 0,  # As root, Chromium won't start with its sandbox.
            service_workers="block",
            timeout=_LAUNCHES_WITHIN * 1000,
        )
        self._stack.push_async_callback(context.close)
        context.set_default_timeout(20_000)
        # Playwright's own routing doesn't see redirects.
        session = await context.browser.new_browser_cdp_session()
        session.on("Fetch.requestPaused", lambda event: self._spawn(self._judge(session, event)))
        await session.send("Fetch.enable")
        for page in context.pages:
            self._watch(page)
        context.on("page", self._watch)
        context.on("close", lambda _: setattr(self, "_context", None))
        self._context = context

    def _launcher(self, program: str) -> str:
        """The file for Playwright to start. In a Flatpak, that is a script which runs the host's browser.

        Playwright can start only one file, and speaks to it on descriptors 3 and 4.
        """
        if not flatpak.inside():
            return program
        command = flatpak.on_host([program], options=("--watch-bus", "--forward-fd=3", "--forward-fd=4"))
        script = self._profile / "start"
        write_atomically(script, f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode())
        script.chmod(0o700)
        return str(script)

    async def _addresses(self, url: str) -> list[str]:
        """The IP addresses of `url`. The list is empty if the browser may not reach it."""
        with contextlib.suppress(ToolError, ValueError):
            allowed = is_allowed(url, (*self._web.private_sites, *self._allowed))
            if allowed or not self._web.offline:
                addresses, private = await asyncio.to_thread(resolved, url)
                return addresses if allowed or not private else []
        return []

    async def _may_reach(self, url: str) -> bool:
        return bool(await self._addresses(url)) if url.startswith("http") else not url.startswith("file:")

    async def _judge(self, session: Any, event: dict[str, Any]) -> None:
        url = event["request"]["url"]
        request = {"requestId": event["requestId"]}
        with contextlib.suppress(Exception):  # Its page may have gone.
            if await self._may_reach(url):
                await session.send("Fetch.continueRequest", request)
                return
            with contextlib.suppress(ToolError):
                if (
                    event["resourceType"] == "Document"
                    and not self._web.offline
                    and (await asyncio.to_thread(resolved, url))[1]
                ):
                    self._blocked.append(url)
            await session.send("Fetch.failRequest", request | {"errorReason": "BlockedByClient"})

    def _watch(self, page: Any) -> None:
        page.on("download", lambda download: self._saving.append(asyncio.create_task(self._save(download))))

    async def _save(self, download: Any) -> str:
        with contextlib.suppress(Exception):  # A failed download isn't reported.
            await download.path()
            path = free_path(self._downloads, download.suggested_filename)
            await download.save_as(path)
            return str(path)
        return ""

    async def _settle(self) -> None:
        await asyncio.sleep(0.2)
        with contextlib.suppress(Exception):  # Some pages never finish loading.
            await self._context.pages[-1].wait_for_load_state("load", timeout=3000)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._background_tasks.add(task)
        task.add_done_callback(self._background_tasks.discard)
