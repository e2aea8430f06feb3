"""The core: the seat, the gate, the models and the services, which every feature builds on."""

from dataclasses import replace
from functools import cache

import resources
from agents.contracts.events import Emit
from agents.features.crew.feature import CrewFeature
from agents.features.help.tool import HOW_TO_READ_ON
from agents.features.memory.briefing import Briefing
from agents.features.memory.feature import MemoryFeature
from agents.gate.consent import Consent
from agents.gate.gate import Gate
from agents.gate.provenance import Provenance
from agents.gate.spool import Spool
from agents.language.translation import Translation
from agents.models.priority import ModelPriority
from agents.models.ranking import Ranker
from agents.models.served import ServedModel
from agents.models.servers import ServerKeys
from agents.platform.choices import Choices
from agents.seat.acting import Acting
from agents.seat.context import Context
from agents.seat.features import Features
from agents.seat.guided.forms import Catalogue
from agents.seat.guided.planner import Planner
from agents.seat.guided.router import Router
from agents.seat.loop import Loop
from agents.seat.seat import Seat
from agents.seat.toolbox import Toolbox
from app import local_time
from app.install.sentence_model import SentenceModel
from app.languages import translation_for
from app.models import SEAT, Models
from app.paths import Home
from app.prompts import instructions_for
from app.reflexes import templates_for
from app.settings import Settings
from app.wiring.parts import Parts
from app.wiring.records import Records
from app.wiring.services import Services, places_for


@cache
def catalogue() -> Catalogue:
    return Catalogue(resources.ROOT / "actions")


class Core:
    """Builds and holds the seat, the gate, the models, the records and the services.

    A core has no features until `wired_core` adds those of the list in `app.wiring.features`.
    """

    def __init__(self, home: Home, settings: Settings, *, emit: Emit, resident: bool, parts: Parts) -> None:
        """`resident` is true in the running app, and false in a one-off command."""
        self.settings = settings
        self.emit = emit
        self.now = parts.clock or local_time.now
        self.records = Records(home, self.now, emit)
        store = self.records.store
        places = replace(places_for(home), jobs_run=self._jobs_run, closed=parts.closed)
        self.services = Services(
            home=home,
            store=store,
            places=places,
            transport=parts.transport,
            now=self.now,
            emit=emit,
            language=self.language,
        )

        keys = parts.keys or ServerKeys(home.bus_name)
        speeds = Choices(store, "reading speed")
        self.models = Models(settings, lambda choice: parts.serve(choice, keys, speeds), resident=resident)
        self.sentence_model = SentenceModel(home.cache)
        self.ranker = Ranker(self.sentence_model.embedder)
        self.router = Router(catalogue(), resources.ROOT / "actions" / "router.npz", self.sentence_model.embedder)

        self.briefing = Briefing()
        self.toolbox = Toolbox(self.ranker)
        self.spool = Spool(HOW_TO_READ_ON)
        self.features = Features(self.toolbox)
        self.consent = Consent(self.records.audit, Provenance(home.workspace))
        self.gate = Gate(
            self.features.tools,
            consent=self.consent,
            audit=self.records.audit,
            journal=self.records.journal,
            spool=self.spool,
            keep_secret=self.keep_secret,
            language=self.language,
        )
        self.seat = self._seat(home, parts)

    @property
    def model(self) -> ServedModel:
        return self.models[SEAT]

    def language(self) -> Translation | None:
        return translation_for(self.settings.voice.language)

    async def apply(self, settings: Settings) -> None:
        """Takes up changed settings. A turn that is under way on another model is stopped."""
        self.settings = settings
        self.seat.reflexes.use_language(settings.voice.language)
        replaced = self.models.renew(settings)
        if SEAT in replaced:
            await self.seat.close()
        for feature in self.features:
            await feature.take_up(settings)
        for role, model in replaced.items():
            await model.close(let_go=role == SEAT)

    async def close(self) -> None:
        await self.seat.close()
        await self.features.close()
        await self.models.close()
        self.services.bus.close()
        self.services.system_bus.close()
        self.records.store.close()

    def _seat(self, home: Home, parts: Parts) -> Seat:
        history = self.records.history
        loop = Loop(
            model=lambda: self.model,
            instructions=lambda: instructions_for(self.settings, self.features.instructions()),
            acting=Acting(self.gate, history, parts.guards),
            context=Context(history, self.toolbox, self.briefing),
            audit=self.records.audit,
            planner=Planner(self.router, self.ranker, self.features.tools.all, self.now),
        )
        reflexes = templates_for(
            parts.phrases(),
            language=self.settings.voice.language,
            home=home,
            places=self.services.zones,
            applications=self.services.applications,
        )
        return Seat(
            loop=loop,
            gate=self.gate,
            reflexes=reflexes,
            features=self.features,
            history=history,
            audit=self.records.audit,
            priority=ModelPriority(),
            now=self.now,
            emit=self.emit,
        )

    async def keep_secret(self, sentence: str, turn: int) -> None:
        await self.features.of(MemoryFeature).keep_secret(sentence, turn)

    def _jobs_run(self) -> bool:
        return bool(self.features.of(CrewFeature).crew.runs)
