"""What each action is in Home Assistant, for each kind of thing, and how to tell that it has happened."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from agents.features.home.things import Thing

_SWITCHED = ("light", "switch", "fan", "climate", "input_boolean", "media_player", "siren")
_SERVICES = {
    ("lock", "lock"): ("lock", ("locked",)),
    ("unlock", "lock"): ("unlock", ("unlocked",)),
    ("open", "cover"): ("open_cover", ("open", "opening")),
    ("close", "cover"): ("close_cover", ("closed", "closing")),
    ("open", "valve"): ("open_valve", ("open", "opening")),
    ("close", "valve"): ("close_valve", ("closed", "closing")),
    ("on", "alarm_control_panel"): ("alarm_arm_away", ("armed_away", "arming")),
    ("off", "alarm_control_panel"): ("alarm_disarm", ("disarmed",)),
    ("on", "vacuum"): ("start", ("cleaning",)),
    ("off", "vacuum"): ("return_to_base", ("returning", "docked")),
}
"""The service for an action on a kind of thing, and the states that show it to have worked."""
_BRIGHTNESS_STEP = 25
_NOT_ON = ("off", "unavailable", "unknown")


@dataclass(frozen=True)
class Order:
    """One call of a service."""

    service: str
    is_done: Callable[[Thing], bool]
    data: Mapping[str, Any] = field(default_factory=dict)


def order_for(thing: Thing, action: str, value: float | None, colour: str) -> Order | None:
    """None if the action means nothing for such a thing."""
    if known := _SERVICES.get((action, thing.domain)):
        return Order(known[0], lambda now: now.state in known[1])
    match action, thing.domain:
        case "on", "scene":  # A scene's state is the time at which it was last set.
            return Order("turn_on", lambda now: now.state != thing.state)
        case "on", domain if domain in _SWITCHED:
            return Order("turn_on", lambda now: now.state not in _NOT_ON)
        case "off", domain if domain in _SWITCHED:
            return Order("turn_off", lambda now: now.state == "off")
        case "colour", "light":
            return (
                Order("turn_on", lambda now: now.state == "on", {"color_name": colour.replace(" ", "")})
                if _has_colour(thing)
                else None
            )
        case "set" | "up" | "down", "light" if thing.attributes.get("supported_color_modes") != ["onoff"]:
            percent = min(100, max(1, _moved(brightness_of(thing), action, value, _BRIGHTNESS_STEP)))
            if action == "set" and value == 0:
                return order_for(thing, "off", None, "")
            return Order("turn_on", lambda now: abs(brightness_of(now) - percent) <= 2, {"brightness_pct": percent})
        case "set" | "up" | "down", "climate" if (target := thing.attributes.get("temperature")) is not None:
            degrees = _moved(target, action, value, 1)
            return Order(
                "set_temperature",
                lambda now: abs((now.attributes.get("temperature") or 0) - degrees) < 0.6,
                {"temperature": degrees},
            )
    return None


def way_back(thing: Thing) -> list[Any] | None:
    """The call that puts the thing as it is now, for undo. Locks, doors and alarms have none."""
    if thing.domain == "climate":
        target = thing.attributes.get("temperature")
        if thing.state == "off" or target is None:
            return [thing.id, "set_hvac_mode", {"hvac_mode": thing.state}]
        return [thing.id, "set_temperature", {"hvac_mode": thing.state, "temperature": target}]
    if thing.domain not in _SWITCHED:
        return None
    look = ("brightness", "color_temp_kelvin" if thing.attributes.get("color_mode") == "color_temp" else "hs_color")
    kept = {name: thing.attributes[name] for name in look if thing.domain == "light" and thing.attributes.get(name)}
    return [thing.id, "turn_off", {}] if thing.state == "off" else [thing.id, "turn_on", kept]


def brightness_of(light: Thing) -> int:
    return round((light.attributes.get("brightness") or 0) / 2.55)


def state_text(thing: Thing) -> str:
    """Such as "on at 40%", or "set to 21°, and it is 19° there"."""
    about = thing.attributes
    if thing.domain == "climate" and thing.state not in _NOT_ON and about.get("temperature") is not None:
        measured = about.get("current_temperature")
        return f"set to {about['temperature']:g}°" + (
            f", and it is {measured:g}° there" if measured is not None else ""
        )
    if thing.domain == "light" and thing.state == "on" and 0 < brightness_of(thing) < 100:
        return f"on at {brightness_of(thing)}%"
    if thing.domain == "binary_sensor" and about.get("device_class") in (
        "door",
        "garage_door",
        "window",
        "opening",
    ):
        return {"on": "open", "off": "closed"}.get(thing.state, thing.state)
    unit = "" if thing.state in _NOT_ON else about.get("unit_of_measurement", "")
    return f"{thing.state.replace('_', ' ')}{unit}"


def _moved(now: float, action: str, value: float | None, step: float) -> float:
    by = step if value is None else value
    return {"up": now + by, "down": now - by}.get(action, by)


def _has_colour(light: Thing) -> bool:
    return any(mode.startswith(("rgb", "hs", "xy")) for mode in light.attributes.get("supported_color_modes", ()))
