"""What the reflexes make of public sets of written requests."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import Any

from agents.contracts.match import Match, without_lookups
from agents.reflex.reflexes import Reflexes
from app.bench.report import Report

NOW = datetime(2027, 3, 10, 9, 30, tzinfo=UTC)
CLINC = {
    "timer": "timer", "alarm": "alarm", "change_volume": "volume", "next_song": "media", "what_song": "media",
    "time": "clock", "date": "clock", "shopping_list": "todo", "shopping_list_update": "todo", "todo_list": "todo",
    "todo_list_update": "todo", "reminder": "task", "reminder_update": "task",
}  # fmt: skip
SLURP = {
    "weather_query": "weather", "news_query": "news", "qa_maths": "calculate", "qa_currency": "calculate",
    "datetime_query": "clock calculate", "datetime_convert": "clock calculate", "calendar_set": "calendar task",
    "calendar_query": "calendar task digest", "calendar_remove": "calendar task", "email_query": "email",
    "email_querycontact": "contact", "lists_query": "todo", "lists_createoradd": "todo", "lists_remove": "todo",
    "alarm_set": "alarm", "alarm_query": "alarm", "alarm_remove": "alarm", "audio_volume_up": "volume",
    "audio_volume_down": "volume", "audio_volume_mute": "volume", "audio_volume_other": "volume",
    "play_music": "media", "play_radio": "media", "play_podcasts": "media", "play_audiobook": "media",
    "music_query": "media", "music_settings": "media",
}  # fmt: skip
"""The tools that are right for each kind. SLURP files reminders under the calendar."""
NOT_FOR_A_REFLEX = ("qa_factoid", "social_", "cooking_", "transport_", "takeaway_", "recommendation_", "qa_stock")
RELATED = {
    "cancel": "stop more", "play_music": "media", "calendar": "calendar", "calendar_update": "calendar",
    "meeting_schedule": "calendar", "schedule_meeting": "calendar", "weather": "weather", "calculator": "calculate",
    "exchange_rate": "calculate", "measurement_conversion": "calculate", "timezone": "calculate",
    "smart_home": "home", "thank_you": "more", "greeting": "more digest", "goodbye": "more", "repeat": "more",
    "what_can_i_ask_you": "more",
}  # fmt: skip
"""CLINC150's further kinds that a tool serves. They are counted on neither side where that tool takes them."""
_OHF = {
    "HassStartTimer": "timer.start", "HassCancelTimer": "timer.cancel", "HassCancelAllTimers": "timer.cancel_all",
    "HassIncreaseTimer": "timer.extend", "HassDecreaseTimer": "timer.shorten", "HassPauseTimer": "timer.pause",
    "HassUnpauseTimer": "timer.resume", "HassTimerStatus": "timer.list", "HassGetCurrentTime": "clock.time",
    "HassGetCurrentDate": "clock.date", "HassMediaNext": "media.next", "HassMediaPrevious": "media.previous",
    "HassMediaPause": "media.pause", "HassMediaUnpause": "media.play", "HassSetVolume": "volume.set",
    "HassMediaPlayerMute": "volume.mute", "HassMediaPlayerUnmute": "volume.unmute", "HassNevermind": "stop.",
    "HassMediaSearchAndPlay": "media.play",
}  # fmt: skip


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def measure(report: Report, data: Path, reflexes: Reflexes) -> None:
    report.heading("Reflexes on written requests")
    found = routed(data / "intents_clinc150/val.jsonl", reflexes)
    _shares(report, "CLINC150", found, CLINC, least=92, most=None)
    others = [tool not in ("", *RELATED.get(intent, "").split()) for intent, tool in found if intent not in CLINC]
    report.share("CLINC150: unrelated, taken by a reflex", sum(others), len(others), most=0.5)
    found = routed(data / "intents_slurp/devel.jsonl", reflexes)
    for name, half in (("SLURP, tuned half", found[::2]), ("SLURP, other half", found[1::2])):
        _shares(report, name, half, SLURP, least=70, most=2)
        others = [bool(tool) for intent, tool in half if intent.startswith(NOT_FOR_A_REFLEX)]
        report.share(f"{name}: unrelated, taken", sum(others), len(others), most=1)
    _speed(report, data, reflexes)
    for name, verdicts in (("OHF", list(ohf(data, reflexes))), ("datetime", list(moments(data, reflexes)))):
        taken = [right for _, right in verdicts if right is not None]
        report.share(f"{name}: taken by a reflex", len(taken), len(verdicts))
        report.share(f"{name}: of those, a wrong action or value", taken.count(False), len(taken), most=0)


def routed(file: Path, reflexes: Reflexes) -> list[tuple[str, str]]:
    """Each request's kind, and the tool that takes it for a user with nothing stored. Empty for the model."""
    found = ((row["intent"], without_lookups(reflexes.match(row["text"], NOW))) for row in rows(file))
    return [(intent, parts[0].tool if parts else "") for intent, parts in found]


def _shares(
    report: Report,
    name: str,
    found: list[tuple[str, str]],
    tools: dict[str, str],
    *,
    least: float,
    most: float | None,
) -> None:
    ours = [(tools[intent].split(), tool) for intent, tool in found if intent in tools]
    right = sum(tool in wanted for wanted, tool in ours)
    report.share(f"{name}: the right tool", right, len(ours), least=least)
    report.share(f"{name}: another tool", sum(bool(tool) for _, tool in ours) - right, len(ours), most=most)


def _speed(report: Report, data: Path, reflexes: Reflexes) -> None:
    milliseconds = []
    for row in rows(data / "intents_slurp/devel.jsonl"):
        began = perf_counter()
        reflexes.match(row["text"], NOW)
        milliseconds.append(1000 * (perf_counter() - began))
    for name, value in (("median", median(milliseconds)), ("99th percentile", quantiles(milliseconds, n=100)[-1])):
        report.row(f"Routing a request, {name}", value, "ms", target="under 30 ms", met=value < 30)


def ohf(data: Path, reflexes: Reflexes) -> Iterator[tuple[str, bool | None]]:
    """Each sentence, and whether its call is right. None where there is no call."""
    for row in rows(data / "intents_ohf/sentences.jsonl"):
        match = next(iter(without_lookups(reflexes.match(row["text"], NOW))), None)
        yield row["text"], _is_right(match, row["intent"], row["slots"]) if match else None


def _is_right(match: Match, intent: str, slots: dict[str, Any]) -> bool:
    step = slots.get("volume_step")
    down = step == "down" or (isinstance(step, int) and step < 0)
    wanted = _OHF.get(intent) or (f"volume.{'down' if down else 'up'}" if step else "")
    seconds = sum(slots.get(unit, 0) * size for unit, size in (("hours", 3600), ("minutes", 60), ("seconds", 1)))
    percent = abs(step) if isinstance(step, int) else slots.get("volume_level")
    # A desktop has no rooms and no named speakers, so acting on one of those is wrong.
    # But "the kitchen timer" is the timer of that name.
    name = str(slots.get("name", slots.get("area", slots.get("floor", "")))).casefold()
    return (
        f"{match.tool}.{match.args.get('action', '')}" == wanted
        and (match.args.get("seconds", 0), match.args.get("percent")) == (seconds, percent)
        and name in match.args.get("name", "")
        and str(slots.get("search_query", "")).casefold() == match.args.get("query", "").casefold()
        and "conversation_command" not in slots
    )


def moments(data: Path, reflexes: Reflexes) -> Iterator[tuple[str, bool | None]]:
    """Each time phrase, and whether the reflexes read it rightly in a request. None where there is no call."""
    requests = {
        "Date": "what is the date {}", "Time": "set an alarm for {}", "DateTime": "remind me {} to stretch",
        "Duration": "set a timer for {}", "Set": "remind me {} to stretch",
    }  # fmt: skip
    for kind, request in requests.items():
        for case in json.loads((data / f"datetime/{kind}Parser.json").read_text(encoding="utf-8-sig")):
            reference = case.get("Context", {}).get("ReferenceDateTime", "2016-11-07T00:00:00")
            now = datetime.fromisoformat(reference[:19]).replace(tzinfo=UTC)
            for result in case["Results"]:
                timed = kind != "Set" or re.search(r"\d ?[ap]m|at \d|hour|minute", result["Text"])
                text = request.format(result["Text"] + ("" if timed else " at 9 am"))
                match = next(iter(without_lookups(reflexes.match(text, now))), None)
                usable = match and not match.missing
                yield result["Text"], _has_value(match, kind, result, now) if match and usable else None


def _has_value(match: Match, kind: str, result: dict[str, Any], now: datetime) -> bool:
    phrase, value = result["Text"], result["Value"]
    (wanted,) = value["FutureResolution"].values()
    if kind == "Duration":
        return bool(match.args.get("seconds") == round(float(wanted)))
    if kind == "Date":
        return date.fromisoformat(match.args.get("day", str(now.date()))) == date.fromisoformat(wanted)
    at = datetime.fromisoformat(match.args["at"])
    if kind == "Set":
        return _repeats_as(match.args.get("repeat", ""), at, value["Timex"])
    # The set gives the morning's hour where a phrase leaves morning or evening open.
    hours = 24 if re.search(r"[ap]\.? ?m\b|noon|morning|evening|night|mid", phrase.lower()) else 12
    clock = time.fromisoformat(wanted[-8:])
    same_time = (at.hour % hours, at.minute, at.second) == (clock.hour % hours, clock.minute, clock.second)
    return same_time and (kind == "Time" or str(at.date()) == wanted[:10])


def _repeats_as(rule: str, at: datetime, timex: str) -> bool:
    if period := re.fullmatch(r"P(T?)(\d+)(\w)", timex):
        names = {
            "D": "DAILY",
            "W": "WEEKLY",
            "M": "MINUTELY" if period[1] else "MONTHLY",
            "Y": "YEARLY",
            "H": "HOURLY",
        }
        return rule == f"FREQ={names.get(period[3])}" + (f";INTERVAL={period[2]}" if period[2] != "1" else "")
    weekday = re.search(r"WXX-(\d)", timex)
    hour = re.search(r"T(\d\d)", timex)
    days_fit = (at.isoweekday() == int(weekday[1]) and "WEEKLY" in rule) if weekday else rule == "FREQ=DAILY"
    return days_fit and (not hour or at.hour == int(hour[1]))
