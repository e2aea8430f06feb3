"""Currencies as people say them, and the European Central Bank's daily rates for them."""

import re
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from agents.contracts.errors import ToolError
from agents.language.countries import country_called
from agents.platform.region import country
from agents.services.web.outside import Outside

BANK = "the European Central Bank"
_FRESH_FOR = 3600
_USABLE_FOR = 7 * 86400
_CALLED = {
    "EUR": "euro|€|e u r",
    "USD": r"(?:u ?s ?a?|american|united states) (?:dollar|money|currency)|u s d",
    "GBP": "(?:(?:british|uk|english|great britain) )?pound(?:s? sterling)?|sterling|quid|£|g b p"
    "|british (?:money|currency)",
    "JPY": "(?:japan(?:ese)? )?yen|¥",
    "CHF": "(?:swiss )?franc",
    "CAD": "(?:canadian|canada) dollar|canadian|c a d",
    "AUD": "(?:australian|aussie|aus) dollar|australian",
    "NZD": "(?:new zealand|nz|kiwi) dollar",
    "HKD": "hong kong dollar",
    "SGD": "singapore(?:an)? dollar",
    "CNY": "(?:chinese |china )?yuan|renminbi|rmb",
    "INR": "(?:indian? )?rupee|₹|i n r|indian (?:money|currency)",
    "KRW": "(?:(?:south )?korean )?won",
    "MXN": "(?:mexican )?peso",
    "PHP": "(?:philippine|filipino) peso",
    "BRL": "(?:brazilian )?(?:real|reais)",
    "ZAR": "(?:south african )?rand",
    "TRY": "(?:turkish )?lira",
    "SEK": "swedish (?:kron\\w+|crown)|krona|kronor",
    "NOK": "norwegian (?:kron\\w+|crown)",
    "DKK": "danish (?:kron\\w+|crown)",
    "ISK": "icelandic (?:kron\\w+|crown)",
    "CZK": "czech crown|(?:czech )?koruna",
    "PLN": "(?:polish )?zloty",
    "HUF": "(?:hungarian )?forint",
    "RON": "(?:romanian )?le[iu]",
    "ILS": "(?:israeli )?shekel",
    "THB": "(?:thai )?baht",
    "MYR": "(?:malaysian )?ringgit",
    "IDR": "(?:indonesian )?rupiah",
    # The bank has no rate for these. Saying so is better than a model's guess.
    "RUB": "(?:russian )?ro?uble",
    "AED": "(?:uae )?dirham",
    "SAR": "(?:saudi )?riyal",
    "NGN": "(?:nigerian )?naira",
    "VND": "(?:vietnamese )?dong",
    "PKR": "pakistani rupee",
    "EGP": "egyptian pound",
    "ARS": "argentin\\w+ peso",
    "CLP": "chilean peso",
    "COP": "colombian peso",
}
_A_DOLLAR = r"dollar|buck|\$"
_DOLLARS = ("CAD", "AUD", "NZD", "HKD", "SGD")
_ALSO_A_WORD = ("try", "cop", "ron", "php", "ars", "sar")
CURRENCY = "(?:{})s?".format(
    "|".join(
        [*_CALLED.values(), _A_DOLLAR, *(code.lower() for code in _CALLED if code.lower() not in _ALSO_A_WORD)]
    )
)


@dataclass(frozen=True)
class Rates:
    """What one euro bought on one day."""

    day: date
    per_euro: dict[str, Fraction]
    caveat: str


def own_currency() -> str:
    from babel.numbers import get_territory_currencies

    return next(iter(get_territory_currencies(country("LC_MONETARY") or "US")), "USD")


def code_of(words: str) -> str:
    """The code for words that fit CURRENCY. A plain dollar is the user's own, if they have one."""
    if re.fullmatch(f"(?:{_A_DOLLAR})s?", words):
        return own if (own := own_currency()) in _DOLLARS else "USD"
    return next(code for code, pattern in _CALLED.items() if re.fullmatch(f"(?:{pattern}|{code.lower()})s?", words))


def with_countries_as_codes(words: str) -> str:
    """Such as "a dollar in mxn" for "a dollar in Mexico" or "in Mexico's currency"."""
    from babel.numbers import get_territory_currencies

    def coded(found: re.Match[str]) -> str:
        codes = ["EUR"] if found[2] == "europe" else get_territory_currencies(country_called(found[2]))
        return f"{found[1]} {codes[0].lower()}" if codes and codes[0] in _CALLED else found[0]

    named = r"\b(in|for|of|between|and|to|with|against) (?:the )?(\w+(?: \w+)??)(?:(?:'s)? (?:currency|money))?"
    return re.sub(rf"{named}(?=$| and | to | today| right now)", coded, words)


def name_of(code: str, amount: Fraction) -> str:
    from babel.numbers import get_currency_name

    return get_currency_name(code, count=1 if amount == 1 else 2, locale="en")


async def rates(outside: Outside, address: str) -> Rates:
    fetched = await outside.get(BANK, address, fresh_for=_FRESH_FOR, usable_for=_USABLE_FOR)
    from lxml import etree

    try:
        document = etree.fromstring(fetched.data, etree.XMLParser(resolve_entities=False))
        day = document.find(".//{*}Cube[@time]")
        per_euro = {each.get("currency"): Fraction(each.get("rate")[:20]) for each in day}
        return Rates(date.fromisoformat(day.get("time")), per_euro | {"EUR": Fraction(1)}, fetched.caveat)
    except (etree.XMLSyntaxError, AttributeError, TypeError, ValueError):
        raise ToolError(f"I can't read the rates of {BANK}. Try again later.") from None
