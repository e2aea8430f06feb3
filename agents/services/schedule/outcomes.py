"""What is recorded of a scheduled turn, by how it ended."""

from agents.contracts.calls import Outcome, Tier
from agents.contracts.events import Answer
from agents.services.schedule.firings import Status

FROM_SCHEDULER = "From Scheduler: the user scheduled this earlier, and may be away. Do it now"
"""The note that tells the model where such a request comes from."""


def changed_something(answer: Answer) -> bool:
    return any(each.tier not in (Tier.READ, None) for each in answer.calls)


def status_of(answer: Answer, *, gave_way: bool) -> Status:
    """A turn that `gave_way` to the user's own request is run again, unless it had changed something."""
    if answer.stopped:
        return Status.QUEUED if gave_way and not changed_something(answer) else Status.CUT_OFF
    if answer.calls and answer.calls[-1].outcome is Outcome.DENIED:
        return Status.WAITING
    if answer.error or (answer.calls and answer.calls[-1].outcome is not Outcome.OK):
        return Status.FAILED
    return Status.DONE
