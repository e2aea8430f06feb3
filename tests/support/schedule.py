import asyncio

from agents.features.reminders.feature import RemindersFeature
from agents.services.schedule.firings import Status


async def due_now(entries, store):
    heard = []
    watch = asyncio.create_task(entries.watch(heard.append))
    for _ in range(20):  # Each is a round trip to the database's thread, in order with the watch's own.
        await store.recall("")
    watch.cancel()
    return heard


async def rung(user):
    """What is due just now."""
    return [due.text for due in await due_now(user.core.services.entries, user.core.records.store)]


async def ran(user):
    """Runs the prompts that are due, and returns what the user is told."""
    await rung(user)
    news = [
        await user.core.features.of(RemindersFeature).runs.run(each)
        for each in await user.core.services.firings.having(Status.QUEUED)
    ]
    return [each.text for each in news if each]
