"""The Projects page."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.projects.feature import ProjectsFeature
from agents.features.projects.money import money_text
from agents.features.projects.work import MONEY, PRIORITIES, THINGS, Project, Work, time_spent
from agents.language.translation import tr
from app import local_time
from app.windows.form import Form, choice
from app.windows.lines import action, field, line, nothing, section
from app.windows.link import Link
from app.windows.page import Page
from app.windows.parts import button, column, picture
from app.windows.theme import Theme

_MOST_SHOWN = 30
_LATEST = 3
_KINDS = {
    "task": tr("Task"),
    "deliverable": tr("Deliverable"),
    "blocker": tr("Blocker"),
    "time": tr("Time spent"),
    "budget": tr("Budget"),
    "expense": tr("Expense"),
    "income": tr("Income"),
}
_PRIORITIES = {"low": tr("Low"), "normal": tr("Normal"), "high": tr("High")}
_ICONS = {"blocker": ("warning", "danger"), "deliverable": ("file", "accent"), "task": ("activity", "dim")}


class ProjectsPage(Page[ProjectsFeature]):
    """Shows each open project with its tasks, money and time, and a form to add to it."""

    def __init__(self, theme: Theme, feature: Link[ProjectsFeature]) -> None:
        self._kind = choice(tr("Kind"), {each: _KINDS[each] for each in (*reversed(THINGS), "time", *MONEY)})
        self._priority = choice(tr("Priority"), {each: _PRIORITIES[each] for each in PRIORITIES})
        self._text = field(tr("What"))
        self._day = field(tr("Day"), tr("Optional, such as 2030-05-31"))
        self._amount = field(tr("Amount"))
        fields = [
            (tr("Kind"), self._kind),
            (tr("What"), self._text),
            (tr("Amount"), self._amount),
            (tr("Day"), self._day),
            (tr("Priority"), self._priority),
        ]
        self._form = Form(fields, button(tr("Save"), self._submit, "primary"))
        super().__init__(
            feature,
            tr("Projects"),
            self._form,
            tools=[button(tr("New project"), partial(self._open, ""), "primary")],
        )
        self._theme = theme
        self._project = ""
        self._kind.currentIndexChanged.connect(self._show_fields_for_kind)

    def load(self) -> None:
        self.fetch(ProjectsFeature.projects, self._drawn)

    def _drawn(self, every: list[Project]) -> QVBoxLayout:
        body = column()
        for project in [each for each in every if each.own.done is None][:_MOST_SHOWN]:
            things = [self._thing(each) for each in project.open[:_MOST_SHOWN]]
            if more := len(project.open[_MOST_SHOWN:]):
                things.append(line(None, "", tr("And {count} more.", count=more)))
            booked = [each for each in project.rows if each.kind in ("expense", "income", "time") and each.amount]
            section(body, project.name, [self._head(project), *things, *map(self._booking, booked[-_LATEST:])])
        closed = [each for each in every if each.own.done is not None][-_MOST_SHOWN:]
        section(
            body,
            tr("Closed"),
            [
                line(
                    None,
                    each.name,
                    " · ".join(each.figures(local_time.now())),
                    self._button(tr("Reopen"), each.own, "reopen"),
                )
                for each in closed
            ],
        )
        if not every:
            body.addWidget(
                nothing(
                    tr(
                        "No projects yet. A project holds tasks, deliverables, blockers, money and the time "
                        "that you track."
                    ),
                    button(tr("New project"), partial(self._open, "")),
                )
            )
        return body

    def _button(self, text: str, row: Work, verb: str) -> QWidget:
        if row.kind == "project":
            name = row.project
            which = {}
        else:
            name = row.text or row.kind
            which = {"id": row.id}
        return action(
            text,
            name,
            partial(
                self.order,
                f"{text}: {name[:80]}",
                "project",
                action=verb,
                project=row.project,
                **which,
            ),
        )

    def _head(self, project: Project) -> QWidget:
        clock = (
            self._button(tr("Stop clock"), project.own, "stop")
            if project.running
            else self._button(tr("Start clock"), project.own, "start")
        )
        figures = " · ".join(project.figures(local_time.now())) or tr("No time or money yet")
        return line(
            None,
            "",
            figures[0].upper() + figures[1:],
            clock,
            action(tr("Add"), project.name, partial(self._open, project.name)),
            self._button(tr("Close"), project.own, "close"),
        )

    def _thing(self, thing: Work) -> QWidget:
        detail = " · ".join([_KINDS[thing.kind], *thing.remarks(local_time.now().date())])
        return line(
            picture(self._theme, *_ICONS[thing.kind]),
            thing.text,
            detail,
            self._button(tr("Done"), thing, "done"),
            self._button(tr("Remove"), thing, "remove"),
        )

    def _booking(self, row: Work) -> QWidget:
        amount = time_spent(row.amount) if row.kind == "time" else money_text(row.amount, row.currency)
        lead = picture(self._theme, "schedule" if row.kind == "time" else "projects", "faint")
        return line(
            lead,
            "",
            " · ".join(filter(None, (_KINDS[row.kind], amount, row.text))),
            self._button(tr("Remove"), row, "remove"),
        )

    def _open(self, project: str) -> None:
        self._project = project
        self._priority.setCurrentIndex(PRIORITIES.index("normal"))
        self._kind.setCurrentIndex(0)
        self._text.setPlaceholderText(tr("What it is") if project else tr("The project’s name"))
        hidden: list[QWidget] = [self._amount] if project else [self._amount, self._kind]
        self._form.open(tr("Add to {project}", project=project) if project else tr("New project"), hidden=hidden)

    def _show_fields_for_kind(self) -> None:
        kind = self._kind.currentData()
        self._amount.setPlaceholderText("90 min" if kind == "time" else "1200.50 EUR")
        for each, shown in (
            (self._amount, kind not in THINGS),
            (self._day, kind not in MONEY),
            (self._priority, kind in THINGS),
        ):
            self._form.rows.setRowVisible(each, shown)

    def _submit(self) -> None:
        kind = self._kind.currentData()
        text = self._text.text().strip()
        args = {
            "day": self._day.text(),
            "priority": self._priority.currentData(),
            "amount": self._amount.text(),
            "text": text,
        }
        if not self._project:
            verb = {"action": "create"}
        elif kind == "time":
            verb = {"action": "log"}
        else:
            verb = {"action": "add", "kind": kind}
        if not (text if kind in THINGS else args["amount"].strip()):
            self.complain(tr("Write what it is.") if kind in THINGS else tr("Give the amount."))
        else:
            self.order(
                tr("Add to {project}", project=self._project)
                if self._project
                else tr("Create the project {text}", text=text),
                "project",
                self._form.hide,
                project=self._project,
                **verb,
                **args,
            )
