"""The `browser` tool and its arguments."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import AgentError, RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, PAGE, Action, Arguments, BlockedError, Caller, Result, Tool, needed
from agents.features.browser.driver import DESCRIBE, EXTRACT, Driver
from agents.features.browser.outline import TEXT_AT_FIRST, outline_of
from agents.models.advisers import Advisers
from agents.services.web.addresses import PRIVATE, site_of, web_address
from agents.services.web.web import Web

_COMMITS = re.compile(
    r"(?i)\b(?:buy|purchase|pay|order|check ?out|confirm|submit|delete|remove|cancel|(?:un)?subscribe"
    r"|accept|approve|donate|add to)\b"
)
_ACTS = "This may submit, buy or change something on the site."
_OWN = "This is your own browser, where you are logged in."
_MOST_ITEMS = 200
Step = Callable[[], Awaitable[object]]


class BrowserArguments(Arguments):
    """The arguments of a call to the `browser` tool."""

    action: Literal["open", "read", "click", "fill", "back", "extract", "screenshot", "script", "close"]
    url: str = Field(default="", max_length=8000)
    ref: str = Field(default="", pattern=r"^\[?\w{0,20}\]?$", description="a control, such as e5")
    text: str = Field(default="", max_length=20_000, description="to fill in; or a question, or a script")
    enter: bool = False
    selector: str = Field(default="", max_length=500, description="extract: CSS for each item")
    fields: dict[str, str] = Field(
        default_factory=dict, max_length=30, description='extract: such as {"link": "a@href"}'
    )
    many: bool = True
    controls: bool = False
    start: int = Field(default=0, ge=0)


class BrowserTool(Tool[BrowserArguments]):
    """Opens, reads and operates web pages. A step that may submit or change something needs approval."""

    name = "browser"
    description = "Use web pages: follow links, fill in forms, download."
    cues = (
        r"brows|website|site\b|web ?page|go to|form\b|log ?in|sign up|download|book|order|https?:|www\."
        r"|\.(?:com|org)\b"
    )
    time_limit = 600
    interruptible = True
    arguments = BrowserArguments
    is_rarely_used = True
    reads = ("open", "read", "back", "extract", "screenshot")
    runs = ("click", "fill", "script")

    def __init__(self, web: Web, driver: Callable[[], Driver], advisers: Advisers) -> None:
        self._web = web
        self._driver = driver
        self._advisers = advisers
        self._url = ""

    async def plan(self, args: BrowserArguments, caller: Caller) -> Action:
        driver = self._driver()
        if args.action != "open" and not driver.is_open:
            raise ToolError('No page is open. Use action "open" first.')
        action = await self._planned(args, driver)
        if not driver.logged_in or args.action == "close":
            return action
        tier = Tier.SENSITIVE if action.tier is Tier.READ else Tier.NEVER_GRANTABLE
        return replace(
            action, tier=tier, reason=f"{_OWN} {action.reason}".strip(), detail=action.detail or self._url
        )

    async def _planned(self, args: BrowserArguments, driver: Driver) -> Action:
        match args.action:
            case "open":
                url = web_address(needed(args.url or None, "Give url: the page's address."))
                if not self._web.trail.has(url):
                    real = self._web.trail.nearest(url)
                    offer = f"These did: {' '.join(real)}" if real else "Search the web for it first."
                    raise RefusedError(
                        f"That address came from no page, search or message of the user's. {offer}",
                        "earlier web pages" if real else "",
                    )
                return self._going(url, f"Open {url[:90]}", driver)
            case "click" | "fill":
                return await self._operating(args, driver)
            case "back":
                return Action(Tier.READ, "Go back a page", partial(self._after, driver.back, driver))
            case "extract":
                return Action(Tier.READ, "Extract from the page", partial(self._extract, args, driver))
            case "screenshot":
                remote = await self._advisers.sees_remotely()
                reason = "The picture goes to a model on another computer." if remote else ""
                return Action(
                    Tier.SENSITIVE if remote else Tier.READ,
                    "Look at the page",
                    partial(self._look, args.text, driver),
                    reason=reason,
                    detail=self._url,
                )
            case "script":
                code = needed(args.text or None, "Give text: a JavaScript expression.")
                url = (await driver.snapshot())[0]
                reason = "A script can do all that you could on this site."
                return Action(
                    Tier.NEVER_GRANTABLE,
                    "Run a script in the page",
                    partial(self._script, code, driver),
                    reason=reason,
                    detail=f"// in {url}\n{code}",
                    target=code,
                )
            case "close":
                return Action(Tier.REVERSIBLE, "Close the browser", partial(self._close, driver))
        return Action(Tier.READ, "Read the page", partial(self._page, driver, args.start, whole=not args.controls))

    def _going(self, url: str, summary: str, driver: Driver) -> Action:
        async def go(site: str = "") -> Result:
            if site:
                driver.allow(site)
            await driver.aftermath()
            await driver.go(url)
            files, blocked = await driver.aftermath()
            if blocked and not site and not (await driver.snapshot())[0].startswith(("http://", "https://")):
                private = site_of(blocked[0])
                was_redirected = blocked[0].rstrip("/") != url.rstrip("/")
                detail = f"{url}\nleads to\n{blocked[0]}" if was_redirected else blocked[0]
                raise BlockedError(
                    Action(
                        Tier.SENSITIVE,
                        f"Let the browser use {private} until it closes",
                        partial(go, private),
                        reason=PRIVATE,
                        detail=detail,
                        target=private,
                    )
                )
            return await self._report(driver, files, blocked)

        return Action(Tier.READ, summary, go, detail=url, target=url)

    async def _operating(self, args: BrowserArguments, driver: Driver) -> Action:
        ref = needed(args.ref.strip("[]") or None, "Give ref: the control's mark in the page, such as e5.")
        try:
            element: dict[str, Any] = await driver.evaluate(DESCRIBE, ref)
        except ToolError:
            raise ToolError(f'The page has no {ref} now. Use action "read" to see it again.') from None
        label = " ".join(str(element["label"]).split())[:60] or "a control"
        href = str(element["href"])
        url = str(await driver.evaluate("() => location.href"))
        clicks = args.action == "click"
        # A link is followed by its address, so that no script of the page gets a click.
        if (
            clicks
            and href.startswith("http")
            and href.partition("#")[0] != url.partition("#")[0]
            and not _COMMITS.search(label)
        ):
            return self._going(web_address(href), f"Follow the link “{label}”", driver)
        if not clicks and element["type"] == "password":
            raise RefusedError("I don't type passwords. The user can, with the browser set to shown or own.")
        sends = args.enter if not clicks else not (element["unfolds"] or element["type"] in ("checkbox", "radio"))
        sends = (sends and not element["searches"]) or (clicks and bool(_COMMITS.search(label)))
        chooses = str(element["type"]).startswith("select")
        lines = [f"On {url}"]
        if sends and element["to"]:
            lines.append(f"To {element['to']}")
        if not clicks:
            lines.append(f"Enter: {args.text}")
        lines += [f"{name}: {value}" for name, value in element["fields"] if sends]
        step = (
            partial(driver.click, ref)
            if clicks
            else partial(driver.fill, ref, args.text, choice=chooses, enter=args.enter)
        )
        if clicks:
            summary = f"Press “{label}”"
        elif args.enter:
            summary = f"Fill in and send “{label}”"
        else:
            summary = f"Fill in “{label}”"
        run = partial(self._after, step, driver, lasting=sends, brief=not (clicks or args.enter))
        return Action(
            Tier.SENSITIVE if sends else Tier.REVERSIBLE,
            summary,
            run,
            reason=_ACTS,
            detail="\n".join(lines),
            target="\n".join([summary, *lines]),
            sends="" if clicks or chooses else args.text,  # A page reads what is typed into it.
        )

    async def _after(self, step: Step, driver: Driver, *, lasting: bool = False, brief: bool = False) -> Result:
        await step()
        result = (
            Result("It is filled in.", source=self._source)
            if brief
            else await self._report(driver, *await driver.aftermath())
        )
        return replace(result, undo=FOR_GOOD) if lasting else result

    async def _report(self, driver: Driver, files: list[str], blocked: list[str]) -> Result:
        if files:
            return Result(f"Downloaded {', '.join(files)}.", source=self._source, file=files[0])
        page = await self._page(driver, start=0, whole=False)
        if blocked and not self._url.startswith("http"):
            raise RefusedError(
                f"The page leads to {site_of(blocked[0])}, a private address, so it wasn't followed."
            )
        return page

    async def _page(self, driver: Driver, start: int, *, whole: bool) -> Result:
        self._url, title, tree = await driver.snapshot()
        outline = await asyncio.to_thread(outline_of, tree, self._url)
        self._web.trail.add([self._url, *outline.links])
        text = outline.text() if whole else outline.text(TEXT_AT_FIRST)
        if outline.is_blank:
            text = await self._described(driver) or text or "The page shows nothing that can be read."
        room = PAGE - 400
        end = (
            start + room
            if len(text) <= start + room
            else max(text.rfind("\n", start, start + room), start + room // 2)
        )
        how = "" if whole else "controls=true, "
        more = f'\n[The page goes on: action "read", {how}start={end}.]' if end < len(text) else ""
        return Result(f"{title[:100]} ({self._url[:200]})\n{text[start:end]}{more}", source=self._source)

    async def _described(self, driver: Driver) -> str:
        try:
            if await self._advisers.sees_remotely():
                return ""
            seen = await self._look(question="", driver=driver)
            return f"From a screenshot: {seen.text}"
        except AgentError:
            return ""

    async def _look(self, question: str, driver: Driver) -> Result:
        question = question or "Describe this web page, and write out its important text."
        return Result(await self._advisers.describe(await driver.screenshot(), question), source=self._source)

    async def _extract(self, args: BrowserArguments, driver: Driver) -> Result:
        query = {
            "selector": args.selector or "body",
            "fields": args.fields or {"text": ""},
            "most": _MOST_ITEMS if args.many else 1,
        }
        if not (items := await driver.evaluate(EXTRACT, argument=query)):
            raise ToolError(f"Nothing on the page matches {args.selector[:80]!r}.")
        self._web.trail.add(
            str(value) for item in items for value in item.values() if str(value).startswith("http")
        )
        return Result(json.dumps(items if args.many else items[0], ensure_ascii=False), source=self._source)

    async def _script(self, code: str, driver: Driver) -> Result:
        value = await driver.evaluate("(_, code) => (0, eval)(code)", argument=code)
        return Result(json.dumps(value, ensure_ascii=False, default=str), undo=FOR_GOOD, source=self._source)

    async def _close(self, driver: Driver) -> str:
        await driver.close()
        return "The browser is closed."

    @property
    def _source(self) -> str:
        return f"the web page {self._url[:120]}".strip()
