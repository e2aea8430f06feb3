"""Brings Warden's own checkout to a new commit. It runs as a job, whose work is code and no model's."""

from collections.abc import Callable

from agents.contracts.errors import ToolError
from agents.features.crew.checkout import Checkout, run
from agents.features.crew.worker import Run

UPDATER = "updater"


class Updater:
    """Merges the upstream branch, or tests and applies a drafted change."""

    def __init__(self, checkout: Checkout, restart: Callable[[str], None]) -> None:
        """`restart` gets the commit to go back to if the new code doesn't start."""
        self.approved: str | None = None
        """The drafted commit that the user has approved. None for an update from upstream."""
        self._checkout = checkout
        self._restart = restart

    async def __call__(self, job: Run) -> tuple[str, None]:
        checkout = self._checkout
        drafted = self.approved
        head = await checkout.clean_head()
        if not drafted:
            job.log("Fetching")
            await checkout.git("fetch")
        wanted = drafted or await checkout.git("rev-parse", "@{upstream}")
        async with checkout.merged(head, wanted) as (folder, commit):
            if commit == head:
                return "Warden is up to date.", None
            if drafted:
                job.log("Running the tests")
                status, output = await run(folder, str(folder / "packaging" / "test"))
                job.log(output[-1500:])
                if status:
                    raise ToolError("Its tests fail, so nothing was changed. The job's log has their end.")
            await checkout.advance(head, commit)
        self._restart(head)
        if drafted:
            await checkout.discard_draft()
        return "The new code is in place, and Warden restarts once nothing is running.", None
