"""Jobs as Warden tells of them."""

from agents.features.crew.jobs import Job, Status
from agents.language.wording import counted

_MOST_SAID = 600


def account(job: Job) -> str:
    """Tells the user how a job went. No model wrote any of it but the quoted brief and report."""
    task = " ".join(job.brief.split())[:120].rstrip(".")
    report = job.report
    changes = [deed.partition(" (ok)")[0] for deed in job.deeds if " (ok)" in deed]
    so_far = f" Its last steps: {'; '.join(changes[-3:])}." if changes else ""
    match job.status:
        case Status.DONE:
            rest = "… The rest is under Specialists in Settings." if len(report) > _MOST_SAID else ""
            return f"{job.name} has finished. {report[:_MOST_SAID]}{rest}"
        case Status.FAILED:
            tries = f" in {counted(len(job.faults), 'attempt')}" if len(job.faults) > 1 else ""
            return f"{job.name} couldn't do “{task}”{tries}. {job.problem}"
        case Status.CUT_OFF:
            return f"{job.name}'s job “{task}” was cut off when Warden closed, and may be partly done.{so_far}"
    return f"{job.name}'s job “{task}” is {job.status}."


def result(job: Job) -> str:
    """Tells the model how a job went. The calls come from the gate, so they are what really happened."""
    calls = "\n".join(f"- {deed[:200]}" for deed in job.deeds[-8:]) or "none"
    head = f"Job {job.id}, {job.name}: {job.status}. {job.problem}".strip()
    return (
        f"{head}\nBrief: {job.brief[:500]}\nIts real calls:\n{calls}\nIts "
        f"report:\n{job.report if job.status is Status.DONE else 'none that counts'}"
    )
