"""How likely each form is for a request: the router's chances, weighed by what code has found."""

import re
from collections.abc import Mapping

from agents.language.words import content
from agents.models.ranking import Ranker
from agents.seat.guided.evidence import Evidence
from agents.seat.guided.forms import CANNOT, TALK, Form
from agents.seat.guided.router import Router
from agents.seat.guided.scene import Scene

POINTS_BACK = re.compile(r"(?i)\b(?:it|that|them|those|this one|instead|again|too)\b|^\W*(?:and|what about|no)\b")
_REACTS = re.compile(
    r"(?i)^\W*(?:oh|ah|eh|ugh|hmm|ok|okay|right|well|actually|great|good|fine|then|in that case)\b"
)
"""What follows such a word is mostly about what was just said."""
_KNOWN_THING, _NAMED_TOOL, _SAME_TOOL = 4, 3, 4
"""How much likelier a form is when its thing was found, its tool is named, or it goes on with the last tool."""
_NEAR = 0.25
_AS_NEAR = 4
_MOST_ADDED = 3
_ADDS = re.compile(r"(?i)\b(?:add|another|block|book|create|new|pencil|put|schedule|set up|stick|after|before)\b")
"""Without such a word, a request that names an event is seldom for a new one."""
_NO_SIGN_OF_A_FORM = {"person", "list"}
"""Requests of every sort name such things, so finding one makes no form likelier."""


def goes_on(request: str) -> bool:
    """Whether the request may be about the turn before it."""
    return bool(POINTS_BACK.search(request) or _REACTS.match(request))


async def chances_of(router: Router, ranker: Ranker, scene: Scene, forms: Mapping[str, Form]) -> dict[str, float]:
    """Returns the router's chances, with chances for the added tools that fit best.

    A tool that has no examples, such as an MCP server's, goes by how near its description is in meaning.
    """
    text = scene.part.text.strip("| ")
    # The examples know only a few names, and any name means the same to the router.
    names = [re.escape(each.label) for each in scene.found if each.kind == "person" and not each.value]
    plain = re.sub(rf"\b(?:{'|'.join(names)})\b", "Sam", text) if names else text
    chances = await router.chances(plain)
    added = [form for form in forms.values() if form.name not in router.catalogue.forms]
    nearness = await ranker.nearness(text, [f"{each.name.replace('_', ' ')}: {each.about}" for each in added])
    for near, form in sorted(zip(nearness, added, strict=True), key=lambda pair: -pair[0])[:_MOST_ADDED]:
        named = re.search(rf"(?i)\b{re.escape(form.area)}\b", text)
        called = content(form.name.partition("__")[2].replace("_", " "))
        chances[form.name] = (
            _AS_NEAR * max(0, near - _NEAR) + bool(named) + len(called & content(text)) / max(1, len(called))
        )
    return chances


def weighed(
    chances: Mapping[str, float], scene: Scene, forms: Mapping[str, Form], last_tool: str
) -> dict[str, float]:
    """Returns the weighed chances of `forms`, TALK and CANNOT alone. They add up to one."""
    kinds = {each.kind for each in scene.found} - _NO_SIGN_OF_A_FORM
    mentions = {kind: scene.mentions(kind, strictly=True) for kind in kinds}
    mentions = {kind: [each for each in found if scene.is_plain(each)] for kind, found in mentions.items()}
    known = {kind for kind, found in mentions.items() if found}
    one_message = any(each.kind == "topic" and each.value for each in scene.found)
    evidence = Evidence(scene)
    about_topics: set[str] = set()
    if "topic" in known:
        about_topics = {form.tool for form in forms.values() for slot in form.slots if slot.thing == "topic"}
    result = {TALK: chances[TALK], CANNOT: chances[CANNOT]}
    for name, form in forms.items():
        result[name] = chances.get(name, 0) * evidence.fit(form)
        takes_a_title = any(slot.kind == "name" and slot.name == "title" for slot in form.slots)
        if any(slot.thing in known - {"topic"} for slot in form.slots):
            result[name] *= _KNOWN_THING
        elif "topic" in known and any(slot.thing == "topic" for slot in form.slots):
            # An event and a message often share their words, so those say nothing of a change to the message.
            if form.reads and not form.tells:
                result[name] *= _KNOWN_THING if one_message else _KNOWN_THING / 2
        elif form.reads and any(slot.kind == "event" for slot in form.slots) and known & {"topic", "file"}:
            result[name] /= _KNOWN_THING  # No event has that name, and something else has.
        elif form.tool in about_topics and form.tells and not known - {"topic"}:
            result[name] /= _KNOWN_THING  # One message is meant, and not a list of them.
        elif "event" in known and takes_a_title and not scene.whole.matches(_ADDS):
            result[name] /= _KNOWN_THING
        if form.cue and scene.part.matches(f"(?i){form.cue}"):
            result[name] *= _NAMED_TOOL
        if form.tool == last_tool and goes_on(scene.whole.unquoted):
            result[name] *= _SAME_TOOL
    total = sum(result.values()) or 1
    return {name: chance / total for name, chance in result.items()}
