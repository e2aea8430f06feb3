"""Decides what to offer the model at each step, from the forms' chances and from what code has found."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from agents.contracts.calls import Effect, Outcome, Receipt
from agents.contracts.errors import AgentError
from agents.contracts.messages import ToolSpec
from agents.contracts.tool import Found, Tool
from agents.language import parts
from agents.language.parts import Part
from agents.models.ranking import Ranker
from agents.seat.guided import intent, offer, weighing
from agents.seat.guided.forms import CANNOT, TALK, Form, form_of
from agents.seat.guided.offer import Offer, Option
from agents.seat.guided.router import Router
from agents.seat.guided.scene import Scene

CONVERSATION = "conversation"
"""The area of what needs only words."""
MOST_OFFERED = 4
MOST_OF_AN_AREA = 7
_WORTH_OFFERING = 0.25
"""A form that only reads is offered if it has this share of the likeliest form's chance."""
_WORTH_THE_RISK = 0.3
"""The same share for a form that changes something."""
_LIKELY = 0.6
_POSSIBLE = 0.25
_THINKABLE = 0.1
_SURE_ENOUGH = 0.35
_CERTAIN = 0.85
_LONGEST_LOOKED_AT = 2000
_NEVER_POINTED_AT = {"topic", "folder"}
"""The kinds of thing that aren't looked for in the last turn. The mail tool knows its own last message."""
_SOMEONE = re.compile(r"(?i)\b(?:he|she|him|her|his)\b")


@dataclass
class Work:
    """One part of a request, as far as it has come."""

    request: str
    part: Part
    earlier: Sequence[Receipt]
    """The results from before this part that it may draw on."""
    last_tool: str = ""
    """The tool that the turn before this one used."""
    last_words: str = ""
    """That turn's request and result, in which code looks for what "it" means."""
    open_ended: bool = False
    """Whether this is long work, such as a specialist's, which goes on until the model reports."""
    foreign: bool = False
    """Whether the request is in a language that code can't read."""
    area: str = ""
    """The tool that the model has asked for."""
    came_back: bool = False
    """The model found nothing to look at in the area it asked for, and must now choose from the first offer."""
    acts: bool | None = None
    """Whether the part is an order. None until the first offer is made."""
    may_decline: bool = False
    """Whether it is left to the model to say if the part's condition holds."""
    exhausted: bool = False
    """The model goes round in circles, and must now come to an end."""
    suggested: Sequence[str] = ()
    """The tools that the request's background speaks of."""
    receipts: list[Receipt] = field(default_factory=list)

    @property
    def is_loose(self) -> bool:
        """Whether the model writes every value itself, instead of choosing among those that code has found."""
        return self.foreign or self.open_ended

    @property
    def has_acted(self) -> bool:
        return any(each.acted for each in self.receipts)


@dataclass(frozen=True)
class Step:
    """The planner's decision for one step: an offer for the model, or a question for the user."""

    scene: Scene
    offer: Offer
    question: str = ""
    """A question for the user, in place of asking the model, because the request lacks a value."""
    chances: Mapping[str, float] = field(default_factory=dict)
    """The chance of each form, by its name."""


class Planner:
    """Looks up what a request names, weighs the forms, and makes the offer for each step."""

    def __init__(
        self,
        router: Router,
        ranker: Ranker,
        tools: Callable[[], Mapping[str, Tool[Any]]],
        now: Callable[[], datetime],
    ) -> None:
        self.router = router
        self.now = now
        self.specs: dict[str, ToolSpec] = {}
        self._ranker = ranker
        self._tools = tools

    @cached_property
    def _written(self) -> dict[str, Form]:
        """The forms that are written for these tools. They are found on first use, when all features are wired."""
        self.specs |= {name: tool.spec() for name, tool in self._tools().items()}
        return self.router.catalogue.usable(self.specs)

    @property
    def areas(self) -> list[str]:
        """The names that the model can ask for more forms by: tools with written forms, and the others' servers."""
        return list(dict.fromkeys(form.area for form in self._forms().values()))

    async def step(self, work: Work) -> Step:
        forms = self._forms()
        scene = Scene(work.request, work.part.text, self.now(), await self._look(work), self._results(work))
        chances = await weighing.chances_of(self.router, self._ranker, scene, forms)
        return await asyncio.to_thread(_StepBuilder(work, scene, forms, chances, self.areas).make)

    def is_a_guess(self, work: Work, step: Step, form: Form) -> bool:
        """Whether a change is doubtful enough for the user to confirm it.

        That is so of an unlikely change, one to a thing that isn't plainly named, and a deletion that is only
        implied. It is also so of every change that is asked for in a language that code can't read, since nothing
        checks the model's choice there.
        """
        if form.reads or work.open_ended:
            return False
        if work.foreign:
            return True
        meant = [each for slot in form.slots for each in step.scene.mentions(slot.thing, strictly=True)]
        is_vague = bool(meant) and not any(map(step.scene.is_plain, meant))
        deletes = form.call.get("action") in self._tools()[form.tool].deletes
        is_implied = deletes and not parts.orders_in(work.part.text)
        return is_vague or is_implied or step.chances[form.name] < _SURE_ENOUGH

    def _forms(self) -> dict[str, Form]:
        covered = {form.tool for form in self._written.values()}
        added = {name: tool for name, tool in self._tools().items() if name not in covered}
        self.specs |= {name: tool.spec() for name, tool in added.items()}
        return self._written | {
            name: form_of(self.specs[name], reads=tool.effect("") is Effect.READS) for name, tool in added.items()
        }

    async def _look(self, work: Work) -> list[Found]:
        found = await self._named_in(work.request)
        if not (work.last_words and (weighing.goes_on(work.request) or _SOMEONE.search(work.request))):
            return found
        forms = [form for form in self._written.values() if form.tool == work.last_tool]
        kinds = {slot.thing for form in forms for slot in form.slots} - _NEVER_POINTED_AT
        kinds |= {form.subject for form in forms}
        recent = [each for each in await self._named_in(work.last_words) if each.kind in kinds]
        labels = {(each.kind, each.label) for each in found}
        return [
            *found,
            *(replace(each, is_recent=True) for each in recent if (each.kind, each.label) not in labels),
        ]

    async def _named_in(self, text: str) -> list[Found]:
        async def look(tool: Tool[Any]) -> Sequence[Found]:
            try:
                return await tool.look_for(text[:_LONGEST_LOOKED_AT])
            except AgentError:  # Its own call will say what is missing.
                return ()

        return [each for found in await asyncio.gather(*map(look, self._tools().values())) for each in found]

    def _results(self, work: Work) -> list[str]:
        """The results with content to draw on: no confirmations, and no answers that code has worked out."""
        told = {(form.tool, form.call["action"]) for form in self._written.values() if form.tells}
        return [
            each.result
            for each in (*work.earlier, *work.receipts)
            if each.outcome is Outcome.OK
            and each.effect is not Effect.CHANGES
            and (each.call.tool, each.call.args.get("action")) not in told
        ]


class _StepBuilder:
    """Works out one `Step` from the scene and the forms' chances."""

    def __init__(
        self, work: Work, scene: Scene, forms: Mapping[str, Form], chances: Mapping[str, float], areas: list[str]
    ) -> None:
        self._work = work
        self._scene = scene
        self._forms = forms
        self._areas = areas
        # A question is offered no change, and a condition is always looked up.
        asks = work.part.checks or (work.acts is False if work.foreign else parts.only_looks(work.part.text))
        allowed = {
            name: form
            for name, form in forms.items()
            if (form.reads or not asks) and (work.foreign or re.search(form.needs, work.request, re.IGNORECASE))
        }
        certain = [form for form in allowed.values() if form.surely and scene.part.matches(f"(?i){form.surely}")]
        if certain and not (work.area or work.foreign):
            chances = {TALK: 0, CANNOT: 0} | {form.name: 1.0 for form in certain}
        ruled_out = {}
        if asks:
            ruled_out[CANNOT] = 0.0
        if work.part.checks:
            ruled_out[TALK] = 0.0
        self._chances = weighing.weighed({**chances, **ruled_out}, scene, allowed, work.last_tool)
        self._ranked = sorted(allowed.values(), key=lambda form: -self._chances[form.name])

    def make(self) -> Step:
        work = self._work
        if work.acts is None:
            order = intent.shares(self._chances, self._forms)[0]
            # An added tool may only look, and still go by a verb such as "convert".
            looks = any(form.reads and not form.call for form in self._ranked[:1])
            said_so = bool(parts.orders_in(work.part.text)) and self._chances[TALK] < _POSSIBLE and not looks
            work.acts = order >= (_THINKABLE if said_so else _LIKELY)
        if work.area == CONVERSATION:
            work.acts = False
        if work.exhausted or work.area == CONVERSATION:
            options: list[Option] = []
        elif work.open_ended:
            options = self._open_ended_options()
        elif work.receipts:
            options = self._further_options()
        elif question := self._question():
            return Step(self._scene, Offer(), question)
        else:
            options = self._first_options()
        options = list({each.form.name: each for each in options if not each.missing}.values())
        # What only implies an order may be mere talk, and the model can say so.
        areas = self._areas if work.open_ended or parts.orders_in(work.part.text) else [*self._areas, CONVERSATION]
        return Step(self._scene, Offer(options, self._ways_out(bool(options)), areas), chances=self._chances)

    def _option(self, form: Form) -> Option:
        return Option.of(form, self._scene, loose=self._work.is_loose)

    def _likely_options(self) -> list[Option]:
        work = self._work
        if work.area:
            forms = [form for form in self._ranked if form.area == work.area]
            return [*map(self._option, forms if work.foreign else forms[:MOST_OF_AN_AREA])]
        # The router is right more often than a small model, so the model gets no change that is far from likely.
        least = 0 if work.acts or work.open_ended else _LIKELY * max(self._chances.values())
        ranked = [form for form in self._ranked if form.reads or self._chances[form.name] >= least]
        changes = [form for form in ranked if not form.reads]
        if work.acts and changes and not work.open_ended:
            ranked = changes
        contenders = [*(form.name for form in ranked[:1]), CANNOT]
        if not work.acts:
            contenders.append(TALK)
        best = max(self._chances[each] for each in contenders)
        return [
            self._option(form)
            for form in ranked[: MOST_OFFERED + 2]
            if self._chances[form.name] >= best * (_WORTH_OFFERING if form.reads else _WORTH_THE_RISK)
        ]

    def _open_ended_options(self) -> list[Option]:
        """The options for long work.

        What is named is read before anything is changed. After a change, another one must be asked for.
        """
        work = self._work
        sources = self._sources()
        if work.area:
            return self._likely_options()
        if not work.receipts and work.acts and sources:
            return sources
        changed = bool(work.receipts) and work.receipts[-1].acted
        likely = [each for each in self._likely_options() if each.form.reads or not changed]
        edits = [self._option(form) for form in self._ranked if form.first and not form.first_if]
        return [*(edits if work.receipts and not changed else ()), *likely, *sources, *self._onward_options()]

    def _onward_options(self) -> list[Option]:
        """The ways to go on from a page."""
        last = self._work.receipts[-1].call.tool if self._work.receipts else ""
        return [self._option(form) for form in self._ranked if last in form.follows]

    def _lacking(self, options: list[Option]) -> Option | None:
        """The likeliest form, if the request lacks a value for it and no other comes near it."""
        ready = [self._chances[each.form.name] for each in options if not each.missing]
        if options and options[0].missing and self._chances[options[0].form.name] > 2 * max(ready, default=0):
            return options[0]
        return None

    def _question(self) -> str:
        lacking = self._lacking(self._likely_options())
        chances = self._chances
        if not lacking or (self._sources() and not lacking.rivals):
            return ""
        if chances[lacking.form.name] < max(_POSSIBLE, chances[TALK] + chances[CANNOT]):
            return ""
        return lacking.question

    def _first_options(self) -> list[Option]:
        likely = self._likely_options()
        ready = [each for each in likely if not each.missing]
        if self._lacking(likely):
            # The value may be in something that the request names. No other change is made in its place.
            return self._sources() or [each for each in ready if each.form.reads]
        ready = [*map(self._or_its_prerequisite, ready if self._work.area else ready[:MOST_OFFERED])]
        hinted = [form for form in self._forms.values() if form.tool in self._work.suggested and form.slots]
        return ready if self._work.acts else [*ready, *map(self._option, hinted)]

    def _or_its_prerequisite(self, option: Option) -> Option:
        """Returns the option whose result `option` needs first, if there is one, and otherwise `option` itself."""
        form = option.form
        scene = self._scene
        waits = form.first in self._forms and re.search(form.first_if, scene.whole.unquoted)
        return self._option(self._forms[form.first]) if waits and not self._work.earlier else option

    def _sources(self) -> list[Option]:
        """Ways to read what the request names, since the rest of the work may depend on it."""
        work = self._work
        made = {(each.call.tool, each.call.args.get("action")) for each in work.receipts}
        named = [
            self._option(form)
            for form in self._forms.values()
            if form.source
            and (re.search(form.source, work.part.text, re.IGNORECASE) or self._has_its_file(form))
            and (work.open_ended or (form.tool, form.call["action"]) not in made)
        ]
        return [each for each in named if not each.missing]

    def _has_its_file(self, form: Form) -> bool:
        """Whether the request is a question about a file that was found, which `form` can read to answer it."""
        return (
            not self._work.acts
            and any(slot.kind == "file" for slot in form.slots)
            and bool(self._scene.things("file"))
        )

    def _further_options(self) -> list[Option]:
        """After a result: the change that an order still needs, and the ways to go on from a page."""
        work = self._work
        onward = self._onward_options()
        if not work.acts or work.has_acted:
            return onward
        likely = [each for each in self._likely_options() if not each.form.reads]
        changes = [] if self._lacking(likely) else [each for each in likely if not each.missing]
        return [*(changes[:MOST_OFFERED] or self._sources()), *onward]

    def _ways_out(self, has_options: bool) -> list[str]:
        """The replies other than a call that are open to the model.

        An order ends in a call, a question back or a plain "I can't". An answer rests on a result.
        """
        work = self._work
        chances = self._chances
        is_talk = chances[TALK] >= _LIKELY
        # Where the router is all but certain, a small model's wish for another tool is nearly always a slip.
        is_settled = work.came_back or (max(chances.values()) >= _CERTAIN and not work.is_loose)
        may_ask_for_more = (
            has_options and not (work.area or is_settled) and (work.open_ended or not (is_talk or work.receipts))
        )
        ways = [offer.OTHER] if may_ask_for_more else []
        if work.open_ended:
            return [offer.SAY, *ways] if work.receipts or not (work.acts and has_options) else ways
        if work.acts and not work.has_acted:
            doubtful = chances[CANNOT] >= _THINKABLE or max(chances.values()) < _POSSIBLE
            if work.may_decline or (work.receipts and has_options):
                ways.insert(0, offer.NOTHING)
            elif doubtful or work.area or not has_options:
                ways.insert(0, offer.CANNOT)
            return [offer.ASK, *ways] if work.foreign else ways
        # Where the request names something of the user's, that is looked at first.
        may_be_talk = chances[TALK] >= _POSSIBLE and not (work.area or self._scene.found)
        if work.receipts or is_talk or may_be_talk or not has_options:
            return [offer.SAY, *ways]
        return [offer.CANNOT] if work.area else ways
