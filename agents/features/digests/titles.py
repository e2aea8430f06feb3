"""Writes and reads the title of a scheduled digest, which holds its span and whether it is spoken."""

_SPOKEN = "Spoken "


def title_of(span: str, *, spoken: bool) -> str:
    prefix = _SPOKEN if spoken else ""
    return f"{prefix}{span} digest".capitalize()


def span_of(title: str) -> str:
    return title.lower().split()[-2]


def is_spoken(title: str) -> bool:
    return title.startswith(_SPOKEN)
