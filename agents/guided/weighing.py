"""How likely each form is for a request: the router's chances, weighed by what code has found."""

import re
from collections.abc import Mapping

from agents.guided.forms import CANNOT, TALK, Form
from agents.guided.router import Router
from agents.guided.scene import Scene
from agents.ranking import Ranker

POINTS_BACK = re.compile(r"(?i)\b(?:it|that|them|those|this one|instead|again|too)\b|^\W*(?:and|what about|no)\b")
_KNOWN_THING, _NAMED_TOOL, _SAME_TOOL = 4, 3, 4
"""How much likelier a form is when its thing was found, its tool is named, or it goes on with the last tool."""
_NEAR, _MOST_ADDED = 0.25, 3
_THINGS = ("event", "entry", "timer", "alarm", "reminder", "file", "folder", "note")


async def chances_of(router: Router, ranker: Ranker, scene: Scene, forms: Mapping[str, Form]) -> dict[str, float]:
    """A tool that has no examples, such as an MCP server's, goes by how near its description is in meaning."""
    text = scene.part.text.strip("| ")
    # The examples know only a few names, and any name means the same to the router.
    names = [re.escape(each.label) for each in scene.found if each.kind == "person" and not each.value]
    chances = await router.chances(re.sub(rf"\b(?:{'|'.join(names)})\b", "Sam", text) if names else text)
    added = [form for form in forms.values() if form.name not in router.catalogue.forms]
    nearness = await ranker.nearness(text, [f"{each.name.replace('_', ' ')}: {each.about}" for each in added])
    for near, form in sorted(zip(nearness, added, strict=True), key=lambda pair: -pair[0])[:_MOST_ADDED]:
        named = re.search(rf"(?i)\b{re.escape(form.area)}\b", text)
        chances[form.name] = 4 * max(0, near - _NEAR) + (0.5 if named else 0)
    return chances


def weighed(
    chances: Mapping[str, float], scene: Scene, forms: Mapping[str, Form], last_tool: str
) -> dict[str, float]:
    """Of `forms`, TALK and CANNOT alone. They add up to one."""
    known = {kind for kind in _THINGS if scene.things(kind, strictly=True)}
    result = {TALK: chances[TALK], CANNOT: chances[CANNOT]}
    for name, form in forms.items():
        result[name] = chances.get(name, 0)
        if any(slot.thing in known for slot in form.slots):
            result[name] *= _KNOWN_THING
        if form.cue and scene.part.matches(f"(?i){form.cue}"):
            result[name] *= _NAMED_TOOL
        if form.tool == last_tool and scene.part.matches(POINTS_BACK):
            result[name] *= _SAME_TOOL
    total = sum(result.values()) or 1
    return {name: chance / total for name, chance in result.items()}
