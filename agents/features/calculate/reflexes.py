"""Makes calls of what the phrases in resources/phrases/en/calculate.yaml find."""

import re
from dataclasses import replace

from agents.contracts.errors import ToolError
from agents.contracts.match import Match
from agents.features.calculate import questions
from agents.language.plain import bare
from agents.reflex.phrases import Heard

_STEPS = {
    r"multiply (?:it|that)": "multiplied",
    r"divide (?:it|that)": "divided",
    r"double \w+": "times 2",
    r"triple \w+": "times 3",
    r"halve \w+": "divided by 2",
    r"add": "plus",
    r"subtract|take \w+": "minus",
}


def if_it_can_be_worked_out(match: Match, heard: Heard) -> Match | None:
    return _with_expression(match, heard.text, heard)


def from_the_last_result(match: Match, heard: Heard) -> Match | None:
    """Goes on from a sum, as "times 3" does, or converts the same amount again, as "and in euros?" does."""
    last = str(heard.last_args["expression"])
    asked = questions.question_in(last, heard.now, heard.is_place)
    if "step" in match.args and isinstance(asked, questions.Sum) and asked.value.is_exact:
        number = asked.value.number
        step = match.args["step"]
        for order, words in _STEPS.items():
            step = re.sub(f"^(?:{order})", words, step)
        return _with_expression(match, f"{number if number.denominator == 1 else f'({number})'} {step}", heard)
    if match.args.keys() & {"whole", "share"} and (old := re.search(r"([\d.]+ percent) of ([\d.]+)$", bare(last))):
        return _with_expression(
            match, f"{match.args.get('share', old[1])} of {match.args.get('whole', old[2])}", heard
        )
    if "to" in match.args and (start := re.match(r"(?!how many)(.+) (?:in|to|into) ", bare(last))):
        return _with_expression(match, f"{start[1]} in {match.args['to']}", heard)
    return None


def _with_expression(match: Match, expression: str, heard: Heard) -> Match | None:
    try:
        if not questions.question_in(expression, heard.now, heard.is_place):
            return None
    except ToolError:
        pass  # The tool will say why this sum has no answer.
    return replace(match, args={"action": "evaluate", "expression": expression})
