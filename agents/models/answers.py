"""Reads what a model has answered under a schema."""

import json
import re
from typing import Any


def json_in(answer: str) -> Any:
    """The object in an answer, without any words around it. Raises as `json.loads` does."""
    return json.loads(re.sub(r"^[^{]*|[^}]*$", "", answer))
