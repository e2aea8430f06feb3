"""Plans the changes to events that exist: moving, cancelling, and new details."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Result
from agents.features.calendar.agenda import Agenda, Occurrence, source_of
from agents.features.calendar.selection import Selection, options_of
from agents.features.calendar.wording import overlap_text, when_text
from agents.language.event_times import Slot
from agents.language.periods import Period
from agents.language.repeats import Repeat
from agents.language.wording import counted, date_text, duration_text, listed
from agents.services.accounts.item_store import Item, Prepared
from agents.services.accounts.mirror import Mirror
from agents.services.people.people import Person

MOST_AT_ONCE = 100
_EDITING = "agents.services.accounts.calendars.editing"


@dataclass(frozen=True)
class Details:
    """What an update sets. What is empty stays as it is."""

    title: str = ""
    place: str = ""
    joining: tuple[Person, ...] = ()
    leaving: tuple[Person, ...] = ()
    alert: int | None = None
    """Seconds before the start."""
    notes: str = ""
    emptied: tuple[str, ...] = ()
    repeat: Repeat | None = None
    until: date | None = None

    @property
    def plain(self) -> dict[str, Any]:
        """The details as plain values, for the child process that edits the event."""
        return {
            "title": self.title,
            "place": self.place,
            "joining": [(each.name, each.address) for each in self.joining],
            "leaving": [each.address for each in self.leaving],
            "alert": self.alert,
            "notes": self.notes,
            "emptied": self.emptied,
            "rule": self.repeat.rule if self.repeat else "",
            "until": self.until.isoformat() if self.until else "",
        }

    @property
    def words(self) -> str:
        parts = {
            f"it is called {self.title}": self.title,
            f"the place is {self.place}": self.place,
            f"the guests include {listed([*map(str, self.joining)])}": self.joining,
            f"the guests are without {listed([*map(str, self.leaving)])}": self.leaving,
            f"it has an alert {duration_text(self.alert or 0)} before": self.alert is not None,
            "it has new notes": self.notes,
            f"it repeats {self.repeat}{f' until {date_text(self.until)}' if self.until else ''}": self.repeat,
        }
        parts |= {f"it has no {name}": name != "alert" or self.alert is None for name in self.emptied}
        return listed([words for words, given in parts.items() if given])


@dataclass(frozen=True)
class Step:
    """The change to one event."""

    event: Occurrence
    deed: str
    """Such as "Dentist at 3:00 PM tomorrow to 4:00 PM tomorrow"."""
    edit: Callable[[Item], Awaitable[Prepared | None]]
    remark: str = ""
    slot: Slot | None = None


class Changing:
    """Makes a `Step` for each event to change, and joins the steps into one action for the gate."""

    def __init__(self, mirror: Mirror, agenda: Agenda, selection: Selection, zone: Callable[[], str]) -> None:
        self._zone = zone
        self._mirror = mirror
        self._agenda = agenda
        self._selection = selection

    def moving(self, event: Occurrence, slot: Slot, *, series: bool) -> Step:
        target = when_text(slot.start, slot.all_day, self._today).removeprefix("at ")
        if not slot.all_day and slot.end - slot.start != event.end - event.start:
            target += f", for {duration_text(slot.end.timestamp() - slot.start.timestamp())}"
        edit = self._editor("move", event, *slot.iso, series)
        return Step(event, f"{self._named(event, series)} to {target}", edit, _rest(event, series), slot)

    def cancelling(self, event: Occurrence, *, series: bool) -> Step:
        async def delete(_: Item) -> None:
            return None

        edit = delete if series or not event.which else self._editor("cancel", event)
        return Step(event, self._named(event, series), edit, _rest(event, series))

    def updating(self, event: Occurrence, details: Details, slot: Slot | None, *, series: bool) -> Step:
        """New details, and with `slot` a new time in the same change."""
        remark = _rest(event, series) + (" I sent no invitation." if details.joining else "")
        deed = f"{self._named(event, series)}: {details.words}"
        if slot:
            deed += f"; it is now {when_text(slot.start, slot.all_day, self._today)}"
        edit = self._editor("update", event, details.plain, slot.iso if slot else (), series, self._zone())
        return Step(event, deed, edit, remark, slot)

    async def action(self, verbs: tuple[str, str], steps: Sequence[Step]) -> Action:
        """One action that carries out all the steps. `verbs` are such as "Move" and "Moved"."""
        if len(steps) > MOST_AT_ONCE:
            raise RefusedError(f"That is over {MOST_AT_ONCE} events. Name fewer days.")
        if locked := next((each.event for each in steps if not each.event.writable), None):
            raise RefusedError(f"That is in “{locked.calendar}”, which is read-only.")
        items = [await self._agenda.item(each.event) for each in steps]
        detail = "\n".join(each.deed for each in steps)
        action = Action(
            Tier.REVERSIBLE,
            f"{verbs[0]} {detail if len(steps) == 1 else counted(len(steps), 'event')}",
            lambda: self._carry_out(verbs[1], steps),
            detail=detail,
            target=" ".join([*(each.href for each in items), detail]),
            reaches=True,
        )
        if any(each.collection.account and each.facts.get("guests") for each in items):
            return replace(action, tier=Tier.SENSITIVE, reason="It has guests, and the server may write to them.")
        if len(steps) > 1:
            return replace(action, tier=Tier.SENSITIVE, reason="This changes several events at once.")
        return action

    async def _carry_out(self, verb: str, steps: Sequence[Step]) -> Result:
        changes = []
        trouble = ""
        for step in steps:
            try:
                item = await self._agenda.item(step.event)
                changes.append(await self._mirror.replace(item, await step.edit(item)))
            except ToolError as error:
                if not changes:
                    raise
                trouble = f" The rest didn't work. {error}"
                break
        done = steps[: len(changes)]
        events = [each.event for each in steps]
        if len(steps) > 1:
            deeds = "; ".join(each.deed for each in done[:5]) + ("; and more" if done[5:] else "")
            text = f"{verb} {counted(len(done), 'event')}: {deeds}.{trouble}"
            return Result(text, failed=bool(trouble), undo={"several": changes}, source=source_of(events))
        (step,) = steps
        self._selection.last = step.event.item, (step.slot or step.event).start
        clashes = await self._agenda.clashes(step.slot.start, step.slot.end) if step.slot else []
        clashes = [each for each in clashes if each.item != step.event.item and step.slot and not step.slot.all_day]
        text = f"{verb} {step.deed}.{step.remark}{overlap_text(clashes)}"
        start = (step.slot or step.event).start
        changed = await self._agenda.during(Period(start, start + timedelta(seconds=1), ""), [step.event.item])
        options = options_of(changed, self._today)
        return Result(text, undo=changes[0], source=source_of([*events, *clashes]), options=options)

    @property
    def _today(self) -> date:
        return self._mirror.now().date()

    def _named(self, event: Occurrence, series: bool) -> str:
        if event.which and series:
            return f"every {event.name[:120]}"
        return f"{event.name[:120]} {when_text(event.start, event.all_day, self._today)}"

    def _editor(self, function: str, event: Occurrence, *more: Any) -> Callable[[Item], Awaitable[Prepared | None]]:
        known = event.which, event.iso(event.start)
        return lambda item: self._mirror.work(f"{_EDITING}:{function}", item.data, *known, *more)


def _rest(event: Occurrence, series: bool) -> str:
    return " The rest of the series stays." if event.which and not series else ""
