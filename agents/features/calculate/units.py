"""Units as people say them. Pint does the converting, and is loaded only when it is first needed."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from agents.platform.region import country

_UNITS = {
    "length": {
        "millimeter": "mm|millimet(?:er|re)", "centimeter": "cm|centimet(?:er|re)", "meter": "m|met(?:er|re)",
        "kilometer": "km|kilomet(?:er|re)", "inch": "inch|inches", "foot": "ft|foot|feet", "yard": "yd|yard",
        "mile": "mile", "nautical_mile": "nautical mile", "light_year": "light ?year",
    },
    "mass": {
        "milligram": "mg|milligram", "gram": "g|gram(?:me)?", "kilogram": "kg|kilo(?:gram)?", "ounce": "oz|ounce",
        "pound": "lb|pound", "stone": "stone", "metric_ton": "tonne|metric ton", "short_ton": "(?:us |short )?ton",
    },
    "volume": {
        "milliliter": "ml|millilit(?:er|re)", "centiliter": "cl|centilit(?:er|re)", "liter": "l|lit(?:er|re)",
        "teaspoon": "tsp|tea ?spoon", "tablespoon": "tbsp|table ?spoon", "cup": "cup",
        "fluid_ounce": "(?:fl |fluid )?(?:oz|ounce)", "pint": "pint", "quart": "quart", "gallon": "gallon",
        "cubic_meter": "cubic met(?:er|re)", "cubic_foot": "cubic f(?:oo|ee)t",
    },
    "area": {
        "square_meter": "square met(?:er|re)", "square_foot": "square f(?:oo|ee)t", "square_mile": "square mile",
        "square_kilometer": "square kilomet(?:er|re)", "square_yard": "square yard", "acre": "acre",
        "hectare": "hectare",
    },
    "temperature": {
        "degC": "(?:degrees? |° ?)?(?:c|celsius|centigrade)", "degF": "(?:degrees? |° ?)?(?:f|fahrenheit)",
        "kelvin": "(?:degrees? )?kelvin",
    },
    "speed": {
        "mile_per_hour": "mph|miles? (?:per|an) hour", "knot": "knot",
        "kilometer_per_hour": "kph|km/h|(?:km|kilomet(?:er|re)s?) (?:per|an) hour",
        "meter_per_second": "m/s|met(?:er|re)s? (?:per|a) second",
    },
    "time": {
        "millisecond": "millisecond", "second": "sec|second", "minute": "min|minute", "hour": "hr|hour",
        "day": "day", "week": "week", "fortnight": "fortnight", "month": "month", "year": "year",
    },
    "data": {
        "bit": "bit", "byte": "byte", "kilobyte": "kb|kilobyte", "megabyte": "mb|megabyte",
        "gigabyte": "gb|gig(?:abyte)?", "terabyte": "tb|terabyte", "mebibyte": "mib|mebibyte",
        "gibibyte": "gib|gibibyte",
    },
    "energy": {"joule": "joule", "kilojoule": "kj|kilojoule", "kilocalorie": "kcal|kilocalorie",
               "kilowatt_hour": "kwh|kilowatt hour"},
    "power": {"watt": "watt", "kilowatt": "kw|kilowatt", "horsepower": "hp|horsepower"},
    "pressure": {"bar": "bar", "psi": "psi", "kilopascal": "kpa|kilopascal", "atmosphere": "atmosphere"},
}  # fmt: skip
_TWO_SIZES = ("fluid_ounce", "pint", "quart", "gallon")
_IMPERIAL = ("GB", "IE", "CA", "AU", "NZ")
_SAID = {
    "degC": "degree Celsius", "degF": "degree Fahrenheit", "short_ton": "US ton",
}  # fmt: skip
_PLURALS = {
    "foot": "feet",
    "inch": "inches",
    "degree": "degrees",
    "mile per": "miles per",
    "meter per": "meters per",
}
_NO_PLURAL = ("stone", "kelvin", "psi", "horsepower", "bar")
_ON_AVERAGE = ("month", "year")


@dataclass(frozen=True)
class Unit:
    """A unit, by Pint's name for it."""

    kind: str
    name: str

    @property
    def varies(self) -> bool:
        return self.name in _ON_AVERAGE

    def text(self, *, plural: bool) -> str:
        words = (
            _SAID.get(self.name)
            or f"{'US ' if self.name in (*_TWO_SIZES, 'cup') else ''}{self.name.replace('_', ' ')}"
        )
        if not plural or words in _NO_PLURAL:
            return words
        irregular = next((each for each in _PLURALS if each in words), None)
        return words.replace(irregular, _PLURALS[irregular]) if irregular else f"{words}s"


def units_called(words: str) -> list[Unit]:
    """There can be two: an ounce is a mass or a volume."""
    size = re.match(r"(us|american|uk|british|imperial) (?!ton)", words)
    is_imperial = size[1] not in ("us", "american") if size else country("LC_MEASUREMENT") in _IMPERIAL
    words = words[size.end() :] if size else words
    return [
        Unit(kind, f"imperial_{name}" if is_imperial and name in _TWO_SIZES else name)
        for kind, units in _UNITS.items()
        for name, pattern in units.items()
        if re.fullmatch(f"(?:{pattern})s?", words)
    ]


def converted(amount: Fraction, unit: Unit, to: Unit) -> Fraction:
    """This blocks for about a second the first time."""
    source, target = (re.sub(r"^(square|cubic)_", r"\1 ", each.name) for each in (unit, to))
    return Fraction(_registry().Quantity(amount, source).to(target).magnitude)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
