"""A step, and how to tell that it worked."""

from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field

from agents.contracts.calls import Call, Outcome, Receipt
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Arguments
from agents.gate.places import Places
from agents.platform.disk.reading import open_text

_PIECE = 1_000_000


def _without_description(schema: dict[str, Any]) -> None:
    """Keeps a class's docstring out of its schema, and so out of the model's prompt."""
    schema.pop("description", None)


class Step(Arguments):
    """One tool call of a plan, with the check that shows whether it worked."""

    model_config = ConfigDict(json_schema_extra=_without_description)

    tool: str = Field(max_length=80)
    args: dict[str, Any]
    check: Literal["succeeds", "output_has", "file_exists", "file_gone", "file_has"]
    path: str = Field(default="", max_length=4096, description="the file to check")
    text: str = Field(default="", max_length=1000, description="the text to check for")

    @property
    def call(self) -> Call:
        return Call(self.tool, self.args)

    @property
    def file(self) -> str:
        """The file to check: `path` if that is given, or else the file that the step's own call names."""
        return self.path or str(self.args.get("to") or self.args.get("path") or "")

    @property
    def criterion(self) -> str:
        return {
            "succeeds": "it ends without an error",
            "output_has": f"its result has “{self.text}”",
            "file_exists": f"{self.file} exists",
            "file_gone": f"{self.file} is gone",
            "file_has": f"{self.file} has “{self.text}”",
        }[self.check]

    def require_checkable(self, places: Places) -> None:
        if self.check.endswith("_has") and not self.text.strip():
            raise RefusedError(f"The check {self.check} needs text.")
        if self.check.startswith("file_") and not self.file:
            raise RefusedError(f"The check {self.check} needs path.")
        if self.check == "file_has" and places.is_secret(places.resolve(self.file)):
            raise RefusedError("A check can't look inside a file that may hold secrets.")

    def is_met(self, receipt: Receipt, places: Places) -> bool:
        if receipt.outcome is not Outcome.OK or not self.check.startswith("file_"):
            wanted = self.text.casefold() if self.check == "output_has" else ""
            return receipt.outcome is Outcome.OK and wanted in receipt.result.casefold()
        path = places.resolve(self.file)
        if self.check == "file_has":
            return not places.is_secret(path) and _holds(path, self.text)
        return path.exists() == (self.check == "file_exists")


def _holds(path: Path, text: str) -> bool:
    try:
        with open_text(path) as file:
            window = ""
            while text not in window and (piece := file.read(_PIECE)):
                window = window[-len(text) :] + piece
    except (ToolError, OSError):
        return False
    return text in window
