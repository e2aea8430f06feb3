"""Changing and updating Warden's own code. Every step asks, and only a click answers."""

from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool
from agents.features.crew import briefs
from agents.features.crew.checkout import Checkout
from agents.features.crew.crew import Crew
from agents.features.crew.jobs import Job
from agents.features.crew.updater import UPDATER, Updater

_LONGEST_DIFF = 200_000
_THEN = "Warden then restarts, and goes back to this version if it doesn't come up."


class SourceArguments(Arguments):
    """The arguments of a call to the `source` tool."""

    action: Literal["edit", "apply", "discard", "update"]
    brief: str = Field(default="", max_length=4000, description="edit: what should be different")


class SourceTool(Tool[SourceArguments]):
    """Has a change to Warden's code drafted, applies or discards it, or updates from upstream."""

    name = "source"
    description = "Warden's own code: have a change drafted, apply it, or update."
    cues = r"yourself|your (?:own )?(?:code|source)|warden's (?:own )?(?:code|source)|(?:update|upgrade) warden"
    time_limit = 60
    arguments = SourceArguments
    is_rarely_used = True

    def __init__(self, checkout: Checkout, crew: Crew, updater: Updater) -> None:
        self._checkout = checkout
        self._crew = crew
        self._updater = updater

    async def plan(self, args: SourceArguments, caller: Caller) -> Action:
        checkout = self._checkout
        if any(
            each.job.role == UPDATER or briefs.overlap(each.held, {checkout.draft.resolve()})
            for each in self._crew.runs.values()
        ):
            raise RefusedError("A job is still working on Warden's code. Wait for it, or stop it.")
        if args.action == "discard":
            if not checkout.has_draft:
                raise ToolError("No change to Warden's code is waiting.")
            return Action(
                Tier.REVERSIBLE if caller.own_words else Tier.NEVER_GRANTABLE,
                "Discard the drafted change",
                self._discard,
                reason="It can't be brought back.",
                detail=str(checkout.draft),
            )
        head = await checkout.clean_head()
        job = Job(UPDATER, "Update Warden", caller.request, caller.number, caller.sources)
        if args.action == "edit":
            briefs.require_usable(args.brief, acts=True)
            reason = "Vulkan drafts it in a copy. You see the diff before anything is run or applied."
            return Action(
                Tier.NEVER_GRANTABLE,
                "Have a change to Warden’s code drafted",
                partial(self._edit, args.brief, job),
                reason=reason,
                detail=args.brief,
                target=args.brief,
            )
        if args.action == "update":
            try:
                upstream = await checkout.git("rev-parse", "--abbrev-ref", "@{upstream}")
            except ToolError:
                raise RefusedError("This checkout follows no branch to update from. Set one with git.") from None
            return Action(
                Tier.NEVER_GRANTABLE,
                "Update Warden",
                partial(self._begin, job, None),
                reason=_THEN,
                detail=f"Merge {upstream} into {checkout.root}",
                target=head,
            )
        base, tree, diff = await checkout.drafted()
        if not diff or len(diff) > _LONGEST_DIFF:
            raise ToolError(
                "The change is too large to review here. Merge it with git."
                if diff
                else "The draft changes nothing."
            )
        reason = f"Its tests run first, with your rights, and must pass. {_THEN}"
        return Action(
            Tier.NEVER_GRANTABLE,
            "Apply this change to Warden’s code",
            partial(self._apply, job, base, tree),
            reason=reason,
            detail=diff,
            is_diff=True,
            target=tree,
        )

    async def _edit(self, brief: str, job: Job) -> Result:
        if not self._checkout.has_draft:
            await self._checkout.open_draft()
        words = f'In the project in "{self._checkout.draft}", and nowhere else: {brief}'
        request = f'{job.request} (once it is drafted, call source with action "apply")'
        started = await self._crew.start(replace(job, role="vulkan", brief=words, request=request))
        return Result(
            f"Vulkan is drafting it, as job {started.id}. Nothing is applied until you have seen it.", undo=FOR_GOOD
        )

    async def _discard(self) -> Result:
        await self._checkout.discard_draft()
        return Result("Discarded the drafted change.", undo=FOR_GOOD)

    async def _apply(self, job: Job, base: str, tree: str) -> Result:
        commit = await self._checkout.git(
            "commit-tree", tree, "-p", base, "-m", "Apply a change that Warden drafted"
        )
        return await self._begin(replace(job, brief="Test and apply the drafted change"), commit)

    async def _begin(self, job: Job, commit: str | None) -> Result:
        self._updater.approved = commit
        started = await self._crew.start(job)
        reply = f"That is under way, as job {started.id}. I'll tell you how it ends."
        return Result(reply, undo=FOR_GOOD, account=reply, last=True)
