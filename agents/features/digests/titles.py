"""A scheduled digest's entry says in its text which one it is."""

_SPOKEN = "Spoken "


def title_of(span: str, *, spoken: bool) -> str:
    return f"{_SPOKEN * spoken}{span} digest".capitalize()


def span_of(title: str) -> str:
    return title.lower().split()[-2]


def is_spoken(title: str) -> bool:
    return title.startswith(_SPOKEN)
