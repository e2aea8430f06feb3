"""Finds the settings that the features declare. It loads no feature, so commands and the tray start quickly."""

import importlib
from collections import defaultdict
from pathlib import Path
from typing import Any

from pydantic import Field, create_model

from agents import features
from agents.contracts.settings import FeatureSection, OutsideServices, Section


def feature_tables() -> type[Section]:
    """A model with a field for each table. A table that several features share has the settings of them all."""
    by_table: dict[str, list[type[FeatureSection]]] = defaultdict(list)
    for file in sorted(Path(features.__file__).parent.glob("*/settings.py")):
        module = importlib.import_module(f"{features.__name__}.{file.parent.name}.settings")
        for each in vars(module).values():
            if isinstance(each, type) and issubclass(each, FeatureSection) and each.__module__ == module.__name__:
                by_table[each.table].append(each)
    fields: dict[str, Any] = {}
    # Few people ever change the services' addresses, so they come last.
    for name, sections in sorted(by_table.items(), key=lambda each: each[0] == OutsideServices.table):
        # Pydantic lists the fields of the last base first.
        table = create_model(name.title(), __base__=tuple(reversed(sections)))
        fields[name] = (table, Field(default_factory=table, title=sections[0].heading))
    return create_model("FeatureTables", __base__=Section, **fields)
