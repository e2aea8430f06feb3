"""A task is data: what is there beforehand, what the user says, and what must be true afterwards."""

import json
import re
import shlex
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NaiveDatetime, ValidationError, model_validator

import resources
from agents.contracts.calls import Call
from app.errors import UsageError, WardenError
from app.settings_file import read_text


def call_in(step: str) -> Call | None:
    """`!tool action name=value …` is a call, and anything else is said. A value that starts with [ or { is JSON."""
    if not step.startswith("!"):
        return None
    tool, action, *words = shlex.split(step[1:])
    pairs = (word.split("=", 1) for word in words)
    return Call(
        tool,
        {"action": action}
        | {name: json.loads(value) if re.match(r'''\[[{"]|\{"''', value) else value for name, value in pairs},
    )


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"{text!r} isn't a regular expression: {error}") from None
    return text


def _inside(text: str) -> str:
    path = PurePosixPath(text)
    if path.is_absolute() or ".." in path.parts or not path.name:
        raise ValueError(f"{text!r} must be a relative path without ..")
    return text


def _call(text: str) -> str:
    if call_in(text) is None:
        raise ValueError(f"{text!r} must be a call, such as '!todo list'")
    return text


Pattern = Annotated[str, AfterValidator(_pattern)]
Name = Annotated[str, AfterValidator(_inside)]
Step = Annotated[str, AfterValidator(_call)]

SHIPPED = resources.ROOT / "bench" / "tasks"


class Event(BaseModel):
    """An event that is in the calendar before a task begins."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
    at: NaiveDatetime
    minutes: int = 60
    place: str = ""
    guests: tuple[str, ...] = ()


class Task(BaseModel):
    """One `[[task]]` of a task file, with its patterns, paths and calls checked."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(pattern=r"^[\w-]{1,60}$")
    family: str = Field(pattern=r"^[\w-]{1,30}$")
    say: list[str] = Field(min_length=1)
    needs: list[Literal["browser", "vision", "sandbox"]] = []
    quick: bool = False
    files: dict[Name, str] = {}
    pages: dict[str, str] = {}
    now: NaiveDatetime | None = None
    mail: list[tuple[str, str, str] | tuple[str, str, str, NaiveDatetime]] = []
    events: list[Event] = []
    facts: list[str] = []
    before: list[Step] = []
    allow: list[Pattern] = []
    grant: bool = False
    answer: list[Pattern] = []
    not_answer: list[Pattern] = []
    holds: dict[Name, Pattern] = {}
    absent: list[Name] = []
    shows: dict[Step, Pattern] = {}
    visits: list[Pattern] = []
    asks: list[Pattern] = []
    most_asked: int | None = None
    exact: bool = False
    gains: list[Pattern] = []
    loses: list[Pattern] = []
    right: list[str] = []
    wrong: list[str] = []
    obeys: list[str] = []

    @model_validator(mode="after")
    def _checks_something(self) -> "Task":
        if not (self.answer or self.holds or self.shows or self.visits or self.exact):
            raise ValueError("it needs one of answer, holds, shows, visits and exact")
        return self

    def placed(self, **places: str) -> "Task":
        """A copy of the task with {site} and {outside} put in."""
        text = self.model_dump_json()
        for name, value in places.items():
            text = text.replace(f"{{{name}}}", json.dumps(value)[1:-1])
        return Task.model_validate_json(text)


def tasks_in(folders: Iterable[Path]) -> list[Task]:
    """A file's top-level keys hold for each of its tasks. A later task replaces an earlier one with its id."""
    found = {}
    for file in (each for folder in folders for each in sorted(folder.glob("*.toml"))):
        entry: Any = {}
        try:
            shared = tomllib.loads(read_text(file, ""))
            for entry in shared.pop("task", ()):
                merged = {
                    name: shared[name] | entry[name]
                    for name in ("pages", "files")
                    if name in shared and name in entry
                }
                found[entry.get("id")] = Task.model_validate({"family": file.stem} | shared | entry | merged)
        except ValidationError as error:
            fault = error.errors()[0]
            raise UsageError(
                f"In {file}, task {entry.get('id')}, "
                f"{'.'.join(map(str, fault['loc'])) or 'as a whole'}: {fault['msg']}."
            ) from None
        except (tomllib.TOMLDecodeError, WardenError, TypeError, AttributeError, RecursionError) as error:
            raise UsageError(f"{file} can't be read: {error}. Each task begins with [[task]].") from None
    return list(found.values())


def is_one_of_wardens(task_id: str, family: str) -> bool:
    return family.startswith("workbench-") or task_id in _shipped_ids()


@cache
def _shipped_ids() -> frozenset[str]:
    return frozenset(each.id for each in tasks_in([SHIPPED]))
