"""Decides what to offer the model at each step, from the router's chances and from what code has found."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from agents.calls import Effect, Outcome, Receipt
from agents.errors import AgentError
from agents.guided import intent, offer, parts
from agents.guided.forms import CANNOT, TALK, Form, form_of
from agents.guided.offer import Offer, Option
from agents.guided.parts import Part
from agents.guided.router import Router
from agents.guided.scene import Scene
from agents.ranking import Ranker
from agents.tools.tool import Found, Tool

MOST_OFFERED, MOST_FOR_A_JOB = 4, 7
POINTS_BACK = re.compile(r"(?i)\b(?:it|that|them|those|this one|instead|again|too)\b|^\W*(?:and|what about|no)\b")
_WORTH_OFFERING = 0.1
"""Of the chance of the likeliest form."""
_KNOWN_THING, _SAME_TOOL = 4, 4
"""How much likelier a form is when the thing that it needs was found, and when it goes on with the last tool."""
_NAMED = 3
"""And when the request has a plain word for its tool."""
_ORDER, _TALK, _IMPOSSIBLE = 0.6, 0.2, 0.1
_NEAR, _MOST_ADDED = 0.25, 3
_THINGS = ("event", "entry", "timer", "alarm", "reminder", "file", "folder", "path", "note")


@dataclass
class Work:
    """One part of a request, as far as it has come."""

    request: str
    part: Part
    earlier: Sequence[Receipt]
    """The results before it that it may draw on."""
    last_tool: str = ""
    """The one that the turn before this used."""
    receipts: list[Receipt] = field(default_factory=list)
    area: str = ""
    """The tool that the model has asked for."""
    loose: bool = False
    acts: bool | None = None
    """Whether it is an order. None until the first offer is made."""
    may_decline: bool = False
    """Whether its condition holds is for the model to say."""
    talks: bool = False
    """It needs only words."""
    exhausted: bool = False
    """The model goes round in circles, and must now come to an end."""
    suggested: Sequence[str] = ()
    """The tools that the request's background speaks of."""


@dataclass(frozen=True)
class Step:
    scene: Scene
    offer: Offer
    question: str = ""
    """For the user, in place of asking the model: the request lacks a value."""


class Planner:
    def __init__(
        self,
        router: Router,
        ranker: Ranker,
        tools: Callable[[], Mapping[str, Tool[Any]]],
        now: Callable[[], datetime],
    ) -> None:
        self.router = router
        self.now = now
        self._ranker = ranker
        self._tools = tools
        self.specs = {name: tool.spec() for name, tool in tools().items()}
        self._written = router.catalogue.usable(self.specs)

    @property
    def areas(self) -> list[str]:
        """The tools with forms, and the servers of the others."""
        return list(dict.fromkeys(_area(form) for form in self._forms().values()))

    async def step(self, work: Work, *, open_ended: bool) -> Step:
        """An `open_ended` one, as a specialist takes, is offered more, and writes its own values."""
        forms, text = self._forms(), work.part.text
        found = await self._look(work)
        # The examples know a few names, and any name means the same to the router.
        names = [re.escape(each.label) for each in found if each.kind == "person" and not each.value]
        chances = await self._chances(re.sub(rf"\b(?:{'|'.join(names)})\b", "Sam", text) if names else text, forms)
        told = {(form.tool, form.call["action"]) for form in self._written.values() if form.tells}
        results = [
            each.result
            for each in (*work.earlier, *work.receipts)
            if each.outcome is Outcome.OK
            and each.effect is not Effect.CHANGES
            and (each.call.tool, each.call.args.get("action")) not in told
        ]
        scene = Scene(work.request, text, self.now(), found, results, self.router.verbs)
        return await asyncio.to_thread(self._plan, work, scene, forms, chances, open_ended)

    def _forms(self) -> dict[str, Form]:
        covered = {form.tool for form in self._written.values()}
        added = {name: tool for name, tool in self._tools().items() if name not in covered}
        self.specs |= {name: tool.spec() for name, tool in added.items()}
        return self._written | {
            name: form_of(self.specs[name], reads=tool.effect("") is Effect.READS) for name, tool in added.items()
        }

    async def _chances(self, text: str, forms: Mapping[str, Form]) -> dict[str, float]:
        """A tool that has no examples goes by how near its description is in meaning."""
        chances = await self.router.chances(text)
        added = [form for form in forms.values() if form.name not in self._written]
        nearness = await self._ranker.nearness(
            text, [f"{each.name.replace('_', ' ')}: {each.about}" for each in added]
        )
        for near, form in sorted(zip(nearness, added, strict=True), key=lambda pair: -pair[0])[:_MOST_ADDED]:
            named = re.search(rf"(?i)\b{re.escape(_area(form))}\b", text)
            chances[form.name] = 4 * max(0, near - _NEAR) + (0.5 if named else 0)
        # What this seat has no tool for, it can't do.
        for name in [each for each in chances if each not in forms and each not in (TALK, CANNOT)]:
            chances[CANNOT] += chances.pop(name) / 10
        return chances

    async def _look(self, work: Work) -> list[Found]:
        """A tool that can't look, for want of an account or a folder, finds nothing."""
        request = work.request[:2000]
        looks = await asyncio.gather(
            *(tool.look_for(request) for tool in self._tools().values()), return_exceptions=True
        )
        for look in looks:
            if isinstance(look, BaseException) and not isinstance(look, AgentError):
                raise look
        return [each for look in looks if not isinstance(look, BaseException) for each in look]

    def _plan(
        self, work: Work, scene: Scene, forms: Mapping[str, Form], chances: dict[str, float], open_ended: bool
    ) -> Step:
        if work.talks:
            return Step(scene, Offer(ways_out=[offer.SAY]))
        chances = self._weighed(work, scene, forms, chances)
        if work.acts is None:
            work.acts = intent.shares(chances, forms)[0] >= _ORDER
        ranked = [
            forms[name]
            for name in sorted(chances, key=lambda name: -chances[name])
            if name in forms and chances[name]
        ]
        if work.area:
            ranked = [
                form
                for form in ranked
                if _area(form) == work.area and not (form.reads is False and work.acts is False and work.loose)
            ]
        loose = work.loose or open_ended
        if open_ended or work.area:
            likely = ranked[: None if work.loose else MOST_FOR_A_JOB]
        else:
            least = _WORTH_OFFERING * max(chances.values())
            likely = [form for form in ranked if chances[form.name] >= least][: MOST_OFFERED + 2]
        options = [Option.of(form, scene, loose=loose) for form in likely]
        ready = [each for each in options if not each.missing]
        sources = self._sources(work, scene, forms, loose=loose)
        lacking = options[0].missing if options else None
        if lacking and not (ready and 2 * chances[ready[0].form.name] >= chances[options[0].form.name]):
            if (
                not sources
                and not work.receipts
                and chances[options[0].form.name] > chances[TALK] + chances[CANNOT]
            ):
                return Step(scene, Offer(), lacking.ask or f"Which {lacking.name.replace('_', ' ')}?")
            ready = [each for each in ready if each.form.reads]
        if work.receipts and not open_ended:
            ready = self._further(work, scene, forms, ready)
            sources = sources if work.acts and not ready else []
        elif not (lacking or open_ended):
            sources = []
        if not (work.receipts or loose):
            ready = [
                Option.of(forms[each.form.first], scene) if each.form.first in forms else each for each in ready
            ]
        if not (work.receipts or work.acts):
            hinted = [
                Option.of(form, scene) for form in forms.values() if form.tool in work.suggested and form.slots
            ]
            sources += hinted
        named = {
            each.form.name: each for each in (*ready[: None if loose or work.area else MOST_OFFERED], *sources)
        }
        return Step(
            scene, Offer(list(named.values()), self._ways_out(work, chances, bool(named), open_ended), self.areas)
        )

    def _weighed(
        self, work: Work, scene: Scene, forms: Mapping[str, Form], chances: dict[str, float]
    ) -> dict[str, float]:
        text = work.part.text
        asks = work.part.checks or (parts.is_question(text) and not work.loose)
        known = {kind for kind in _THINGS if scene.things(kind, strictly=True)}
        weighed = {TALK: 0 if work.part.checks else chances[TALK], CANNOT: 0 if asks else chances[CANNOT]}
        for name, form in forms.items():
            chance = chances.get(name, 0) + (1e-9 if work.area else 0)
            if (asks and not form.reads) or not (work.loose or offer.is_allowed(form, work.request)):
                continue
            if any(slot.kind.replace("path", "file") in known for slot in form.slots):
                chance *= _KNOWN_THING
            if form.cue and scene.part.matches(f"(?i){form.cue}"):
                chance *= _NAMED
            if form.tool == work.last_tool and POINTS_BACK.search(text):
                chance *= _SAME_TOOL
            weighed[name] = chance
        total = sum(weighed.values()) or 1
        return {name: chance / total for name, chance in weighed.items()}

    def _sources(self, work: Work, scene: Scene, forms: Mapping[str, Form], *, loose: bool) -> list[Option]:
        """Ways to read what the request names, since the rest of the work may depend on it."""
        made = {(each.call.tool, each.call.args.get("action")) for each in work.receipts}
        named = [
            Option.of(form, scene, loose=loose)
            for form in forms.values()
            if form.source and re.search(form.source, work.part.text, re.IGNORECASE)
            and (loose or (form.tool, form.call["action"]) not in made)
        ]  # fmt: skip
        return [each for each in named if not each.missing]

    def _further(self, work: Work, scene: Scene, forms: Mapping[str, Form], ready: list[Option]) -> list[Option]:
        """After a result: the changes that an order still needs, and the ways to go on from a page or a list."""
        last = work.receipts[-1]
        following = [form for form in forms.values() if last.call.tool in form.follows]
        onward = [
            each for each in (Option.of(form, scene, loose=work.loose) for form in following) if not each.missing
        ]
        return [
            *(
                each
                for each in ready
                if work.acts and not each.form.reads and not any(one.acted for one in work.receipts)
            ),
            *onward,
        ]

    def _ways_out(self, work: Work, chances: Mapping[str, float], has_options: bool, open_ended: bool) -> list[str]:
        """An order ends in a call, a question back or a plain "I can't". An answer rests on a result."""
        has_result = any(
            each.outcome is Outcome.OK or each.effect is Effect.RUNS or each.source for each in work.receipts
        )
        if open_ended:
            reports = bool(work.receipts) or not (work.acts and has_options)
            return [*([offer.SAY] if reports else []), *([offer.OTHER] if has_options and not work.area else [])]
        ways = [offer.NOTHING] if work.may_decline else []
        if work.acts and not any(each.effect is Effect.RUNS for each in work.receipts):
            if chances[CANNOT] >= _IMPOSSIBLE or work.area or not has_options:
                ways.append(offer.CANNOT)
            if work.loose or (work.receipts and not has_options):
                ways.append(offer.ASK)
        elif has_result or work.receipts or not has_options or (not work.area and (chances[TALK] >= _TALK)):
            ways.append(offer.SAY)
        elif work.area:
            ways.append(offer.CANNOT)
        is_talk = chances[TALK] >= _ORDER
        return ways if is_talk or work.area or work.receipts else [*ways, offer.OTHER]


def _area(form: Form) -> str:
    return form.tool.partition("__")[0]
