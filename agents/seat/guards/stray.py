"""Keeps out of a reply what isn't meant for the user: a call written as text, and output that has gone wrong."""

import ast
import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from agents.contracts.calls import Call
from agents.seat.guards.filter import Filter
from agents.seat.history import CUT

_TAGS = (
    "<tool",
    "</tool",
    "<function",
    "<start_function_call",
    "<invoke",
    "[TOOL_CALLS]",
    "<|",
    "<start_of_turn",
    "<end_of_turn",
)
_SCAFFOLDING = re.compile(
    r"\[(?:\w+day,? \d{4}-\d\d-\d\d[^\]]*|(?:Background from|New in MEMORY|From MARM|If one of these|No tool call"
    r"|That answer rests|Make no more|Your reply was|Your earlier steps)[^\]]*)\]\s*"
)
"""The notes that come with a request, which a small model repeats."""
_NOTE_STARTS = (
    "[Monday", "[Tuesday", "[Wednesday", "[Thursday", "[Friday", "[Saturday", "[Sunday", "[Backgroundfrom",
    "[NewinMEMORY", "[FromMARM", "[Ifoneofthese", "[Notoolcall", "[Thatanswerrests", "[Makenomore", "[Yourreplywas",
    "[Yourearliersteps",
)  # fmt: skip
_GEMMA_CALL = re.compile(r"call:\s*(\w+)\s*\{(.*)\}", re.DOTALL)
_GEMMA_TEXT = re.compile(r'(?:<\|"\|>|<escape>)(.*?)(?:<\|"\|>|<escape>)', re.DOTALL)
_KEYS = ("do", "action", "name", "tool", "function", "type", "tool_call", "arguments", "args", "parameters")
_NOTATIONS = (("", "("), ("", "{"), ("[", "("), ("call:", "{"), ("print(", "("))
_FENCES = ("json", "tool_code", "tool_call", "")
_REPEATING = re.compile(r"(.{1,60}?)\1{2,}\Z", re.DOTALL)
_LAYOUT = re.compile(r"[\s\-=_*|:#.0─━]*")
_SUSPECT = 16
_STUCK = 240
_BROKEN = re.compile("[\ufffd\x00-\x08\x0e-\x1f]{3}")
_ENDS = re.compile(r"<\|(?:im_end|endoftext|eot_id|end)\|>|<end_of_turn>")


class Stray(Filter):
    """The filter that recovers calls written as text, drops echoed notes, and notices garbled output."""

    def __init__(self, tools: Sequence[str]) -> None:
        self._tools = tools
        objects = [f'{lead}{{"{key}' for key in _KEYS for lead in ("", "[")]
        starts = [*objects, *(f"{form}{tool}{mark}" for tool in tools for form, mark in _NOTATIONS)]
        # Compared with spaces and line ends taken out.
        self._starts = (
            *_TAGS,
            CUT,
            *_NOTE_STARTS,
            *starts,
            *(f"```{kind}{start}" for kind in _FENCES for start in starts),
        )
        self._held = ""
        self._tail = ""

    def feed(self, text: str) -> str:
        if self.garbled:
            return ""
        self._held = _SCAFFOLDING.sub("", self._held + text)
        if _BROKEN.search(self._tail[-2:] + self._held):
            self.garbled = True
            return ""
        end = min(self._suspect_from(), self._repeating_from())
        out, self._held = self._held[:end], self._held[end:]
        self._tail = (self._tail + out)[-_STUCK:]
        return "" if self.garbled else out

    def finish(self) -> str:
        held = "" if self.garbled else _ENDS.split(self._held)[0]
        if calls := [call for call in _calls_in(held) if call.tool in self._tools]:
            self.calls = calls
            return ""
        broken = any(re.search(rf'"(?:name|tool)"\s*:\s*"{tool}"', held) for tool in self._tools)
        self.garbled |= (
            broken or bool(_GEMMA_CALL.match(held)) or held.startswith('{"do"') or any(tag in held for tag in _TAGS)
        )
        # A small model copies the mark that it sees on earlier replies which the user cut short.
        return "" if self.garbled else re.sub(rf"{re.escape(CUT)}\s*\Z", "", held)

    def _suspect_from(self) -> int:
        for mark in re.finditer(r"[<\[{`]|^[a-z]|\bc(?=all:|a?l{0,2}$)", self._held, re.MULTILINE):
            opens_with_a_letter = mark[0].isalpha() and mark[0] != "c" and mark.start() == 0
            is_mid_line = self._tail.strip(" ")[-1:] not in ("", "\n")
            if opens_with_a_letter and is_mid_line:
                continue
            if mark[0] == "`" and (self._tail + self._held[: mark.start()]).count("```") % 2:
                continue
            rest = "".join(self._held[mark.start() : mark.start() + 200].split())
            if any(rest.startswith(start) or start.startswith(rest) for start in self._starts):
                return mark.start()
        return len(self._held)

    def _repeating_from(self) -> int:
        text = (self._tail + self._held)[-_STUCK - 60 :]
        run = _REPEATING.search(text)
        if not run or len(run[0]) < _SUSPECT or (_LAYOUT.fullmatch(run[1]) and len(run[0]) < _STUCK):
            return len(self._held)
        self.garbled = len(run[0]) >= _STUCK
        return max(0, len(self._held) - len(run[0]))


def _calls_in(text: str) -> Iterator[Call]:
    if gemma := _GEMMA_CALL.search(text):
        # Its arguments are YAML but for the marks around texts, and the space that YAML wants after a colon.
        pieces = _GEMMA_TEXT.split(gemma[2])
        body = "".join(
            json.dumps(each) if at % 2 else re.sub(r"(^|[{,])\s*(\w+):", r"\1\2: ", each)
            for at, each in enumerate(pieces)
        )
        with contextlib.suppress(yaml.YAMLError, RecursionError):
            yield Call(gemma[1], yaml.load(f"{{{body}}}", yaml.BaseLoader))
        return
    for name, body in re.findall(r"<function=(\w+)>(.*?)(?:</function>|\Z)", text, re.DOTALL):
        if found := re.findall(r"<parameter=(\w+)>\n?(.*?)\n?</parameter>", body, re.DOTALL):
            yield Call(name, dict(found))
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while (position := text.find("{", position)) >= 0:
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            break
        named = re.search(r"(\w+)(?:>|\[ARGS]|\()\s*$", text[max(0, position - 80) : position])
        yield from _from_json(value, named[1] if named else "")
        position = end
    for line in re.findall(r"^\W*?(\w+\(\w+=.*\))", text, re.MULTILINE):
        try:
            node = ast.parse(line, mode="eval").body
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                args = {str(each.arg): ast.literal_eval(each.value) for each in node.keywords}
                yield Call(node.func.id, json.loads(json.dumps(args)))
        except (SyntaxError, ValueError, TypeError, RecursionError):
            continue


def _from_json(value: dict[str, Any], named: str) -> Iterator[Call]:
    inner = next((each for key in ("function", "tool_call") if isinstance(each := value.get(key), dict)), value)
    args = next((inner[key] for key in ("arguments", "args", "parameters") if key in inner), None)
    if isinstance(args, str):
        try:
            args = json.loads(args)
        except ValueError:
            return
    if isinstance(args, dict):
        yield Call(str(inner.get("name") or inner.get("tool") or inner.get("function")), args)
    elif "tool" in inner:
        yield Call(str(inner["tool"]), {key: each for key, each in inner.items() if key != "tool"})
    elif named:
        yield Call(named, value)
