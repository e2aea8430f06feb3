"""Puts the crew together. It is the one feature that needs a seat's parts for itself, once for each job."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import resources
from agents.contracts.channel import Channel
from agents.contracts.tool import Tool
from agents.features.crew.cache_room import CacheRoom
from agents.features.crew.checkout import Checkout
from agents.features.crew.feature import CrewFeature
from agents.features.crew.roles import roles_in
from agents.features.crew.worker import JobRunner
from agents.features.help.feature import HelpFeature
from agents.features.help.tool import HOW_TO_READ_ON
from agents.gate.spool import Spool
from agents.models.background import BackgroundModel
from agents.seat.guards.guard import Guard
from agents.seat.guided import intent
from agents.seat.toolbox import Toolbox
from app.models import VERDICT
from app.paths import Home
from app.prompts import prompt, prompt_for
from app.restarter import Restarter
from app.wiring.core import Core


def crew_of(core: Core, home: Home, channel: Channel, guards: Sequence[Guard]) -> CrewFeature:
    checkout = Checkout(resources.ROOT.parent, home.workspace / "warden-draft", home.data / "source")
    hand_off = core.router.catalogue.forms["hand_to_specialist"]
    return CrewFeature(
        store=core.records.store,
        roles=roles_in(resources.text("roles.toml")),
        runner=_job_runner(core, channel, guards),
        checkout=checkout,
        places=core.services.places,
        entries=core.services.entries,
        firings=core.services.firings,
        seat=core.seat,
        is_small=partial(intent.is_small, core.router, hand_off=hand_off),
        is_watching=lambda: core.settings.sentry.watch,
        restart=Restarter(checkout.root, home.notice, core.emit),
        emit=core.emit,
    )


def _job_runner(core: Core, channel: Channel, guards: Sequence[Guard]) -> JobRunner:
    @contextmanager
    def make_tools(toolbox: Toolbox, spool: Spool) -> Iterator[Sequence[Tool[Any]]]:
        with core.features.tools_for_a_job() as tools:
            yield [*tools, core.features.of(HelpFeature).tool_for(toolbox, spool)]

    def model_of(role: str) -> BackgroundModel:
        return BackgroundModel(lambda: core.models[role], core.seat.priority)

    def judge() -> BackgroundModel | None:
        return model_of(VERDICT) if VERDICT in core.models else None

    def has_begun() -> bool:
        return any(run.turns for run in core.features.of(CrewFeature).crew.runs.values())

    room = CacheRoom(
        model_of=lambda role: core.models[role], seat_model=lambda: core.model, seat=core.seat, has_begun=has_begun
    )
    return JobRunner(
        make_tools=make_tools,
        make_spool=partial(Spool, HOW_TO_READ_ON),
        channel=channel,
        model=model_of,
        judge=judge,
        consent=core.consent,
        audit=core.records.audit,
        journal=core.records.journal,
        keep_secret=core.keep_secret,
        job_prompt=prompt("job"),
        verdict_prompt=prompt("verdict"),
        resolve=core.services.places.resolve,
        now=core.now,
        added=core.features.tools.changing,
        ranker=core.ranker,
        router=core.router,
        guided_prompt=lambda: prompt_for(core.settings, "guided"),
        make_room=room.make,
        guards=guards,
    )
