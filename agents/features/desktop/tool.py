"""The `desktop` tool and its arguments."""

import re
import struct
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Option, Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool, finished, needed
from agents.gate.places import Places
from agents.models.advisers import Advisers
from agents.platform.child import apart
from agents.platform.disk.changes import Changes
from agents.platform.disk.reading import off_loop
from agents.platform.waiting import comes_true
from agents.services.documents.access import LEAVES
from agents.services.screen import clipboard, keys
from agents.services.screen.accessibility import named
from agents.services.screen.session import Session
from agents.services.screen.windows import Window, meant

SCREEN = "the screen"
_CLOSES_WITHIN = 3
_ACTS = "This acts in another program as you would, and can't be undone."


class DesktopArguments(Arguments):
    """The arguments of a call to the `desktop` tool."""

    action: Literal[
        "windows", "focus", "close", "controls", "fill", "press", "click", "type", "key", "screenshot", "camera",
        "read_clipboard", "copy",
    ]  # fmt: skip
    window: str = Field(default="", max_length=300, description="its title or program")
    control: str = Field(default="", max_length=300, description="fill, press: its name")
    text: str | None = Field(default=None, max_length=20_000, description="to enter or copy; a key such as ctrl+s")
    x: int | None = Field(default=None, ge=0, lt=32768)
    y: int | None = Field(default=None, ge=0, lt=32768)
    question: str = Field(default="", max_length=2000, description="about the picture")
    path: str = Field(default="", max_length=4096, description="save the picture here instead")


class DesktopTool(Tool[DesktopArguments]):
    """Reads and operates other programs' windows, takes pictures, and uses the clipboard."""

    name = "desktop"
    description = "Windows, their controls by name, keyboard and mouse, screenshots, the camera and the clipboard."
    cues = r"window|screen|click|press|button|type|form\b|fill|clipboard|copy|copied|paste|camera|webcam|switch to"
    time_limit = 300
    interruptible = True
    arguments = DesktopArguments
    reads = ("windows", "controls", "read_clipboard")
    runs = ("screenshot", "camera")

    def __init__(self, session: Session, advisers: Advisers, places: Places, changes: Changes) -> None:
        self._session = session
        self._advisers = advisers
        self._places = places
        self._changes = changes
        self._copied: deque[tuple[str, str]] = deque(maxlen=20)

    async def plan(self, args: DesktopArguments, caller: Caller) -> Action:
        match args.action:
            case "windows":
                return Action(Tier.READ, "List the windows", self._list)
            case "screenshot" | "camera":
                return await self._plan_picture(args)
            case "read_clipboard":
                reason = "The clipboard may hold a password, and the model would see it."
                scope = "reading the clipboard"
                return Action(
                    Tier.SENSITIVE,
                    "Read the clipboard",
                    _paste,
                    reason=reason,
                    detail="Its text",
                    scope=scope,
                    secret=True,
                )
            case "copy":
                text = needed(args.text, "Give text: what to copy.")
                return Action(
                    Tier.REVERSIBLE, "Copy to the clipboard", partial(self._copy, text), detail=text, reaches=True
                )
        window = meant(args.window, await self._session.screen.windows())
        if args.action == "controls":
            return Action(Tier.READ, f"Read the controls of {window.program}", partial(self._controls, window))
        if args.action == "focus":
            run = partial(_doing, partial(self._session.screen.focus, window), f"{window.program} is in front.")
            return Action(Tier.REVERSIBLE, f"Switch to {window.program}", run)
        if args.action == "close":
            return Action(
                Tier.SENSITIVE,
                f"Close {window.program}",
                partial(self._close, window),
                reason="Whatever isn't saved in that window may be lost.",
                detail=f"Window: {window.label}",
                target=f"{window.pid} {window.handle}",
            )
        return self._plan_input(args, window)

    async def knows(self, args: DesktopArguments) -> bool:
        name = rf"(?i)\b{re.escape(args.window)}\b"
        windows = await self._session.screen.windows()
        return any(re.search(name, f"{each.title} {each.program}") for each in windows if not each.is_own)

    async def undo(self, data: Any) -> None:
        if data != "clipboard":
            await off_loop(partial(self._changes.reverse, data))()
        elif not self._copied or await clipboard.read() != self._copied[-1][1]:
            raise ToolError("The clipboard has changed since, or Warden has restarted, so I left it as it is.")
        else:
            await clipboard.write(self._copied.pop()[0])

    def _plan_input(self, args: DesktopArguments, window: Window) -> Action:
        screen = self._session.screen
        scope = ""
        text = args.text or ""
        work: Callable[[], Awaitable[None]]
        if args.action in ("press", "fill"):
            name = needed(args.control or None, "Give control: its name.")
            if args.action == "fill":
                needed(args.text, "Give text: what the field should hold.")
            work = partial(self._work, window, args)
            scope = f"pressing and filling in {window.label}"
            if args.action == "press":
                deed, done = f"Press “{name}”", f"Pressed “{name}”"
            else:
                deed, done = f"Fill in “{name}”", f"Filled in “{name}”"

        elif args.action == "click":
            x, y = needed(args.x, "Give x and y."), needed(args.y, "Give x and y.")
            work = partial(screen.click, window, x, y)
            deed, done = f"Click at {x}, {y}", f"Clicked at {x}, {y}"
        elif args.action == "key":
            work = partial(screen.press_keys, window, keys.of_shortcut(needed(args.text, "Give text: the key.")))
            deed, done = f"Press {text}", f"Pressed {text}"
            text = ""
        else:
            work = partial(screen.press_keys, window, keys.of_text(needed(args.text, "Give text: what to type.")))
            deed, done = "Type", "Typed the text"
        return Action(
            Tier.SENSITIVE,
            f"{deed} in {window.program}",
            partial(_doing, work, f"{done} in {window.program}."),
            reason=_ACTS,
            detail=f"Window: {window.label}\nText: {text}" if text else f"Window: {window.label}",
            scope=scope,
            basis=window.pid,
            target=f"{window.pid} {window.handle}",
        )

    async def _plan_picture(self, args: DesktopArguments) -> Action:
        camera = args.action == "camera"
        take = partial(apart, "agents.features.desktop.camera:frame") if camera else self._session.screen.picture
        what = "Take a photo with the camera" if camera else "Take a screenshot"
        writes: tuple[Path, ...] = ()
        if args.path:
            path = await off_loop(partial(self._places.resolve, args.path))()
            writes = (path,)
            if path.suffix.lower() not in ((".jpg", ".jpeg") if camera else (".png",)):
                raise RefusedError(f"The file's name must end in {'.jpg' if camera else '.png'}.")
            tier, reason = await off_loop(partial(self._places.to_change, path))()
            run = partial(self._save, take, path)
            detail = f"Saved as {path}"
        else:
            try:
                remote = await self._advisers.sees_remotely()
            except ToolError as error:
                raise ToolError(f"{error} Without one, the picture can only be saved to a path.") from error
            tier, reason = (Tier.SENSITIVE, LEAVES) if remote else (Tier.READ, "")
            run = partial(self._look, take, args)
            detail = "Shown to the vision model"
        if camera and not tier.asks:
            tier, reason = Tier.SENSITIVE, "The camera sees you and your room."
        origin = "the camera" if camera else "the screen"
        return Action(tier, what, run, reason=reason, detail=detail, target=detail, writes=writes, carries=origin)

    async def _save(self, take: Callable[[], Awaitable[bytes]], path: Path) -> Result:
        change = await finished(off_loop(partial(self._changes.write, path, await take()))())
        return Result(
            f"Saved the picture as {path}.",
            undo=change,
            file=str(path),
            account=f"Saved the picture in {self._places.spoken_folder(path.parent)}.",
            options=(Option(path.name, {"path": str(path)}),),
        )

    async def _look(self, take: Callable[[], Awaitable[bytes]], args: DesktopArguments) -> Result:
        image = await take()
        question = args.question or "Describe this picture, and write out its important text."
        if args.action == "camera":
            return Result(await self._advisers.describe(image, question), source="the camera")
        width, height = struct.unpack(">II", image[16:24])
        seen = await self._advisers.describe(image, f"This screenshot is {width} by {height} pixels. {question}")
        return Result(seen, source=SCREEN)

    async def _close(self, window: Window) -> Result:
        async def is_gone() -> bool:
            return window.handle not in [each.handle for each in await self._session.screen.windows()]

        await self._session.screen.close(window)
        if not await comes_true(is_gone, _CLOSES_WITHIN):
            raise ToolError(
                f"I asked {window.program} to close, but it is still open. It may be asking you something."
            )
        return Result(f"Closed {window.program}.", undo=FOR_GOOD)

    async def _list(self) -> Result:
        windows = [window for window in await self._session.screen.windows() if not window.is_own]
        lines = "\n".join(f"{window.label} (active)" if window.active else window.label for window in windows)
        return Result(lines or "No other program shows Warden a window.", source=SCREEN if lines else "")

    async def _controls(self, window: Window) -> Result:
        controls = await self._session.accessibility.controls(window)
        return Result("\n".join([window.label, *map(str, controls)]), source=SCREEN)

    async def _work(self, window: Window, args: DesktopArguments) -> None:
        accessibility = self._session.accessibility
        fills = args.action == "fill"
        control = named(
            args.control, [each for each in await accessibility.controls(window) if each.is_field == fills]
        )
        self._session.check()
        if fills:
            await accessibility.fill(control, args.text or "")
        else:
            await accessibility.press(control)

    async def _copy(self, text: str) -> Result:
        """Copies the text. What it replaces may be a password, so undo keeps that only in memory."""
        before = await clipboard.read()
        await clipboard.write(text)
        self._copied.append((before, text))
        return Result("Copied it to the clipboard.", undo="clipboard")


async def _doing(work: Callable[[], Awaitable[None]], done: str) -> Result:
    await work()
    return Result(done, undo=FOR_GOOD)


async def _paste() -> Result:
    text = await clipboard.read()
    return Result(text or "The clipboard holds no text.", source="the clipboard" if text else "")
