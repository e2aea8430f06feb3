"""Reads and writes amounts of money, which are kept in hundredths."""

import re
from decimal import Decimal

from agents.contracts.errors import RefusedError

_SIGNS = {
    "$": "USD",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "dollar": "USD",
    "euro": "EUR",
    "pound": "GBP",
    "yen": "JPY",
    "franc": "CHF",
}
_FORMS = (
    r"(?P<whole>\d{1,12}|[1-9]\d{0,2}(?:,\d{3}){1,3})(?:\.(?P<part>\d\d?))?",
    r"(?P<whole>\d{1,12}|[1-9]\d{0,2}(?:[. ]\d{3}){1,3}),(?P<part>\d\d?)",
)


def parse_money(text: str) -> tuple[int, str]:
    """Returns the amount in hundredths, and the currency if one is named."""
    parts = re.fullmatch(r"\s*([^\d\s.,-]{0,3})\s*([\d., ]+?)(k?)\s*([^\d\s.,]*)\s*", text.lower())
    number = parts and next(filter(None, (re.fullmatch(form, parts[2]) for form in _FORMS)), None)
    name = (parts[1] or parts[4]) if parts else ""
    currency = _SIGNS.get(name.removesuffix("s"), name.upper())
    if not (parts and number and re.fullmatch("(?:[A-Z]{3})?", currency)):
        raise RefusedError(f"{text[:40]!r} isn't a clear amount. Write it as 1200.50, with a currency if you like.")
    value = Decimal(f"{re.sub('[^0-9]', '', number['whole']) or 0}.{number['part'] or 0}")
    return int(value * (100_000 if parts[3] else 100)), currency


def money_text(hundredths: int, currency: str) -> str:
    number = f"{Decimal(hundredths) / 100:,.2f}".removesuffix(".00")
    sign = next((sign for sign, code in _SIGNS.items() if code == currency and len(sign) == 1), "")
    return f"{sign}{number}" if sign else f"{number} {currency}".strip()
