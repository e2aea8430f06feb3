"""The country whose units, money and dates the user's locale asks for."""

import os
import re


def locale_name(category: str) -> str:
    """Such as "en_GB". `category` is such as "LC_TIME". Empty where the locale names no country."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", category, "LANG"))), "")
    found = re.match(r"[a-z]+_[A-Z]{2}", locale)
    return found[0] if found else ""


def country(category: str) -> str:
    """Such as "GB"."""
    return locale_name(category).partition("_")[2]
