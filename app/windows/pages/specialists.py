"""The Specialists page: jobs as they run, the specialists and their models, and Warden's own code."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

import resources
from agents.features.crew.events import CrewChanged
from agents.features.crew.feature import CrewFeature
from agents.features.crew.jobs import Job, Status
from agents.features.crew.roles import roles_in
from agents.features.crew.sentry import SENTRY
from agents.language.translation import tr, translated
from agents.models.presets import PRESETS
from app.assistant.events import Event, SettingsApplied
from app.models import SEAT, choices
from app.settings import Settings
from app.windows.form import Form, choice, text_box
from app.windows.lines import action, field, line, section
from app.windows.link import Controls, Link
from app.windows.moments import moment_text
from app.windows.page import Page
from app.windows.parts import button, column, label, picture, row
from app.windows.theme import Theme

_STATES = {
    Status.QUEUED: (tr("Waits for a file"), "waiting", "dim"),
    Status.RUNNING: (tr("Thinking"), "waiting", "accent"),
    Status.DONE: (tr("Done"), "ok", "good"),
    Status.FAILED: (tr("Failed"), "warning", "danger"),
    Status.STOPPED: (tr("Stopped"), "stop", "dim"),
    Status.CUT_OFF: (tr("Cut off"), "stop", "warn"),
}
_SEAT_KEYS = {"model": "models.seat", "server": "models.server"}


class SpecialistsPage(Page[CrewFeature]):
    """Shows the crew's jobs, with forms to start or nudge one and to choose each role's model."""

    def __init__(self, theme: Theme, feature: Link[CrewFeature], controls: Link[Controls]) -> None:
        self._roles = roles_in(resources.text("roles.toml"))
        self._role = choice(
            tr("Specialist"), {key: f"{key.title()}: {translated(role.about)}" for key, role in self._roles.items()}
        )
        self._brief = text_box(tr("What should be done, with every name and path"), 90)
        self._briefing = Form(
            [(tr("For"), self._role), ("", self._brief)], button(tr("Send"), self._send, "primary")
        )
        self._fields = {
            "model": field(tr("Model"), tr("The chat model")),
            "server": field(tr("Server"), tr("The chat model’s; end it in /v1 for an OpenAI-compatible one")),
            "context": field(tr("Context size"), tr("The chat model’s")),
            "keep_alive": field(tr("Keep loaded"), tr("Minutes")),
        }
        self._thinking = choice(tr("Think first"), {"": tr("As the chat model"), "on": tr("On"), "off": tr("Off")})
        self._key = field(tr("API key"), tr("Only if the server wants one. Kept in the keyring"))
        self._preset = choice(
            tr("Provider"), {"": tr("Ollama, or the address below")} | {url: name for name, url in PRESETS.items()}
        )
        self._preset.activated.connect(self._take_the_preset)
        self._fields["server"].textChanged.connect(
            lambda text: self._preset.setCurrentIndex(max(0, self._preset.findData(text.strip())))
        )
        fields = [
            (tr("Provider"), self._preset),
            *((each.accessibleName(), each) for each in self._fields.values()),
            (tr("Think first"), self._thinking),
            (tr("API key"), self._key),
        ]
        self._model = Form(fields, button(tr("Save"), self._save_model, "primary"))
        super().__init__(
            feature,
            tr("Specialists"),
            self._briefing,
            self._model,
            tools=[button(tr("New job"), partial(self._write, None), "primary")],
        )
        self._controls = controls
        self._theme = theme
        self._crew = CrewChanged()
        self._settings = Settings()
        self._nudging: Job | None = None
        self._editing = SEAT
        self._reading = 0
        self._key.setEchoMode(QLineEdit.EchoMode.Password)

    def on_event(self, event: Event) -> None:
        if isinstance(event, CrewChanged):
            self._crew = event
        elif isinstance(event, SettingsApplied):
            self._settings = event.settings
        if isinstance(event, CrewChanged | SettingsApplied) and self.isVisible():
            self.load()

    def load(self) -> None:
        crew = self._crew
        settings = self._settings
        number = self._reading

        async def query(feature: CrewFeature) -> tuple[object, list[Job], list[str]]:
            return (
                (crew, settings),
                await feature.crew.stored("id = ?", number),
                await feature.crew.log(number, 200),
            )

        def draw(found: tuple[object, list[Job], list[str]]) -> QVBoxLayout:
            _, jobs, log = found
            return self._details(jobs[0], log) if jobs else self._overview()

        self.fetch(query, draw)

    def _open(self, number: int) -> None:
        self._reading = number
        self.load()

    def _overview(self) -> QVBoxLayout:
        body = column()
        crew = self._crew
        idle = line(
            None, "", tr("Nothing is running. Ask for something long, and Warden hands it to a specialist.")
        )
        section(body, tr("Running"), [self._job(*each) for each in crew.live] or [idle])
        section(body, tr("Who does what"), [*map(self._specialist, (SEAT, *self._roles))])
        if crew.draft is not None:
            update = action(
                tr("Update"), "Warden", partial(self.order, tr("Update Warden"), "source", action="update")
            )
            verbs = {tr("Discard"): "discard", tr("Review"): "apply"}
            draft = [
                action(
                    text,
                    tr("The drafted change"),
                    partial(self.order, f"{text}: {tr('The drafted change')}", "source", action=verb),
                )
                for text, verb in verbs.items()
            ]
            lines = (
                [line(None, tr("A drafted change waits"), tr("It is tested before it is applied."), *draft)]
                if crew.draft
                else []
            )
            section(
                body,
                tr("Warden’s own code"),
                [*lines, line(None, "", tr("To have it changed, ask in the chat."), update)],
            )
        section(body, tr("Ended"), (self._job(each, doing="") for each in crew.ended))
        return body

    def _job(self, job: Job, doing: str) -> QWidget:
        state, icon, colour = _STATES[job.status]
        name = tr("job {id}", id=job.id)
        when = f" · {moment_text(job.ended)}" if job.ended else ""
        controls = (
            [
                action(tr("Nudge"), name, partial(self._write, job)),
                action(
                    tr("Stop"),
                    name,
                    partial(self.order, tr("Stop {name}", name=name), "job", action="stop", id=job.id),
                ),
            ]
            if job.live
            else []
        )
        attempt = " · " + tr("Attempt {number}", number=len(job.faults) + 1) if job.live and job.faults else ""
        detail = f"{job.name}, {name} · {doing or state}{attempt}{when}"
        return line(
            picture(self._theme, icon, colour),
            " ".join(job.brief.split())[:160],
            detail,
            *controls,
            action(tr("Open"), name, partial(self._open, job.id)),
        )

    def _specialist(self, key: str) -> QWidget:
        chosen = choices(self._settings, resident=True)[key]
        away = ""
        if chosen.looks_remote:
            away = " · " + (
                tr("Refused: local only is on") if chosen.local_only else tr("Its text leaves this computer")
            )
        about = tr("the conversation, and hands-on work") if key == SEAT else translated(self._roles[key].about)
        controls: list[QWidget] = [action(tr("Model"), key.title(), partial(self._edit_model, key))]
        if key == SENTRY:
            switch = QCheckBox()
            controls.insert(0, switch)
            switch.setAccessibleName(tr("Sentry keeps watch"))
            switch.setChecked(self._settings.sentry.watch)
            switch.clicked.connect(
                lambda on: self.ask_of(self._controls, lambda each: each.configure("sentry.watch", on))
            )
        return line(
            None,
            f"{'Warden' if key == SEAT else key.title()}: {about}",
            chosen.name + away,
            *controls,
        )

    def _details(self, job: Job, log: list[str]) -> QVBoxLayout:
        doing = next((doing for each, doing in self._crew.live if each.id == job.id), "")
        body = column(
            row(button(tr("Back"), partial(self._open, 0)), None),
            label(f"{job.name}, {tr('job {id}', id=job.id)} · {doing or _STATES[job.status][0]}", "heading"),
        )
        for title, text, height in (
            (tr("Brief"), f"{job.brief}\n\n{job.material}".strip(), 90),
            (tr("Problem"), job.problem, 60),
            (tr("Report"), job.report, 190),
            (tr("Log"), "\n".join(log), 170),
        ):
            if text:
                view = text_box(title, height)
                view.setReadOnly(True)
                view.setPlainText(text)
                if title == tr("Log"):
                    view.moveCursor(view.textCursor().MoveOperation.End)
                caveat = f" · {tr('It didn’t pass the check')}" if title == tr("Report") and job.problem else ""
                body.addWidget(label(f"{title}{caveat}", "dim"))
                body.addWidget(view)
        return body

    def _write(self, job: Job | None) -> None:
        self._nudging = job
        self._briefing.open(
            tr("A word to {name}", name=job.name) if job else tr("New job"), hidden=[self._role] if job else []
        )

    def _send(self) -> None:
        brief = self._brief.toPlainText()
        role = self._role.currentData()
        if not brief.strip():
            self.complain(tr("Write what it is."))
        elif job := self._nudging:
            self.order(
                tr("Nudge job {id}", id=job.id), "job", self._briefing.hide, action="nudge", id=job.id, brief=brief
            )
        else:
            self.order(
                tr("Ask {role}: {brief}", role=role.title(), brief=brief),
                "job",
                self._briefing.hide,
                action="start",
                role=role,
                brief=brief,
            )

    def _keys(self) -> dict[str, str]:
        return (
            _SEAT_KEYS
            if self._editing == SEAT
            else {name: f"{self._editing}.{name}" for name in (*self._fields, "thinking")}
        )

    def _edit_model(self, key: str) -> None:
        self._editing = key
        values = {name: self._settings.get(each) for name, each in self._keys().items()}
        hidden: list[QWidget] = [
            each for name, each in (*self._fields.items(), ("thinking", self._thinking)) if name not in values
        ]
        self._thinking.setCurrentIndex(self._thinking.findData(values.get("thinking", "")))
        self._model.open(
            tr("The chat model") if key == SEAT else tr("{key}’s model", key=key.title()),
            *(str(values.get(name) or "") for name in self._fields),
            hidden=hidden,
        )

    def _take_the_preset(self) -> None:
        """The model's name is cleared, since each provider has models of its own."""
        if self._preset.currentData() != self._fields["server"].text().strip():
            self._fields["server"].setText(self._preset.currentData())
            self._fields["model"].clear()
            self._fields["model"].setFocus()

    def _save_model(self) -> None:
        typed = {name: each.text().strip() for name, each in self._fields.items()} | {
            "thinking": self._thinking.currentData()
        }
        typed |= {name: typed[name] or "0" for name in ("context", "keep_alive")}
        values = {each: typed[name] for name, each in self._keys().items()}
        key = self._key.text().strip()
        settings = self._settings
        role = self._editing

        async def save(controls: Controls) -> None:
            changed = settings
            for name, value in values.items():  # Every value is checked before any is saved.
                changed = changed.changed(name, value)
            if key:
                await controls.keep_model_key(choices(changed, resident=True)[role].url, key)
            for name, value in values.items():
                if changed.get(name) != settings.get(name):
                    await controls.configure(name, value)

        def saved(_: None) -> None:
            self._key.clear()
            self._model.hide()

        self.ask_of(self._controls, save, saved)
