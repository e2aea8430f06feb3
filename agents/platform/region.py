"""The country whose units and money the user's locale asks for."""

import os
import re


def country(category: str) -> str:
    """Such as "GB". `category` is such as "LC_MEASUREMENT". Empty where the locale names none."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", category, "LANG"))), "")
    found = re.match(r"[a-z]+_([A-Z]{2})", locale)
    return found[1] if found else ""
